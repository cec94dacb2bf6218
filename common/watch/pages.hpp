/// @file
/// What lies in the middle of the screen, for each page.
#pragma once

#include "report/lines.hpp"
#include "watch/state.hpp"

namespace cudalab::watch {

struct Body {
    report::Lines lines;
    int start = 0;             ///< Where a reader should begin.
    std::optional<int> focus;  ///< A line that must stay in view.
};

Body body_of(const State& state, int width, const report::Style& style);

}  // namespace cudalab::watch
