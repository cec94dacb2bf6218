#include "grading/sheets/comments.hpp"

#include <fmt/ranges.h>

#include "grading/identity.hpp"
#include "grading/names.hpp"
#include "report/html.hpp"
#include "toolchain/pattern.hpp"

namespace cudalab::grading {
namespace {

// Plain words mark what is ours, since tags may not survive the next export.
constexpr std::string_view comment_opening = "Automatic feedback:";
constexpr std::string_view comment_closing = "Your feedback page has the details.";

/// Shows whether a comment has been edited. It covers only what survives Moodle's import and
/// export.
std::string seal_of(std::string_view comment) {
    constexpr Pattern no_letter(R"(&(amp|lt|gt|quot|nbsp|#39);|\xC2\xA0|[^A-Za-z0-9\x80-\xFF])");
    const std::string letters = no_letter.replaced_in(std::string(comment), "");
    return fmt::format(" (ref. {:.4})", sha256(letters));
}

/// The comment in a cell that is just as a grading wrote it, with its seal.
std::optional<std::string_view> sealed_comment_in(std::string_view cell) {
    for (const Pattern::Match& seal : Pattern(R"( \(ref\. \w{4}\))").all_in(cell)) {
        const std::string_view before(cell.begin(), seal[0].begin());
        for (std::size_t first = before.find(comment_opening); first != std::string_view::npos;
             first = before.find(comment_opening, first + 1)) {
            if (seal_of(before.substr(first)) == seal[0])
                return std::string_view(before.begin() + first, seal[0].end());
        }
    }
    return std::nullopt;
}

std::string comment_on(const StudentMarks& marks, double max_score) {
    const auto out_of = [](Score score, double most, const char* none = "not graded") {
        return score ? fmt::format("{} of {}", to_text(score), to_text(most)) : none;
    };
    std::vector<std::string> parts;
    parts.reserve(marks.exercises.size() + marks.staff.size());
    for (const ExerciseMark& mark : marks.exercises)
        parts.push_back(mark.exercise + ": " + out_of(counted_score(mark), mark.max_score));
    for (const StaffMark& mark : marks.staff)
        parts.push_back(mark.name + ": " + out_of(mark.score, mark.max_score, "pending"));
    std::string text =
        fmt::format("{} ({}).", out_of(marks.score, max_score), fmt::join(parts, ", "));
    if (marks.penalty > 0) text += fmt::format(" Late penalty: {}%.", to_text(marks.penalty));
    for (const std::string& adjustment : marks.adjustments)
        text += fmt::format(" {}{}", adjustment, adjustment.ends_with('.') ? "" : ".");
    text = fmt::format("{} {} {}", comment_opening, report::html_escaped(tidy_name(text)),
                       comment_closing);
    return text + seal_of(text);
}

}  // namespace

std::string with_comment(const std::string& cell, const StudentMarks& marks, double max_score) {
    const std::string comment = comment_on(marks, max_score);
    const std::optional<std::string_view> old = sealed_comment_in(cell);
    // Ours comes first, so that the cell never starts a formula.
    if (!old) return cell.empty() ? comment : comment + " " + cell;
    return std::string(cell).replace(old->data() - cell.data(), old->size(), comment);
}

bool has_edited_comment(const std::string& cell) {
    std::string rest = cell;
    if (const auto old = sealed_comment_in(cell))
        rest.erase(old->data() - cell.data(), old->size());
    return rest.find(comment_opening) != std::string::npos ||
           rest.find(comment_closing) != std::string::npos;
}

}  // namespace cudalab::grading
