#include "running/checker.hpp"

#include <fmt/format.h>

#include <deque>

#include "running/builds.hpp"
#include "running/known_verdicts.hpp"
#include "running/timing.hpp"
#include "toolchain/diagnostics.hpp"

namespace cudalab {
namespace {

using labkit::Status;
using labkit::TestResult;

/// Why a GPU must not run this answer, or "".
std::string reason_to_spare_gpu(const CheckResult& result) {
    if (!result.compiled && result.failed()) return "the answer does not compile";
    // An endless kernel can freeze a display.
    if (sim::find_kind(result.findings(), sim::Kind::timeout) != nullptr)
        return "the answer might never end";
    return result.count(Status::not_judged) != 0 ? "the simulator could not vouch for the answer"
                                                 : "";
}

/// Why an answer that could not be built may be right all the same.
/// @param is_alone Whether it was parted from the files that lay beside it.
std::optional<TestResult> doubt_about(const Answer& answer, Builds& builds, bool is_alone) {
    TestResult doubt{.status = Status::not_judged};
    std::error_code closed_to_us;
    if (!answer.problem.empty()) {
        if (!fs::exists(answer.path, closed_to_us) && !closed_to_us) return std::nullopt;
        doubt.failure = {answer.problem};
        return doubt;
    }
    if (const std::optional<labkit::Finding>& unsupported = builds.unsupported) {
        doubt.failure = labkit::failure_from(*unsupported);
        doubt.findings = {*unsupported};
        return doubt;
    }
    const fs::path header = builds.missing_header.value_or("");
    if (header.empty() || header.is_absolute()) return std::nullopt;
    const bool is_own = is_alone
                            ? answer.text.find('"' + header.string() + '"') != std::string::npos
                            : fs::exists(answer.path.parent_path() / header, closed_to_us);
    if (!is_own) return std::nullopt;
    doubt.failure = {fmt::format("Your file includes {}, but an answer is compiled without the "
                                 "files beside it.\nCopy that header's code into your file.",
                                 header.string()),
                     builds.by_name[""].error.locations};
    return doubt;
}

void add_gpu_verdicts(CheckResult& result, const std::vector<TestOutcome>& verdicts) {
    for (std::size_t at = 0; at < result.tests.size(); ++at) {
        TestOutcome& test = result.tests[at];
        const TestResult& verdict = verdicts.at(at).result;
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
    const auto is_unknown = [&](const labkit::Location& place) {
        return !sources.files.contains(place.file);
    };
    const auto restore_place = [&](labkit::Location& place) {
        if (is_unknown(place)) return;
        const std::string text = line_of(sources.files.at(place.file), place.line);
        place.file = place.file == result.exercise->file_name() ? result.answer.path
                                                                : result.exercise->driver;
        result.source_lines[{place.file, place.line}] = text;
    };
    const auto restore = [&](std::vector<labkit::Location>& locations) {
        std::erase_if(locations, is_unknown);
        std::ranges::for_each(locations, restore_place);
    };
    if (result.compiler_warning) restore(result.compiler_warning->locations);
    for (TestOutcome& test : result.tests) {
        restore(test.result.failure.locations);
        for (labkit::Finding& finding : test.result.findings) {
            std::erase_if(finding.locations, is_unknown);
            for (labkit::Location* place : all_locations_in(finding)) restore_place(*place);
        }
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

std::vector<TestOutcome> Checker::run_tests(const Exercise& exercise, const HiddenTests& hidden,
                                            labkit::Job job) const {
    if (confinement_ != nullptr) confinement_->confine(job);
    return judge(installation_, exercise, hidden, std::move(job));
}

CheckResult Checker::check(const Exercise& exercise, const fs::path& answer,
                           const HiddenTests& hidden, Drawing drawing) const {
    CheckResult result{&exercise, read_answer(answer)};
    const Sources sources = sources_of(exercise, result.answer);
    const bool readable = result.answer.problem.empty();
    const ScratchFolder scratch;
    const auto build_for = [&](const GpuTarget* gpu) {
        // The cache holds what was compiled with the solutions in reach, and a class would flood
        // it.
        return build_all(compiler_, exercise, sources, gpu,
                         confinement_ != nullptr ? scratch.path() : "");
    };
    std::future<Builds> gpu_builds = std::async(std::launch::async, [&] {
        return readable && gpu_.valid() && gpu_.get().usable() ? build_for(&gpu_.get()) : Builds{};
    });

    labkit::Job job{exercise.name,
                    true,
                    installation_.worker(),
                    installation_.simulator(),
                    sources.write_into(scratch.path()),
                    seed_};
    job.draws = drawing == Drawing::on;
    Builds builds = readable ? build_for(nullptr) : Builds{};
    if (!readable) builds.by_name[""].error = {result.answer.problem};
    const std::optional<TestResult> doubt =
        doubt_about(result.answer, builds, confinement_ != nullptr);
    job.builds = std::move(builds.by_name);
    // With no library, the tests only give their names and points.
    if (doubt) job.builds[""].library.clear();
    result.compiled = !job.builds[""].library.empty();
    if (result.compiled) result.compiler_warning = job.builds[""].warning;
    const bool is_plain =
        confinement_ == nullptr && !job.draws && hidden.names.empty() && hidden.files.empty();
    result.tests = is_plain ? judge_unless_known(installation_, exercise, job)
                            : run_tests(exercise, hidden, job);
    for (TestOutcome& test : result.tests) {
        if (doubt) {
            test.result = {test.result.name, doubt->status,  test.result.points, "",
                           doubt->failure,   doubt->findings};
        }
        test.on_simulator = test.result.status;
        if (test.on_simulator != Status::passed)
            job.call_limits[test.result.name] = test.result.calls_made;
    }

    if (gpu_.valid())
        result.why_no_gpu =
            gpu_.get().usable() ? reason_to_spare_gpu(result) : gpu_.get().gpu.problem;
    if (gpu_.valid() && result.why_no_gpu.empty()) {
        builds = gpu_builds.get();
        if (builds.unsupported) result.why_no_gpu = "the answer could not be built for this card";
    }
    if (gpu_.valid() && result.why_no_gpu.empty()) {
        job.simulated = job.draws = false;
        job.runtime = toolchain_.runtime_library();
        job.builds = std::move(builds.by_name);
        const std::shared_lock sharing(gpu_use_);
        add_gpu_verdicts(result, run_tests(exercise, hidden, job));
        result.gpu_name = gpu_.get().gpu.name;
    }
    restore_paths(result, sources);
    return result;
}

void Checker::add_timings(CheckResult& result) const {
    if (!is_worth_timing(result)) return;
    const std::scoped_lock alone(gpu_use_);
    result.timings = time_on_gpu(
        result, compiler_, gpu_.get(),
        {result.exercise->name, false, installation_.worker(), toolchain_.runtime_library()});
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
