/// @file
/// Reads and writes CSV as spreadsheets save it, and changes cells without touching the rest.
#pragma once

#include <optional>
#include <vector>

#include "base/errors.hpp"
#include "base/files.hpp"

namespace cudalab::grading {

struct Cell {
    std::string text;       ///< Without its quotes, or white space at either end.
    std::size_t begin = 0;  ///< Its bytes in the file, quotes included.
    std::size_t end = 0;
};

struct Row {
    std::size_t line = 0;  ///< Where it starts, from 1.
    std::vector<Cell> cells;

    /// A cell's text, or "" if the row stops short of it.
    const std::string& operator[](std::size_t column) const;
    /// The columns that hold `heading`, ignoring letter case, and spaces against underscores.
    std::vector<std::size_t> columns_named(std::string_view heading) const;
};

/// New text for one cell.
struct CellChange {
    const Row* row = nullptr;
    std::size_t column = 0;
    std::string text;
};

/// A table separated by commas, semicolons or tabs, with any line ends and perhaps a BOM.
class Sheet {
public:
    /// @throws UsageError if it is unreadable, above 8 MiB, not text, or has an unclosed quote.
    explicit Sheet(const fs::path& file);
    /// @param name What messages call it.
    Sheet(std::string name, std::string bytes);

    const std::string& name() const { return name_; }
    /// Every row that is not blank. A title may come before the header.
    const std::vector<Row>& rows() const { return rows_; }

    /// A cell as a number with a decimal point or comma, or nothing if it is empty.
    /// @throws UsageError if it is anything else, or could be read in two ways.
    std::optional<double> number(const Row& row, std::size_t column) const;
    /// The decimal mark of the sheet's own numbers.
    char decimal_mark() const;

    /// "FILE:LINE: message", to throw.
    UsageError error(const Row& row, std::string_view message) const;

    /// The file's own bytes, but for these cells. At most one change a cell.
    std::string with(std::vector<CellChange> changes) const;
    /// The file's own bytes, but for these columns.
    std::string without(const std::vector<std::size_t>& columns) const;

private:
    std::string name_;
    std::string bytes_;
    std::size_t start_ = 0;  ///< Of the first row.
    char separator_ = ',';
    std::vector<Row> rows_;
};

/// One line of comma-separated cells. Text that a spreadsheet would run as a formula gets an
/// apostrophe before it.
std::string csv_line(const std::vector<std::string>& cells);

}  // namespace cudalab::grading
