#include "grading/assignment_file.hpp"

#include "base/toml_reading.hpp"
#include "course/answer.hpp"
#include "grading/intake/outline.hpp"
#include "grading/marks.hpp"

namespace cudalab::grading {
namespace {

using namespace toml_reading;

constexpr int assignment_format = 1;
constexpr double most_weight = 1e6;

double number(const toml::table& table, const char* key, double most, double otherwise) {
    if (!table.contains(key)) return otherwise;
    const auto value = required<double>(table, key);
    if (value >= 0 && value <= most) return value;
    refuse(table.get(key)->source(), fmt::format("'{}' must be from 0 to {}", key, most));
}

std::vector<Task> tasks_named(const Catalogue& catalogue, const std::string& name) {
    std::vector<Task> tasks;
    for (const Exercise* exercise : catalogue.select(name))
        tasks.push_back({*exercise, static_cast<double>(exercise->points)});
    return tasks;
}

/// Rounds running totals and not the parts, so that the parts add up to the whole.
void share_weight(std::vector<Task>& tasks, double weight) {
    const double all_points = Assignment{.tasks = tasks}.max_score();
    double points = 0;
    double given = 0;
    for (Task& task : tasks) {
        points += task.weight;
        task.weight = all_points == 0 ? 0 : rounded(weight * points / all_points - given);
        given += task.weight;
    }
}

void read_hidden(const toml::table& table, const fs::path& folder, std::vector<Task>& tasks) {
    const toml::node* names = table.get("hidden");
    const toml::node* files = table.get("hidden_files");
    if (names == nullptr && files == nullptr) return;
    if (tasks.size() != 1)
        refuse(table.source(), "hidden tests belong to one exercise, but this names a whole lab");
    if (names != nullptr) tasks[0].hidden_tests = strings(*names);
    if (files == nullptr) return;
    for (const std::string& file : strings(*files)) {
        if (!fs::is_regular_file(folder / file))
            refuse(files->source(), fmt::format("there is no file {}", (folder / file).string()));
        tasks[0].hidden_files.push_back(folder / file);
    }
}

void add_tasks(const toml::table& table, const Catalogue& catalogue, Assignment& assignment) {
    allow_only(table, {"name", "weight", "hidden", "hidden_files"});
    const auto name = required<std::string>(table, "name");
    std::vector<Task> tasks;
    try {
        tasks = tasks_named(catalogue, name);
    } catch (const UsageError& error) {
        refuse(table.get("name")->source(), error.what());
    }
    if (table.contains("weight")) share_weight(tasks, number(table, "weight", most_weight, 0));
    read_hidden(table, assignment.file.parent_path(), tasks);
    for (Task& task : tasks) {
        const auto is_same = [&](const Task& other) {
            return other.exercise.name == task.exercise.name;
        };
        if (std::ranges::any_of(assignment.tasks, is_same))
            refuse(table.source(), task.exercise.name + " is in the assignment twice");
        assignment.tasks.push_back(std::move(task));
    }
}

Catalogue with_own_labs(Catalogue catalogue, const toml::table& table, const fs::path& folder) {
    if (!table.contains("labs")) return catalogue;
    const fs::path labs = folder / required<std::string>(table, "labs");
    if (!fs::is_directory(labs))
        refuse(table.get("labs")->source(), "there is no folder " + labs.string());
    catalogue.add_own_labs(labs);
    return catalogue;
}

void note_course(const Catalogue& catalogue, Assignment& assignment) {
    for (const Exercise& exercise : catalogue.exercises()) {
        std::set<std::string>& names = assignment.course_exercises[exercise.name];
        const Outline starter = outline_of(read_answer(exercise, exercise.starter).text);
        for (const auto& [name, body] : starter.functions) names.insert(name);
        if (exercise.is_folder()) assignment.course_folders.insert(exercise.name);
    }
}

void read_deadline(const toml::node& node, Assignment& assignment) {
    using namespace std::chrono;
    const std::optional<toml::date_time> moment = node.value<toml::date_time>();
    if (!moment || !moment->offset) {
        refuse(node.source(),
               "'deadline' must be a date and time with its offset from UTC, and no quotes, as in "
               "2027-01-15T17:00:00+01:00");
    }
    const toml::date& date = moment->date;
    const toml::time& time = moment->time;
    assignment.utc_offset = minutes(moment->offset->minutes);
    assignment.deadline = sys_days(year(date.year) / date.month / date.day) + hours(time.hour) +
                          minutes(time.minute) + seconds(time.second) - assignment.utc_offset;
}

LatePenalty read_penalty(const toml::node& node, bool has_deadline) {
    const toml::table* table = node.as_table();
    if (table == nullptr) refuse(node.source(), "'late' must be a table, headed [late]");
    allow_only(*table, {"flat", "per_day", "most"});
    const LatePenalty penalty{number(*table, "flat", 100, 0), number(*table, "per_day", 100, 0),
                              number(*table, "most", 100, 100)};
    if (penalty.per_day > 0 && !has_deadline)
        refuse(node.source(), "a penalty for each day needs a 'deadline'");
    return penalty;
}

}  // namespace

Assignment assignment_for(const Catalogue& catalogue, const std::string& lab) {
    Assignment assignment{.tasks = tasks_named(catalogue, lab)};
    note_course(catalogue, assignment);
    const Exercise& first = assignment.tasks.front().exercise;
    assignment.title = assignment.tasks.size() == 1 ? first.title : first.lab_title;
    return assignment;
}

Assignment read_assignment(const fs::path& file, const Catalogue& catalogue) {
    const toml::table table = read_versioned(file, assignment_format);
    allow_only(table, {"format", "title", "labs", "deadline", "late", "exercise"});
    Assignment assignment{.title = file.stem(), .file = fs::absolute(file)};
    if (table.contains("title")) assignment.title = required<std::string>(table, "title");
    if (const toml::node* deadline = table.get("deadline")) read_deadline(*deadline, assignment);
    if (const toml::node* late = table.get("late"))
        assignment.late = read_penalty(*late, assignment.deadline.has_value());

    const Catalogue course = with_own_labs(catalogue, table, assignment.file.parent_path());
    note_course(course, assignment);
    if (!table["exercise"].is_array_of_tables())
        refuse(table.source(), "an assignment needs at least one [[exercise]]");
    for (const toml::node& node : *table["exercise"].as_array())
        add_tasks(*node.as_table(), course, assignment);
    if (assignment.max_score() == 0) refuse(table.source(), "the assignment is worth no marks");
    return assignment;
}

}  // namespace cudalab::grading
