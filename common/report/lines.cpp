#include "report/lines.hpp"

#include <utf8proc.h>

#include <span>
#include <sstream>

namespace cudalab::report {
namespace {

constexpr std::string_view plain_ink = "\033[0m";

struct Cell {
    std::string character;
    int width = 1;
    std::string ink;  ///< The escape sequences that colour it.
};

using Cells = std::span<const Cell>;

/// @param ink What is in force at the start of the line, and afterwards at its end.
std::vector<Cell> cells_of(std::string_view line, std::string& ink) {
    std::vector<Cell> cells;
    while (!line.empty()) {
        if (line.starts_with("\033[") && line.find('m') != std::string_view::npos) {
            const std::string_view sequence = line.substr(0, line.find('m') + 1);
            ink += sequence;
            if (sequence == plain_ink) ink.clear();
            line.remove_prefix(sequence.size());
            continue;
        }
        utf8proc_int32_t code = 0;
        const auto length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(line.data()),
                                             std::ssize(line), &code);
        const bool is_harmless = length > 0 && utf8proc_category(code) != UTF8PROC_CATEGORY_CC;
        cells.push_back(
            is_harmless ? Cell{std::string(line.substr(0, length)), utf8proc_charwidth(code), ink}
                        : Cell{"?", 1, ink});
        line.remove_prefix(length > 0 ? length : 1);
    }
    return cells;
}

std::vector<Cell> cells_of(std::string_view line) {
    std::string ink;
    return cells_of(line, ink);
}

std::string joined(Cells cells) {
    std::string line;
    std::string ink;
    for (const Cell& cell : cells) {
        if (cell.ink != ink) line.append(ink.empty() ? "" : plain_ink).append(cell.ink);
        ink = cell.ink;
        line += cell.character;
    }
    return line.append(ink.empty() ? "" : plain_ink);
}

std::size_t how_many_fit(Cells cells, int room) {
    std::size_t count = 0;
    while (count < cells.size() && (room -= cells[count].width) >= 0) ++count;
    return count;
}

bool is_blank(const Cell& cell) {
    return cell.character == " ";
}

std::size_t leading_spaces(Cells cells) {
    return std::ranges::find_if_not(cells, is_blank) - cells.begin();
}

bool is_in_short_bracket(Cells cells, std::size_t at) {
    constexpr std::size_t longest = 15;
    for (std::size_t back = 1; back <= std::min(at, longest); ++back) {
        const std::string& character = cells[at - back].character;
        if (character == "(" || character == ")") return character == "(";
    }
    return false;
}

/// Where to end a line that has room for so many columns.
std::size_t break_in(Cells cells, int room, Words words) {
    const std::size_t most = how_many_fit(cells, room);
    if (most == cells.size()) return most;
    const bool may_cut = words == Words::cut;
    const std::size_t least = std::max(may_cut ? most / 3 : 0, leading_spaces(cells));
    for (std::size_t at = most; at > least; --at) {
        if (is_blank(cells[at]) && (may_cut || !is_in_short_bracket(cells, at))) return at;
    }
    if (may_cut) return std::max<std::size_t>(most, 1);
    return std::ranges::find_if(cells.subspan(least), is_blank) - cells.begin();
}

}  // namespace

Lines lines_of(const std::string& text) {
    Lines lines;
    std::istringstream stream(text);
    for (std::string line; std::getline(stream, line);)
        lines.push_back(line.ends_with('\r') ? line.substr(0, line.size() - 1) : line);
    return lines;
}

int columns_of(const std::string& line) {
    int columns = 0;
    for (const Cell& cell : cells_of(line)) columns += cell.width;
    return columns;
}

Lines folded(const std::string& text, int width, const std::optional<std::string>& hanging,
             Words words) {
    Lines lines;
    std::string ink;
    for (const std::string& line : lines_of(text)) {
        const std::vector<Cell> cells = cells_of(line, ink);
        std::string opening = hanging.value_or(std::string(leading_spaces(cells), ' '));
        if (columns_of(opening) > width / 2) opening = repeated(" ", width / 2);
        Cells rest = cells;
        for (bool is_first = true; is_first || !rest.empty(); is_first = false) {
            const std::size_t end =
                break_in(rest, width - (is_first ? 0 : columns_of(opening)), words);
            lines.push_back((is_first ? "" : opening) + joined(rest.first(end)));
            rest = rest.subspan(end + leading_spaces(rest.subspan(end)));
        }
    }
    return lines;
}

std::string fitted(const std::string& line, int width) {
    const std::vector<Cell> cells = cells_of(line);
    const std::string kept = how_many_fit(cells, width) == cells.size()
                                 ? joined(cells)
                                 : joined(Cells(cells).first(how_many_fit(cells, width - 1))) + "…";
    return kept + repeated(" ", width - columns_of(kept));
}

std::string repeated(const std::string& piece, int times) {
    std::string text;
    for (int time = 0; time < times; ++time) text += piece;
    return text;
}

}  // namespace cudalab::report
