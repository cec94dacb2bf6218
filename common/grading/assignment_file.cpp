#include "grading/assignment_file.hpp"

#include <cmath>

#include "base/toml_reading.hpp"
#include "course/answer.hpp"
#include "grading/intake/outline.hpp"
#include "grading/marks.hpp"
#include "grading/names.hpp"
#include "grading/outputs/report.hpp"
#include "grading/staff_marks.hpp"

namespace cudalab::grading {
namespace {

using namespace toml_reading;

constexpr int assignment_format = 1;
constexpr double most_weight = 1e6;
constexpr double most_grace_minutes = 7 * 24 * 60;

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

std::vector<Threshold> read_thresholds(const toml::node& node) {
    const toml::array* list = node.as_array();
    if (list == nullptr || !(list->empty() || list->is_array_of_tables()))
        refuse(node.source(),
               "'thresholds' must be a list like [{times_budget = 2, percent = 50}]");
    std::vector<Threshold> thresholds;
    for (const toml::node& each : *list) {
        const toml::table& table = *each.as_table();
        allow_only(table, {"times_budget", "percent"});
        const Threshold threshold{required<double>(table, "times_budget"),
                                  required<double>(table, "percent")};
        if (!std::isfinite(threshold.times_budget) || threshold.times_budget <= 1)
            refuse(each.source(), "'times_budget' must be above 1, since the budget earns 100%");
        if (!std::isfinite(threshold.percent) || threshold.percent < 1 || threshold.percent > 100)
            refuse(each.source(), "'percent' must be from 1 to 100");
        thresholds.push_back(threshold);
    }
    std::ranges::sort(thresholds, {}, &Threshold::times_budget);
    const auto is_out_of_order = [](const Threshold& tight, const Threshold& loose) {
        return tight.times_budget == loose.times_budget || tight.percent <= loose.percent;
    };
    if (std::ranges::adjacent_find(thresholds, is_out_of_order) != thresholds.end())
        refuse(node.source(), "each threshold must allow more than the last, and earn less");
    return thresholds;
}

/// A fraction such as 0.4 was surely meant as 40.
double percentage(const toml::table& table, const char* key, double otherwise) {
    const double percent = number(table, key, 100, otherwise);
    if (percent == 0 || percent >= 1) return percent;
    refuse(table.get(key)->source(), fmt::format("'{}' is in per cent: write 40 for 40%", key));
}

std::optional<Rubric> read_rubric(const toml::table& table) {
    if (!table.contains("speed_percent")) {
        for (const char* key : {"speed_needs_percent", "thresholds"}) {
            if (const toml::node* node = table.get(key))
                refuse(node->source(), fmt::format("'{}' needs 'speed_percent'", key));
        }
        return std::nullopt;
    }
    Rubric rubric{percentage(table, "speed_percent", 0)};
    rubric.speed_needs_percent =
        percentage(table, "speed_needs_percent", rubric.speed_needs_percent);
    if (const toml::node* thresholds = table.get("thresholds"))
        rubric.thresholds = read_thresholds(*thresholds);
    return rubric;
}

void add_tasks(const toml::table& table, const Catalogue& catalogue, Assignment& assignment) {
    allow_only(table, {"name", "weight", "hidden", "hidden_files", "speed_percent",
                       "speed_needs_percent", "thresholds"});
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
        task.rubric = read_rubric(table);
        assignment.tasks.push_back(std::move(task));
    }
}

/// A part's name heads a column in two sheets, so no other column may have it.
void add_staff_part(const toml::table& table, Assignment& assignment) {
    allow_only(table, {"name", "title", "weight"});
    const auto name = required<std::string>(table, "name");
    const auto is_plain = [](unsigned char letter) {
        return std::isalnum(letter) != 0 || letter == '_';
    };
    if (name.empty() || !std::ranges::all_of(name, is_plain))
        refuse(table.get("name")->source(),
               "'name' must be letters, digits and _. Use 'title' too");
    std::vector<std::string> taken = grades_header(assignment);
    for (const StaffPart& other : assignment.staff_parts)
        taken.push_back(comment_heading(other.name));
    for (const std::string& heading : {name, comment_heading(name)}) {
        if (std::ranges::count(taken, folded(heading), folded) != 0)
            refuse(table.get("name")->source(), "another column is already named " + heading);
    }
    const double weight = rounded(number(table, "weight", most_weight, 0));
    if (weight == 0) refuse(table.source(), "a part that staff mark needs a 'weight'");
    assignment.staff_parts.push_back(
        {name, table.contains("title") ? required<std::string>(table, "title") : name, weight});
}

void read_staff_parts(const toml::node& node, Assignment& assignment) {
    if (!node.is_array_of_tables())
        refuse(node.source(), "each part that staff mark must be headed [[staff]]");
    for (const toml::node& part : *node.as_array()) add_staff_part(*part.as_table(), assignment);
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
        assignment.course_starters.insert(starter.code);
        if (exercise.is_folder()) assignment.course_folders.insert(exercise.name);
    }
}

