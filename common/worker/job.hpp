/// @file
/// What a lab's test program is asked to do, and what it answers.
#pragma once

#include <map>
#include <optional>

#include "worker/pictures.hpp"
#include "worker/protocol.hpp"

namespace cudalab::worker {

/// Why something went wrong, in words for the learner.
struct Failure {
    /// The finding that the message tells of.
    struct Cause {
        sim::FindingId id = 0;
        sim::Kind kind = sim::Kind::unsupported;
    };

    std::string message;
    std::vector<sim::Location> locations;
    std::optional<Cause> cause;
    ElementMap map;            ///< Of the array that it is about, where that helps.
    bool nothing_ran = false;  ///< The answer lacks what the test calls.
    /// If all that is wrong is a count above its budget: the one divided by the other.
    std::optional<double> times_budget;
};

inline Failure failure_from(const sim::Finding& finding) {
    return {message_of(finding), finding.locations, Failure::Cause{finding.id, finding.kind}};
}

/// The name of the build that has no further macros.
inline constexpr const char* ordinary_build = "";
/// The name of the optimised build, whose traffic is counted.
inline constexpr const char* traffic_build = "for traffic";

/// What one build of an answer or a program gave.
struct Binary {
    std::vector<Artifact> artifacts;  ///< What a worker loads; none if the build failed.
    Failure error;                    ///< Why there are none.

    bool exists() const { return !artifacts.empty(); }
};

/// One exercise's tests, on one device.
struct Job {
    std::optional<std::string> exercise;  ///< With none, every test of the program runs.
    bool simulated = true;
    std::string worker;         ///< The worker program.
    std::string runtime;        ///< The simulator's library, or the real CUDA runtime.
    std::string source_folder;  ///< Holds a copy of the answer. The worker runs there.
    std::uint64_t seed = 1;
    std::map<std::string, Binary> builds;
    /// By test: how many calls the simulator got through. A GPU makes no more than that, because
    /// a later one might never end.
    std::map<std::string, int> call_limits;
    /// Words to put before the worker's, to confine it. With any, each worker runs in a new folder
    /// with copies of the source and its artifacts, and `worker_folder` among the words stands for
    /// it.
    std::vector<std::string> launcher;
    std::string card{sim::default_card.id};
    bool draws = false;               ///< Whether one of the results is to have a recording.
    bool prefers_large_call = false;  ///< For that recording, even to one that fails.
    std::optional<std::string> resources_file;  ///< See sim::Settings. It is in `source_folder`.
    /// Whether a speed test goes on past a budget that is not met, to find the worst of them.
    bool measures_overruns = false;
};

inline constexpr const char* worker_folder = "{folder}";

enum class Status {
    passed,
    failed,
    skipped,     ///< It cannot run on this device.
    not_judged,  ///< The simulator, the test or the machine fell short, and not the answer.
};

struct TestResult {
    std::string name;
    Status status = Status::passed;
    int points = 0;    ///< What it is worth. A test worth none guards what the starter got right.
    std::string call;  ///< The last call that it made, as C++.
    Failure failure;
    std::vector<sim::Finding> findings;  ///< Those that the test did not expect.
    int calls_made = 0;
    Recording recording;
    /// A clock, a signal or a lack of memory may have ended a call, so another run could differ.
    bool machine_had_a_part = false;
    bool wants_resources = false;  ///< See sim::Trace. If so, the test must run again with them.
    bool is_about_speed = false;   ///< It is tagged `[speed]`.
};

/// The first GPU, as the worker found it.
struct Gpu {
    std::string name;
    int architecture = 0;  ///< 90 for compute capability 9.0.
    std::string problem;   ///< Why it cannot be used; empty if it can.
};

std::string to_bytes(const Job& job);
std::string to_bytes(const std::vector<TestResult>& results);
std::string to_text(const Gpu& gpu);

/// @throws std::exception unless they are given what those give.
/// @{
Job parse_job(const std::string& bytes);
/// @param repair If not null, each text goes through it.
std::vector<TestResult> parse_results(const std::string& bytes,
                                      std::string (*repair)(std::string_view) = nullptr);
Gpu parse_gpu(const std::string& text);
/// @}

}  // namespace cudalab::worker
