#include "grading/marker.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/errors.hpp"
#include "grading/identity.hpp"
#include "grading/intake/outline.hpp"
#include "grading/names.hpp"
#include "grading/rubric.hpp"
#include "running/score.hpp"

namespace cudalab::grading {
namespace {

using worker::Status;

/// An answer decides much of its own messages, so their size is limited.
std::string bounded(std::string_view text, std::size_t most = 2000) {
    return valid_text(shortened(text, most));
}

/// What stays the same when an editor only opens and saves a file.
std::string without_whitespace(std::string text) {
    if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
    std::erase_if(text, [](unsigned char letter) { return std::isspace(letter) != 0; });
    return text;
}

/// The same for each file of an answer.
Texts without_whitespace(const Answer& answer) {
    Texts texts = answer.texts();
    for (auto& [name, text] : texts) text = without_whitespace(text);
    return texts;
}

std::string problem_with(const Answer& answer) {
    for (const auto& [name, file] : answer.files) {
        const std::string problem = why_not_source(file.text);
        if (problem.empty()) continue;
        return answer.files.size() > 1 ? fmt::format("{}: {}", name, problem) : problem;
    }
    return answer.problem;
}

void settle(ExerciseMark& mark, State state, std::string reason, std::string_view detail = {}) {
    mark.state = state;
    mark.reason = std::move(reason);
    mark.detail = bounded(detail);
}

TestMark mark_of(const TestOutcome& outcome, const CheckResult& result) {
    const worker::TestResult& test = outcome.result;
    TestMark mark{test.name, test.status, test.points, outcome.hidden};
    mark.is_about_speed = test.is_about_speed;
    if (test.status == Status::passed) return mark;
    mark.times_budget = test.failure.times_budget;
    mark.call = bounded(test.call);
    mark.message = bounded(test.failure.message);
    mark.nothing_ran = test.failure.nothing_ran;
    const auto cause =
        std::ranges::find(test.findings, sim::Severity::error, &sim::Finding::severity);
    if (cause != test.findings.end()) mark.kind = name_of(cause->kind);
    for (const sim::Location& place : test.failure.locations) {
        const auto is_there = [&](const auto& file) { return file.second.path == place.file; };
        const auto file = std::ranges::find_if(result.answer.files, is_there);
        if (file == result.answer.files.end()) continue;
        mark.line = place.line;
        mark.source = bounded(result.source_lines.at({place.file, place.line}), 300);
        if (file->first != result.exercise->file_name()) mark.file = file->first;
        break;
    }
    // A GPU is shared and its timing varies, so its word alone must not cost marks.
    if (outcome.on_simulator == Status::passed) {
        mark.status = Status::not_judged;
        mark.message = "It passes on the simulator, but not on the GPU. " + mark.message;
    }
    if (mark.status == Status::skipped) mark.status = Status::not_judged;
    return mark;
}

/// Why a failed build may say more about this machine than about the answer.
std::optional<std::string> why_inconclusive(const CheckResult& result) {
    const auto& [missing_header, passed_a_limit] = result.obstacles;
    if (passed_a_limit) return "The compiler passed one of the grader's limits.";
    if (!result.failed()) return "The grader could not compile it.";
    // A header may be the student's own, or a library's. The course's solution is neither.
    const std::string solution = result.exercise->lab + "/" + result.exercise->file_name();
    if (missing_header && !missing_header->ends_with(solution) &&
        missing_header->find(solution + "/") == std::string::npos)
        return "It includes a file that the grader does not have.";
    return std::nullopt;
}

/// Without a rubric, a broken guard gives 0 whatever the other tests say.
void require_all_judged(ExerciseMark& mark) {
    const auto unjudged = std::ranges::find(mark.tests, Status::not_judged, &TestMark::status);
    if (unjudged == mark.tests.end() || (!mark.rubric && score(mark.tests).broke_guard)) return;
    settle(mark, State::not_graded, "A test could not judge this answer.",
           fmt::format("{}: {}", unjudged->name, unjudged->message));
}

void record(const CheckResult& result, ExerciseMark& mark) {
    for (const TestOutcome& outcome : result.tests) mark.tests.push_back(mark_of(outcome, result));
    mark.made_with.gpu = result.gpu_name;

    if (!result.compiled) {
        const TestMark error = mark_of(*result.first_problem(), result);
        const std::optional<std::string> excuse = why_inconclusive(result);
        const std::string message =
            (error.line == 0 ? "" : line_name(error) + ": ") + error.message;
        settle(mark, excuse ? State::not_graded : State::uncompilable,
               trimmed(message + "\n" + excuse.value_or("")));
        mark.tests.clear();
    }
}

SandboxOptions sandbox_options(const MarkerOptions& options) {
    SandboxOptions sandbox = options.sandbox;
    sandbox.gpu = options.devices != Devices::cpu;
    return sandbox;
}

std::uint64_t seed_from(const std::string& secret) {
    return std::stoull(sha256("inputs " + secret).substr(0, 16), nullptr, 16);
}

}  // namespace

ExerciseMark at_a_glance(const Task& task, const HandedIn& answer) {
    ExerciseMark mark{.exercise = task.exercise.name,
                      .state = State::tested,
                      .max_score = task.weight,
                      .file = answer.file,
                      .origin = answer.origin,
                      .other_files = answer.other_files,
                      .rubric = task.rubric};
    const Exercise& exercise = task.exercise;
    const Answer read = answer.file.empty() ? Answer() : read_answer(exercise, answer.file);
    if (!answer.file.empty()) mark.sha256 = sha256(read.text);
    const Texts code = without_whitespace(read);
    if (const std::string problem = answer.problem.empty() ? problem_with(read) : answer.problem;
        !problem.empty()) {
        settle(mark, State::not_graded, problem);
    } else if (answer.file.empty()) {
        settle(mark, State::missing,
               fmt::format("No {} was found.", fmt::join(exercise.own_files(), " or ")));
    } else if (std::ranges::all_of(code, [](const auto& file) { return file.second.empty(); })) {
        settle(mark, State::empty, "The file is empty.");
    } else if (code == without_whitespace(read_answer(exercise, exercise.starter))) {
        settle(mark, State::untouched, "The file is the starter, unchanged.");
    }
    if (mark.state != State::tested) set_score(mark);
    return mark;
}

void set_score(ExerciseMark& mark) {
    if (mark.state == State::tested) require_all_judged(mark);
    if (mark.rubric && mark.state == State::tested) {
        mark.parts = mark_parts(*mark.rubric, mark.tests, mark.max_score);
        mark.score = rounded(mark.parts->correctness.score + mark.parts->speed.score);
        return;
    }
    const Points points = score(mark.tests);
    mark.score = points.earned > 0 ? rounded(mark.max_score * points.earned / points.possible) : 0;
    if (mark.state == State::not_graded) mark.score.reset();
}

void blame_machine(ExerciseMark& mark, std::string_view fault) {
    settle(mark, State::not_graded, "The grader or its machine failed.", fault);
}

Marker::Marker(const Installation& installation, const MarkerOptions& options)
    : sandbox_(installation, sandbox_options(options)),
      checker_(installation, options.devices, seed_from(options.secret), &sandbox_),
      made_with_(tool_versions(installation)) {
    made_with_.isolation = sandbox_.name();
}

ExerciseMark Marker::mark(const Task& task, const HandedIn& answer) const {
    ExerciseMark mark = at_a_glance(task, answer);
    return mark.state == State::tested ? test(task, std::move(mark)) : mark;
}

ExerciseMark Marker::test(const Task& task, ExerciseMark mark) const {
    settle(mark, State::tested, "");
    mark.made_with = made_with_;
    try {
        const CheckSettings settings{.hidden = {task.hidden_tests, task.hidden_files},
                                     .measures_overruns = task.has_thresholds()};
        record(checker_.check(task.exercise, mark.file, settings), mark);
    } catch (const UsageError&) {
        throw;
    } catch (const std::exception& fault) {
        blame_machine(mark, fault.what());
    }
    set_score(mark);
    return mark;
}

}  // namespace cudalab::grading
