#include "debugger/subjects.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/errors.hpp"
#include "base/spelling.hpp"
#include "report/excerpts.hpp"
#include "report/terminal.hpp"
#include "running/answer_plan.hpp"
#include "running/checker.hpp"
#include "running/programs/nan_origin.hpp"
#include "running/programs/program_plan.hpp"
#include "running/test_program.hpp"

namespace cudalab::debugger {
namespace {

/// Keeps what the pipeline built, and runs nothing.
struct BuildKeeper : Runner {
    Simulation on_simulator(const Builds& builds, const std::string& /*runtime*/) override {
        kept = builds;
        return {};
    }
    std::optional<std::string> on_gpu(const Builds& /*builds*/,
                                      const std::string& /*runtime*/) override {
        return std::nullopt;
    }

    Builds kept;
};

const worker::TestResult& chosen_test(const CheckResult& result, const std::string& words) {
    std::vector<const worker::TestResult*> fitting;
    std::vector<std::string> names;
    for (const TestOutcome& test : result.tests) {
        if (test.result.name == words) return test.result;
        if (test.result.calls_made == 0) continue;
        names.push_back(test.result.name);
        if (test.result.name.find(words) != std::string::npos) fitting.push_back(&test.result);
    }
    if (words.empty() && result.first_problem() != nullptr) return result.first_problem()->result;
    if (fitting.size() == 1 || (words.empty() && !fitting.empty())) return *fitting.front();
    if (names.empty())
        throw UsageError(fmt::format("no test of {} runs the answer.", result.exercise->name));
    throw UsageError(fmt::format("{} test has {:?} in its name. The tests are:\n  {}",
                                 fitting.empty() ? "no" : "more than one", words,
                                 fmt::join(names, "\n  ")));
}

/// Runs one test, and takes the call that it hands over. Nothing if it makes none.
std::optional<worker::KeptCall> call_of(const Pipeline& pipeline, const Plan& plan,
                                        const Exercise& exercise, const std::string& test,
                                        worker::Job job) {
    const ScratchFolder scratch;
    const fs::path file = scratch.path() / "call";
    std::map<std::string, std::string> environment = test_environment(exercise);
    environment[worker::kept_call_variable] = file;
    const auto wants_resources = [&] {
        const Finished finished =
            run({.words = {test_program(pipeline.installation(), exercise), "only", test},
                 .environment = environment,
                 .input = worker::to_bytes(job)});
        if (finished.status != 0)
            throw ToolError(
                fmt::format("the tests of {} crashed: {}", exercise.name, finished.errors));
        return std::ranges::any_of(worker::parse_results(finished.output),
                                   &worker::TestResult::wants_resources);
    };
    if (wants_resources()) {
        job.resources_file = "kernel-resources";
        replace_file(fs::path(job.source_folder) / *job.resources_file,
                     sim::resources_as_text(pipeline.count_resources(plan)));
        wants_resources();
    }
    return message_in<worker::KeptCall>(file);
}

std::string introduction_to(const worker::TestResult& test, const std::string& call) {
    const bool has_passed = test.status == worker::Status::passed;
    return report::wrapped(test.name + (has_passed ? " (it passes)" : ""), "Test: ") +
           report::wrapped(call, "Call: ") +
           (has_passed || test.failure.cause ? "" : report::wrapped(test.failure.message, ""));
}

}  // namespace

Subject subject_of_program(const Installation& installation, const ProgramOptions& options,
                           const report::Style& style) {
    const auto plan = std::make_shared<const Plan>(plan_for(options));
    const auto pipeline = std::make_shared<const Pipeline>(installation, Devices::cpu);
    BuildKeeper keeper;
    pipeline->run(*plan, keeper);
    const BuildResult& build = keeper.kept.at(worker::ordinary_build);
    if (!build.binary.exists()) {
        SourceLines quoted;
        const worker::Failure failure = plan->sources.restored(
            build.unsupported ? worker::failure_from(*build.unsupported) : build.binary.error,
            quoted);
        throw Unbuilt{
            "The program does not build.\n\n" + report::with_excerpts(failure, quoted, style),
            !build.unsupported};
    }

    const auto scratch = std::make_shared<const ScratchFolder>();
    const fs::path message = scratch->path() / "message";
    Subject subject{
        .command = {{installation.runner(), debug_engine(installation), message, options.file},
                    options.folder},
        .request = {.settings = options.limits, .code = build.binary.artifacts},
        .message_file = message,
        .resources = [=] { return sim::resources_as_text(pipeline->count_resources(*plan)); },
        .sources = plan->sources,
        .main_file = plan->sources.units.empty() ? "" : plan->sources.units.front(),
        .kept = {scratch, build.copy}};
    std::ranges::copy(options.arguments, std::back_inserter(subject.command.words));
    if (build.copy) subject.command.folder = build.copy->project().folder;
    sim::Settings& settings = subject.request.settings;
    settings.card = options.card->id;
    settings.whole_program = true;
    settings.source_folder = plan->sources.write_into(scratch->path());
    settings.resources_file = scratch->path() / "kernel-resources";
    return subject;
}

Subject subject_of_answer(const Installation& installation, const Exercise& exercise,
                          const fs::path& answer, const std::string& test_words,
                          const report::Style& style) {
    const CheckResult result = Checker(installation, Devices::cpu).check(exercise, answer);
    const Unbuilt nothing_ran{report::full_report(result, style), result.failed()};
    if (!result.compiled) throw Unbuilt(nothing_ran);
    const worker::TestResult& test = chosen_test(result, test_words);
    if (test.calls_made == 0 || test.failure.nothing_ran) throw Unbuilt(nothing_ran);

    const Plan plan = plan_for(exercise, result.answer);
    const Pipeline pipeline(installation, Devices::cpu);
    BuildKeeper keeper;
    pipeline.run(plan, keeper);
    const auto scratch = std::make_shared<const ScratchFolder>();
    worker::Job job = job_for(installation, exercise, plan.sources, scratch->path());
    job.runtime = installation.simulator();
    for (const auto& [name, build] : keeper.kept) job.builds[name] = build.binary;
    const std::optional<worker::KeptCall> call = call_of(pipeline, plan, exercise, test.name, job);
    if (!call) throw Unbuilt(nothing_ran);
    for (const auto& [name, bytes] : call->inputs)
        replace_file(fs::path(job.source_folder) / name, bytes);

    Subject subject{
        .command = {{job.worker, debug_engine(installation), "serve"}, job.source_folder},
        .request = worker::decode_request(call->request),
        .sources = plan.sources,
        .main_file = exercise.own_files().front(),
        .introduction = introduction_to(test, call->text),
        .has_failed = test.status == worker::Status::failed,
        .kept = {scratch}};
    if (subject.has_failed && !test.failure.cause) subject.wrong_write = call->wrong_write;
    subject.request.code = job.builds.at(call->build).artifacts;
    // Only the checked build has names for its variables.
    subject.request.settings.counts_traffic = subject.request.settings.counts_costs = false;
    return subject;
}

}  // namespace cudalab::debugger
