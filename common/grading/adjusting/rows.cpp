#include "grading/adjusting/rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "base/spelling.hpp"
#include "grading/names.hpp"
#include "grading/staff_marks.hpp"

namespace cudalab::grading {
namespace {

const std::vector<std::string> adjustment_headings{
    "student",  "extension", "days_late",    "exercise", "mark",  "add",
    "subtract", "scale",     "extra_credit", "file",     "reason"};

/// Reads the rows below one header.
class AdjustmentReader {
public:
    AdjustmentReader(const Sheet& sheet, const Row& header, const Assignment& assignment)
        : sheet_(sheet), header_(header), assignment_(assignment) {
        std::vector<std::string> absent;
        for (const std::string& heading : adjustment_headings) {
            const std::vector<std::size_t> found = header.columns_named(heading);
            if (found.size() > 1) refuse_header(fmt::format("It has '{}' twice.", heading));
            if (found.empty()) absent.push_back(heading);
            columns_[heading] = found.empty() ? SIZE_MAX : found.front();
        }
        if (columns_["student"] == SIZE_MAX) refuse_header("It has no 'student'.");
        for (std::size_t at = 0; at < header.cells.size(); ++at) {
            if (!header[at].empty() && !is_known(at)) note_own_column(at, absent);
        }
    }

    /// Nothing for a row that only keeps the instructor's own notes on a student.
    std::optional<Adjustment> read(const Row& row) const {
        const auto is_unused = [&](const auto& column) {
            return column.first == "student" || row[column.second].empty();
        };
        const std::string reason = whole_reason(row);
        if (!own_columns_.empty() && std::ranges::all_of(columns_, is_unused)) return std::nullopt;

        constexpr double most_days = 1000;
        const std::string& exercise = cell(row, "exercise");
        const double maximum = maximum_for(row, exercise);
        const bool has_no_file = folded(cell(row, "file")) == "none";
        Adjustment adjustment{
            .line = row.line,
            .student = tidy_name(cell(row, "student")),
            .extension = number(row, "extension", "the extension, in days,", 0, most_days),
            .days_late = number(row, "days_late", "days_late", 0, most_days),
            .mark = number(row, "mark", "the mark", 0, maximum),
            .exercise = exercise,
            .reason = reason,
            .arithmetic = arithmetic(row, maximum),
            .file = has_no_file ? "" : tidy_name(cell(row, "file")),
            .handed_in_nothing = has_no_file};
        if (const char* fault = fault_in(adjustment)) throw sheet_.error(row, fault);
        return adjustment;
    }

    std::vector<std::string> unread_columns;

private:
    [[noreturn]] void refuse_header(const std::string& why) const {
        const std::vector<std::string> others(adjustment_headings.begin() + 1,
                                              adjustment_headings.end());
        throw sheet_.error(header_, fmt::format("the header must name a column 'student', and may "
                                                "name one each of {}. {}",
                                                in_a_list(others), why));
    }

    bool is_known(std::size_t column) const {
        return std::ranges::count(std::views::values(columns_), column) != 0;
    }

    /// A misspelt heading must not pass for a column of notes.
    void note_own_column(std::size_t column, const std::vector<std::string>& absent) {
        own_columns_.push_back(column);
        const std::string heading = tidy_name(header_[column]);
        if (heading.starts_with('#')) return;
        const std::string key = folded(heading);
        const std::string near = nearest_to(key, absent);
        // Short words are near many others, as "date" is to "file".
        if (!near.empty() && near.front() == key.front()) {
            refuse_header(
                fmt::format("Is {0:?} meant to be {1}? If it is your own, head it \"#{2}\".",
                            heading, near, heading));
        }
        unread_columns.push_back(heading);
    }

    const std::string& cell(const Row& row, const std::string& heading) const {
        return row[columns_.at(heading)];
    }

    double maximum_for(const Row& row, const std::string& exercise) const {
        if (exercise.empty()) return rounded(assignment_.max_score());
        for (const Task& task : assignment_.tasks)
            if (task.exercise.name == exercise) return task.weight;
        if (std::ranges::count(assignment_.staff_parts, exercise, &StaffPart::name) != 0) {
            throw sheet_.error(
                row, fmt::format("staff mark {}, so change it in {}", exercise, staff_sheet_name));
        }
        throw sheet_.error(row, fmt::format("the assignment has no exercise {:?}", exercise));
    }

    std::optional<double> number(const Row& row, const std::string& heading, const char* what,
                                 double least, double most) const {
        const std::optional<double> value = sheet_.number(row, columns_.at(heading));
        if (!value || (*value >= least && *value <= most)) return value;
        throw sheet_.error(
            row, fmt::format("{} must be from {} to {}", what, to_text(least), to_text(most)));
    }

