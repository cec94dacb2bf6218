// What the scripts of `cudalab pack` run, to mark one student on a platform.
#include <fmt/format.h>

#include <fstream>
#include <sstream>

#include "base/errors.hpp"
#include "cli/command.hpp"
#include "grading/adjustments.hpp"
#include "grading/assignment_file.hpp"
#include "grading/intake/answers.hpp"
#include "grading/marker.hpp"
#include "packaging/package.hpp"
#include "packaging/platforms.hpp"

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

Assignment assignment_in(const fs::path& package, const Catalogue& catalogue) {
    Assignment assignment = read_assignment(package / packed_assignment, catalogue);
    std::ifstream lines(package / packed_exercise_names);
    for (std::string line, name; std::getline(lines, line);) {
        std::istringstream words(line);
        words >> name;
        if (name.ends_with('/')) {
            name.pop_back();
            assignment.course_folders.insert(name);
        }
        std::set<std::string>& functions = assignment.course_exercises[name];
        while (words >> name) functions.insert(name);
    }
    return assignment;
}

void log_for_staff(const std::string& text) {
    std::fputs(report::printable(text).c_str(), stdout);
    std::fflush(stdout);
}

ExitStatus grade_submission(Context& context, const AutogradeOptions& options) {
    const Assignment assignment = assignment_in(options.package, context.catalogue);
    const ScratchFolder scratch;
    Submission submission;
    std::vector<std::string> remarks;
    for (const Notice& notice :
         find_answers(submission, {{Item(options.submission)}}, assignment, scratch.path()))
        remarks.push_back(notice.message);
    if (fs::exists(options.metadata)) {
        if (const std::string remark =
                read_gradescope_times(options.metadata, assignment, submission);
            !remark.empty())
            remarks.push_back(remark);
    }

    StudentMarks marks;
    std::vector<std::size_t> untested;
    for (const Task& task : assignment.tasks) {
        ExerciseMark& mark =
            marks.exercises.emplace_back(at_a_glance(task, submission.answer_to(task.exercise)));
        if (mark.state != State::tested) {
            log_for_staff(staff_record(mark));
            continue;
        }
        untested.push_back(marks.exercises.size() - 1);
        mark.state = State::not_graded;
        mark.reason = "The grader ran out of time, or failed, before it finished this exercise.";
    }
    // The script stops us when time runs out, so the file is always whole and up to date.
    const auto save = [&] {
        StudentMarks total = marks;
        add_up(total, submission, assignment, {});
        const auto results =
            options.platform == "gradescope" ? gradescope_results : prairielearn_results;
        replace_file(options.results, results(total, remarks));
    };
    save();
    const Marker marker = marker_for(context, options, scratch.path());
    for (const std::size_t at : untested) {
        ExerciseMark& mark = marks.exercises[at];
        mark = marker.test(assignment.tasks[at], mark);
        save();
        log_for_staff(staff_record(mark));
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
        const ExerciseMark& mark = marks.exercises.emplace_back(marker.mark(
            {exercise, static_cast<double>(exercise.points)},
            fs::exists(file) ? HandedIn{file, exercise.file_in(file, exercise.own_files().front())}
                             : HandedIn{}));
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

const Command autograde_command("autograde", "Mark one student, as a packed autograder does",
                                Group::hidden, describe, autograde);

}  // namespace
}  // namespace cudalab::cli
