#include "watch/lesson.hpp"

#include <cctype>
#include <sstream>

namespace cudalab::watch {
namespace {

using report::append;
using report::columns_of;
using report::fitted;
using report::folded;
using report::Lines;
using report::lines_of;
using report::repeated;
using report::Style;

/// Where the `[` that opens a text is closed; `npos` if there is no such pair.
std::size_t closing_bracket(std::string_view text) {
    int depth = 0;
    for (std::size_t at = 0; text.starts_with('[') && at < text.size(); ++at) {
        if (text[at] == '[') ++depth;
        if (text[at] == ']' && --depth == 0) return at;
    }
    return text.npos;
}

/// A line with links reduced to their words, and `**bold**` made bold. Code is left as it is.
std::string without_markup(std::string_view line, const Style& style) {
    std::string text;
    while (!line.empty()) {
        const std::size_t link_end = closing_bracket(line);
        std::size_t used = 1;
        if (line.starts_with('`') && line.find('`', 1) != line.npos) {
            used = line.find('`', 1) + 1;
            text += line.substr(0, used);
        } else if (line.starts_with("**") && line.find("**", 2) != line.npos) {
            used = line.find("**", 2) + 2;
            text += style.paint(Style::bold, without_markup(line.substr(2, used - 4), style));
        } else if (link_end != line.npos && line.substr(link_end).starts_with("](")) {
            used = std::min(line.find(')', link_end), line.size() - 1) + 1;
            text += without_markup(line.substr(1, link_end - 1), style);
        } else {
            text += line[0];
        }
        line.remove_prefix(used);
    }
    return text;
}

/// The width of the "- " or "12. " that opens an item of a list, or 0.
std::size_t bullet_width(const std::string& line) {
    const std::size_t digits = line.find_first_not_of("0123456789");
    if (digits != 0 && digits != line.npos && line.compare(digits, 2, ". ") == 0) return digits + 2;
    return line.starts_with("- ") ? 2 : 0;
}

Lines prose(const Lines& block, int width, const Style& style) {
    const bool is_quote = block[0].starts_with('>');
    Lines items;
    for (const std::string& line : block) {
        const std::string words =
            line.substr(std::min(line.find_first_not_of(is_quote ? "> " : " "), line.size()));
        if (items.empty() || bullet_width(words) != 0) {
            items.push_back(words);
        } else {
            items.back() += " " + words;
        }
    }
    Lines lines;
    const std::string margin = is_quote ? "│ " : "";
    for (const std::string& item : items) {
        append(lines, folded(margin + without_markup(item, style), width,
                             margin + std::string(bullet_width(item), ' ')));
    }
    return lines;
}

/// In columns if they fit, and otherwise as a list with one item for each row.
Lines table(const Lines& block, int width, const Style& style) {
    std::vector<Lines> rows;
    std::vector<int> widths;
    for (const std::string& line : block) {
        if (line.find_first_not_of("|-: ") == line.npos) continue;
        Lines& cells = rows.emplace_back();
        std::istringstream stream(line.substr(1));
        for (std::string cell; std::getline(stream >> std::ws, cell, '|');) {
            cells.push_back(without_markup(cell.erase(cell.find_last_not_of(' ') + 1), style));
            widths.resize(std::max(widths.size(), cells.size()));
            widths[cells.size() - 1] = std::max(widths[cells.size() - 1], columns_of(cells.back()));
        }
    }
    int needed = 0;
    for (const int column : widths) needed += column + 2;
    Lines lines;
    for (const Lines& cells : rows) {
        std::string row;
        for (std::size_t at = 0; at < cells.size(); ++at) {
            if (needed <= width) {
                row += "  " + fitted(cells[at], widths[at]);
            } else if (!cells[at].empty()) {
                row += (row.empty() ? "- " : " · ") + cells[at];
            }
        }
        append(lines, folded(lines.empty() ? style.paint(Style::bold, row) : row, width, "  "));
    }
    return lines;
}

Lines laid_out(const Lines& block, int width, const Style& style) {
    const std::string& first = block[0];
    if (first.starts_with('|')) return table(block, width, style);
    if (first.starts_with('#')) {
        const std::string title = without_markup(first.substr(first.find(' ') + 1), Style{});
        Lines lines = folded(style.paint(Style::bold, title), width);
        lines.push_back(repeated("─", columns_of(lines[0])));
        return lines;
    }
    if (!first.starts_with("```")) return prose(block, width, style);
    Lines lines;
    for (const std::string& line : block) {
        if (!line.starts_with("```")) append(lines, folded("  " + line, width));
    }
    return lines;
}

/// Paragraphs, lists, tables, headings and fenced code. Comments are left out.
std::vector<Lines> blocks_of(const std::string& markdown) {
    std::vector<Lines> blocks(1);
    bool in_code = false;
    for (const std::string& line : lines_of(report::printable(markdown))) {
        const bool is_fence = line.starts_with("```");
        const bool is_gap = !in_code && (line.empty() || line.starts_with("<!--"));
        if (is_gap || (is_fence && !in_code)) blocks.emplace_back();
        if (!is_gap) blocks.back().push_back(line);
        if (is_fence && in_code) blocks.emplace_back();
        in_code = in_code != is_fence;
    }
    std::erase(blocks, Lines{});
    return blocks;
}

}  // namespace

LessonText lesson_text(const std::string& markdown, const std::string& exercise, int width,
                       const Style& style) {
    LessonText text;
    int after_last_task = 0;
    for (const Lines& block : blocks_of(markdown)) {
        append(text.lines, laid_out(block, width, style));
        text.lines.emplace_back();
        if (!block[0].starts_with("**Now do")) continue;
        for (const std::string& line : block) {
            if (line.find("`" + exercise + "`") != line.npos) text.start = after_last_task;
        }
        after_last_task = static_cast<int>(text.lines.size());
    }
    return text;
}

}  // namespace cudalab::watch
