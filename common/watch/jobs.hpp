/// @file
/// The slow things that watch mode asks for. A check and a picture run in the background.
#pragma once

#include "watch/watch.hpp"

namespace cudalab::watch {

/// What the screen needs of a check's result.
struct Verdict {
    enum Outcome : char { passed = 'p', failed = 'f', not_judged = 'n' };

    Outcome outcome = not_judged;
    std::string report;
    std::string explanation;  ///< Of the kind of mistake that was found; may be empty.
    std::string answer;       ///< The text that was checked.

    std::string packed() const;
    static Verdict unpacked(const std::string& text);
};

Verdict check_answer(const Course& course, const Exercise& exercise);

/// Writes the page that `cudalab view` makes of the answer, and returns where it is.
/// @throws ToolError saying why there is none.
fs::path draw_picture(const Course& course, const Exercise& exercise);

/// Runs `cudalab debug` on our terminal, and waits. Returns false if it had nothing to debug.
bool run_debugger(const Course& course, const Exercise& exercise);

/// Starts the user's browser, which is theirs and outlives us. Returns false if there is none.
bool open_in_browser(const fs::path& page);

}  // namespace cudalab::watch
