/// @file
/// What the pictures of `cudalab view` are drawn from. Its size is bounded, whatever the program.
///
/// It leaves the simulator as JSON with these same names, which only the page's script reads.
#pragma once

#include <map>

#include "simulator/api_call.hpp"
#include "simulator/checkers/finding_log.hpp"

namespace cudalab::sim::picture {

/// An array of up to this many elements has a cell for each.
inline constexpr std::uint64_t most_single_cells = 4096;

/// An index into Launch::values. 0 means that the values were not kept.
using ValuesId = std::uint32_t;

/// What a thread does in one step. The first three are AccessKind's.
enum class Act { read, write, atomic, barrier, warp_barrier };

/// An instruction, and the array that it reached.
struct Site {
    LineId line = 0;
    Act act = Act::read;
    int array = -1;          ///< An index into Launch::arrays; -1 for a barrier.
    std::uint32_t size = 0;  ///< In bytes.

    auto operator<=>(const Site&) const = default;
};

/// One turn of one of the learner's loops.
struct LoopTurn {
    LineId line = 0;
    std::uint32_t number = 0;  ///< Counts from 1. It is 0 if the lanes are in different turns.

    auto operator<=>(const LoopTurn&) const = default;
};

/// The loops that some lanes are in, outermost first.
using LoopTurns = std::vector<LoopTurn>;

/// The lowest and highest of some blocks. With none, `low` is above `high`.
struct BlockRange {
    std::uint32_t low = UINT32_MAX;
    std::uint32_t high = 0;

    bool empty() const { return low > high; }
    void add(BlockRange other) { *this = {std::min(low, other.low), std::max(high, other.high)}; }
    bool operator==(const BlockRange&) const = default;
};

/// What became of a rectangle of elements.
struct Cell {
    enum Flag : std::uint8_t { twice = 1, atomic = 2, not_all_read = 4, not_all_written = 8 };

    BlockRange readers;
    BlockRange writers;
    std::uint8_t flags = 0;

    bool operator==(const Cell&) const = default;
};

/// One allocation or variable that a launch used, or another place that it strayed to.
struct Array {
    std::string name;
    /// "global", "constant", "shared" or "local". Or else "freed" or "invalid", with no elements.
    std::string space;
    std::uint64_t elements = 0;
    std::uint32_t element_size = 1;
    std::vector<std::uint64_t> dimensions;  ///< As it was declared, if that is known.
    bool is_scalar = false;
    /// The size of the source's elements, if it is not that of the accesses. Otherwise it is 0.
    std::uint64_t declared_size = 0;
    /// For each `element_size` bytes of one of those: a name such as ".y", or "" if there is none.
    std::vector<std::string> members;
    std::uint64_t row_length = 0;  ///< 0 unless it is used as a table.
    /// The elements that one cell covers, across and down. Only global and constant arrays have
    /// cells.
    std::uint64_t cell_width = 1;
    std::uint64_t cell_height = 1;
    std::vector<std::pair<std::uint32_t, Cell>> cells;  ///< Runs of equal cells, row by row.
    std::vector<std::int64_t> strays;  ///< The nearest indices out of bounds, in order.
    /// The elements of a small array in global or constant memory, on either side of the launch.
    /// @{
    ValuesId before = 0;
    ValuesId after = 0;
    /// @}
};

/// What some lanes of a warp passed to each other.
struct Shuffle {
    LaneMask lanes = 0;
    LaneMask present = 0;  ///< All that took part, on this line or another.
    ValuesId sources = 0;  ///< The lane that each one asked for, or -1 if that was out of range.
    ValuesId given = 0;

    bool operator==(const Shuffle&) const = default;
};

/// What a line can see.
struct Scope {
    std::string function;
    std::size_t depth = 0;                 ///< Of the learner's calls.
    std::vector<std::uint32_t> variables;  ///< Indices into Launch::variables.
    std::vector<std::string> cut_short;    ///< The variables that are shown in part, or not at all.

