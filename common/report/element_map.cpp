#include "report/element_map.hpp"

#include <fmt/format.h>

#include <optional>
#include <set>

#include "report/lines.hpp"

namespace cudalab::report {
namespace {

using worker::ElementMap;

constexpr std::size_t longest_name = 12;
constexpr std::size_t longest_ruler = page_width - longest_name - 4;
constexpr std::size_t ruler_step = 8;
constexpr std::size_t most_block_groups = 8;

struct Look {
    const char* sign;
    std::optional<Style::Ink> ink;
    const char* meaning;
};

const Look& look_of(char mark) {
    static const std::array<Look, 9> looks{{{" ", {}, ""},
                                            {"·", {}, "untouched"},
                                            {"▄", {}, "read"},
                                            {"█", {}, "written"},
                                            {"█", Style::green, "right"},
                                            {"·", Style::red, "never written"},
                                            {"x", Style::red, "wrong"},
                                            {"2", Style::yellow, "written twice or more"},
                                            {"▒", Style::red, "out of bounds"}}};
    return looks.at(mark - ElementMap::absent);
}

std::string drawn(std::string_view marks, const Style& style) {
    std::string text;
    while (!marks.empty()) {
        const Look& look = look_of(marks.front());
        std::string run;
        for (const char mark = marks.front(); marks.starts_with(mark); marks.remove_prefix(1))
            run += look.sign;
        text += look.ink ? style.paint(*look.ink, run) : run;
    }
    return text;
}

/// Writes a label at a column of a ruler, if there is room.
void put(std::string& ruler, std::size_t column, const std::string& label) {
    if ((!ruler.empty() && ruler.size() >= column) || column + label.size() > longest_ruler) return;
    ruler.resize(column, ' ');
    ruler += label;
}

/// Where each run of one block's marks starts; nothing, unless a few blocks divide the array.
std::vector<std::size_t> block_starts(const std::vector<std::int64_t>& blocks) {
    std::vector<std::size_t> starts;
    for (std::size_t at = 0; at < blocks.size(); ++at) {
        if (at == 0 || blocks[at] != blocks[at - 1]) starts.push_back(at);
    }
    const bool divide = starts.size() > 1 && starts.size() <= most_block_groups &&
                        std::ranges::count(blocks, ElementMap::many_blocks) == 0;
    return divide ? starts : std::vector<std::size_t>{};
}

std::string line_map(const ElementMap& map, const std::string& name, const Style& style) {
    const std::string& row = map.rows.front();
    std::vector<std::size_t> starts = block_starts(map.blocks);
    const bool by_block = !starts.empty();
    for (std::size_t at = 0; !by_block && at < row.size(); at += ruler_step) starts.push_back(at);
    starts.push_back(row.size());

    std::string marks = map.before.marks;
    std::string blocks;
    std::string indices;
    for (std::size_t group = 0; group + 1 < starts.size(); ++group) {
        const std::size_t start = starts[group];
        if (group != 0) marks.push_back(ElementMap::absent);
        const std::int64_t block = map.blocks.at(start);
        put(blocks, marks.size(), block == ElementMap::no_block ? "none" : std::to_string(block));
        put(indices, marks.size(), std::to_string(start * map.width));
        marks += row.substr(start, starts[group + 1] - start);
    }
    const std::size_t width = std::max<std::size_t>(name.size(), 5);
    const auto ruler = [&](const char* label, const std::string& text) {
        return "  " + style.paint(Style::dim, fmt::format("{:{}}  {}", label, width, text)) + "\n";
    };
    return (by_block ? ruler("block", blocks) : "") +
           fmt::format("  {:{}}  {}\n", name, width, drawn(marks + map.after.marks, style)) +
           ruler("index", indices);
}

std::string table_map(const ElementMap& map, const std::string& name, const Style& style) {
    const std::size_t width =
        std::max(name.size(), fmt::formatted_size("y {}", map.rows.size() * map.height));
    std::string ruler;
    for (std::size_t at = 0; at + 2 < map.rows.front().size(); at += ruler_step)
        put(ruler, at, (at == 0 ? "x " : "") + std::to_string(at * map.width));
    std::string text = fmt::format("  {:{}} {}\n", name, width, style.paint(Style::dim, ruler));
    const auto add_row = [&](const std::string& label, std::string marks) {
        marks.erase(marks.find_last_not_of(ElementMap::absent) + 1);
        if (marks.empty()) return;
        text +=
            fmt::format("  {} {}\n", style.paint(Style::dim, fmt::format("{:>{}}", label, width)),
                        drawn(marks, style));
    };
    add_row("", map.before.marks);
    for (std::size_t row = 0; row < map.rows.size(); ++row)
        add_row((row == 0 ? "y " : "") + std::to_string(row * map.height), map.rows[row]);
    add_row("", map.after.marks);
    return text;
}

std::vector<std::string> key_entries(const ElementMap& map) {
    std::set<char> marks;
    for (const std::string& row : map.rows) marks.insert(row.begin(), row.end());
    marks.erase(ElementMap::absent);
    // Each entry begins with its mark, or with `absent` if it has none.
    std::vector<std::string> entries;
    entries.reserve(marks.size());
    for (const char mark : marks) entries.push_back(mark + std::string(look_of(mark).meaning));
    for (const ElementMap::Overrun* overrun : {&map.before, &map.after}) {
        if (overrun->marks.empty()) continue;
        entries.push_back(fmt::format(
            "{}{} ({}{})", static_cast<char>(ElementMap::outside),
            overrun == &map.before ? "before the start" : "past the end", overrun->first,
            overrun->last == overrun->first ? "" : fmt::format(" to {}", overrun->last)));
    }
    if (map.width * map.height > 1) {
        entries.push_back(fmt::format("{}1 mark = {}{} elements",
                                      static_cast<char>(ElementMap::absent), map.width,
                                      map.row_length == 0 ? "" : fmt::format(" × {}", map.height)));
    }
    return entries;
}

std::string key_of(const ElementMap& map, const Style& style) {
    constexpr std::size_t gap = 3;
    std::string text = "  ";
    std::size_t column = text.size();
    for (const std::string& entry : key_entries(map)) {
        const bool has_mark = entry.front() != ElementMap::absent;
        const std::size_t width = columns_of(entry) + (has_mark ? 1 : 0);
        if (column > 2) {
            const bool fits = column + gap + width <= page_width;
            text += fits ? std::string(gap, ' ') : "\n  ";
            column = fits ? column + gap : 2;
        }
        text += (has_mark ? drawn(entry.substr(0, 1), style) + " " : "") + entry.substr(1);
        column += width;
    }
    return text + "\n";
}

}  // namespace

std::string element_map(const ElementMap& map, const Style& style) {
    if (map.rows.empty()) return "";
    const std::string name = printable(map.array).substr(0, longest_name);
    return "\n" + (map.row_length == 0 ? line_map : table_map)(map, name, style) +
           key_of(map, style);
}

}  // namespace cudalab::report
