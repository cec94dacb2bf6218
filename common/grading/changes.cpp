#include "grading/changes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "grading/names.hpp"

namespace cudalab::grading {
namespace {

const char* cause_of(const ExerciseMark& before, const ExerciseMark& after) {
    if (before.sha256 != after.sha256) return "a different file";
    if (!after.score) return "now not graded";
    if (!before.score) return "now graded";
    if (before.max_score != after.max_score) return "a different weight";
    if (before.rubric != after.rubric) return "different rules for correctness and speed";
    if (before.made_with.nvcc != after.made_with.nvcc) return "a different nvcc";
    if (before.made_with.workbook != after.made_with.workbook) return "a different workbook";
    return "different tests, seed or limits";
}

/// The parts that staff mark whose marks have moved.
std::vector<std::string> staff_changes(const StudentMarks& before, const StudentMarks& after) {
    std::vector<std::string> causes;
    for (const StaffMark& mark : after.staff) {
        const auto old = std::ranges::find(before.staff, mark.name, &StaffMark::name);
        if (old == before.staff.end()) {
            causes.push_back(mark.name + ": added to the assignment");
        } else if (old->score != mark.score) {
            causes.push_back(mark.name + (mark.score ? ": marked by staff" : ": now pending"));
        }
    }
    for (const StaffMark& old : before.staff) {
        if (std::ranges::count(after.staff, old.name, &StaffMark::name) == 0)
            causes.push_back(old.name + ": taken out of the assignment");
    }
    return causes;
}

std::string cause_of(const StudentMarks& before, const StudentMarks& after) {
    const auto find = [](const StudentMarks& marks, const ExerciseMark& like) {
        return std::ranges::find(marks.exercises, like.exercise, &ExerciseMark::exercise);
    };
    std::vector<std::string> causes;
    for (const ExerciseMark& mark : after.exercises) {
        const auto old = find(before, mark);
        if (old == before.exercises.end()) {
            causes.push_back(mark.exercise + ": added to the assignment");
        } else if (old->score != mark.score) {
            causes.push_back(fmt::format("{}: {}", mark.exercise, cause_of(*old, mark)));
        }
    }
    for (const ExerciseMark& old : before.exercises) {
        if (find(after, old) == after.exercises.end())
            causes.push_back(old.exercise + ": taken out of the assignment");
    }
    std::ranges::move(staff_changes(before, after), std::back_inserter(causes));
    if (before.penalty != after.penalty) {
        causes.push_back(fmt::format("a late penalty of {}%, not {}%", to_text(after.penalty),
                                     to_text(before.penalty)));
    }
    if (before.adjustments != after.adjustments) causes.emplace_back("adjustments.csv");
    return fmt::to_string(fmt::join(causes, "; "));
}

/// A total can hide a change: it may be blank both times, or set by the instructor.
bool differ(const StudentMarks& before, const StudentMarks& after) {
    return before.score != after.score || !staff_changes(before, after).empty() ||
           std::ranges::any_of(after.exercises, [&](const ExerciseMark& mark) {
               const auto old =
                   std::ranges::find(before.exercises, mark.exercise, &ExerciseMark::exercise);
               return old != before.exercises.end() && old->score != mark.score;
           });
}

/// Such a student is in no download, and is graded only while a row gives them marks.
bool is_only_adjusted(const StudentMarks& marks) {
    const auto is_nothing = [](const auto& entry) { return entry.second == version_of({}); };
    return !marks.adjustments.empty() && !marks.files.empty() &&
           std::ranges::all_of(marks.files, is_nothing);
}

/// @param same_id Whoever else had their id in the last grading, or null.
Change arrival_of(const StudentMarks& marks, const StudentMarks* same_id) {
    if (is_only_adjusted(marks))
        return {marks.student, {}, marks.score, "handed nothing in; added by adjustments.csv"};
    if (marks.team.empty()) return {marks.student, {}, marks.score, "new in the download"};
    const std::string cause = "now graded as a member of " + marks.team;
    if (same_id == nullptr) return {marks.student, {}, marks.score, cause};
    return {marks.student, same_id->score, marks.score,
            fmt::format("{}; the mark under this id was that of {}", cause, same_id->student.name)};
}

}  // namespace

std::vector<Change> changes_between(const std::vector<StudentMarks>& before,
                                    const std::vector<StudentMarks>& after) {
    if (before.empty()) return {};
    std::map<std::string, const StudentMarks*> unmatched;
    for (const StudentMarks& marks : before) unmatched[marks.student.id] = &marks;
    std::vector<Change> changes;
    std::set<std::string> teams;  // Those whose members now stand in their place.
    for (const StudentMarks& marks : after) {
        const auto match = unmatched.find(marks.student.id);
        // A Moodle group and a participant can have the same number.
        if (match == unmatched.end() ||
            !names_agree(match->second->student.name, marks.student.name)) {
            changes.push_back(
                arrival_of(marks, match == unmatched.end() ? nullptr : match->second));
            teams.insert(marks.team);
            continue;
        }
        if (const StudentMarks& old = *match->second; differ(old, marks))
            changes.push_back({marks.student, old.score, marks.score, cause_of(old, marks)});
        unmatched.erase(match);
    }
    for (const auto& [id, old] : unmatched) {
        if (teams.contains(old->student.name)) continue;
        const char* cause = is_only_adjusted(*old)
                                ? "handed nothing in; no longer in adjustments.csv"
                                : "no longer in the download";
        changes.push_back({old->student, old->score, {}, cause});
    }
    return changes;
}

std::string change_in_files(const FileVersions& then, const FileVersions& now) {
    std::vector<std::string> answers;
    bool others_differ = false;
    for (const auto& [exercise, version] : then) {
        const auto found = now.find(exercise);
        // A stored version may give only the beginning: the answer's own hash.
        if (found == now.end() || found->second.starts_with(version)) continue;
        if (found->second.starts_with(version.substr(0, version.find('/') + 1))) {
            others_differ = true;
        } else {
            answers.push_back(exercise);
        }
    }
    if (!answers.empty()) return fmt::format("the files for {} have changed", in_a_list(answers));
    return others_differ ? "files that are in doubt or named for no exercise have changed" : "";
}

}  // namespace cudalab::grading
