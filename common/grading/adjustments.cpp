#include "grading/adjustments.hpp"

#include <fmt/format.h>

#include <array>
#include <ranges>

#include "grading/lateness.hpp"
#include "grading/names.hpp"
#include "grading/sheets/csv.hpp"
#include "grading/staff_marks.hpp"

namespace cudalab::grading {
namespace {

constexpr double most_days = 1000;

/// A column that the sheet lacks lies past the end of every row, and so is empty.
struct AdjustmentColumns {
    std::size_t student, extension, days_late, exercise, mark, reason;
};

AdjustmentColumns columns_of(const Sheet& sheet, const Row& header) {
    std::size_t known = 0;
    const auto column = [&](std::string_view heading) {
        const std::vector<std::size_t> found = header.columns_named(heading);
        known += found.empty() ? 0 : 1;
        return found.empty() ? SIZE_MAX : found.front();
    };
    const AdjustmentColumns columns{column("student"),  column("extension"), column("days_late"),
                                    column("exercise"), column("mark"),      column("reason")};
    const std::size_t headed =
        std::ranges::count_if(header.cells, [](const Cell& cell) { return !cell.text.empty(); });
    if (columns.student == SIZE_MAX || known != headed) {
        throw sheet.error(header,
                          "the header must name a column 'student', and may name one each of "
                          "extension, days_late, exercise, mark and reason");
    }
    return columns;
}

/// Returns the reason. A comma with no quotes splits a cell, which only a closing reason survives.
std::string whole_reason(const Sheet& sheet, const Row& header, const Row& row,
                         std::size_t column) {
    std::string reason = row[column];
    const bool may_be_decimals =
        is_digits(reason) && reason.size() <= 2 && is_digits(row[column - 1]);
    if (may_be_decimals) {
        throw sheet.error(row, fmt::format("{0},{1} is in two cells. Write {0}.{1}, or give the "
                                           "reason in words",
                                           row[column - 1], reason));
    }
    for (std::size_t at = 0; at < row.cells.size(); ++at) {
        if (row[at].empty() || !header[at].empty()) continue;
        if (reason.empty() || at < header.cells.size() || column + 1 != header.cells.size()) {
            throw sheet.error(row, fmt::format("the cell {:?} is under no heading. Put quotes "
                                               "around a cell that has a comma in it",
                                               row[at]));
        }
        reason += ", " + row[at];
    }
    return valid_text(reason);
}

Adjustment read_row(const Sheet& sheet, const Row& header, const Row& row,
                    const AdjustmentColumns& columns, const Assignment& assignment) {
    const auto number = [&](std::size_t column, const char* what, double most) {
        const std::optional<double> value = sheet.number(row, column);
        if (!value || (*value >= 0 && *value <= most)) return value;
        throw sheet.error(row, fmt::format("{} must be from 0 to {}", what, to_text(most)));
    };
    const std::string& exercise = row[columns.exercise];
    const auto task = std::ranges::find(assignment.tasks, exercise,
                                        [](const Task& each) { return each.exercise.name; });
    if (!exercise.empty() && task == assignment.tasks.end())
        throw sheet.error(row, fmt::format("the assignment has no exercise {:?}", exercise));
    const Adjustment adjustment{
        row.line,
        tidy_name(row[columns.student]),
        number(columns.extension, "the extension, in days,", most_days),
        number(columns.days_late, "days_late", most_days),
        number(columns.mark, "the mark",
               exercise.empty() ? rounded(assignment.max_score()) : task->weight),
        exercise,
        whole_reason(sheet, header, row, columns.reason)};
    const bool is_about_time = adjustment.extension || adjustment.days_late;
    if (adjustment.student.empty()) throw sheet.error(row, "the row names no student");
    if (!adjustment.mark && !is_about_time)
        throw sheet.error(row, "the row needs an extension, days_late or a mark");
    if (!exercise.empty() && is_about_time)
        throw sheet.error(row, "lateness is for the whole assignment, so name no exercise with it");
    return adjustment;
}

bool clash(const Adjustment& one, const Adjustment& other) {
    return (one.extension && other.extension) || (one.days_late && other.days_late) ||
           (one.mark && other.mark && one.exercise == other.exercise);
}

FileVersions versions_of(const std::vector<ExerciseMark>& exercises) {
    FileVersions versions;
    for (const ExerciseMark& mark : exercises)
        versions[mark.exercise] = fmt::format("{}/{}/", mark.sha256, mark.other_files);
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

/// Records a student's adjustments, and finds those that were made for other files or weights.
class Ledger {
public:
    Ledger(StudentMarks& marks, const StudentMarks* previous)
        : marks_(marks), previous_(previous != nullptr ? *previous : marks) {}

    /// Whether to apply one. A mark that was given to other files or out of another maximum is not.
    bool admit(const Adjustment& adjustment, const std::string& what, bool is_mark) {
        const std::string sentence =
            what + (adjustment.reason.empty() ? "." : ": " + adjustment.reason);
        const bool is_known = previous_.adjusted_files.contains(sentence);
        const FileVersions files =
            is_known ? previous_.adjusted_files.at(sentence) : previous_.files;
        const double maximum = maximum_of(marks_, adjustment.exercise);
        const double old_maximum = previous_.adjusted_maxima.contains(sentence)
                                       ? previous_.adjusted_maxima.at(sentence)
                                       : maximum_of(previous_, adjustment.exercise);
        std::string change;
        if (const std::string names = changed_since(files, adjustment.exercise); !names.empty()) {
            change = fmt::format("the files for {} have changed", names);
        } else if (is_mark && old_maximum != maximum) {
            change = fmt::format("the maximum has gone from {} to {}", old_maximum, maximum);
        }
        // A new row may have been written for either version, so it is taken at its word.
        const bool is_stale = is_known && !change.empty();
        marks_.adjusted_files[sentence] = is_stale ? files : marks_.files;
        if (is_mark) marks_.adjusted_maxima[sentence] = is_stale ? old_maximum : maximum;
        const bool applies = !(is_stale && is_mark);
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
    std::string changed_since(const FileVersions& then, const std::string& only) const {
        std::vector<std::string> changed;
        for (const auto& [exercise, version] : then) {
            const auto now = marks_.files.find(exercise);
            // A stored version may give only the beginning: the answer's own hash.
            if ((only.empty() || only == exercise) && now != marks_.files.end() &&
                !now->second.starts_with(version))
                changed.push_back(exercise);
        }
        return in_a_list(changed);
    }

    StudentMarks& marks_;
    const StudentMarks& previous_;  ///< At a first grading, the same marks.
};

LateOverrides late_overrides(const std::vector<Adjustment>& adjustments, Ledger& ledger) {
    LateOverrides overrides;
    for (const Adjustment& adjustment : adjustments) {
        if (adjustment.days_late) {
            overrides.days_late = adjustment.days_late;
            ledger.admit(adjustment, "Days late set to " + to_text(adjustment.days_late), false);
        }
        if (adjustment.extension) {
            const double days = overrides.extension = *adjustment.extension;
            ledger.admit(adjustment,
                         fmt::format("Extension of {} day{}", days, days == 1 ? "" : "s"), false);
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

}  // namespace

std::vector<const Submission*> submissions_of(const Download& download, const std::string& who) {
    std::vector<const Submission*> namesakes;
    std::vector<const Submission*> team;
    const std::string name = folded(who);
    for (const Submission& submission : download.submissions) {
        if (submission.student.id == who) return {&submission};
        if (folded(submission.student.name) == name) namesakes.push_back(&submission);
        if (!submission.team.empty() && folded(submission.team) == name)
            team.push_back(&submission);
    }
    return namesakes.empty() ? team : namesakes;
}

Adjustments read_adjustments(const fs::path& file, const Assignment& assignment,
                             Download& download) {
    const Sheet sheet(file);
    if (sheet.rows().empty()) return {};
    // A title may come before the header.
    auto header = std::ranges::find_if(
        sheet.rows(), [](const Row& row) { return !row.columns_named("student").empty(); });
    if (header == sheet.rows().end()) header = sheet.rows().begin();
    const AdjustmentColumns columns = columns_of(sheet, *header);
    Adjustments adjustments;
    for (const Row& row : std::ranges::subrange(header + 1, sheet.rows().end())) {
        const Adjustment adjustment = read_row(sheet, *header, row, columns, assignment);
        const std::vector<const Submission*> found = submissions_of(download, adjustment.student);
        if (found.size() > 1 && folded(found.front()->team) != folded(adjustment.student))
            throw sheet.error(row, "several students have that name, so give the id");
        if (found.empty()) {
            download.notices.push_back(
                {"", fmt::format("{}:{}", file.filename().string(), row.line),
                 fmt::format("Nobody in the download is {:?}, so this row was not applied.",
                             adjustment.student)});
            continue;
        }
        for (const Submission* submission : found) {
            std::vector<Adjustment>& theirs = adjustments[submission->student.id];
            for (const Adjustment& other : theirs) {
                if (clash(adjustment, other))
                    throw sheet.error(row, fmt::format("line {} already sets this", other.line));
            }
            theirs.push_back(adjustment);
        }
    }
    return adjustments;
}

std::vector<Notice> add_up(StudentMarks& marks, const Submission& submission,
                           const Assignment& assignment, const std::vector<Adjustment>& adjustments,
                           const StudentMarks* previous) {
    marks.team = submission.team;
    marks.files = versions_of(marks.exercises);
    std::vector<Notice> notices = set_staff_marks(marks, submission, assignment, previous);
    Ledger ledger(marks, previous);
    const std::string doubt =
        set_lateness(marks, submission, assignment, late_overrides(adjustments, ledger));
    Score final_mark;
    for (const Adjustment& adjustment : adjustments) {
        if (!adjustment.mark) continue;
        const bool is_final = adjustment.exercise.empty();
        const std::string what = fmt::format(
            "{} set to {}", is_final ? "Mark" : adjustment.exercise, to_text(adjustment.mark));
        if (!ledger.admit(adjustment, what, true)) continue;
        const auto exercise =
            std::ranges::find(marks.exercises, adjustment.exercise, &ExerciseMark::exercise);
        (is_final ? final_mark : exercise->adjusted) = rounded(*adjustment.mark);
    }

    std::ranges::copy(ledger.notices, std::back_inserter(notices));
    marks.raw = 0;
    marks.score = staff_total(marks);
    for (const ExerciseMark& mark : marks.exercises) {
        marks.raw = marks.raw + mark.score;
        marks.score = marks.score + counted_score(mark);
        if (const std::string remark = remark_on(mark); !remark.empty() && !final_mark)
            notices.push_back({marks.student.id, mark.exercise, remark});
    }
    if (marks.score) marks.score = rounded(*marks.score * (100 - marks.penalty) / 100);
    if (ledger.withholds_mark) marks.score.reset();
    if (final_mark) marks.score = final_mark;
    if (!doubt.empty() && !final_mark) notices.push_back({marks.student.id, "", doubt});
    return notices;
}

}  // namespace cudalab::grading
