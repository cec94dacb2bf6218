/// @file
/// What the debugger and its engine, which is loaded beside the learner's code, say to each other.
#pragma once

#include "simulator/finding.hpp"
#include "worker/kept_call.hpp"

namespace cudalab::debugger {

/// The environment variable that names the debugger's socket.
inline constexpr const char* socket_variable = "CUDALAB_DEBUG_SOCKET";

/// How many Ops a launch has run. The same time is the same state in every replica of it.
using Time = std::uint64_t;
inline constexpr Time end_of_time = UINT64_MAX;
using Lanes = std::uint32_t;
using sim::ThreadId;
using worker::WrongWrite;

/// A line, in a file as nvcc saw it.
struct Line {
    std::string file;
    int number = 0;

    Line() = default;
    Line(const sim::Location& place) : file(place.file), number(place.line) {}
    sim::Location location() const { return {file, number}; }
    bool operator==(const Line&) const = default;
};

/// A variable or an element, in a form that means the same at any time.
struct Place {
    enum class Space { global, shared, local, registers };

    Space space = Space::global;
    std::uint64_t address = 0;  ///< In registers, the variable's number.
    std::uint64_t size = 0;
    std::optional<ThreadId> thread;  ///< Whose it is, or whose block's. With none, any block's.
    std::uint32_t depth = 0;         ///< Of the call that has it.
    std::uint32_t function = 0;
    /// Enough of its type to show a number.
    /// @{
    int kind = 0;
    bool is_signed = false;
    std::string type_name;
    /// @}
};

/// As much of a sim::Finding as it takes to go there.
struct Finding {
    struct Side {
        ThreadId thread = 0;
        Line line;
        bool writes = false;
    };

    sim::FindingId id = 0;
    sim::Kind kind = sim::Kind::unsupported;
    bool is_error = true;
    std::string message;
    Line line;
    std::uint64_t launch = 0;  ///< Counting from 1. It is 0 for a mistake of the host's.
    std::optional<ThreadId> thread;
    std::vector<Side> sides;    ///< Of a race.
    std::uint64_t address = 0;  ///< What both sides reach.
};

/// What a replica is to stop at.
struct Search {
    struct Breakpoint {
        int id = 0;
        std::vector<Line> lines;  ///< With none, any line.
        bool on_entry = false;    ///< Only as the first line of a call.
        std::string condition;
    };
    struct Watch {
        int id = 0;
        std::string expression;
        std::optional<Place> place;  ///< With none, each launch works it out from its arguments.
        /// What it meant in an earlier launch. That counts in a launch where it means nothing.
        std::optional<Place> earlier_place;
    };
    enum class Stride { into, over, out };
    /// A thread's arrival at a line, after so many earlier ones.
    struct Visit {
        ThreadId thread = 0;
        Line line;
        std::uint64_t earlier = 0;
        std::uint32_t level = UINT32_MAX;
    };

    Time from = 0;
    Time until = end_of_time;
    /// Go on to `until`, and give the last hit. A write is then met before it lands, and not after.
    bool wants_last = false;
    std::vector<Breakpoint> breakpoints;
    std::vector<Watch> watches;
    std::optional<int> nan_id;
    Time nan_from = 0;  ///< In place of `from`.
    /// Step this thread. The points above then count only in it.
    std::optional<ThreadId> stepped;
    Stride stride = Stride::over;
    std::optional<Visit> visit;
    std::optional<Finding> finding;
    std::optional<WrongWrite> wrong_write;
};

struct Hit {
    /// A `near_miss` is the best that a Visit found.
    enum class Cause { breakpoint, write, argument, nan, step, near_miss, mistake, earlier_side };

    Cause cause = Cause::step;
    Time time = 0;
    ThreadId first_thread = 0;  ///< Of the warp.
    Lanes lanes = 0;
    int id = 0;
    Line line;
    /// How a NaN was made, or why a condition could not be worked out. For a write: the new value.
    std::string text;
    std::string old_value;
    /// For a step: the other lanes that ran lines without the thread, and those lines.
    /// @{
    Lanes other_lanes = 0;
    std::vector<Line> skipped;
    /// @}
    Lanes writers = 0;  ///< For a write to memory: all that made it in one instruction.
    std::vector<std::string> names;  ///< As in Answer, for a condition.
};

/// Lanes of one warp that are at the same place.
struct LaneGroup {
    enum class State { running, ready, at_barrier, at_collective, spinning, exited, not_started };

    Lanes lanes = 0;
    State state = State::running;
    Line line;
};

/// The running warp, and its block.
struct Scene {
    struct Frame {
        std::string function;
        Line line;
    };

