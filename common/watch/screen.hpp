/// @file
/// Lays out the whole screen: the exercise at the top, a page that scrolls, progress and keys.
#pragma once

#include "watch/state.hpp"
#include "watch/terminal.hpp"

namespace cudalab::watch {

struct Screen {
    report::Lines rows;
    int top = 0;        ///< The first line of the page that is in view.
    int page_rows = 0;  ///< How many are.
};

/// Has exactly as many rows as the terminal, and none wider than it.
Screen screen_of(const State& state, Size size, const report::Style& style);

}  // namespace cudalab::watch
