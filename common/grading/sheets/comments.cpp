#include "grading/sheets/comments.hpp"

#include <fmt/ranges.h>

#include "grading/names.hpp"
#include "report/html.hpp"

namespace cudalab::grading {
namespace {

// Plain words mark what is ours, since tags may not survive the next export.
constexpr std::string_view comment_opening = "Automatic feedback:";
constexpr std::string_view comment_closing = "Your feedback page has the details.";

std::string comment_on(const StudentMarks& marks, double max_score) {
    const auto out_of = [](Score score, double most) {
        return score ? fmt::format("{} of {}", to_text(score), to_text(most)) : "not graded";
    };
    std::vector<std::string> parts;
    parts.reserve(marks.exercises.size() + marks.staff.size());
    for (const ExerciseMark& mark : marks.exercises)
        parts.push_back(mark.exercise + ": " + out_of(counted_score(mark), mark.max_score));
    for (const StaffMark& mark : marks.staff)
        parts.push_back(mark.name + ": " + out_of(mark.score, mark.max_score));
    std::string text =
        fmt::format("{} ({}).", out_of(marks.score, max_score), fmt::join(parts, ", "));
    if (marks.penalty > 0) text += fmt::format(" Late penalty: {}%.", to_text(marks.penalty));
    for (const std::string& adjustment : marks.adjustments)
        text += fmt::format(" {}{}", adjustment, adjustment.ends_with('.') ? "" : ".");
    return fmt::format("{} {} {}", comment_opening, report::html_escaped(tidy_name(text)),
                       comment_closing);
}

}  // namespace

std::string with_comment(const std::string& cell, const StudentMarks& marks, double max_score) {
    const std::string comment = comment_on(marks, max_score);
    const std::size_t first = cell.find(comment_opening);
    const std::size_t last = cell.rfind(comment_closing);
    // Ours comes first, so that the cell never starts a formula.
    if (first == std::string::npos || last == std::string::npos || last < first)
        return cell.empty() ? comment : comment + " " + cell;
    return cell.substr(0, first) + comment + cell.substr(last + comment_closing.size());
}

}  // namespace cudalab::grading
