#include "labkit/programs/program.hpp"

#include <fmt/format.h>

#include <cctype>

#include "base/text.hpp"
#include "labkit/judge/calling.hpp"
#include "labkit/judge/session.hpp"
#include "labkit/programs/untrusted_file.hpp"
#include "labkit/warp_splits.hpp"
#include "worker/program_request.hpp"

namespace labkit {

using namespace cudalab::worker;

using judge::session;

/// All that it takes to read a run's files, or to run it again.
struct ProgramRun::Record {
    Request request;
    Scenario scenario;
    InputFiles inputs;
    std::shared_ptr<const WorkerFolder> folder;
};

namespace {

using Record = ProgramRun::Record;

std::string as_shell_word(const std::string& word) {
    const auto is_plain = [](unsigned char letter) {
        return std::isalnum(letter) != 0 ||
               std::string_view("_-+./=:,").find(static_cast<char>(letter)) !=
                   std::string_view::npos;
    };
    return !word.empty() && std::ranges::all_of(word, is_plain) ? word : in_quotes(word);
}

std::string command_line(const std::string& name, const Invocation& invocation) {
    std::string text = name;
    for (const std::string& word : invocation.arguments) text += " " + as_shell_word(word);
    return invocation.input.empty() ? text
                                    : text + " with " + in_quotes(invocation.input) + " on stdin";
}

Exchange run_once(Record& record) {
    WorkerProcess process(session().job, detail::build_for(record.scenario).artifacts,
                          record.inputs);
    record.folder = process.folder();
    // The clock is a backstop, so it must leave room for all that the counts allow.
    const cudalab::sim::Settings& settings = record.request.settings;
    constexpr std::uint64_t slowest_steps_per_second = 2'000'000;
    Limits limits = detail::limits_for(record.scenario);
    limits.total +=
        std::chrono::seconds(static_cast<std::uint64_t>(settings.host_seconds) +
                             (on_simulator() ? settings.step_limit / slowest_steps_per_second : 0));
    return process.ask(record.request, limits);
}

Exchange run_without_kernels(Record& record) {
    record.request.settings.skips_kernels = true;
    record.request.settings.draws = false;
    return run_once(record);
}

std::string ending_of(const Run& run) {
    const std::string errors = cudalab::trimmed(run.errors);
    return fmt::format("Your program ended with exit status {}{}", run.exit_status.value_or(0),
                       errors.empty() ? "."
                                      : ", after printing " +
                                            in_quotes(errors.substr(errors.rfind('\n') + 1)) + ".");
}

}  // namespace

Output ProgramRun::file(const std::string& name) const {
    Output output = read_untrusted_file(record_->folder->path, name);
    output.without_kernels = [record = *record_, name]() mutable {
        run_without_kernels(record);
        return read_untrusted_file(record.folder->path, name);
    };
    return output;
}

Output ProgramRun::printed() const {
    return {.bytes = output, .without_kernels = [record = *record_]() mutable {
                return Output{.bytes = run_without_kernels(record).output};
            }};
}

Program Program::with(Scenario scenario) const {
    Program program = *this;
    program.scenario_ = std::move(scenario);
    program.scenario_.counts_traffic |= program.scenario_.counts_costs;
    return program;
}

Program Program::limited_to(ProgramLimits limits) const {
    Program program = *this;
    program.limits_ = limits;
    return program;
}

std::shared_ptr<Record> Program::begin_run(const Invocation& invocation) const {
    if (!runs_programs(session().job))
        judge::give_no_verdict({"The test runs a program, so lab.toml must say program = true."});
    auto record = std::make_shared<Record>(Record{
        {.name = "./" + session().job.exercise.value_or("program")}, scenario_, invocation.files});
    Request& request = record->request;
    request.settings = detail::begin_call(command_line(request.name, invocation), scenario_,
                                          {.step_limit = limits_.steps,
                                           .call_limit = limits_.cuda_calls,
                                           .host_seconds = limits_.host_seconds});
    for (const std::string& word : invocation.arguments)
        request.arguments.push_back({.bytes = {word.begin(), word.end()}});
    for (const auto& [name, bytes] : invocation.files) require_name_inside_folder(name);
    record->inputs[stdin_file] = invocation.input;
    record->scenario.may_exit = true;
    return record;
}

ProgramRun Program::run_unjudged(const Invocation& invocation) const {
    TestResult& test = session().test;
    const std::string judged_call = test.call;
    const std::shared_ptr<Record> record = begin_run(invocation);
    test.call = judged_call;
    --test.calls_made;
    record->request.settings.draws = false;
    return {Run{.simulated = on_simulator(), .output = run_once(*record).output}, record};
}

ProgramRun Program::run(const Invocation& invocation) const {
    const std::shared_ptr<Record> record = begin_run(invocation);
    Exchange exchange = run_once(*record);
    detail::judge_call(record->request, record->scenario, exchange, record->inputs);
    if (!exchange.reply && on_simulator()) {
        judge::give_no_verdict(
            {"The simulator could not hand over its findings. That happens when a program ends "
             "with _exit or quick_exit. Return from main, or call exit."});
    }
    if (exchange.reply && !scenario_.counts_traffic)
        detail::note_active_masks(exchange.reply->trace);
    Run run = detail::end_call(std::move(exchange), scenario_);
    if (!scenario_.may_exit && run.exit_status != 0)
        judge::fail(
            {ending_of(run) + "\nNothing is wrong with this input, so the status should be 0."});
    return {std::move(run), record};
}

std::string given_file(const std::string& name) {
    require_name_inside_folder(name);
    const cudalab::fs::path file = cudalab::fs::path(session().job.source_folder) / name;
    if (!cudalab::fs::is_regular_file(file))
        throw std::invalid_argument("the exercise has no given file named " + name);
    return cudalab::read_file(file);
}

Expectation<Run> ExitsWith(int status) {
    return {"exits with " + show(status), [status](const Run& run) -> Verdict {
                if (run.exit_status == status) return std::nullopt;
                return Failure{fmt::format("{}\nThe status should be {}.", ending_of(run), status)};
            }};
}

Expectation<Run> ExitsWithAnError() {
    return {
        "exits with an error", [](const Run& run) -> Verdict {
            if (run.exit_status.value_or(0) == 0) {
                return Failure{ending_of(run) +
                               "\nThat tells whoever ran it that all went well, and it did not."};
            }
            if (!cudalab::trimmed(run.errors).empty()) return std::nullopt;
            return Failure{ending_of(run) + "\nIt should also say on stderr what went wrong."};
        }};
}

}  // namespace labkit
