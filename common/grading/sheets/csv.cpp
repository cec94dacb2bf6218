#include "grading/sheets/csv.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>
#include <utility>

#include "grading/names.hpp"
#include "report/text.hpp"

namespace cudalab::grading {
namespace {

constexpr std::uintmax_t largest_sheet = 8 << 20;
constexpr std::string_view separators = ",;\t";

/// Splits text into rows at one separator.
class Splitter {
public:
    Splitter(std::string_view bytes, std::size_t start, char separator)
        : bytes_(bytes), at_(start), separator_(separator) {
        count_lines(bytes.substr(0, start));
        while (at_ < bytes_.size()) read_row();
    }

    std::vector<Row> rows;
    std::size_t unclosed_quote = 0;  ///< Its line, if there is one.

private:
    void count_lines(std::string_view text) {
        for (std::size_t i = 0; i < text.size(); ++i)
            line_ += text[i] == '\n' || (text[i] == '\r' && text.substr(i + 1, 1) != "\n") ? 1 : 0;
    }

    bool take(char wanted) {
        const bool found = at_ < bytes_.size() && bytes_[at_] == wanted;
        at_ += found ? 1 : 0;
        return found;
    }

    std::string read_until(std::string_view stops) {
        const std::size_t end = std::min(bytes_.find_first_of(stops, at_), bytes_.size());
        const std::size_t begin = std::exchange(at_, end);
        return std::string(bytes_.substr(begin, end - begin));
    }

    std::string read_quoted() {
        std::string text = read_until("\"");
        bool closed = take('"');
        while (closed && take('"')) {
            text += '"' + read_until("\"");
            closed = take('"');
        }
        if (!closed) unclosed_quote = line_;
        count_lines(text);
        return text;
    }

    Cell read_cell() {
        const std::size_t begin = at_;
        while (take(' ')) continue;
        std::string text = take('"') ? read_quoted() : "";
        text += read_until(std::string{separator_, '\r', '\n'});
        return {trimmed(text), begin, at_};
    }

    void read_row() {
        Row row{line_};
        do row.cells.push_back(read_cell());
        while (take(separator_));
        take('\r');
        take('\n');
        ++line_;
        rows.push_back(std::move(row));
    }