    ThreadId first_thread = 0;
    std::vector<LaneGroup> groups;
    std::vector<std::vector<LaneGroup>> warps;  ///< All of the block's, by number.
    std::vector<Frame> frames;                  ///< Of the lane that was asked about.
    Search::Visit visit;                        ///< The one that this lane is making.
};

/// A value, as text.
struct Shown {
    std::string name;
    std::string value;
    std::string type;
    std::string expression;  ///< That gives it again. A hidden variable has none.
    bool has_parts = false;
    bool is_parameter = false;
};

/// The lines of a device function that have code.
struct FunctionLines {
    std::string name;
    int declared_on = 0;
    std::vector<Line> lines;  ///< The first is where it starts.
    std::string declaration;  ///< With its class and namespaces.
};

struct Question {
    enum class Kind {
        go,         ///< For the host: go on to the end of a launch, or the start of the next.
        search,     ///< Run on.
        interrupt,  ///< Ends a search. It has no answer of its own.
        copy,       ///< Fork. The copy connects, and sends an Event.
        scene,
        previous,  ///< When the lane was last at the start of a line, by Search::stride.
        check,     ///< Only parse `text`.
        print,
        lanes,
        variables,
        parts,
        place,
        launch_place,  ///< What `text` means to the launch as a whole.
        read,          ///< The value at Search::watches[0].
        functions,
    };

    Kind kind = Kind::scene;
    std::uint32_t lane = 0;
    std::uint32_t frame = 0;
    std::string text;
    char base = 0;  ///< As in `print/x`.
    Search search;
};

struct Answer {
    std::string problem;  ///< Empty if there was none.
    Time time = 0;
    bool has_ended = false;
    bool was_interrupted = false;
    std::vector<Hit> hits;  ///< All have one time, but for the two sides of a race.
    Scene scene;
    std::vector<Shown> values;
    Place place;
    std::vector<FunctionLines> functions;
    /// If the problem is a name that was not found: that name, and then those that were there.
    std::vector<std::string> names;
};

struct LaunchInfo {
    std::uint64_t number = 0;  ///< Counting from 1.
    std::string kernel;
    std::array<std::uint32_t, 3> grid{};
    std::array<std::uint32_t, 3> block{};
    std::uint64_t shared_bytes = 0;
    Line line;
    std::vector<Shown> arguments;
    std::uint64_t device_bytes = 0;

    sim::Shape shape() const {
        return {{grid[0], grid[1], grid[2]}, {block[0], block[1], block[2]}, shared_bytes};
    }
};

/// What the host says around each launch, and what a new replica says first.
struct Event {
    bool has_finished = false;
    std::optional<std::vector<Finding>> findings;  ///< All so far, if they have changed.
    LaunchInfo launch;
    Time time = 0;
};

CUDALAB_TRAVELS(Line, it.file, it.number)
CUDALAB_TRAVELS(Place, it.space, it.address, it.size, it.thread, it.depth, it.function, it.kind,
                it.is_signed, it.type_name)
CUDALAB_TRAVELS(Finding::Side, it.thread, it.line, it.writes)
CUDALAB_TRAVELS(Finding, it.id, it.kind, it.is_error, it.message, it.line, it.launch, it.thread,
                it.sides, it.address)
CUDALAB_TRAVELS(Search::Breakpoint, it.id, it.lines, it.on_entry, it.condition)
CUDALAB_TRAVELS(Search::Watch, it.id, it.expression, it.place, it.earlier_place)
CUDALAB_TRAVELS(Search::Visit, it.thread, it.line, it.earlier, it.level)
CUDALAB_TRAVELS(Search, it.from, it.until, it.wants_last, it.breakpoints, it.watches, it.nan_id,
                it.nan_from, it.stepped, it.stride, it.visit, it.finding, it.wrong_write)
CUDALAB_TRAVELS(Hit, it.cause, it.time, it.first_thread, it.lanes, it.id, it.line, it.text,
                it.old_value, it.other_lanes, it.skipped, it.writers, it.names)
CUDALAB_TRAVELS(LaneGroup, it.lanes, it.state, it.line)
CUDALAB_TRAVELS(Scene::Frame, it.function, it.line)
CUDALAB_TRAVELS(Scene, it.first_thread, it.groups, it.warps, it.frames, it.visit)
CUDALAB_TRAVELS(Shown, it.name, it.value, it.type, it.expression, it.has_parts, it.is_parameter)
CUDALAB_TRAVELS(FunctionLines, it.name, it.declared_on, it.lines, it.declaration)
CUDALAB_TRAVELS(Question, it.kind, it.lane, it.frame, it.text, it.base, it.search)
CUDALAB_TRAVELS(Answer, it.problem, it.time, it.has_ended, it.was_interrupted, it.hits, it.scene,
                it.values, it.place, it.functions, it.names)
CUDALAB_TRAVELS(LaunchInfo, it.number, it.kernel, it.grid, it.block, it.shared_bytes, it.line,
                it.arguments, it.device_bytes)
CUDALAB_TRAVELS(Event, it.has_finished, it.findings, it.launch, it.time)

inline Finding summary_of(const sim::Finding& finding) {
    Finding summary{finding.id, finding.kind, finding.severity == sim::Severity::error,
                    message_of(finding), finding.place()};
    if (finding.thread) {
        summary.launch = finding.thread->launch + 1;
        summary.thread = finding.thread->id;
    }
    const sim::Evidence& evidence = finding.evidence;
    if (evidence.race && evidence.element) {
        for (const auto& [thread, line, writes] : evidence.race->sides)
            summary.sides.push_back({thread, line, writes});
        summary.address = evidence.element->array_address + evidence.race->offset;
    }
    return summary;
}

}  // namespace cudalab::debugger
