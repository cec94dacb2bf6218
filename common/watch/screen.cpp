#include "watch/screen.hpp"

#include <fmt/format.h>

#include "simulator/wording.hpp"
#include "watch/pages.hpp"

namespace cudalab::watch {
namespace {

using report::append;
using report::columns_of;
using report::fitted;
using report::folded;
using report::Lines;
using report::repeated;
using report::Style;

Lines header(const State& state, int width, const Style& style) {
    const Exercise& exercise = state.exercise();
    const std::string place = fmt::format("  {} of {}", state.current + 1, state.standings.size());
    const std::string title =
        style.paint(Style::bold, exercise.name) + ": " + report::printable(exercise.title);
    Lines lines{fitted(title, width - columns_of(place)) + style.paint(Style::dim, place)};
    const std::string path =
        style.paint(Style::bold, report::files_to_edit(exercise, state.standing().answer));
    append(lines, folded("Edit and save " + path, width));
    if (exercise.is_program)
        append(lines,
               folded(fmt::format("Run it yourself with: {} run {}", style.command, exercise.name),
                      width));
    return lines;
}

/// A line across the screen, which says how much of the page lies beyond it.
std::string rule(const std::string& arrow, int hidden, const std::string& keys, int width,
                 const Style& style) {
    const std::string label =
        hidden <= 0 ? "" : fmt::format(" {} {}{} ", arrow, counted(hidden, "more line"), keys);
    const auto dashes = [&](int count) { return style.paint(Style::dim, repeated("─", count)); };
    return fitted(dashes(2) + label + dashes(width - 2 - columns_of(label)), width);
}

std::string progress_bar(const State& state, int width, const Style& style) {
    const int total = static_cast<int>(state.standings.size());
    const int done =
        static_cast<int>(std::ranges::count(state.standings, true, &report::Standing::done));
    const std::string count = fmt::format(" {} of {} done", done, total);
    const int length = width - columns_of(count);
    // The first exercise must show, and the bar must not be full before the last.
    const int filled = done == 0 ? 0 : std::max(length * done / total, 1);
    return fitted(style.paint(Style::green, repeated("█", filled)) +
                      style.paint(Style::dim, repeated("░", length - filled)) + count,
                  width);
}

Lines key_names(const State& state) {
    if (state.asks_to_reset) return {"y reset", "n keep my answer"};
    if (state.page == Page::list)
        return {"↑↓ move", "←→ lab", "Enter choose", "Esc back", "q quit"};
    if (state.page == Page::picture && state.has_picture()) return {"o open", "Esc back", "q quit"};
    if (state.page == Page::comparison) return {"↑↓ scroll", "n next", "Esc back", "q quit"};
    if (state.page != Page::verdict) return {"↑↓ scroll", "Space page", "Esc back", "q quit"};
    Lines keys = state.standing().done ? Lines{"n next"} : Lines{"h hint"};
    if (state.standing().done && state.has_reference()) keys.emplace_back("c compare");
    if (state.verdict && !state.verdict->explanation.empty()) keys.emplace_back("w why");
    if (!state.standing().done) append(keys, {"n next", "s skip"});
    append(keys, {"l list", "b lesson", "p picture", "d debug", "r reset", "q quit"});
    return keys;
}

Lines key_rows(const State& state, int width, const Style& style) {
    Lines rows;
    for (const std::string& name : key_names(state)) {
        const std::size_t gap = name.find(' ');
        const std::string item = style.paint(Style::bold, name.substr(0, gap)) + name.substr(gap);
        if (rows.empty() || columns_of(rows.back() + "  " + item) > width) {
            rows.push_back(item);
        } else {
            rows.back() += "  " + item;
        }
    }
    return rows;
}

Lines footer(const State& state, int width, const Style& style) {
    Lines lines = state.notice.empty()
                      ? Lines{}
                      : folded(style.paint(Style::yellow, report::printable(state.notice)), width);
    lines.push_back(progress_bar(state, width, style));
    append(lines, key_rows(state, width, style));
    return lines;
}

int top_line(const State& state, const Body& body, int rows) {
    int top = state.tops.contains(state.page) ? state.tops.at(state.page) : body.start;
    // One line more stays in view above, which for a lab's first exercise is its heading.
    if (body.focus) top = std::max(std::min(top, *body.focus - 1), *body.focus - rows + 1);
    return std::max(std::min(top, static_cast<int>(body.lines.size()) - rows), 0);
}

}  // namespace

Screen screen_of(const State& state, Size size, const Style& style) {
    const int width = state.page == Page::comparison
                          ? size.columns
                          : std::min(size.columns, static_cast<int>(report::page_width));
    const Lines above = header(state, width, style);
    const Lines below = footer(state, width, style);
    Body body = body_of(state, size.columns, style);
    const int rows = std::max(size.rows - static_cast<int>(above.size() + below.size()) - 2, 1);
    const int top = top_line(state, body, rows);
    const int beyond = static_cast<int>(body.lines.size()) - top - rows;

    Screen screen{above, top, rows};
    screen.rows.push_back(rule("↑", top, "", width, style));
    body.lines.resize(top + rows);
    screen.rows.insert(screen.rows.end(), body.lines.begin() + top, body.lines.end());
    screen.rows.push_back(rule("↓", beyond, ": press ↓ or Space", width, style));
    append(screen.rows, below);
    screen.rows.resize(size.rows);
    return screen;
}

}  // namespace cudalab::watch
