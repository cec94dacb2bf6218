/// @file
/// What a program did on the simulator, for tests to assert on.
#pragma once

#include <map>

#include "simulator/api_call.hpp"
#include "simulator/costs.hpp"
#include "simulator/sampling.hpp"
#include "simulator/traffic.hpp"

namespace cudalab::sim {

/// The name under which every kind of kernel launch is traced, and can be made to fail.
inline constexpr const char* launch_call = "kernel launch";

/// How many times something was done in a launch, and the line that did most of it.
struct Tally {
    std::uint64_t count = 0;
    std::uint32_t line = 0;  ///< An index into Trace::lines.
};

/// How the work of a launch was shared out. Zero for a whole program, or if traffic was counted.
struct Workload {
    Tally shared_accesses;  ///< One for each thread.
    Tally atomics;          ///< One for each thread.
    Tally longest_run;      ///< The accesses, barriers and shuffles of the thread that had most.
    std::uint32_t busiest_thread = 0;
    std::uint64_t async_copies = 0;  ///< One for each thread.
    Tally shared_reads;              ///< One for each thread, apart from a library's own.
    /// Those of them that a warp made after it started an asynchronous copy, and before its wait.
    std::uint64_t reads_during_copies = 0;
};

/// One launch that was accepted.
struct LaunchRecord {
    std::string kernel;
    Shape shape;
    Location location;
    Traffic traffic{};                                 ///< Zero unless Settings::counts_traffic.
    std::map<std::uint32_t, Traffic> traffic_by_line;  ///< By index into Trace::lines.
    Workload workload{};
    bool read_active_mask = false;      ///< Whether Settings::splits_warps could change its result.
    std::uint64_t count = 1;            ///< The launches that it stands for. See Trace::launches.
    std::optional<LaunchCosts> costs;   ///< With Settings::counts_costs. They are of one launch.
    std::string symbol;                 ///< The kernel's mangled name, in a profile.
    std::optional<double> measured_ms;  ///< On a GPU. Only a profile has it.
};

/// One device `printf` call by one thread.
struct PrintRecord {
    std::string text;
    std::uint32_t launch = 0;  ///< An index into Trace::launches.
    std::uint32_t thread = 0;
    std::uint32_t line = 0;  ///< An index into Trace::lines.
};

/// The last thread to read or write an element.
struct Toucher {
    std::uint32_t launch_number = 0;  ///< Counts from 1; 0 means that no thread did.
    std::uint32_t thread = 0;
    std::uint32_t line : 31 = 0;  ///< An index into Trace::lines.
    /// Whether another thread of the same launch had stored there too, and not atomically.
    bool overwrote : 1 = false;

    explicit operator bool() const { return launch_number != 0; }
};

/// Who touched each element of a watched array. Writers follow their bytes through copies.
struct ArrayHistory {
    std::string name;
    std::uint64_t row_length = 0;  ///< See WatchedArray.
    std::vector<Toucher> writers;
    std::vector<Toucher> readers;
    std::vector<std::int64_t> strays;  ///< Indices out of bounds, in order: a few thousand at most.
    /// By element, where its writer only copied a value that nothing had set: a sentence on that.
    std::map<std::uint64_t, Phrase> unset_copies;
};

/// Everything recorded between Control::begin and Control::end.
struct Trace {
    /// In the order made. A whole program's are only those that queue work or wait for it.
    std::vector<ApiCall> calls;
    /// In the order made. After a whole program's first few thousand, those with one kernel, shape
    /// and line share a record, which holds the sum of their traffic.
    std::vector<LaunchRecord> launches;
    std::uint64_t launch_count = 0;
    std::optional<Sampling> sampling;  ///< Nothing, unless some work was left out.
    /// In a profile, the first launch that left blocks out, counting from 1. Otherwise it is 0.
    std::uint64_t uncomputed_from = 0;
    bool host_read_uncomputed = false;  ///< If so, its later launches may not be the true ones.
    std::vector<PrintRecord> prints;
    std::vector<ArrayHistory> arrays;  ///< In the order of Settings::arrays.
    std::vector<Finding> findings;     ///< Causes come before their consequences.
    std::vector<Location> lines;       ///< The first is empty, for code that is not the learner's.
    Location crash;                    ///< Where host code crashed, if it did.
    std::uint64_t prints_waiting = 0;  ///< Device printf calls that nothing had yet flushed.
    std::uint64_t calls_left_out = 0;  ///< Of a whole program's, because there were too many.
    std::map<int, std::string> stream_names;  ///< "default stream", a variable, or "stream 2".
    std::map<int, std::string> event_names;   ///< A variable, or "event 2".
    /// For `cudalab view`, as JSON: see recorder/recording.hpp. Empty unless Settings::draws.
    std::string recording;
    /// A kernel's registers could have mattered, but there was no Settings::resources_file.
    bool wants_resources = false;
};

}  // namespace cudalab::sim
