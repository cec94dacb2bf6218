#include <fmt/chrono.h>
#include <fmt/ranges.h>

#include "grading/outputs/report.hpp"
#include "grading/sheets/csv.hpp"
#include "grading/staff_marks.hpp"

namespace cudalab::grading {

std::string time_text(Time time) {
    return fmt::format("{:%FT%T}Z", fmt::gmtime(std::chrono::system_clock::to_time_t(time)));
}

std::vector<std::string> grades_header(const Assignment& assignment) {
    std::vector<std::string> header{"student",         "id",          "score",   "max_score",
                                    "raw_score",       "status",      "late",    "days_late",
                                    "penalty_percent", "adjustments", "feedback"};
    for (const Task& task : assignment.tasks) header.push_back(task.exercise.name);
    for (const StaffPart& part : assignment.staff_parts) header.push_back(part.name);
    for (const Task& task : assignment.tasks) {
        if (!task.rubric) continue;
        for (const char* part : {":correctness", ":speed"})
            header.push_back(task.exercise.name + part);
    }
    return header;
}

std::string grades_csv(const ClassReport& report) {
    const Assignment& assignment = report.graded.assignment;
    std::string text = csv_line(grades_header(assignment));
    for (std::size_t i = 0; i < report.graded.students.size(); ++i) {
        const StudentMarks& marks = report.graded.students[i];
        const bool knows_days = marks.time || marks.days_late > 0;
        std::vector<std::string> cells{marks.student.name,
                                       marks.student.id,
                                       to_text(marks.score),
                                       to_text(assignment.max_score()),
                                       to_text(marks.raw),
                                       marks.score           ? "graded"
                                       : awaits_staff(marks) ? "pending"
                                                             : "not graded",
                                       marks.late ? "yes" : "no",
                                       knows_days ? std::to_string(marks.days_late) : "",
                                       to_text(marks.penalty),
                                       fmt::format("{}", fmt::join(marks.adjustments, " | ")),
                                       report.pages[i]};
        for (const ExerciseMark& mark : marks.exercises)
            cells.push_back(to_text(counted_score(mark)));
        for (const StaffMark& mark : marks.staff) cells.push_back(to_text(mark.score));
        for (std::size_t at = 0; at < assignment.tasks.size(); ++at) {
            if (!assignment.tasks[at].rubric) continue;
            // An answer that did not run has 0 for both, or else no mark.
            const ExerciseMark& mark = marks.exercises.at(at);
            cells.push_back(to_text(mark.parts ? mark.parts->correctness.score : mark.score));
            cells.push_back(to_text(mark.parts ? mark.parts->speed.score : mark.score));
        }
        text += csv_line(cells);
    }
    return text;
}

std::string review_csv(const ClassReport& report) {
    std::string text = csv_line({"student", "id", "subject", "message"});
    for (const auto& [id, subject, message] : report.notices)
        text += csv_line({report.name_of(id), id, subject, message});
    return text;
}

std::string changes_csv(const ClassReport& report) {
    std::string text = csv_line({"student", "id", "before", "after", "cause"});
    for (const auto& [student, before, after, cause] : report.graded.changes)
        text += csv_line({student.name, student.id, to_text(before), to_text(after), cause});
    return text;
}

}  // namespace cudalab::grading
