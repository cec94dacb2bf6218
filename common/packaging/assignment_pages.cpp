#include "packaging/assignment_pages.hpp"

#include <fmt/chrono.h>
#include <fmt/ranges.h>

#include "base/errors.hpp"
#include "grading/marks.hpp"
#include "toolchain/pattern.hpp"

namespace cudalab::grading {
namespace {

std::string deadline_of(const Assignment& assignment) {
    if (!assignment.deadline) return "";
    const std::int64_t offset = assignment.utc_offset.count();
    const std::string zone = assignment.time_zone
                                 ? assignment.time_zone->name()
                                 : fmt::format("UTC{}{:02}:{:02}", offset < 0 ? '-' : '+',
                                               std::abs(offset) / 60, std::abs(offset) % 60);
    return fmt::format("{:%A %F %R} {}", *assignment.deadline + assignment.utc_offset, zone);
}

std::string as_markdown(const std::string& text) {
    return Pattern(R"(([\\`*_\[\]<>|&]))")
        .replaced_in(Pattern(R"(\s+)").replaced_in(text, " "), R"(\\\1)");
}

std::string terms_for_late_work(const LatePenalty& late) {
    std::vector<std::string> losses;
    if (late.flat > 0) losses.push_back(fmt::format("{:g}% of its marks", late.flat));
    if (late.per_day > 0) losses.push_back(fmt::format("{:g}% for each day begun", late.per_day));
    if (losses.empty()) return "";
    return fmt::format("- Late work loses {}{}.\n", fmt::join(losses, ", and "),
                       late.most < 100 ? fmt::format(", up to {:g}%", late.most) : "");
}

std::string marks_for(const Task& task) {
    if (!task.rubric || task.rubric->speed_percent == 0) return to_text(task.weight);
    std::string text = fmt::format("{}, of which {:g}% is for speed", to_text(task.weight),
                                   task.rubric->speed_percent);
    for (const auto& [times_budget, percent] : task.rubric->thresholds)
        text += fmt::format("; {:g}% within {:g} times a budget", percent, times_budget);
    return text;
}

std::string page_for(const Assignment& assignment) {
    std::string page = fmt::format("# {}\n\n- Marks: {}\n", as_markdown(assignment.title),
                                   to_text(assignment.max_score()));
    if (assignment.deadline) page += "- Due: " + deadline_of(assignment) + "\n";
    if (const auto minutes = assignment.late.grace.count(); minutes > 0)
        page += fmt::format("- Grace period: {} min\n", minutes);
    page += terms_for_late_work(assignment.late);
    page += "\n| Exercise | Marks | Hand in |\n|---|---|---|\n";
    for (const Task& task : assignment.tasks) {
        const Exercise& exercise = task.exercise;
        std::vector<std::string> files = exercise.own_files();
        for (std::string& file : files) {
            const fs::path answer = fs::path("my-labs") / exercise.lab / exercise.file_name();
            file = (exercise.is_folder() ? answer / file : answer).string();
        }
        page += fmt::format("| `{}`: {} | {} | `{}` |\n", exercise.name,
                            as_markdown(exercise.title), marks_for(task), fmt::join(files, "`, `"));
    }
    for (const StaffPart& part : assignment.staff_parts) {
        page += fmt::format("| {}, which staff mark | {} | |\n", as_markdown(part.title),
                            to_text(part.weight));
    }
    return page +
           "\nThe points that `./cudalab check` shows are those of the tests that you have. "
           "Grading "
           "may use\nmore tests, and scales each exercise to its marks.\n";
}

}  // namespace

Exercise::Setting setting_of(const Assignment& assignment, const Task& task) {
    return {assignment.title, deadline_of(assignment), task.weight, assignment.max_score()};
}

void write_assignment_pages(const std::vector<Assignment>& assignments, const fs::path& handout) {
    for (const Assignment& assignment : assignments) {
        if (assignment.file.empty()) continue;
        std::vector<std::string_view> words;
        for (const auto& word : Pattern(R"([\w\x80-\xff]+)").all_in(assignment.title))
            words.push_back(word[0]);
        if (words.empty()) words = {"assignment"};
        const std::string name = fmt::format("{:.50}.md", fmt::to_string(fmt::join(words, "-")));
        if (create_file(handout / "assignments" / name, page_for(assignment))) continue;
        throw UsageError(fmt::format("two assignments are named {:?}. Give each its own title.",
                                     assignment.title));
    }
}

}  // namespace cudalab::grading