    bool operator==(const Scope&) const = default;
};

/// Some lanes of a warp run one line.
struct LineStep {
    LineId line = 0;
    LaneMask lanes = 0;
    std::size_t scope = 0;     ///< An index into Launch::scopes.
    bool follows_gap = false;  ///< If so, it starts at a finding, in the middle of its line.
    LoopTurns turns;
    /// The variables as the line starts, where they differ from these lanes' earlier steps.
    std::vector<std::pair<std::uint32_t, ValuesId>> changes;
    /// Among the warp's steps in Block::warps. One that lies past their end was not kept.
    std::vector<std::uint32_t> accesses;
    std::vector<Shuffle> shuffles;
    std::vector<std::pair<FindingId, unsigned>> faults;  ///< Each with its lane.
};

struct WarpLines {
    std::vector<LineStep> steps;
    bool is_cut_short = true;  ///< Whether it went on after the last of them.
};

/// One block, step by step.
struct Block {
    std::uint64_t index = 0;
    bool cut_short = false;
    /// For each warp, four numbers a step: its site, its pattern, the lowest element, and its
    /// values.
    std::vector<std::vector<std::int64_t>> warps;
    std::vector<WarpLines> lines;    ///< For each warp. Empty if none was followed.
    std::map<int, ValuesId> shared;  ///< By array, as the block left it.
};

/// One thread's part in a race.
struct Racer {
    struct Step {
        Site site;
        std::int64_t element = 0;
        LoopTurns turns;
        ValuesId values = 0;
        int position = 0;  ///< This thread's, among those.
    };

    ThreadId thread = 0;
    std::vector<Step> steps;  ///< Those near the clash, between the barriers that hold both.
    std::size_t clash = 0;    ///< An index into `steps`.
    bool complete = false;    ///< Whether its other steps were still known.
    /// The steps that are left out on either side, and the barriers beyond them, if any.
    std::uint64_t steps_before = 0;
    std::uint64_t steps_after = 0;
    LineId barrier_before = 0;
    LineId barrier_after = 0;
};

struct Race {
    FindingId finding = 0;
    std::array<Racer, 2> racers;
};

/// Where a finding lies in the picture of its launch.
struct Fault {
    FindingId finding = 0;
    ThreadId thread = 0;  ///< The one that the finding names.
    Site site;            ///< Its array is -1 if the finding is about no element.
    std::int64_t element = 0;
    bool is_stray = false;  ///< Whether the site is a whole access, and not only a line and array.
    /// All who made the mistake in the kept blocks: a warp's first thread, and its lanes.
    std::vector<std::pair<ThreadId, LaneMask>> culprits;
};

struct Launch {
    std::uint64_t number = 0;  ///< Counts from 1.
    std::string kernel;
    Shape shape;
    LineId line = 0;
    bool has_findings = false;
    ThreadId typical_thread = 0;  ///< The page opens on it, if no thread went wrong.
    std::vector<Array> arrays;
    std::vector<Site> sites;
    /// For each lane, how far its element lies past the lowest; -1 if it took no part.
    std::vector<std::array<std::int64_t, warp_size>> patterns;
    std::vector<Block> blocks;  ///< All of a small grid's, and a sample of a large one's.
    std::vector<Race> races;
    std::vector<Fault> faults;
    /// Lists with a value for each lane that took part, or for each element. One is written as
    /// "4;8;15", or "4" if all are the same, or "~4~2" for 4, 6, 8 and so on.
    std::vector<std::string> values;
    std::vector<std::string> variables;
    std::vector<Scope> scopes;
};

/// Work in two streams that races, or one piece of work that the host did not wait for.
struct Hazard {
    FindingId finding = 0;
    std::vector<WorkId> work;
};

/// The first calls that queued work or waited for some, and any later ones in a hazard.
struct Ordering {
    std::vector<ApiCall> calls;
    std::uint64_t calls_left_out = 0;
    std::vector<Hazard> hazards;
    std::map<int, std::string> stream_names;
    std::map<int, std::string> event_names;
};

/// From a run that is checked.
struct AccessRecording {
    std::vector<Location> lines;
    std::uint64_t launch_count = 0;
    std::vector<Launch> launches;
    Ordering ordering;
};

/// The costliest access that any warp made at one site.
struct Request {
    std::string kernel;
    Shape shape;
    LineId line = 0;
    bool writes = false;
    bool shared = false;
    std::string array;
    std::vector<std::uint64_t> dimensions;
    std::uint32_t size = 0;
    std::uint32_t element_size = 0;
    ThreadId first_thread = 0;
    /// Each lane's byte in the array, or -1. Arrays start at the start of a sector, and in bank 0.
    std::array<std::int64_t, warp_size> offsets{};
    std::uint64_t cost = 0;  ///< Sectors, or conflicts.
    std::uint64_t requests = 0;
    std::uint64_t total_cost = 0;
};

/// From a run of optimised code, whose traffic is counted.
struct TrafficRecording {
    std::vector<Location> lines;
    std::map<LineId, std::map<std::string, std::uint64_t>> traffic;  ///< By the counters' names.
    std::vector<Request> requests;
};

std::string as_json(const AccessRecording& recording);
std::string as_json(const TrafficRecording& recording);

}  // namespace cudalab::sim::picture
