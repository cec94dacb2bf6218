// An autograder holds ready programs, so that a platform builds nothing, and holds no solutions.
#include <fmt/chrono.h>
#include <fmt/ranges.h>

#include <sstream>

#include "base/errors.hpp"
#include "base/toml_reading.hpp"
#include "grading/identity.hpp"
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
    return toml::table{{"name", task.exercise.name},
                       {"weight", task.weight},
                       {"hidden", names},
                       {"hidden_files", files}};
}

void lay_out_grader(const Installation& installation, const Catalogue& catalogue,
                    const Assignment& assignment, const std::string& secret,
                    std::int64_t platform_seconds, const fs::path& tool) {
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
    const LatePenalty& late = assignment.late;
    const toml::table file{
        {"format", 1},
        {"title", assignment.title},
        {"exercise", tasks},
        {"late", toml::table{{"flat", late.flat}, {"per_day", late.per_day}, {"most", late.most}}}};
    const std::string deadline =
        assignment.deadline ? fmt::format("deadline = {:%FT%TZ}\n", *assignment.deadline) : "";
    replace_file(tool / packed_assignment, deadline + text_of(file));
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
                              .course_folders = assignment.course_folders};
    lay_out_grader(installation, catalogue, timeless, secret, question_seconds(assignment),
                   folder / "tests/workbook");
    write_template("prairielearn-run.sh", folder / "tests/grade.sh");
    write_template("gitattributes", folder / "tests/.gitattributes");
    replace_file(folder / "info.json", question_info(assignment));
}

}  // namespace cudalab::grading
