#include "running/checker.hpp"

#include <fmt/format.h>

#include <deque>

#include "running/answer_plan.hpp"
#include "running/known_verdicts.hpp"
#include "running/timing.hpp"
#include "toolchain/includes.hpp"
#include "toolchain/macro_use.hpp"

namespace cudalab {
namespace {

using worker::Status;
using worker::TestResult;

/// Why an answer that could not be built may be right all the same.
/// @param is_alone Whether it was parted from the files that lay beside it.
std::optional<TestResult> doubt_about(const Answer& answer, const Builds& builds, bool is_alone) {
    const auto doubt = [](worker::Failure failure, std::vector<sim::Finding> findings = {}) {
        return TestResult{.status = Status::not_judged,
                          .failure = std::move(failure),
                          .findings = std::move(findings)};
    };
    std::error_code closed_to_us;
    const auto is_there = [&](const auto& file) {
        return fs::exists(file.second.path, closed_to_us) || closed_to_us;
    };
    if (!answer.problem.empty() && std::ranges::all_of(answer.files, is_there))
        return doubt({answer.problem});
    for (const auto& [name, build] : builds) {
        if (build.unsupported)
            return doubt(worker::failure_from(*build.unsupported), {*build.unsupported});
    }
    for (const auto& [name, build] : builds) {
        const std::optional<std::string>& missing = build.obstacles.missing_header;
        if (!missing || missing->starts_with('/')) continue;
        const std::string& header = *missing;
        const fs::path beside = answer.files.begin()->second.path.parent_path();
        if (is_alone ? answer.text.find('"' + header + '"') == std::string::npos
                     : !fs::exists(beside / header, closed_to_us))
            continue;
        if (is_alone) {
            const std::vector<Include> written = includes_in(answer.text);
            return doubt({fmt::format("Your file includes {}, {}.", header,
                                      std::ranges::count(written, header, &Include::name) != 0
                                          ? "which was not handed in"
                                          : "but through a macro, so it could not be looked for. "
                                            "Write its name in the #include line"),
                          build.binary.error.locations});
        }
        return doubt({fmt::format("Your file includes {}, but an answer is compiled without the "
                                  "files beside it.\nCopy that header's code into your file.",
                                  header),
                      build.binary.error.locations});
    }
    return std::nullopt;
}

TestOutcome with_gpu_verdict(TestOutcome test, const TestResult& verdict) {
    test.on_gpu = verdict.status;
    const bool objects = verdict.status == Status::failed || verdict.status == Status::not_judged;
    if (test.on_simulator == Status::passed && objects) test.result = verdict;
    test.gpu_was_lucky = !objects && verdict.calls_made == test.result.calls_made &&
                         std::ranges::count(test.result.findings, sim::Severity::error,
                                            &sim::Finding::severity) != 0;
    return test;
}

/// Runs one answer under its exercise's tests.
class TestRunner : public Runner {
public:
    TestRunner(const Pipeline& pipeline, const Plan& plan, const Exercise& exercise,
               const Answer& answer, const CheckSettings& settings, worker::Job job)
        : pipeline_(pipeline),
          plan_(plan),
          exercise_(exercise),
          answer_(answer),
          settings_(settings),
          job_(std::move(job)) {}

    Simulation on_simulator(const Builds& builds, const std::string& runtime) override {
        const std::optional<TestResult> doubt =
            doubt_about(answer_, builds, pipeline_.confinement() != nullptr);
        worker::Job job = job_for(builds, runtime);
        job.draws = settings_.draws;
        job.measures_overruns = settings_.measures_overruns;
        job.prefers_large_call = settings_.prefers_large_call;
        worker::Binary& ordinary = job.builds.at(worker::ordinary_build);
        if (!answer_.problem.empty()) ordinary.error = {answer_.problem};
        // With nothing to load, the tests only give their names and points.
        if (doubt) ordinary.artifacts.clear();
        if (ordinary.exists()) warnings_ = builds.at(worker::ordinary_build).warnings;
        compiled_ = ordinary.exists();
        obstacles_ = builds.at(worker::ordinary_build).obstacles;
        for (const auto& [name, build] : builds)
            obstacles_.compiler_passed_a_limit |= build.obstacles.compiler_passed_a_limit;

        Simulation simulation{.failed_to_build = !compiled_ && !doubt};
        const bool needs_resources = settings_.draws && compiled_;
        if (!needs_resources) simulated_ = run_tests(job);
        if (needs_resources || std::ranges::any_of(simulated_, [](const auto& test) {
                return test.result.wants_resources;
            })) {
            job.resources_file = "kernel-resources";
            replace_file(fs::path(job.source_folder) / *job.resources_file,
                         sim::resources_as_text(pipeline_.count_resources(plan_)));
            simulated_ = run_tests(job);
        }
        for (TestOutcome& test : simulated_) {
            if (doubt) {
                test.result = {test.result.name, doubt->status,  test.result.points, "",
                               doubt->failure,   doubt->findings};
            }
            test.on_simulator = test.result.status;
            simulation.is_fully_judged &= test.on_simulator != Status::not_judged;
            std::ranges::copy(test.result.findings, std::back_inserter(simulation.findings));
        }
        return simulation;
    }

