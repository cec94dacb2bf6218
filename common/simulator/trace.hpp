/// @file
/// What a program did on the simulator, for tests to assert on.
#pragma once

#include <map>

#include "simulator/finding.hpp"
#include "simulator/shape.hpp"
#include "simulator/traffic.hpp"

namespace cudalab::sim {

/// The name under which every kind of kernel launch is traced, and can be made to fail.
inline constexpr const char* launch_call = "kernel launch";

/// One call of the CUDA runtime.
struct ApiCall {
    std::string name;
    int result = 0;           ///< A `cudaError_t`.
    bool injected = false;    ///< Whether the test made it fail.
    std::uint64_t bytes = 0;  ///< The size of an allocation, copy or fill.
    Location location;
};

/// One launch that was accepted.
struct LaunchRecord {
    std::string kernel;
    Shape shape;
    Location location;
    Traffic traffic{};                                 ///< Zero unless Settings::counts_traffic.
    std::map<std::uint32_t, Traffic> traffic_by_line;  ///< By index into Trace::lines.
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
    std::uint32_t line = 0;  ///< An index into Trace::lines.

    explicit operator bool() const { return launch_number != 0; }
};

/// Who touched each element of a watched array. Writers follow their bytes through copies.
struct ArrayHistory {
    std::vector<Toucher> writers;
    std::vector<Toucher> readers;
};

/// Everything recorded between Control::begin and Control::end.
struct Trace {
    std::vector<ApiCall> calls;
    std::vector<LaunchRecord> launches;
    std::vector<PrintRecord> prints;
    std::vector<ArrayHistory> arrays;  ///< In the order of Settings::arrays.
    std::vector<Finding> findings;     ///< Causes come before their consequences.
    std::vector<Location> lines;       ///< The first is empty, for code that is not the learner's.
    Location crash;                    ///< Where host code crashed, if it did.
    std::uint64_t prints_waiting = 0;  ///< Device printf calls that nothing had yet flushed.
};

}  // namespace cudalab::sim
