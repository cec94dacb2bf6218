#include "grading/adjustments.hpp"

#include <fmt/format.h>

#include <cmath>
#include <ranges>

#include "grading/names.hpp"
#include "grading/sheets/csv.hpp"

namespace cudalab::grading {
namespace {

constexpr double most_days = 1000;

/// A column that the sheet lacks lies past the end of every row, and so is empty.
struct Columns {
    std::size_t student, extension, days_late, exercise, mark, reason;
};

Columns columns_of(const Sheet& sheet, const Row& header) {
    std::size_t known = 0;
    const auto column = [&](std::string_view heading) {
        const std::vector<std::size_t> found = header.columns_named(heading);
        known += found.empty() ? 0 : 1;
        return found.empty() ? SIZE_MAX : found.front();
    };
    const Columns columns{column("student"),  column("extension"), column("days_late"),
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

Adjustment read_row(const Sheet& sheet, const Row& row, const Columns& columns,
                    const Assignment& assignment) {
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
        valid_text(row[columns.reason])};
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

void note(StudentMarks& marks, const Adjustment& adjustment, const std::string& what) {
    marks.adjustments.push_back(what +
                                (adjustment.reason.empty() ? "." : ": " + adjustment.reason));
}

/// Returns a doubt for the instructor, or "".
std::string set_lateness(StudentMarks& marks, const Submission& submission,
                         const Assignment& assignment, const std::vector<Adjustment>& adjustments) {
    using Days = std::chrono::duration<double, std::chrono::days::period>;
    std::optional<double> days;
    if (submission.time && assignment.deadline)
        days = Days(*submission.time - *assignment.deadline).count();
    double extension = 0;
    for (const Adjustment& adjustment : adjustments) {
        if (adjustment.days_late) {
            days = adjustment.days_late;
            note(marks, adjustment, fmt::format("Days late set to {}", to_text(days)));
        }
        if (adjustment.extension) {
            extension = *adjustment.extension;
            note(marks, adjustment,
                 fmt::format("Extension of {} day{}", extension, extension == 1 ? "" : "s"));
        }
    }
    constexpr double rounding_error = 1e-9;
    if (days) marks.days_late = static_cast<int>(std::ceil(*days - extension - rounding_error));
    marks.days_late = std::max(marks.days_late, 0);
    marks.late = days ? marks.days_late > 0 : submission.flagged_late && extension == 0;
    if (!marks.late) return "";
    const LatePenalty& late = assignment.late;
    marks.penalty = std::min(late.most, late.flat + late.per_day * std::max(marks.days_late, 1));
    if (days || late.per_day == 0) return "";
    return "It is late, but the download does not say by how much, so one day was charged. "
           "Give days_late in adjustments.csv.";
}

Score operator+(Score one, Score other) {
    return one && other ? rounded(*one + *other) : Score();
}

}  // namespace

std::vector<const Submission*> submissions_of(const Download& download, const std::string& who) {
    std::vector<const Submission*> namesakes;
    const std::string name = folded(who);
    for (const Submission& submission : download.submissions) {
        if (submission.student.id == who) return {&submission};
        if (folded(submission.student.name) == name) namesakes.push_back(&submission);
    }
    return namesakes;
}

Adjustments read_adjustments(const fs::path& file, const Assignment& assignment,
                             Download& download) {
    const Sheet sheet(file);
    if (sheet.rows().empty()) return {};
    // A title may come before the header.
    auto header = std::ranges::find_if(
        sheet.rows(), [](const Row& row) { return !row.columns_named("student").empty(); });
    if (header == sheet.rows().end()) header = sheet.rows().begin();
    const Columns columns = columns_of(sheet, *header);
    Adjustments adjustments;
    for (const Row& row : std::ranges::subrange(header + 1, sheet.rows().end())) {
        const Adjustment adjustment = read_row(sheet, row, columns, assignment);
        const std::vector<const Submission*> found = submissions_of(download, adjustment.student);
        if (found.size() > 1)
            throw sheet.error(row, "several students have that name, so give the id");
        if (found.empty()) {
            download.notices.push_back(
                {"", fmt::format("{}:{}", file.filename().string(), row.line),
                 fmt::format("Nobody in the download is {:?}, so this row was not applied.",
                             adjustment.student)});
            continue;
        }
        std::vector<Adjustment>& theirs = adjustments[found.front()->student.id];
        for (const Adjustment& other : theirs) {
            if (clash(adjustment, other))
                throw sheet.error(row, fmt::format("line {} already sets this", other.line));
        }
        theirs.push_back(adjustment);
    }
    return adjustments;
}

std::vector<Notice> add_up(StudentMarks& marks, const Submission& submission,
                           const Assignment& assignment,
                           const std::vector<Adjustment>& adjustments) {
    const std::string doubt = set_lateness(marks, submission, assignment, adjustments);
    Score final_mark;
    for (const Adjustment& adjustment : adjustments) {
        if (!adjustment.mark) continue;
        const bool is_final = adjustment.exercise.empty();
        const auto exercise =
            std::ranges::find(marks.exercises, adjustment.exercise, &ExerciseMark::exercise);
        (is_final ? final_mark : exercise->adjusted) = rounded(*adjustment.mark);
        note(marks, adjustment,
             fmt::format("{} set to {}", is_final ? "Mark" : adjustment.exercise,
                         to_text(adjustment.mark)));
    }

    std::vector<Notice> notices;
    marks.raw = marks.score = 0;
    for (const ExerciseMark& mark : marks.exercises) {
        marks.raw = marks.raw + mark.score;
        marks.score = marks.score + counted_score(mark);
        if (counted_score(mark)) continue;
        notices.push_back({marks.student.id, mark.exercise,
                           trimmed(fmt::format("Not graded. {} {}", mark.reason, mark.detail))});
    }
    if (marks.score) marks.score = rounded(*marks.score * (100 - marks.penalty) / 100);
    if (!doubt.empty()) notices.push_back({marks.student.id, "", doubt});
    if (!final_mark) return notices;
    marks.score = final_mark;
    return {};
}

}  // namespace cudalab::grading
