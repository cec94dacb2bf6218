// What the scripts of `cudalab pack` run, to mark one student on a platform.
#include <fmt/format.h>

#include <fstream>

#include "cli/command.hpp"
#include "grading/assignment_file.hpp"
#include "grading/intake/answers.hpp"
#include "grading/marker.hpp"
#include "grading/pack/package.hpp"
#include "grading/pack/platforms.hpp"
#include "workbook/errors.hpp"

namespace cudalab::cli {
namespace {

using namespace grading;

struct AutogradeOptions {
    std::string platform;
    fs::path submission;
    fs::path package;
    fs::path results;
    fs::path metadata;
    std::string isolation = "auto";
    /// To fit Gradescope's smallest container, which has 768 MB.
    SandboxOptions sandbox{.memory_mib = 600, .memory_is_scarce = true};
};

Marker marker_for(const Context& context, const AutogradeOptions& options,
                  const fs::path& scratch) {
    SandboxOptions sandbox = options.sandbox;
    sandbox.isolation = isolation_names().at(options.isolation);
    sandbox.secrets = {options.package, options.submission, options.results, scratch};
    return {context.installation,
            {Devices::cpu, read_file(options.package / packed_secret), sandbox}};
}

ExitStatus try_starters(Context& context, const AutogradeOptions& options) {
    const Assignment assignment =
        read_assignment(options.package / packed_assignment, context.catalogue);
    const Marker marker = marker_for(context, options, {});
    for (const Task& task : assignment.tasks) {
        const ExerciseMark mark = marker.test(task, at_a_glance(task, {task.exercise.starter}));
        if (mark.state != State::tested) {
            throw ToolError(fmt::format("the starter of {} cannot be tested here. {} {}",
                                        mark.exercise, mark.reason, mark.detail));
        }
    }
    fmt::print("Every exercise's tests run. Isolation: {}.\n", marker.made_with().isolation);
    return success;
}

/// What can be told without compiling. The rest is not graded until it has been tested.
StudentMarks marks_at_a_glance(const Assignment& assignment, const Submission& submission) {
    StudentMarks marks;
    for (const Task& task : assignment.tasks) {
        ExerciseMark& mark =
            marks.exercises.emplace_back(at_a_glance(task, submission.answer_to(task.exercise)));
        if (mark.state == State::tested)
            blame_machine(mark, "It was stopped before it got this far.");
    }
    return marks;
}

bool awaits_tests(const ExerciseMark& mark) {
    return mark.state == State::not_graded && !mark.file.empty();
}

ExitStatus grade_submission(Context& context, const AutogradeOptions& options) {
    const Assignment assignment =
        read_assignment(options.package / packed_assignment, context.catalogue);
    const ScratchFolder scratch;
    Submission submission;
    std::vector<std::string> remarks;
    for (const Notice& notice :
         find_answers(submission, {{Item(options.submission)}}, assignment, scratch.path()))
        remarks.push_back(notice.message);
    const std::vector<Adjustment> adjustments =
        fs::exists(options.metadata)
            ? read_gradescope_times(options.metadata, assignment, submission)
            : std::vector<Adjustment>{};

    // A platform may stop us at any moment, so the file is always whole and up to date.
    StudentMarks marks = marks_at_a_glance(assignment, submission);
    const auto save = [&] {
        StudentMarks total = marks;
        add_up(total, submission, assignment, adjustments);
        const auto results =
            options.platform == "gradescope" ? gradescope_results : prairielearn_results;
        replace_file(options.results, results(total, remarks));
    };
    save();
    const Marker marker = marker_for(context, options, scratch.path());
    for (std::size_t at = 0; at < assignment.tasks.size(); ++at) {
        ExerciseMark& mark = marks.exercises[at];
        if (awaits_tests(mark)) mark = marker.test(assignment.tasks[at], mark);
        save();
    }
    return success;
}

/// The answers are their own author's, on a machine that is thrown away, so nothing is isolated.
ExitStatus give_feedback(const Context& context, const AutogradeOptions& options) {
    const Marker marker(context.installation, {Devices::cpu, "", {.isolation = Isolation::none}});
    StudentMarks marks;
    ExitStatus status = success;
    for (const Exercise& exercise : context.catalogue.exercises()) {
        const fs::path file = answer_in(options.submission, exercise);
        const ExerciseMark& mark = marks.exercises.emplace_back(
            marker.mark({exercise, static_cast<double>(exercise.points)},
                        fs::is_regular_file(file) ? HandedIn{file, file} : HandedIn{}));
        const bool attempted = mark.state == State::tested || mark.state == State::uncompilable;
        if (attempted && mark.score != mark.max_score) status = wrong_code;
    }
    fmt::print("{}", github_annotations(marks));
    if (!(std::ofstream(options.results, std::ios::app) << github_summary(marks)).flush())
        throw UsageError("cannot write " + options.results.string());
    return status;
}

ExitStatus autograde(Context& context, const AutogradeOptions& options) {
    if (options.platform != "trial" && (options.submission.empty() || options.results.empty()))
        throw UsageError("name a folder of answers, and a file for --results.");
    if (options.platform == "github") return give_feedback(context, options);
    if (options.package.empty()) throw UsageError("name the autograder's folder with --package.");
    return options.platform == "trial" ? try_starters(context, options)
                                       : grade_submission(context, options);
}

std::vector<Option> describe(AutogradeOptions& options) {
    return {
        {.name = "platform",
         .target = &options.platform,
         .help = "Or trial, to test each starter",
         .required = true,
         .choices = {"gradescope", "prairielearn", "github", "trial"}},
        {"submission", &options.submission, "The folder of one student's answers"},
        {"--package", &options.package, "The folder of the packed assignment"},
        {"--results", &options.results, "The file that the platform reads"},
        {"--metadata", &options.metadata, "Gradescope's submission_metadata.json"},
        {.name = "--isolation",
         .target = &options.isolation,
         .help = "How to confine the student's code",
         .choices = names_in(isolation_names()),
         .variable = "CUDALAB_ISOLATION"},
        {.name = "--memory",
         .target = &options.sandbox.memory_mib,
         .help = "MiB for one compile or one run",
         .range = {{256, 1 << 20}},
         .shows_default = true},
    };
}

const Command command("autograde", "Mark one student, as a packed autograder does", Group::hidden,
                      describe, autograde);

}  // namespace
}  // namespace cudalab::cli
