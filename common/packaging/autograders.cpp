// An autograder holds ready programs, so that a platform builds nothing, and holds no solutions.
#include <fmt/chrono.h>
#include <fmt/ranges.h>

#include <sstream>

#include "base/errors.hpp"
#include "base/toml_reading.hpp"
#include "grading/identity.hpp"
#include "grading/marker.hpp"
#include "grading/rubric.hpp"
#include "packaging/lab_copies.hpp"
#include "packaging/package.hpp"

namespace cudalab::grading {
namespace {

template <typename Format = toml::toml_formatter>
std::string text_of(const toml::table& table) {
    std::ostringstream text;
    text << Format(table,
                   toml::format_flags::allow_unicode_strings | toml::format_flags::indentation)
         << '\n';
    return text.str();
}

toml::table copy_task(const Installation& installation, const Task& task, const fs::path& tool) {
    require_hidden_tests(task);
    toml::array names;
    names.insert(names.end(), task.hidden_tests.begin(), task.hidden_tests.end());
    toml::array files;
    for (const fs::path& file : task.hidden_files) {
        const fs::path folder = fmt::format("hidden/{}-{}", task.exercise.name, files.size() + 1);
        add_test_program(installation, copy_with_headers(file, tool / folder), Installation(tool));
        files.push_back((folder / file.filename()).string());
    }
    toml::table table{{"name", task.exercise.name},
                      {"weight", task.weight},
                      {"hidden", names},
                      {"hidden_files", files}};
    if (!task.rubric) return table;
    toml::array thresholds;
    for (const auto& [times_budget, percent] : task.rubric->thresholds)
        thresholds.push_back(toml::table{{"times_budget", times_budget}, {"percent", percent}});
    table.insert("speed_percent", task.rubric->speed_percent);
    table.insert("speed_needs_percent", task.rubric->speed_needs_percent);
    table.insert("thresholds", thresholds);
    return table;
}

/// An autograder has no way to refuse an assignment, so thresholds are tried before it is packed.
void try_thresholds(const Installation& installation, const Task& task, const std::string& secret) {
    if (!task.has_thresholds()) return;
    const Marker marker(installation, {Devices::cpu, secret, {.isolation = Isolation::none}});
    const ExerciseMark starter = marker.test(task, at_a_glance(task, {task.exercise.starter}));
    if (starter.state != State::tested) {
        throw ToolError(fmt::format("the starter of {} cannot be tested here. {} {}",
                                    starter.exercise, starter.reason, starter.detail));
    }
    require_starter_misses_thresholds(starter);
}

/// @param tasks As copy_task() gives them.
std::string assignment_text(const Assignment& assignment, const toml::array& tasks) {
    const LatePenalty& late = assignment.late;
    toml::table penalty{{"flat", late.flat}, {"per_day", late.per_day}, {"most", late.most}};
    if (late.grace.count() > 0) penalty.insert("grace_minutes", late.grace.count());
    toml::table file{
        {"format", 1}, {"title", assignment.title}, {"exercise", tasks}, {"late", penalty}};
    toml::array staff;
    for (const auto& [name, title, weight] : assignment.staff_parts)
        staff.push_back(toml::table{{"name", name}, {"title", title}, {"weight", weight}});
    if (!staff.empty()) file.insert("staff", staff);
    if (assignment.time_zone) file.insert("time_zone", assignment.time_zone->name());
    if (!assignment.deadline) return text_of(file);
    const std::int64_t minutes = assignment.utc_offset.count();
    return fmt::format("deadline = {:%FT%T}{}{:02}:{:02}\n{}",
                       *assignment.deadline + assignment.utc_offset, minutes < 0 ? '-' : '+',
                       std::abs(minutes) / 60, std::abs(minutes) % 60, text_of(file));
}

void lay_out_grader(const Installation& installation, const Catalogue& catalogue,
                    const Assignment& assignment, const std::string& secret,
                    std::int64_t platform_seconds, const fs::path& tool) {
    for (const Task& task : assignment.tasks) try_thresholds(installation, task, secret);
    copy_programs(installation, tool);
    const fs::path labs = tool / "share/cudalab/labs";
    const fs::path course_labs = tool / "course-labs";
    // A zip or a repository may drop an empty folder.
    for (const fs::path& folder : {labs, course_labs}) replace_file(folder / ".keep", "");
    std::vector<Exercise> copies;
    for (const Exercise& exercise : whole_labs_of(catalogue, assignment.tasks))
        copies.push_back(copy_exercise(exercise, exercise.is_instructors ? course_labs : labs));
    for (const Exercise& copy : copies) add_test_program(installation, copy, Installation(tool));

    toml::array tasks;
    for (const Task& task : assignment.tasks) tasks.push_back(copy_task(installation, task, tool));
    replace_file(tool / packed_assignment, assignment_text(assignment, tasks));
    // A platform's image may have no time zones.
    if (const auto& zone = assignment.time_zone)
        replace_file(tool / "zoneinfo" / zone->name(), read_file(zone->file()));
    replace_file(tool / packed_secret, secret);
    replace_file(tool / "time-limit", fmt::format("{}\n", platform_seconds));
    std::string exercises;
    for (const auto& [name, functions] : assignment.course_exercises)
        exercises +=
            fmt::format("{}{} {}\n", name, assignment.course_folders.contains(name) ? "/" : "",
                        fmt::join(functions, " "));
    replace_file(tool / packed_exercise_names, exercises);
    write_template("autograder.sh", tool / "autograder.sh");
}

/// PrairieLearn knows a question by this, so packing it again must give the same one.
std::string uuid_for(const Assignment& assignment) {
    const std::string hash = sha256(assignment.title);
    return fmt::format("{}-{}-4{}-8{}-{}", hash.substr(0, 8), hash.substr(8, 4), hash.substr(12, 3),
                       hash.substr(15, 3), hash.substr(18, 12));
}

/// PrairieLearn allows ten minutes at most.
std::int64_t question_seconds(const Assignment& assignment) {
    return std::min<std::int64_t>(120 + 60 * std::ssize(assignment.tasks), 600);
}

std::string question_info(const Assignment& assignment) {
    const std::string image = fmt::format("nvidia/cuda:{}.0-devel-ubuntu22.04",
                                          template_text("cuda-major") == "12" ? "12.9" : "13.0");
    return text_of<toml::json_formatter>(toml::table{
        {"uuid", uuid_for(assignment)},
        {"title", assignment.title},
        {"topic", "CUDA"},
        {"type", "v3"},
        {"singleVariant", true},
        {"gradingMethod", "External"},
        {"externalGradingOptions", toml::table{{"enabled", true},
                                               {"image", image},
                                               {"entrypoint", "/grade/tests/grade.sh"},
                                               {"timeout", question_seconds(assignment)}}}});
}

std::string question_page(const Assignment& assignment) {
    std::vector<std::string> files;
    for (const Task& task : assignment.tasks) {
        for (const std::string& file : task.exercise.own_files()) {
            if (std::ranges::count(files, file) != 0) {
                throw UsageError(
                    fmt::format("two exercises have a file named {}, and PrairieLearn takes files "
                                "without their folders. Rename one.",
                                file));
            }
            files.push_back(file);
        }
    }
    return fmt::format(R"(<pl-question-panel>
  <p>Upload your answers from <code>my-labs</code>. One that you leave out scores 0.</p>
  <pl-file-upload optional-file-names="{}"></pl-file-upload>
</pl-question-panel>

<pl-submission-panel>
  <pl-external-grader-results></pl-external-grader-results>
  <pl-file-preview></pl-file-preview>
</pl-submission-panel>
)",
                       fmt::join(files, ", "));
}

}  // namespace