TimeZone read_time_zone(const toml::table& table) {
    const auto name = required<std::string>(table, "time_zone");
    try {
        return TimeZone(name);
    } catch (const UsageError& error) {
        refuse(table.get("time_zone")->source(), error.what());
    }
}

/// When a zone's clocks show a deadline. An offset that is given too must be theirs.
Time moment_in(const TimeZone& zone, ClockTime clock, std::optional<toml::time_offset> offset,
               const toml::source_region& place) {
    std::vector<Time> moments = zone.moments_at(clock);
    if (moments.empty()) refuse(place, "the clocks in " + zone.name() + " skip that time");
    std::erase_if(moments, [&](Time moment) {
        return offset && zone.offset_at(moment) != std::chrono::minutes(offset->minutes);
    });
    if (moments.empty())
        refuse(place, "that is not the offset of " + zone.name() + " on that day. Leave it out");
    if (moments.size() > 1)
        refuse(place, "the clocks in " + zone.name() + " show that time twice, so add its offset");
    return moments.front();
}

void read_deadline(const toml::node& node, Assignment& assignment) {
    using namespace std::chrono;
    const std::optional<toml::date_time> moment = node.value<toml::date_time>();
    if (!moment || !(moment->offset || assignment.time_zone)) {
        refuse(node.source(),
               "'deadline' must be a date and time with its offset from UTC, and no quotes, as in "
               "2027-01-15T17:00:00+01:00. With a 'time_zone', leave the offset out");
    }
    const toml::date& date = moment->date;
    const toml::time& time = moment->time;
    const ClockTime clock = local_days(year(date.year) / date.month / date.day) + hours(time.hour) +
                            minutes(time.minute) + seconds(time.second);
    if (moment->offset) assignment.utc_offset = minutes(moment->offset->minutes);
    const TimeZone zone = assignment.clocks();
    const Time deadline = moment_in(zone, clock, moment->offset, node.source());
    assignment.deadline = deadline;
    assignment.utc_offset = duration_cast<minutes>(zone.offset_at(deadline));
}

LatePenalty read_penalty(const toml::node& node, bool has_deadline) {
    const toml::table* table = node.as_table();
    if (table == nullptr) refuse(node.source(), "'late' must be a table, headed [late]");
    allow_only(*table, {"flat", "per_day", "most", "grace_minutes"});
    LatePenalty penalty{number(*table, "flat", 100, 0), number(*table, "per_day", 100, 0),
                        number(*table, "most", 100, 100)};
    if (penalty.per_day > 0 && !has_deadline)
        refuse(node.source(), "a penalty for each day needs a 'deadline'");
    if (const toml::node* grace = table->get("grace_minutes")) {
        number(*table, "grace_minutes", most_grace_minutes, 0);
        penalty.grace = std::chrono::minutes(required<int>(*table, "grace_minutes"));
        if (!has_deadline) refuse(grace->source(), "a grace period needs a 'deadline'");
    }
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
    allow_only(table,
               {"format", "title", "labs", "deadline", "time_zone", "late", "exercise", "staff"});
    Assignment assignment{.title = file.stem(), .file = fs::absolute(file)};
    if (table.contains("title")) assignment.title = required<std::string>(table, "title");
    if (table.contains("time_zone")) assignment.time_zone = read_time_zone(table);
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
    if (const toml::node* staff = table.get("staff")) read_staff_parts(*staff, assignment);
    return assignment;
}

}  // namespace cudalab::grading
