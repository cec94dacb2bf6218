/// @file
/// Decoded instructions. One PTX instruction becomes one or a few Ops, once, before it first runs.
#pragma once

#include <cfenv>
#include <optional>

#include "simulator/machine/events.hpp"

namespace cudalab::sim {

class Execution;
struct Op;

/// Where an Op finds an operand.
struct Slot {
    enum Bank : std::uint32_t { registers, constants, specials };

    Bank bank : 2 = registers;
    std::uint32_t index : 30 = 0;

    bool operator==(const Slot&) const = default;
};

/// The rows of the `specials` bank: what differs between warps.
enum Special : std::uint32_t {
    thread_index = 0,
    block_size = 3,
    block_index = 6,
    grid_size = 9,
    warp_index = 12,
    dynamic_shared_size,
    special_count,
};

/// Arithmetic on all 32 lanes at once. It must be harmless in lanes that hold rubbish.
using LaneFunction = void (*)(Row& result, const Row* const* inputs);
using AtomicFunction = std::uint64_t (*)(std::uint64_t old, std::uint64_t b, std::uint64_t c);
using Handler = void (*)(Execution&, const Op&);

/// What the scheduler does after an Op's handler, if it has one, has run.
enum class Flow : std::uint8_t { next, branch, branch_table, call, ret, exit, barrier, collective };

/// The warp-wide operations, and the block-wide reductions that a barrier can do.
enum class Collective : std::uint8_t {
    sync,
    shuffle_up,
    shuffle_down,
    shuffle_xor,
    shuffle_index,
    all,
    any,
    uniform,
    ballot,
    count,
    match_any,
    match_all,
};

/// What only a few Ops need, kept aside so that the rest stay small.
struct OpDetail {
    std::vector<std::uint32_t> targets;           ///< Of a branch table.
    std::vector<const ptx::Variable*> arguments;  ///< Of a call.
    std::vector<const ptx::Variable*> results;
    std::optional<std::vector<PassedArgument>> printf_arguments;
    std::string feature;  ///< What an unsupported Op would need.
};

struct Op {
    Handler run = nullptr;
    LaneFunction compute = nullptr;
    Flow flow = Flow::next;
    bool guarded = false;
    bool guard_negated = false;
    std::uint8_t input_count = 0;
    std::uint8_t output_count = 0;
    /// The leading inputs that it computes with. Later ones it only copies, set or not.
    std::uint8_t used_count = 0;
    Collective collective = Collective::sync;
    Slot guard;
    std::array<Slot, 5> inputs{};
    std::array<std::uint32_t, 4> outputs{};
    /// For inlined library code, the learner's line before it in the same function.
    LineId line = 0;
    bool in_library = false;
    std::uint32_t target = 0;  ///< Of a branch.
    int rounding = FE_TONEAREST;

    ptx::Space space = ptx::Space::generic;
    ptx::Type type;
    std::int64_t offset = 0;
    Ordering ordering;
    AtomicFunction atomic = nullptr;
    std::shared_ptr<OpDetail> detail;
};

/// A decoded function.
struct Routine {
    const ptx::Function* source = nullptr;
    std::vector<Op> code;
    std::vector<Row> constants;
    std::uint32_t register_count = 0;
};

}  // namespace cudalab::sim
