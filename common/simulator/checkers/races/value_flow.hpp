/// @file
/// Follows a value through the code, from the instruction that read it to all its uses.
///
/// Two reads can look alike and differ only in this: one waits for a flag, and the other takes data
/// that may not be there yet.
#pragma once

#include "simulator/checkers/races/kernel_code.hpp"

namespace cudalab::sim {

/// What becomes of a value.
struct ValueUses {
    bool is_compared = false;
    bool is_stored = false;    ///< It, or something worked out from it, is written or printed.
    bool is_an_index = false;  ///< It decides where something is written.
    bool seeds_swap = false;   ///< A compare-and-swap expects it.
    bool repeats = false;      ///< It decides whether it is read again.
    bool spins = false;        ///< And no barrier need come in between.
    /// The lines of idempotent atomics that it decides to run, or is an operand of.
    std::set<LineId> steered_atomics;

    /// What follows tells a lost update from taking turns. See lost_updates.hpp.
    bool is_matched = false;  ///< It is tested for equality with a variable.
    /// It is ranked against a variable, or a thread that passes the test acts as the only one.
    bool picks_winner = false;
    std::set<LineId> steered_overwrites;  ///< The lines of overwrites that it decides to run.
    /// Those that count: they store what was worked out from it, or an atomic add follows them.
    std::set<LineId> counting_overwrites;

    bool escapes() const { return is_stored || is_an_index; }
    bool operator==(const ValueUses&) const = default;
};

class ValueFlow {
public:
    explicit ValueFlow(const KernelCode& code) : code_(code) {}

    /// @param line The learner's line, which tells the callers of a library's function apart.
    ValueUses uses_of(const ptx::Instruction& read, LineId line);

private:
    class Walk;

    /// What one function does with the value.
    struct Summary {
        ValueUses uses;
        bool is_returned = false;
        bool decides_result = false;  ///< Even if it is not returned itself.
    };

    const Summary& summary_of_parameter(const ptx::Function& function, std::size_t parameter);

    const KernelCode& code_;
    std::map<std::pair<const ptx::Function*, std::size_t>, Summary> parameters_;
};

}  // namespace cudalab::sim
