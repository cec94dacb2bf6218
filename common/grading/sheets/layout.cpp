#include "grading/sheets/layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "grading/names.hpp"
#include "grading/sheets/moodle_status.hpp"
#include "toolchain/pattern.hpp"

namespace cudalab::grading {
namespace {

using Columns = std::vector<std::size_t>;
using Headings = std::initializer_list<std::string_view>;

/// The first column with one of some headings. If there is none, every row is empty there.
std::size_t column_of(const Row& header, Headings headings) {
    for (const std::string_view heading : headings)
        if (const Columns found = header.columns_named(heading); !found.empty()) return found[0];
    return std::string::npos;
}

std::vector<std::string> cells_in(const Row& row, const Columns& columns) {
    std::vector<std::string> cells;
    for (const std::size_t column : columns)
        if (!row[column].empty()) cells.push_back(row[column]);
    return cells;
}

std::string quoted_list(const Row& header, const Columns& columns) {
    std::vector<std::string> headings = cells_in(header, columns);
    for (std::string& heading : headings) heading = '"' + tidy_name(heading) + '"';
    return in_a_list(headings, 40);
}

/// The only one of `fits`.
/// @param choices The columns that could hold marks, for the message.
std::size_t only_column(const Sheet& sheet, const Row& header, const std::string& wanted,
                        const Columns& fits, const Columns& choices) {
    if (fits.size() == 1) return fits[0];
    const std::string fault = wanted.empty()
                                  ? "it is not clear which column the marks go in"
                                  : fmt::format("{} column for marks is headed \"{}\"",
                                                fits.empty() ? "no" : "more than one", wanted);
    throw sheet.error(header, fmt::format("{}. Name one with --column. The sheet has {}.", fault,
                                          quoted_list(header, fits.empty() ? choices : fits)));
}

/// "Lab 1" for the "Lab 1 (4567)" that heads a Canvas assignment, or "" for any other heading.
std::string assignment_in(const std::string& heading) {
    const std::size_t bracket = heading.rfind('(');
    const bool numbered = bracket != std::string::npos && heading.ends_with(')') &&
                          is_digits(heading.substr(bracket + 1, heading.size() - bracket - 2));
    return numbered ? trimmed(heading.substr(0, bracket)) : "";
}

std::size_t canvas_mark_column(const Sheet& sheet, const Row& header, const Row& possible,
                               const std::vector<Enrolled>& students, const std::string& wanted,
                               const std::string& title) {
    Columns choices;
    Columns fits;
    for (std::size_t column = 0; column < header.cells.size(); ++column) {
        const std::string name = assignment_in(header[column]);
        // A column that the instructor added has points but no number yet. A total's are in
        // brackets.
        const bool has_points = is_digits(possible[column].substr(0, 1));
        if (name.empty() && !has_points) continue;
        choices.push_back(column);
        const std::string key = folded(wanted.empty() ? title : wanted);
        if (key == folded(header[column]) || (!name.empty() && key == folded(name)))
            fits.push_back(column);
    }
    if (choices.empty()) {
        throw sheet.error(header,
                          "the gradebook has no assignment to fill in. Create it in Canvas, "
                          "and export the gradebook again.");
    }
    const auto has_mark = [&](const Enrolled& student) {
        return !sheet.rows()[student.row][choices[0]].empty();
    };
    if (wanted.empty() && fits.empty() && choices.size() == 1 &&
        std::ranges::any_of(students, has_mark)) {
        throw sheet.error(
            header,
            fmt::format("the only assignment, {}, already has marks, and is not named \"{}\". "
                        "Export the gradebook again with the right assignment in it. To replace "
                        "these marks, name the column with --column.",
                        quoted_list(header, choices), title));
    }
    return only_column(sheet, header, wanted, wanted.empty() && fits.empty() ? choices : fits,
                       choices);
}

/// The row of points possible, or under another label, one near the top with numbers and no ids.
Row points_possible(std::span<const Row> rows, std::size_t id, const Columns& aliases) {
    const auto found = std::ranges::find_if(rows, [&](const Row& row) {
        const auto is_number = [](const Cell& cell) { return is_digits(cell.text.substr(0, 1)); };
        return !row.columns_named("Points Possible").empty() ||
               (row[id].empty() && cells_in(row, aliases).empty() && &row - rows.data() < 2 &&
                std::ranges::any_of(row.cells, is_number));
    });
    return found == rows.end() ? Row{} : *found;
}

Layout canvas_layout(const Sheet& sheet, std::size_t header_row, const std::string& wanted,
                     const std::string& title) {
    const std::vector<Row>& rows = sheet.rows();
    const Row& header = rows[header_row];
    const std::size_t id = column_of(header, {"ID"});
    const std::size_t name = column_of(header, {"Student", "LastName"});
    const Columns aliases{column_of(header, {"SIS User ID"}), column_of(header, {"SIS Login ID"}),
                          column_of(header, {"Integration ID"})};
    const Row possible = points_possible(std::span(rows).subspan(header_row + 1), id, aliases);
    const std::size_t first_name = column_of(header, {"FirstName"});

    Layout layout;
    for (std::size_t i = header_row + 1; i < rows.size(); ++i) {
        Enrolled student{i, without_decimals(rows[i][id]), rows[i][name],
                         cells_in(rows[i], aliases)};
        if (!rows[i][first_name].empty()) student.name += ", " + rows[i][first_name];
        // "Points Possible", "Muted" and "Manual Posting" have no id.
        if (!student.id.empty() || !student.aliases.empty()) layout.students.push_back(student);
    }
    layout.mark_column =
        canvas_mark_column(sheet, header, possible, layout.students, wanted, title);
    layout.mark_heading = header[layout.mark_column];
    for (Enrolled& student : layout.students)
        student.maximum = sheet.number(possible, layout.mark_column);

    Columns kept = aliases;
    kept.insert(kept.end(), {id, name, first_name, layout.mark_column,
                             column_of(header, {"Root Account"}), column_of(header, {"Section"})});
    for (std::size_t column = 0; column < header.cells.size(); ++column)
        if (std::ranges::count(kept, column) == 0) layout.stale_columns.push_back(column);
    return layout;
}

/// The 123 of "Participant 123", in any language; or "".
std::string participant_in(const std::string& cell) {
    const std::size_t word_end = cell.find_last_not_of("0123456789");
    return word_end == std::string::npos ? "" : cell.substr(word_end + 1);
}

std::optional<std::size_t> comment_column(const Sheet& sheet, const Row& header, std::size_t marks,
                                          const std::string& wanted) {
    const Columns fits = header.columns_named(wanted.empty() ? "Feedback comments" : wanted);
    // After the mark come its maximum, whether it can be changed, and two times.
    const std::size_t first = fits == header.columns_named("Feedback comments") ? 1 : 5;
    if (fits.size() == 1 && fits[0] >= marks + first) return fits[0];
    if (wanted.empty()) return std::nullopt;
    throw sheet.error(header,
                      fmt::format("--comments must name the column of feedback comments, "
                                  "which comes after the marks and the times. \"{}\" does not.",
                                  tidy_name(wanted)));
}

/// In a translated sheet, only its form tells an address from the cells beside it.
std::vector<std::string> addresses_in(const Row& row, std::size_t first, std::size_t last) {
    std::vector<std::string> addresses;
    for (std::size_t column = first; column < last; ++column) {
        if (Pattern(R"([^@\s]+@[^@\s]+)").is_all_of(row[column])) addresses.push_back(row[column]);
    }
    return addresses;
}

Layout moodle_layout(const Sheet& sheet, std::size_t header_row, std::size_t id,
                     const std::string& wanted, const std::string& comments) {
    const std::vector<Row>& rows = sheet.rows();
    const Row& header = rows[header_row];
    Columns choices;
    for (std::size_t column = 0; column < header.cells.size(); ++column)
        if (column != id) choices.push_back(column);
    Columns fits = header.columns_named(wanted.empty() ? "Grade" : wanted);
    std::erase(fits, id);
    const std::size_t marks = only_column(sheet, header, wanted, fits, choices);
    if (column_of(header, {"Scale"}) != std::string::npos)
        throw sheet.error(header, "the assignment is marked on a scale. Give it points in Moodle.");

    // Whatever the language, the name follows the identifier. After the mark come the maximum, and
    // whether the mark can be changed.
    const std::size_t name = column_of(header, {"Full name"});
    const std::size_t maximum = column_of(header, {"Maximum grade"});
    const bool translated = column_of(header, {"Identifier"}) == std::string::npos;
    const std::size_t time = column_of(header, {"Last modified (submission)"});
    const std::size_t status = column_of(header, {"Status"});
    const std::size_t changeable =
        translated ? marks + 2 : column_of(header, {"Grade can be changed"});
    const Columns aliases{column_of(header, {"Email address"}), column_of(header, {"Username"}),
                          column_of(header, {"ID number"})};
    const std::size_t due = column_of(header, {"Due date"});
    // The group comes just before the mark, unless there is a column for the marker between them.
    const Columns teams = translated
                              ? Columns{marks - 1, marks > id + 4 ? marks - 2 : std::string::npos}
                              : Columns{column_of(header, {"Group"})};
    Layout layout{marks, header[marks]};
    layout.comment_column = comment_column(sheet, header, marks, comments);
    for (std::size_t i = header_row + 1; i < rows.size(); ++i) {
        const Row& row = rows[i];
        if (participant_in(row[id]).empty()) continue;
        layout.participant = row[id].substr(0, row[id].size() - participant_in(row[id]).size());
        const auto is_draft = [](const Cell& cell) { return says_draft(cell.text); };
        layout.students.push_back(
            {.row = i,
             .id = participant_in(row[id]),
             .name = row[translated ? id + 1 : name],
             .aliases = translated ? addresses_in(row, id + 2, marks) : cells_in(row, aliases),
             .maximum = sheet.number(
                 row, maximum == std::string::npos && translated ? marks + 1 : maximum),
             .handed_in = row[time] == "-" ? "" : row[time],
             .due = row[due],
             .status = row[status],
             .teams = cells_in(row, teams),
             .is_draft =
                 translated ? std::ranges::any_of(row.cells, is_draft) : says_draft(row[status]),
             .locked = says_no(row[changeable])});
    }
    return layout;
}

/// Whether every row from here on starts with the same word and then a number.
bool are_participants(std::span<const Row> rows) {
    const auto word = [](const Row& row) {
        return row[0].substr(0, row[0].size() - participant_in(row[0]).size());
    };
    return std::ranges::all_of(rows, [&](const Row& row) {
        return !participant_in(row[0]).empty() && word(row) == word(rows.front());
    });
}

}  // namespace

std::string without_decimals(const std::string& id) {
    const std::size_t mark = id.find_first_of(".,");
    return mark != std::string::npos && id.size() - mark <= 3 &&
                   id.find_first_not_of('0', mark + 1) == std::string::npos
               ? id.substr(0, mark)
               : id;
}

Layout layout_of(const Sheet& sheet, const std::string& column, const std::string& title,
                 const std::string& comments) {
    constexpr std::size_t most_title_rows = 20;
    constexpr std::size_t narrowest_worksheet = 6;
    const std::vector<Row>& rows = sheet.rows();
    const std::size_t searched = std::min(rows.size(), most_title_rows);
    for (std::size_t i = 0; i < searched; ++i) {
        if (column_of(rows[i], {"ID"}) != std::string::npos &&
            column_of(rows[i], {"Student", "LastName"}) != std::string::npos) {
            if (!comments.empty())
                throw sheet.error(rows[i], "Canvas imports no comments. Leave out --comments.");
            return canvas_layout(sheet, i, column, title);
        }
        if (const std::size_t id = column_of(rows[i], {"Identifier"}); id != std::string::npos)
            return moodle_layout(sheet, i, id, column, comments);
    }
    for (std::size_t i = 1; i < searched; ++i) {
        if (rows[i - 1].cells.size() >= narrowest_worksheet &&
            are_participants(std::span(rows).subspan(i))) {
            return moodle_layout(sheet, i - 1, 0, column, comments);
        }
    }
    throw UsageError(fmt::format(
        "{} is neither a Canvas gradebook, which has the columns Student and ID, nor a Moodle "
        "grading worksheet, whose rows begin with \"Participant\" and a number.",
        sheet.name()));
}

}  // namespace cudalab::grading
