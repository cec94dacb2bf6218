/// @file
/// The outcome of checking one answer: the one value from which every kind of report is made.
#pragma once

#include "course/answer.hpp"
#include "labkit/driver/labkit_measurement.hpp"
#include "toolchain/source_map.hpp"

namespace cudalab {

/// One test, on every device that ran it. Locations are absolute paths.
struct TestOutcome {
    worker::TestResult result;  ///< From the first device that did not pass it.
    worker::Status on_simulator = worker::Status::skipped;
    worker::Status on_gpu = worker::Status::skipped;
    /// The simulator failed a call whose results were right on the GPU.
    bool gpu_was_lucky = false;
    bool hidden = false;  ///< See HiddenTests.
};

/// How long one version of an exercise took on a GPU.
struct Timing {
    std::string subject;  ///< "starter", "answer" or "reference".
    std::string why_not;  ///< Why it could not be timed; empty if it was.
    labkit::Measurement measurement{};
};

/// What stopped a build, where it was not an error in the code's own text.
struct BuildObstacles {
    std::optional<std::string> missing_header;  ///< As the code names it.
    bool compiler_passed_a_limit = false;
};

struct CheckResult {
    const Exercise* exercise = nullptr;
    Answer answer;
    bool compiled = false;
    std::vector<TestOutcome> tests;
    std::string gpu_name;    ///< Empty if no GPU ran it.
    std::string why_no_gpu;  ///< Empty if one did, or none was wanted.
    std::optional<worker::Failure> compiler_warning;
    SourceLines source_lines;
    std::vector<Timing> timings;  ///< See CheckSettings::times.
    BuildObstacles obstacles;
    bool gpu_is_too_old = false;
    /// Given files that the learner changed, to no effect.
    std::vector<std::string> changed_given_files;

    std::size_t count(worker::Status status) const {
        return std::ranges::count(tests, status,
                                  [](const TestOutcome& test) { return test.result.status; });
    }
    bool passed() const { return count(worker::Status::passed) == tests.size(); }
    /// Whether the answer is known to be wrong. One that was not judged is neither.
    bool failed() const { return count(worker::Status::failed) != 0; }

    /// The test that best explains why it did not pass, or null.
    const TestOutcome* first_problem() const;
    /// What its tests earned; nothing if it breaks a test that the starter passes.
    int points() const;
    /// Every test's findings, each once, with errors first.
    std::vector<sim::Finding> findings() const;
};

/// The topic that explains why a check did not pass, or "" if no finding was its cause.
std::string topic_for(const CheckResult& result);

}  // namespace cudalab
