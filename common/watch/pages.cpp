#include "watch/pages.hpp"

#include <fmt/format.h>

#include "watch/comparison.hpp"
#include "watch/lesson.hpp"

namespace cudalab::watch {
namespace {

using report::fitted;
using report::folded;
using report::printable;
using report::Style;
using report::wrapped;

std::string hints(const State& state, const Style& style) {
    const std::vector<std::string>& all = state.exercise().hints;
    std::string text;
    for (std::size_t at = 0; at < std::min(state.hints_shown, all.size()); ++at) {
        text += "\n" + style.paint(Style::bold, fmt::format("Hint {} of {}", at + 1, all.size())) +
                "\n" + wrapped(all[at]);
    }
    return text;
}

std::string after_a_pass(const State& state, const Style& style) {
    const char* offer =
        "Press c to compare your answer with the reference, which says why it is written as it is.";
    const std::string text = state.has_reference() ? "\n" + wrapped(offer) : "";
    const std::optional<int> next = state.next();
    if (!next)
        return text + "\n  " + style.paint(Style::green, "Every exercise is done. Well done!");
    const Exercise& exercise = *state.standings[*next].exercise;
    return text + "\n" +
           wrapped(fmt::format("Press n for the next exercise, {}: {}.", exercise.name,
                               exercise.title));
}

std::string verdict_page(const State& state, const Style& style) {
    if (!state.verdict) return "Checking…\n" + (state.standing().done ? "" : hints(state, style));
    const bool passed = state.verdict->outcome == Verdict::passed;
    return state.verdict->report + (passed ? after_a_pass(state, style) : hints(state, style));
}

std::string picture_page(const State& state, const Style& style) {
    if (!state.picture.problem.empty())
        return "There is no picture.\n\n" + wrapped(state.picture.problem);
    if (!state.has_picture()) return "Drawing what your threads did…";
    return "The picture of what each of your threads did is a web page:\n\n  " +
           style.paint(Style::bold, report::shown(state.picture.page)) +
           "\n\nPress o to open it in your browser.";
}

Body list_page(const State& state, int width, const Style& style) {
    Body body;
    std::string lab;
    for (int at = 0; const report::Standing& standing : state.standings) {
        const Exercise& exercise = *standing.exercise;
        if (std::exchange(lab, exercise.lab) != exercise.lab) {
            if (at != 0) body.lines.emplace_back();
            body.lines.push_back(style.paint(
                Style::bold, fitted(printable(lab + ": " + exercise.lab_title), width)));
        }
        const bool is_chosen = at++ == state.cursor;
        if (is_chosen) body.focus = static_cast<int>(body.lines.size());
        const std::string words = fmt::format("{:20} {}", exercise.name, printable(exercise.title));
        body.lines.push_back(
            fitted(fmt::format("{} {} {}", is_chosen ? "→" : " ",
                               standing.done ? style.paint(Style::green, "✓") : "·",
                               is_chosen ? style.paint(Style::bold, words) : words),
                   width));
    }
    return body;
}

}  // namespace

Body body_of(const State& state, int width, const Style& style) {
    const Exercise& exercise = state.exercise();
    switch (state.page) {
        case Page::list: return list_page(state, width, style);
        case Page::picture: return {folded(picture_page(state, style), width)};
        case Page::explanation:
            return {folded(state.verdict.value_or(Verdict{}).explanation, width)};
        case Page::comparison:
            if (!state.has_reference())
                return {folded("This copy of the workbook comes without the reference.", width)};
            return {side_by_side(read_answer(exercise, state.standing().answer).text,
                                 read_answer(exercise, exercise.solution).text, width, style)};
        case Page::lesson: {
            if (!fs::exists(exercise.lesson)) return {folded("This lab has no lesson.", width)};
            constexpr int easy_to_read = 102;
            LessonText lesson = lesson_text(read_file(exercise.lesson), exercise.name,
                                            std::min(width, easy_to_read), style);
            return {std::move(lesson.lines), lesson.start};
        }
        case Page::verdict: break;
    }
    return {folded(verdict_page(state, style), width)};
}

}  // namespace cudalab::watch
