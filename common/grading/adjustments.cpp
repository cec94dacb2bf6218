#include "grading/adjustments.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "grading/changes.hpp"
#include "grading/lateness.hpp"
#include "grading/names.hpp"
#include "grading/staff_marks.hpp"

namespace cudalab::grading {
namespace {

FileVersions versions_of(const std::vector<ExerciseMark>& exercises) {
    FileVersions versions;
    for (const ExerciseMark& mark : exercises) versions[mark.exercise] = version_of(mark);
    return versions;
}

/// @param only An exercise, or "" for all.
double maximum_of(const StudentMarks& marks, const std::string& only) {
    double sum = 0;
    for (const ExerciseMark& mark : marks.exercises)
        if (only.empty() || only == mark.exercise) sum += mark.max_score;
    for (const StaffMark& mark : marks.staff) sum += only.empty() ? mark.max_score : 0;
    return rounded(sum);
}

/// The exercises whose answers are plain, so that no other file can be what a row was written for.
/// Their versions leave the other files out.
FileVersions plain_answers(const StudentMarks& marks, const Submission& submission) {
    FileVersions versions;
    for (const ExerciseMark& mark : marks.exercises) {
        const auto answer = submission.answers.find(mark.exercise);
        const auto as_found = marks.files.find(mark.exercise);
        if (answer == submission.answers.end() || !answer->second.problem.empty() ||
            !answer->second.problem_if_marks_lost.empty() || mark.sha256.empty() ||
            mark.state == State::empty || mark.state == State::untouched)
            continue;
        if (as_found != marks.files.end() && as_found->second.starts_with(mark.sha256))
            versions[mark.exercise] = fmt::format("{}/alone", mark.sha256);
    }
    return versions;
}

/// What an adjustment stops applying after a change to. Each includes the one before.
enum class Basis { nothing, files, maximum };

/// Records a student's adjustments, and finds those that were made for other files or weights.
class Ledger {
public:
    Ledger(StudentMarks& marks, const Submission& submission, const StudentMarks* previous)
        : marks_(marks),
          previous_(previous != nullptr ? *previous : marks),
          plain_(plain_answers(marks, submission)) {}

    /// Whether to apply one. A mark that was given to other files or out of another maximum is not.
    bool admit(const Adjustment& adjustment, const std::string& what, Basis basis) {
        const std::string sentence =
            what + (adjustment.reason.empty() ? "." : ": " + adjustment.reason);
        const bool is_mark = basis == Basis::maximum;
        const bool is_known = previous_.adjusted_files.contains(sentence);
        const FileVersions files =
            is_known ? previous_.adjusted_files.at(sentence) : previous_.files;
        const double maximum = maximum_of(marks_, adjustment.exercise);
        const double old_maximum = previous_.adjusted_maxima.contains(sentence)
                                       ? previous_.adjusted_maxima.at(sentence)
                                       : maximum_of(previous_, adjustment.exercise);
        std::string change =
            adjustment.is_for_everyone() ? "" : changed_since(files, adjustment.exercise);
        if (change.empty() && is_mark && old_maximum != maximum) {
            change = fmt::format("the maximum has gone from {} to {}", old_maximum, maximum);
        }
        // A new row may have been written for either version, so it is taken at its word.
        const bool is_stale = is_known && !change.empty();
        marks_.adjusted_files[sentence] = is_stale ? files : files_for(adjustment);
        if (is_mark) marks_.adjusted_maxima[sentence] = is_stale ? old_maximum : maximum;
        const bool applies = !is_stale || basis == Basis::nothing;
        if (applies) marks_.adjustments.push_back(sentence);
        withholds_mark |= !applies;
        if (change.empty()) return true;
        notices.push_back(
            {marks_.student.id, fmt::format("adjustments.csv:{}", adjustment.line),
             fmt::format("{}, but {} since {}. {}{}", what, change,
                         is_known ? "this row was written" : "the last grading",
                         applies ? "The row was applied." : "The mark is left blank.",
                         is_known ? " Delete the row, or change its reason to confirm it." : "")});
        return applies;
    }