void lay_out_gradescope(const Installation& installation, const Catalogue& catalogue,
                        const Assignment& assignment, const std::string& secret,
                        const fs::path& folder) {
    constexpr std::int64_t default_seconds = 600;
    lay_out_grader(installation, catalogue, assignment, secret, default_seconds,
                   folder / "workbook");
    write_template("gradescope-setup.sh", folder / "setup.sh");
    write_template("gradescope-run.sh", folder / "run_autograder");
}

void lay_out_prairielearn(const Installation& installation, const Catalogue& catalogue,
                          const Assignment& assignment, const std::string& secret,
                          const fs::path& folder) {
    // First, since it may refuse the assignment.
    replace_file(folder / "question.html", question_page(assignment));
    // PrairieLearn has its own rules for late work.
    const Assignment timeless{.title = assignment.title,
                              .tasks = assignment.tasks,
                              .course_exercises = assignment.course_exercises,
                              .course_folders = assignment.course_folders,
                              .staff_parts = assignment.staff_parts};
    lay_out_grader(installation, catalogue, timeless, secret, question_seconds(assignment),
                   folder / "tests/workbook");
    write_template("prairielearn-run.sh", folder / "tests/grade.sh");
    write_template("gitattributes", folder / "tests/.gitattributes");
    replace_file(folder / "info.json", question_info(assignment));
}

}  // namespace cudalab::grading
