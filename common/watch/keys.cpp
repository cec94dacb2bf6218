// What each key does.
#include <fmt/format.h>

#include "watch/session.hpp"

namespace cudalab::watch {
namespace {

/// Further than any page is long.
constexpr int all_the_way = 1 << 24;

/// The first exercise of the next lab, or the nearest such start above the cursor.
int start_of_lab(const State& state, int direction) {
    const auto lab_at = [&](int at) { return state.standings[at].exercise->lab; };
    for (int at = state.cursor + direction; at >= 0 && at < std::ssize(state.standings);
         at += direction) {
        if (at == 0 || lab_at(at) != lab_at(at - 1)) return at;
    }
    return state.cursor;
}

}  // namespace

void Session::press(const Key& key) {
    const std::optional<int> saved_elsewhere = std::exchange(saved_elsewhere_, std::nullopt);
    const bool was_asked = std::exchange(state_.asks_to_reset, false);
    const auto toggle = [&](Page page) { turn_to(state_.page == page ? Page::verdict : page); };
    state_.notice.clear();
    if (was_asked) {
        if (key == "y" || key == "Y") reset();
    } else if (key == "enter" && state_.page == Page::list) {
        open(state_.cursor);
    } else if (key == "escape") {
        turn_to(Page::verdict);
    } else if (key == "h") {
        show_hint();
    } else if (key == "n" || key == "s") {
        go_on(key == "s");
    } else if (key == "l") {
        toggle(Page::list);
    } else if (key == "b") {
        toggle(Page::lesson);
    } else if (key == "p") {
        toggle(Page::picture);
    } else if (key == "d") {
        debug();
    } else if (key == "o") {
        open_picture();
    } else if (key == "w" && state_.verdict && !state_.verdict->explanation.empty()) {
        toggle(Page::explanation);
    } else if (key == "c" && (state_.standing().done || !state_.has_reference())) {
        toggle(Page::comparison);
    } else if (key == "c") {
        state_.notice = "The reference is shown beside your answer once that has passed.";
    } else if (key == "g" && saved_elsewhere) {
        open(*saved_elsewhere);
    } else if (key == "r") {
        state_.asks_to_reset = true;
        state_.notice = fmt::format("Put the starter back in {}? Your version is kept as a backup.",
                                    state_.exercise().file_name());
    } else {
        move(key);
    }
}

void Session::move(const Key& key) {
    const int page = std::max(page_rows_ - 2, 1);
    const std::map<Key, int> distances{{"up", -1},
                                       {"k", -1},
                                       {"down", 1},
                                       {"j", 1},
                                       {"page up", -page},
                                       {"page down", page},
                                       {" ", page},
                                       {"end", all_the_way},
                                       {"home", -all_the_way}};
    const int distance = distances.contains(key) ? distances.at(key) : 0;
    if (state_.page != Page::list) {
        int& top = state_.tops[state_.page];
        top = std::clamp(top + distance, 0, all_the_way);
    } else if (key == "left" || key == "right") {
        state_.cursor = start_of_lab(state_, key == "left" ? -1 : 1);
    } else {
        state_.cursor =
            std::clamp(state_.cursor + distance, 0, static_cast<int>(state_.standings.size()) - 1);
    }
}

void Session::turn_to(Page page) {
    state_.page = page;
    state_.cursor = state_.current;
    // A lesson is long, so it keeps its place.
    if (page != Page::lesson) state_.tops.erase(page);
    picture_.reset();
    if (page == Page::picture) start_picture();
}

void Session::show_hint() {
    const Exercise& exercise = state_.exercise();
    turn_to(Page::verdict);
    if (state_.standing().done) {
        state_.notice = "This answer has passed.";
        if (state_.has_reference()) state_.notice += " Press c to compare it with the reference.";
        return;
    }
    if (state_.hints_shown >= exercise.hints.size()) {
        state_.notice = "There are no more hints.";
        if (state_.has_reference()) {
            state_.notice += fmt::format(" For the answer: {} solution {}", course_.style.command,
                                         exercise.name);
        }
    }
    state_.hints_shown = course_.workspace.reveal_hint(exercise);
    state_.tops[Page::verdict] = all_the_way;
}

void Session::go_on(bool skipping) {
    read_progress();
    const bool is_done = state_.standing().done;
    const std::optional<int> next = state_.next();
    if (!next) {
        state_.notice = is_done ? "Every exercise is done. Press l to look at one again."
                                : "This is the only exercise left.";
    } else if (is_done || skipping) {
        open(*next);
    } else {
        state_.notice = state_.exercise().name + " has not passed yet. Press s to skip it for now.";
    }
}

void Session::reset() {
    const std::optional<fs::path> backup = course_.workspace.reset(state_.exercise());
    state_.notice =
        backup ? "Your version is saved as " + report::shown(*backup) : "It is the starter now.";
    turn_to(Page::verdict);
    start_check();
    read_progress();
}

void Session::debug() {
    turn_to(Page::verdict);
    // Ctrl-C in the debugger would reach a check that is running.
    const bool was_checking = check_.has_value();
    check_.reset();
    terminal_.lend_to([&] {
        fmt::print("Debugging {}. `quit` goes back to watch mode.\n", state_.exercise().name);
        std::fflush(stdout);
        if (!run_debugger(course_, state_.exercise()))
            state_.notice =
                fmt::format("The debugger could not run this answer. `{} debug {}` says why.",
                            course_.style.command, state_.exercise().name);
    });
    if (was_checking) start_check();
}

void Session::open_picture() {
    if (state_.page != Page::picture || !state_.has_picture()) return;
    state_.notice = open_in_browser(state_.picture.page)
                        ? "Your browser has been asked to open it."
                        : "No browser was found. Open the file yourself, or set BROWSER.";
}

}  // namespace cudalab::watch