    /// A factor, or a percentage with its sign.
    std::optional<double> scale(const Row& row) const {
        const std::string& text = cell(row, "scale");
        if (text.empty()) return std::nullopt;
        const bool is_percent = text.ends_with('%');
        const Row digits{row.line, {{trimmed(text.substr(0, text.size() - (is_percent ? 1 : 0)))}}};
        const double factor = sheet_.number(digits, 0).value_or(-1) / (is_percent ? 100 : 1);
        // "+10%" means 110% to its writer.
        if (factor >= 0 && factor <= 2 && !text.starts_with('+')) return factor;
        throw sheet_.error(row,
                           "scale must be from 0 to 2, or from 0% to 200%. To keep four fifths of "
                           "a mark, write 0.8 or 80%");
    }

    Arithmetic arithmetic(const Row& row, double maximum) const {
        const std::optional<double> add = number(row, "add", "add", -maximum, maximum);
        const std::optional<double> subtract = number(row, "subtract", "subtract", 0, maximum);
        if (add && subtract) throw sheet_.error(row, "give add and subtract a row each");
        return {scale(row), subtract ? std::optional(-*subtract) : add,
                number(row, "extra_credit", "extra_credit", 0, rounded(assignment_.max_score()))};
    }

    /// A comma with no quotes splits a cell, which only a closing reason survives.
    std::string whole_reason(const Row& row) const {
        const std::size_t column = columns_.at("reason");
        refuse_split_number(row, column);
        if (row.cells.size() > header_.cells.size()) {
            for (const std::size_t own : own_columns_) refuse_split_number(row, own);
        }
        std::string reason = row[column];
        for (std::size_t at = 0; at < row.cells.size(); ++at) {
            if (row[at].empty() || !header_[at].empty()) continue;
            if (reason.empty() || at < header_.cells.size() || column + 1 != header_.cells.size()) {
                throw sheet_.error(row, fmt::format("the cell {:?} is under no heading. Put quotes "
                                                    "around a cell that has a comma in it",
                                                    row[at]));
            }
            reason += ", " + row[at];
        }
        return valid_text(reason);
    }

    void refuse_split_number(const Row& row, std::size_t column) const {
        const std::string& before = row[column - 1];
        const std::string& after = row[column];
        if (!is_digits(after) || after.size() > 2 || !is_known(column - 1) ||
            !is_digits(before.substr(before.starts_with('-') || before.starts_with('+') ? 1 : 0)))
            return;
        throw sheet_.error(
            row, fmt::format("{0},{1} is in two cells. Write {0}.{1}, or give the reason in words",
                             before, after));
    }

    static const char* fault_in(const Adjustment& row) {
        const bool is_about_time = row.extension || row.days_late;
        const bool is_about_marks = row.mark || !row.arithmetic.is_empty();
        const bool has_file = !row.file.empty();
        if (row.student.empty()) return "the row names no student";
        if (!is_about_time && !is_about_marks && !has_file && !row.handed_in_nothing) {
            return "the row needs an extension, days_late, a mark, add, subtract, scale, "
                   "extra_credit or a file";
        }
        if (!row.exercise.empty() && is_about_time)
            return "lateness is for the whole assignment, so name no exercise with it";
        if (row.exercise.empty() && has_file) return "name the exercise that the file answers";
        if (row.is_for_everyone() &&
            (is_about_time || row.mark || has_file || row.handed_in_nothing))
            return "a row for everyone can only add, subtract, scale or give extra_credit";
        return nullptr;
    }

    const Sheet& sheet_;
    const Row& header_;
    const Assignment& assignment_;
    /// By heading. One that the sheet lacks lies past the end of every row, and so is empty.
    std::map<std::string, std::size_t> columns_;
    std::vector<std::size_t> own_columns_;
};

}  // namespace

AdjustmentRows adjustment_rows(const Sheet& sheet, const Assignment& assignment) {
    if (sheet.rows().empty()) return {};
    // A title may come before the header.
    auto header = std::ranges::find_if(
        sheet.rows(), [](const Row& row) { return !row.columns_named("student").empty(); });
    if (header == sheet.rows().end()) header = sheet.rows().begin();
    const AdjustmentReader reader(sheet, *header, assignment);
    AdjustmentRows read{.unread_columns = reader.unread_columns};
    for (const Row& row : std::ranges::subrange(header + 1, sheet.rows().end())) {
        if (std::optional<Adjustment> adjustment = reader.read(row))
            read.rows.push_back(std::move(*adjustment));
    }
    return read;
}

}  // namespace cudalab::grading
