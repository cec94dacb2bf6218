#include "watch/session.hpp"

#include <fmt/format.h>

#include "base/errors.hpp"

namespace cudalab::watch {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr auto between_looks_at_answer = 60ms;
constexpr auto between_looks_at_others = 1s;

/// Whether a time has come. If it has, it is put off by `interval`.
bool is_due(Clock::time_point& time, Clock::duration interval) {
    if (Clock::now() < time) return false;
    time = Clock::now() + interval;
    return true;
}

std::vector<fs::path> files_in(const Exercise& exercise, const fs::path& answer) {
    std::vector<fs::path> files;
    for (const std::string& name : exercise.own_files())
        files.push_back(exercise.file_in(answer, name));
    return files;
}

}  // namespace

const Exercise& watch(const Course& course, const Exercise& first) {
    return Session(course, first).run();
}

Session::Session(const Course& course, const Exercise& first) : course_(course) {
    open(static_cast<int>(&first - course.catalogue.exercises().data()));
}

const Exercise& Session::run() {
    Clock::time_point answer_due;
    Clock::time_point others_due;
    for (bool has_changed = true;;) {
        if (has_changed) {
            const Screen screen = screen_of(state_, Terminal::size(), course_.style);
            state_.tops[state_.page] = screen.top;
            page_rows_ = screen.page_rows;
            terminal_.draw(screen.rows);
        }
        const std::vector<Key> keys = terminal_.wait(
            {check_ ? check_->descriptor() : -1, picture_ ? picture_->descriptor() : -1},
            between_looks_at_answer);
        for (const Key& key : keys) {
            if (key == "quit" || key == "q") return state_.exercise();
            if (key != "redraw") press(key);
        }
        has_changed = !keys.empty();
        has_changed |= is_due(answer_due, between_looks_at_answer) && look_at_answer();
        has_changed |= is_due(others_due, between_looks_at_others) && look_at_other_files();
        has_changed |= collect_verdict();
        has_changed |= collect_picture();
    }
}

void Session::open(int index) {
    state_ = {.current = index};
    read_progress();
    const Exercise& exercise = state_.exercise();
    course_.workspace.remember_place(exercise);
    const bool opens_lab = index == 0 || state_.standings[index - 1].exercise->lab != exercise.lab;
    if (opens_lab && read_answer(exercise, state_.standing().answer).text ==
                         read_answer(exercise, exercise.starter).text)
        state_.notice =
            fmt::format("A new lab: {}. Press b to read its lesson.", exercise.lab_title);

    std::vector<fs::path> files{course_.workspace.progress_file()};
    std::ranges::copy(files_in(exercise, exercise.starter), std::back_inserter(files));
    for (const std::string& name : exercise.given) files.push_back(state_.standing().answer / name);
    for (const report::Standing& standing : state_.standings) {
        if (&standing != &state_.standing())
            std::ranges::copy(files_in(*standing.exercise, standing.answer),
                              std::back_inserter(files));
    }
    other_files_.follow(files);
    picture_.reset();
    start_check();
}

void Session::read_progress() {
    Workspace& workspace = course_.workspace;
    workspace.load();
    state_.standings.clear();
    for (const Exercise& exercise : course_.catalogue.exercises()) {
        state_.standings.push_back(
            {&exercise, workspace.answer(exercise), workspace.is_done(exercise)});
    }
    state_.hints_shown = workspace.hints_shown(state_.exercise());
}

void Session::start_check() {
    answer_.follow(state_.exercise(), state_.standing().answer);
    state_.verdict.reset();
    state_.tops.erase(Page::verdict);
    check_.emplace([this] { return check_answer(course_, state_.exercise()).packed(); });
}

void Session::start_picture() {
    state_.picture = {};
    picture_.emplace([this] { return draw_picture(course_, state_.exercise()).string(); });
}

bool Session::look_at_answer() {
    const AnswerWatcher::News news = answer_.look();
    if (news == AnswerWatcher::News::none) return false;
    check_.reset();
    turn_to(Page::verdict);
    state_.verdict.reset();
    state_.notice.clear();
    state_.asks_to_reset = false;
    saved_elsewhere_.reset();
    if (news == AnswerWatcher::News::saved) start_check();
    read_progress();
    return true;
}

bool Session::look_at_other_files() {
    std::vector<fs::path> changed = other_files_.look();
    if (changed.empty()) return false;
    read_progress();
    std::erase(changed, course_.workspace.progress_file());
    // Several at once are a copy or a checkout, and not someone at work in the wrong file.
    if (changed.size() != 1 || state_.asks_to_reset) return true;
    const auto other = std::ranges::find_if(state_.standings, [&](const report::Standing& each) {
        return changed[0] == each.answer ||
               changed[0].string().starts_with(each.answer.string() + "/");
    });
    if (other - state_.standings.begin() == state_.current) {
        state_.notice = fmt::format("You saved {}, which is given. Checks use the course's copy.",
                                    changed[0].filename().string());
    } else if (other == state_.standings.end()) {
        state_.notice = fmt::format("You saved {}, which is the original. Edit your copy, above.",
                                    report::shown(changed[0]));
    } else {
        state_.notice = fmt::format("You saved {}, which is another exercise. Press g to go to it.",
                                    changed[0].filename().string());
        saved_elsewhere_ = static_cast<int>(other - state_.standings.begin());
    }
    return true;
}

bool Session::collect_verdict() {
    Verdict verdict;
    try {
        const std::optional<std::string> result = check_ ? check_->result() : std::nullopt;
        if (!result) return false;
        verdict = Verdict::unpacked(*result);
    } catch (const ToolError& error) {
        verdict.report = report::wrapped(
            fmt::format("The check could not run: {}\n\nThat is no verdict on your answer. `{} "
                        "doctor` looks at this machine. Save to try again.",
                        error.what(), course_.style.command),
            "? ");
    }
    check_.reset();
    if (verdict.outcome != Verdict::not_judged) {
        course_.workspace.record_verdict(state_.exercise(), verdict.answer,
                                         verdict.outcome == Verdict::passed);
    }
    state_.verdict = std::move(verdict);
    state_.tops.erase(Page::verdict);
    read_progress();
    return true;
}

bool Session::collect_picture() {
    try {
        const std::optional<std::string> page = picture_ ? picture_->result() : std::nullopt;
        if (!page) return false;
        state_.picture = {.page = *page};
    } catch (const ToolError& error) {
        state_.picture = {.problem = error.what()};
    }
    picture_.reset();
    return true;
}

}  // namespace cudalab::watch
