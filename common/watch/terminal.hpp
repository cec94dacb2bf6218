/// @file
/// The whole terminal as a screen: rows to draw, and keys to wait for.
#pragma once

#include <termios.h>

#include <chrono>
#include <functional>

#include "report/lines.hpp"

namespace cudalab::watch {

struct Size {
    int columns = 80;
    int rows = 24;
};

/// A character as it was typed, or a name such as "up", "enter" or "escape". Two stand for other
/// events: "quit" for Ctrl-C, a signal to end or a closed terminal, and "redraw".
using Key = std::string;

/// Takes over the terminal, and gives it back as it was when destroyed, and during Ctrl-Z.
class Terminal {
public:
    Terminal();
    ~Terminal();
    Terminal(const Terminal&) = delete;
    Terminal& operator=(const Terminal&) = delete;

    static Size size();
    void draw(const report::Lines& rows);

    /// Waits for keys, but no longer than `patience`, or than until one of `others` can be read.
    std::vector<Key> wait(const std::vector<int>& others, std::chrono::milliseconds patience);

    /// Gives the terminal back for as long as something else uses it.
    void lend_to(const std::function<void()>& borrower);

private:
    void take();
    void give_back();
    Key take_signal();
    std::vector<Key> take_keys();

    int signals_ = -1;
    termios original_{};
    report::Lines drawn_;
    bool in_paste_ = false;
};

}  // namespace cudalab::watch