    std::vector<Notice> notices;
    bool withholds_mark = false;

private:
    /// @param only An exercise, or "" for all.
    std::string changed_since(FileVersions then, const std::string& only) const {
        std::erase_if(then, [&](const auto& entry) {
            const auto plain = plain_.find(entry.first);
            return (!only.empty() && only != entry.first) ||
                   (plain != plain_.end() && plain->second == entry.second);
        });
        return change_in_files(then, marks_.files);
    }

    /// What a row depends on. A choice among files depends on them all.
    FileVersions files_for(const Adjustment& row) const {
        const auto plain = plain_.find(row.exercise);
        return plain != plain_.end() && row.file.empty() ? FileVersions{*plain} : marks_.files;
    }

    StudentMarks& marks_;
    const StudentMarks& previous_;  ///< At a first grading, the same marks.
    FileVersions plain_;
};

LateOverrides late_overrides(const std::vector<Adjustment>& adjustments, Ledger& ledger) {
    LateOverrides overrides;
    for (const Adjustment& adjustment : adjustments) {
        if (adjustment.days_late) {
            overrides.days_late = adjustment.days_late;
            ledger.admit(adjustment, "Days late set to " + to_text(adjustment.days_late),
                         Basis::nothing);
        }
        if (adjustment.extension) {
            const double days = overrides.extension = *adjustment.extension;
            ledger.admit(adjustment,
                         fmt::format("Extension of {} day{}", days, days == 1 ? "" : "s"),
                         Basis::nothing);
        }
    }
    return overrides;
}

/// Why the instructor should look at an exercise, or "".
std::string remark_on(const ExerciseMark& mark) {
    if (!counted_score(mark))
        return trimmed(fmt::format("Not graded. {} {}", mark.reason, mark.detail));
    if (mark.adjusted) return "";
    if (mark.state == State::uncompilable) return "Scored 0. " + mark.reason;
    const auto unrun = std::ranges::find_if(mark.tests, &TestMark::nothing_ran);
    return unrun == mark.tests.end()
               ? ""
               : fmt::format("Scored {}. {}", to_text(mark.score), unrun->message);
}

Score operator+(Score one, Score other) {
    return one && other ? rounded(*one + *other) : Score();
}

std::string in_words(const Arithmetic& arithmetic, const std::string& exercise) {
    const auto& [scale, add, extra_credit] = arithmetic;
    std::vector<std::string> steps;
    if (scale) steps.push_back(fmt::format("scaled to {}%", to_text(*scale * 100)));
    if (add)
        steps.push_back(
            fmt::format("{} by {}", *add < 0 ? "lowered" : "raised", to_text(std::abs(*add))));
    if (extra_credit)
        steps.push_back(fmt::format("given extra credit of {}", to_text(extra_credit)));
    return (exercise.empty() ? "Mark" : exercise) + " " + in_a_list(steps);
}

/// Takes all the rows together, so that their order makes no difference.
/// @param exercise The one whose mark this is, or "" for the final mark.
/// @return Nothing if there is no mark to change, or no row that changes it.
Score after_arithmetic(Score score, const std::string& exercise, double maximum,
                       const std::vector<Adjustment>& adjustments, Ledger& ledger) {
    double scale = 1;
    double added = 0;
    double extra_credit = 0;
    bool is_changed = false;
    for (const Adjustment& row : adjustments) {
        const Arithmetic& change = row.arithmetic;
        if (row.exercise != exercise || change.is_empty()) continue;
        const Basis basis = change.add || change.extra_credit ? Basis::maximum : Basis::files;
        if (!ledger.admit(row, in_words(change, exercise), basis)) continue;
        scale *= change.scale.value_or(1);
        added += change.add.value_or(0);
        extra_credit += change.extra_credit.value_or(0);
        is_changed = true;
    }
    if (!score || !is_changed) return std::nullopt;
    // An exercise's extra credit may have taken the total past its maximum already.
    const double most = std::max(maximum, *score);
    return rounded(std::clamp(*score * scale + added, 0.0, most) + extra_credit);
}

/// Records the rows that choose a file or set a mark.
/// @return The final mark, if a row sets it.
Score apply_set_marks(StudentMarks& marks, const std::vector<Adjustment>& adjustments,
                      Ledger& ledger) {
    Score final_mark;
    for (const Adjustment& adjustment : adjustments) {
        if (!adjustment.file.empty()) {
            ledger.admit(
                adjustment,
                fmt::format("{} taken as the answer to {}", adjustment.file, adjustment.exercise),
                Basis::files);
        }
        if (!adjustment.mark) continue;
        const bool is_final = adjustment.exercise.empty();
        const std::string what = fmt::format(
            "{} set to {}", is_final ? "Mark" : adjustment.exercise, to_text(adjustment.mark));
        if (!ledger.admit(adjustment, what, Basis::maximum)) continue;
        const auto exercise =
            std::ranges::find(marks.exercises, adjustment.exercise, &ExerciseMark::exercise);
        (is_final ? final_mark : exercise->adjusted) = rounded(*adjustment.mark);
    }
    return final_mark;
}

/// This is no part of a verdict, which students with other files share.
void withhold_doubtful_losses(StudentMarks& marks, const Submission& submission) {
    for (ExerciseMark& mark : marks.exercises) {
        const auto answer = submission.answers.find(mark.exercise);
        if (answer == submission.answers.end() || answer->second.problem_if_marks_lost.empty() ||
            !mark.score || *mark.score >= rounded(mark.max_score))
            continue;
        mark.state = State::not_graded;
        mark.reason = answer->second.problem_if_marks_lost;
        mark.score.reset();
        mark.parts.reset();
        mark.tests.clear();  // Feedback would show them in place of the reason.
    }
}

}  // namespace

std::vector<Notice> add_up(StudentMarks& marks, const Submission& submission,
                           const Assignment& assignment, const std::vector<Adjustment>& adjustments,
                           const StudentMarks* previous) {
    withhold_doubtful_losses(marks, submission);
    marks.team = submission.team;
    // Choosing a file is not a change to what was handed in.
    marks.files = submission.versions_as_found.empty() ? versions_of(marks.exercises)
                                                       : submission.versions_as_found;
    std::vector<Notice> notices = set_staff_marks(marks, submission, assignment, previous);
    Ledger ledger(marks, submission, previous);
    const std::string doubt =
        set_lateness(marks, submission, assignment, late_overrides(adjustments, ledger));
    const Score final_mark = apply_set_marks(marks, adjustments, ledger);

    marks.raw = 0;
    marks.score = staff_total(marks);
    for (ExerciseMark& mark : marks.exercises) {
        if (const std::string remark = remark_on(mark); !remark.empty() && !final_mark)
            notices.push_back({marks.student.id, mark.exercise, remark});
        if (const Score changed = after_arithmetic(counted_score(mark), mark.exercise,
                                                   mark.max_score, adjustments, ledger))
            mark.adjusted = changed;
        marks.raw = marks.raw + mark.score;
        marks.score = marks.score + counted_score(mark);
    }
    if (marks.score) marks.score = rounded(*marks.score * (100 - marks.penalty) / 100);
    if (ledger.withholds_mark) marks.score.reset();
    if (final_mark) marks.score = final_mark;
    ledger.withholds_mark = false;
    if (const Score changed =
            after_arithmetic(marks.score, "", assignment.max_score(), adjustments, ledger))
        marks.score = changed;
    if (ledger.withholds_mark) marks.score.reset();
    notices.insert(notices.begin(), ledger.notices.begin(), ledger.notices.end());
    if (!doubt.empty() && !final_mark) notices.push_back({marks.student.id, "", doubt});
    return notices;
}

}  // namespace cudalab::grading