    std::string_view bytes_;
    std::size_t at_;
    char separator_;
    std::size_t line_ = 1;
};

bool is_blank(const Row& row) {
    return std::ranges::all_of(row.cells, [](const Cell& cell) { return cell.text.empty(); });
}

/// How much like a table rows are: how many share a width of two or more, and then that width.
std::pair<std::size_t, std::size_t> regularity(const std::vector<Row>& rows) {
    std::map<std::size_t, std::size_t> rows_of_width;
    std::pair<std::size_t, std::size_t> best;
    for (const Row& row : rows) {
        const std::size_t width = row.cells.size();
        if (width > 1) best = std::max(best, std::pair(++rows_of_width[width], width));
    }
    return best;
}

std::string read_sheet(const fs::path& file) {
    if (fs::is_regular_file(file) && fs::file_size(file) > largest_sheet)
        throw UsageError(file.string() + " is larger than 8 MiB, which is the limit for a sheet.");
    return read_file(file);
}

std::optional<double> plain_number(std::string_view text) {
    double value = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    if (error != std::errc() || end != text.end() || !std::isfinite(value)) return std::nullopt;
    return value;
}

std::string in_quotes(std::string_view text) {
    std::string cell = "\"";
    for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
    return cell + '"';
}

}  // namespace

const std::string& Row::operator[](std::size_t column) const {
    static const std::string nothing;
    return column < cells.size() ? cells[column].text : nothing;
}

std::vector<std::size_t> Row::columns_named(std::string_view heading) const {
    const auto key = [](std::string_view text) {
        std::string plain = folded(text);
        std::ranges::replace(plain, '_', ' ');
        return plain;
    };
    const std::string wanted = key(heading);
    std::vector<std::size_t> columns;
    for (std::size_t column = 0; column < cells.size(); ++column)
        if (key(cells[column].text) == wanted) columns.push_back(column);
    return columns;
}

Sheet::Sheet(const fs::path& file) : Sheet(file.string(), read_sheet(file)) {}

Sheet::Sheet(std::string name, std::string bytes)
    : name_(std::move(name)), bytes_(std::move(bytes)) {
    if (bytes_.find('\0') != std::string::npos) {
        throw UsageError(name_ + " is a workbook, UTF-16 or binary. Save it as \"CSV UTF-8\".");
    }
    const std::string_view bom = "\xEF\xBB\xBF";
    start_ = bytes_.starts_with(bom) ? bom.size() : 0;
    std::string_view candidates = separators;
    if (const std::string_view text = std::string_view(bytes_).substr(start_);
        text.starts_with("sep=") && text.size() > 4) {  // Excel's way to name the separator.
        candidates = text.substr(4, 1);
        start_ += 5;
    }
    std::optional<Splitter> best;
    for (const char separator : candidates) {
        Splitter split(bytes_, start_, separator);
        std::erase_if(split.rows, is_blank);
        if (best && regularity(split.rows) <= regularity(best->rows)) continue;
        best = std::move(split);
        separator_ = separator;
    }
    if (!best) return;
    if (best->unclosed_quote != 0)
        throw error({best->unclosed_quote}, "a quotation mark opens a cell and is never closed.");
    rows_ = std::move(best->rows);
}

std::optional<double> Sheet::number(const Row& row, std::size_t column) const {
    const std::string& text = row[column];
    if (text.empty()) return std::nullopt;
    std::string plain = text.substr(text.starts_with('+') ? 1 : 0);
    if (const std::size_t mark = plain.find_last_of(".,"); mark != std::string::npos) {
        const char usual = separator_ == ';' ? ',' : '.';
        const char other = plain[mark] == '.' ? ',' : '.';
        const std::size_t group = plain.rfind(other, mark);
        if (group == std::string::npos && plain[mark] != usual && plain.size() - mark == 4 &&
            mark > 0 && mark <= 3 && plain[0] != '0') {
            throw error(row, fmt::format("{} could have a decimal mark or a thousands separator. "
                                         "Write it with neither, or with two decimals.",
                                         text));
        }
        plain[mark] = '.';
        if (group != std::string::npos && mark - group == 4) plain.erase(group, 1);
    }
    if (const auto value = plain_number(plain)) return value;
    throw error(row, fmt::format("\"{}\" is not a number.", text));
}

char Sheet::decimal_mark() const {
    std::map<char, std::size_t> uses;
    for (const Row& row : rows_) {
        for (const Cell& cell : row.cells) {
            const std::string_view text = cell.text;
            const std::size_t mark = text.find_first_of(".,");
            if (mark != std::string::npos && is_digits(text.substr(0, mark)) &&
                is_digits(text.substr(mark + 1)))
                ++uses[text[mark]];
        }
    }
    if (uses['.'] == uses[',']) return separator_ == ';' ? ',' : '.';
    return uses['.'] > uses[','] ? '.' : ',';
}

UsageError Sheet::error(const Row& row, std::string_view message) const {
    return UsageError{report::printable(fmt::format("{}:{}: {}", name_, row.line, message))};
}

std::string Sheet::with(std::vector<CellChange> changes) const {
    std::ranges::sort(changes, {}, [](const CellChange& change) {
        return std::pair(change.row->line, change.column);
    });
    std::string result;
    std::size_t copied = 0;
    std::map<const Row*, std::size_t> widths;
    for (const auto& [row, column, text] : changes) {
        const bool exists = column < row->cells.size();
        const Cell& cell = exists ? row->cells[column] : row->cells.back();
        result.append(bytes_, copied, (exists ? cell.begin : cell.end) - copied);
        copied = cell.end;
        if (!exists) {
            std::size_t& width = widths.try_emplace(row, row->cells.size()).first->second;
            result.append(column + 1 - width, separator_);
            width = column + 1;
        }
        const bool quote =
            (exists && cell.begin < cell.end && bytes_[cell.begin] == '"') ||
            text.find_first_of(std::string{separator_, '"', '\r', '\n'}) != std::string::npos;
        result += quote ? in_quotes(text) : text;
    }
    return result.append(bytes_, copied);
}

std::string Sheet::without(const std::vector<std::size_t>& columns) const {
    std::string result;
    std::size_t copied = 0;
    for (const Row& row : Splitter(bytes_, start_, separator_).rows) {
        result.append(bytes_, copied, row.cells.front().begin - copied);
        copied = row.cells.back().end;
        bool is_first = true;
        for (std::size_t column = 0; column < row.cells.size(); ++column) {
            if (std::ranges::count(columns, column) != 0) continue;
            if (!std::exchange(is_first, false)) result += separator_;
            const Cell& cell = row.cells[column];
            result.append(bytes_, cell.begin, cell.end - cell.begin);
        }
    }
    return result.append(bytes_, copied);
}

std::string csv_line(const std::vector<std::string>& cells) {
    std::string line;
    for (const std::string& cell : cells) {
        std::string text = valid_text(cell);
        const std::size_t first = text.find_first_not_of(" \t\r\n");
        if (first != std::string::npos &&
            std::string_view("=+-@").find(text[first]) != std::string::npos &&
            !plain_number(text)) {
            text.insert(0, "'");
        }
        // Opened with another separator, a cell could otherwise start in the middle of this one.
        const bool quote = text.find_first_of(",;\t\"\r\n") != std::string::npos;
        line += (&cell == cells.data() ? "" : ",") + (quote ? in_quotes(text) : text);
    }
    return line + "\n";
}

}  // namespace cudalab::grading
