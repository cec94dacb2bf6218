/// @file
/// All that the screen shows, as a value.
#pragma once

#include "report/terminal.hpp"
#include "watch/jobs.hpp"

namespace cudalab::watch {

enum class Page { verdict, list, lesson, comparison, explanation, picture };

/// The outcome of asking for a picture. Both are empty while it is being drawn.
struct Picture {
    fs::path page;
    std::string problem;
};

struct State {
    std::vector<report::Standing> standings;  ///< Every exercise, in the order of the course.
    int current = 0;                          ///< Which of them is being watched.
    std::optional<Verdict> verdict;           ///< Nothing while it is being checked.
    Picture picture;
    std::size_t hints_shown = 0;

    Page page = Page::verdict;
    std::map<Page, int> tops;  ///< The first line in view, on each page that has been seen.
    int cursor = 0;            ///< Which exercise the list points at.
    std::string notice;        ///< Stays until the next key or save.
    bool asks_to_reset = false;

    const report::Standing& standing() const { return standings[current]; }
    bool has_picture() const { return !picture.page.empty(); }
    const Exercise& exercise() const { return *standing().exercise; }
    /// A handout comes without solutions.
    bool has_reference() const { return fs::exists(exercise().solution); }

    /// The first exercise after this one that is not done, going round to those that were skipped.
    std::optional<int> next() const {
        const int count = static_cast<int>(standings.size());
        for (int step = 1; step < count; ++step) {
            if (!standings[(current + step) % count].done) return (current + step) % count;
        }
        return std::nullopt;
    }
};

}  // namespace cudalab::watch
