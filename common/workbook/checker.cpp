#include "workbook/checker.hpp"

#include <fmt/format.h>

#include <deque>
#include <numeric>

#include "workbook/diagnostics.hpp"
#include "workbook/errors.hpp"

namespace cudalab {
namespace {

using labkit::Status;
using labkit::TestResult;

Sources sources_of(const Exercise& exercise, const Answer& answer) {
    Sources sources{{{exercise.file_name(), answer.text}}, exercise.file_name()};
    if (!exercise.driver.empty()) {
        sources.main = exercise.driver.filename();
        sources.files[sources.main] = read_file(exercise.driver);
    }
    return sources;
}

/// Why a GPU must not run this answer, or "".
std::string reason_to_spare_gpu(const CheckResult& result) {
    if (!result.compiled) return "the answer does not compile";
    // An endless kernel can freeze a display.
    if (sim::find_kind(result.findings(), sim::Kind::timeout) != nullptr)
        return "the answer might never end";
    return result.count(Status::not_judged) != 0 ? "the simulator could not vouch for the answer"
                                                 : "";
}

void add_gpu_verdicts(CheckResult& result, const std::vector<TestResult>& verdicts) {
    for (std::size_t at = 0; at < result.tests.size(); ++at) {
        TestOutcome& test = result.tests[at];
        const TestResult& verdict = verdicts.at(at);
        test.on_gpu = verdict.status;
        const bool objects =
            verdict.status == Status::failed || verdict.status == Status::not_judged;
        if (test.on_simulator == Status::passed && objects) test.result = verdict;

        const auto is_error = [](const labkit::Finding& finding) {
            return finding.severity == sim::Severity::error;
        };
        test.gpu_was_lucky = !objects && verdict.calls_made == test.result.calls_made &&
                             std::ranges::any_of(test.result.findings, is_error);
    }
}

/// Turns the plain names that nvcc saw back into the user's paths, and looks up the lines.
void restore_paths(CheckResult& result, const Sources& sources) {
    const auto restore = [&](std::vector<labkit::Location>& locations) {
        std::erase_if(locations, [&](const labkit::Location& place) {
            return !sources.files.contains(place.file);
        });
        for (labkit::Location& place : locations) {
            const std::string text = line_of(sources.files.at(place.file), place.line);
            place.file = place.file == result.exercise->file_name() ? result.answer.path
                                                                    : result.exercise->driver;
            result.source_lines[{place.file, place.line}] = text;
        }
    };
    if (result.compiler_warning) restore(result.compiler_warning->locations);
    for (TestOutcome& test : result.tests) {
        restore(test.result.failure.locations);
        for (labkit::Finding& finding : test.result.findings) restore(finding.locations);
    }
}

}  // namespace

Checker::Checker(const Installation& installation, Devices devices, std::uint64_t seed,
                 const Confinement* confinement)
    : installation_(installation),
      confinement_(confinement),
      toolchain_(installation, confinement),
      compiler_(installation, toolchain_),
      seed_(seed) {
    if (devices == Devices::cpu) return;
    gpu_ = std::async(std::launch::async, [this] { return find_gpu(installation_, toolchain_); });
    if (devices == Devices::gpu) gpu_.get().require_usable();
}

Checker::Builds Checker::compile(const Exercise& exercise, const Sources& sources,
                                 const std::vector<std::string>& flags,
                                 const fs::path& scratch) const {
    // The cache holds what was compiled with the solutions in reach, and a class would flood it.
    const fs::path private_folder = confinement_ != nullptr ? scratch : "";
    auto macros_by_build = exercise.builds;
    macros_by_build[""] = {};
    const bool with_traffic = exercise.counts_traffic && flags == Compiler::simulator_flags();
    if (with_traffic) macros_by_build[labkit::traffic_build] = {};
    std::map<std::string, std::future<Compiled>> pending;
    for (const auto& [name, macros] : macros_by_build) {
        std::vector<std::string> all_flags =
            name == labkit::traffic_build ? Compiler::traffic_flags() : flags;
        for (const std::string& macro : macros) all_flags.push_back("-D" + macro);
        pending[name] = std::async(std::launch::async, [&, all_flags] {
            return compiler_.compile(sources, all_flags, private_folder);
        });
    }
    Builds builds;
    for (auto& [name, future] : pending) {
        const Compiled compiled = future.get();
        builds[name].library = compiled.library;
        builds[name].warning = first_compile_warning(compiled.diagnostics, sources);
        if (compiled.library.empty())
            builds[name].error = first_compile_error(compiled.diagnostics, sources);
    }
    return builds;
}

std::vector<TestResult> Checker::run_tests(const Exercise& exercise, labkit::Job job) const {
    if (confinement_ != nullptr) confinement_->confine(job);
    const Finished finished =
        run({.words = {installation_.tests_of(exercise.lab)}, .input = labkit::to_text(job)});
    if (finished.status != 0) {
        throw ToolError(fmt::format("the tests of {} crashed (status {}): {}", exercise.name,
                                    finished.status, finished.errors));
    }
    std::vector<TestResult> results = labkit::parse_results(finished.output);
    const int points = std::transform_reduce(results.begin(), results.end(), 0, std::plus(),
                                             std::mem_fn(&TestResult::points));
    if (results.empty() || points != exercise.points) {
        throw ToolError(fmt::format("lab.toml gives {} {} points, but its {} tests carry {}",
                                    exercise.name, exercise.points, results.size(), points));
    }
    return results;
}

CheckResult Checker::check(const Exercise& exercise, const fs::path& answer) const {
    CheckResult result{&exercise, read_answer(answer)};
    const Sources sources = sources_of(exercise, result.answer);
    const bool readable = result.answer.problem.empty();
    const ScratchFolder scratch;
    std::future<Builds> gpu_builds = std::async(std::launch::async, [&] {
        const bool wanted = readable && gpu_.valid() && gpu_.get().usable();
        return wanted ? compile(exercise, sources, Compiler::gpu_flags(gpu_.get()), scratch.path())
                      : Builds{};
    });

    labkit::Job job{exercise.name,
                    true,
                    installation_.worker(),
                    installation_.simulator(),
                    sources.write_into(scratch.path()),
                    seed_};
    job.builds = readable ? compile(exercise, sources, Compiler::simulator_flags(), scratch.path())
                          : Builds{{"", {.error = {result.answer.problem}}}};
    result.compiled = !job.builds[""].library.empty();
    if (result.compiled) result.compiler_warning = job.builds[""].warning;
    for (const TestResult& verdict : run_tests(exercise, job)) {
        result.tests.push_back({verdict, verdict.status});
        if (verdict.status != Status::passed) job.call_limits[verdict.name] = verdict.calls_made;
    }

    if (gpu_.valid())
        result.why_no_gpu =
            gpu_.get().usable() ? reason_to_spare_gpu(result) : gpu_.get().gpu.problem;
    if (gpu_.valid() && result.why_no_gpu.empty()) {
        job.simulated = false;
        job.runtime = toolchain_.runtime_library();
        job.builds = gpu_builds.get();
        add_gpu_verdicts(result, run_tests(exercise, job));
        result.gpu_name = gpu_.get().gpu.name;
    }
    restore_paths(result, sources);
    return result;
}

void Checker::check_all(const std::vector<Task>& tasks,
                        const std::function<void(CheckResult)>& on_result) const {
    // Each GPU worker takes hundreds of megabytes of the card's memory.
    constexpr unsigned most_at_once = 4;
    const std::size_t at_once = std::clamp(std::thread::hardware_concurrency(), 1U, most_at_once);
    std::deque<std::future<CheckResult>> running;
    for (auto next = tasks.begin(); next != tasks.end() || !running.empty(); running.pop_front()) {
        for (; next != tasks.end() && running.size() < at_once; ++next) {
            running.push_back(std::async(
                std::launch::async, [this, next] { return check(*next->first, next->second); }));
        }
        on_result(running.front().get());
    }
}

}  // namespace cudalab
