#include "grading/changes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace cudalab::grading {
namespace {

const char* cause_of(const ExerciseMark& before, const ExerciseMark& after) {
    if (before.sha256 != after.sha256) return "a different file";
    if (!after.score) return "now not graded";
    if (!before.score) return "now graded";
    if (before.max_score != after.max_score) return "a different weight";
    if (before.made_with.nvcc != after.made_with.nvcc) return "a different nvcc";
    if (before.made_with.workbook != after.made_with.workbook) return "a different workbook";
    return "different tests, seed or limits";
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
    if (before.penalty != after.penalty) {
        causes.push_back(fmt::format("a late penalty of {}%, not {}%", to_text(after.penalty),
                                     to_text(before.penalty)));
    }
    if (before.adjustments != after.adjustments) causes.emplace_back("adjustments.csv");
    return fmt::to_string(fmt::join(causes, "; "));
}

}  // namespace

std::vector<Change> changes_between(const std::vector<StudentMarks>& before,
                                    const std::vector<StudentMarks>& after) {
    if (before.empty()) return {};
    std::map<std::string, const StudentMarks*> unmatched;
    for (const StudentMarks& marks : before) unmatched[marks.student.id] = &marks;
    std::vector<Change> changes;
    for (const StudentMarks& marks : after) {
        const auto match = unmatched.extract(marks.student.id);
        if (match.empty()) {
            changes.push_back({marks.student, {}, marks.score, "new in the download"});
        } else if (const StudentMarks& old = *match.mapped(); old.score != marks.score) {
            changes.push_back({marks.student, old.score, marks.score, cause_of(old, marks)});
        }
    }
    for (const auto& [id, old] : unmatched)
        changes.push_back({old->student, old->score, {}, "no longer in the download"});
    return changes;
}

}  // namespace cudalab::grading
