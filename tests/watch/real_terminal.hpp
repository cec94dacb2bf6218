/// @file
/// A shell in tmux, at which a test types and looks as a learner would.
#pragma once

#include <functional>

#include "cli/session.hpp"

namespace cudalab::testing {

class RealTerminal : public UserSession {
public:
    /// Skips the test if there is no tmux.
    RealTerminal();
    ~RealTerminal();

    /// Starts the program, and waits until it has taken the screen.
    /// @param settings Shell assignments, such as `NO_COLOR=1`.
    void start(const std::string& arguments = "", const std::string& settings = "") const;
    /// Waits for the program to end, and checks that the terminal is as it was before.
    void require_given_back() const;

    std::string tmux(std::vector<std::string> words) const;
    /// @param keys Their names in tmux, with spaces between.
    void press(const std::string& keys) const;
    std::string screen() const { return tmux({"capture-pane", "-p"}); }

    void wait_until(const std::function<bool()>& condition) const;
    /// Waits until the screen shows this, however it is wrapped, and returns the screen.
    std::string wait_for(const std::string& text) const;

    /// The names of the processes that stem from start(), by id.
    std::map<int, std::string> processes() const;
    void wait_for_process(const std::string& name) const;
    /// Saves an answer that keeps the real nvcc waiting for ever, and waits until it does.
    void save_endless_compile(const std::string& exercise) const;
    void wait_until_nothing_is_left() const;

    const fs::path temporary = home / "tmp";

private:
    std::future<void> server_;
};

}  // namespace cudalab::testing
