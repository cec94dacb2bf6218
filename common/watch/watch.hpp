/// @file
/// Watch mode: one exercise on the screen, checked again whenever it is saved.
#pragma once

#include "course/workspace.hpp"
#include "report/text.hpp"
#include "running/checker.hpp"

namespace cudalab::watch {

/// What watch mode works with.
struct Course {
    const Installation& installation;
    const Catalogue& catalogue;
    Workspace& workspace;
    Devices devices = Devices::automatic;
    report::Style style;
    /// Looked up at the start, since the name goes stale if the program is rebuilt.
    fs::path program = fs::canonical("/proc/self/exe");
};

/// Takes over the terminal until the learner quits.
/// @return The exercise that was on the screen at the end.
const Exercise& watch(const Course& course, const Exercise& first);

}  // namespace cudalab::watch