    std::optional<std::string> on_gpu(const Builds& builds, const std::string& runtime) override {
        for (const auto& [name, build] : builds) {
            if (build.unsupported) return "the answer could not be built for this card";
        }
        worker::Job job = job_for(builds, runtime);
        job.simulated = false;
        for (const TestOutcome& test : simulated_) {
            if (test.on_simulator != Status::passed)
                job.call_limits[test.result.name] = test.result.calls_made;
        }
        on_gpu_ = run_tests(job);
        return std::nullopt;
    }

    CheckResult result(const SourceMap& sources, const GpuUse& gpu) const {
        CheckResult result{&exercise_, answer_, compiled_, {}, gpu.name, gpu.why_not};
        result.gpu_is_too_old = gpu.is_too_old;
        result.obstacles = obstacles_;
        SourceLines& quoted = result.source_lines;
        if (!warnings_.empty())
            result.compiler_warning = sources.restored(warnings_.front().failure, quoted);
        for (std::size_t at = 0; at < simulated_.size(); ++at) {
            TestOutcome test = on_gpu_.empty()
                                   ? simulated_[at]
                                   : with_gpu_verdict(simulated_[at], on_gpu_.at(at).result);
            worker::Failure& failure = test.result.failure;
            if (!exercise_.is_folder())
                failure = with_macro_shown(failure, sources, exercise_.file_name());
            failure = sources.restored(failure, quoted);
            for (sim::Finding& finding : test.result.findings)
                finding = sources.restored(finding, quoted);
            for (sim::Location& line : test.result.recording.lines)
                line = sources.restored(line, quoted);
            result.tests.push_back(std::move(test));
        }
        return result;
    }

private:
    worker::Job job_for(const Builds& builds, const std::string& runtime) const {
        worker::Job job = job_;
        job.runtime = runtime;
        for (const auto& [name, build] : builds) job.builds[name] = build.binary;
        return job;
    }

    std::vector<TestOutcome> run_tests(worker::Job job) const {
        const HiddenTests& hidden = settings_.hidden;
        if (const Confinement* confinement = pipeline_.confinement()) {
            confinement->confine(job);
        } else if (job.simulated && !job.draws && hidden.names.empty() && hidden.files.empty()) {
            return judge_unless_known(pipeline_.installation(), exercise_, job);
        }
        return judge(pipeline_.installation(), exercise_, hidden, std::move(job));
    }

    const Pipeline& pipeline_;
    const Plan& plan_;
    const Exercise& exercise_;
    const Answer& answer_;
    const CheckSettings& settings_;
    const worker::Job job_;  ///< What is the same on both devices.
    bool compiled_ = false;
    BuildObstacles obstacles_;
    std::vector<CompileWarning> warnings_;
    std::vector<TestOutcome> simulated_;
    std::vector<TestOutcome> on_gpu_;
};

}  // namespace

CheckResult Checker::check(const Exercise& exercise, const fs::path& file,
                           const CheckSettings& settings) const {
    const Answer answer = read_answer(exercise, file);
    const Installation& installation = pipeline_.installation();
    const Plan plan = plan_for(exercise, answer);
    const ScratchFolder scratch;
    TestRunner runner(pipeline_, plan, exercise, answer, settings,
                      job_for(installation, exercise, plan.sources, scratch.path(), seed_));
    const GpuUse gpu = pipeline_.run(plan, runner);
    CheckResult result = runner.result(plan.sources, gpu);
    result.changed_given_files = changed_given_files(exercise, answer);
    if (settings.times && is_worth_timing(result))
        result.timings = time_on_gpu(pipeline_, exercise, answer);
    return result;
}

void Checker::check_all(const std::vector<Task>& tasks, const CheckSettings& settings,
                        const std::function<void(CheckResult)>& on_result) const {
    // Each GPU worker takes hundreds of megabytes of the card's memory.
    constexpr unsigned most_at_once = 4;
    const std::size_t at_once = std::clamp(std::thread::hardware_concurrency(), 1U, most_at_once);
    std::deque<std::future<CheckResult>> running;
    for (auto next = tasks.begin(); next != tasks.end() || !running.empty(); running.pop_front()) {
        for (; next != tasks.end() && running.size() < at_once; ++next) {
            running.push_back(std::async(std::launch::async, [&, next] {
                return check(*next->first, next->second, settings);
            }));
        }
        on_result(running.front().get());
    }
}

}  // namespace cudalab
