/// @file
/// Keeps the state up to date with the learner's saves, keys and checks.
#pragma once

#include "watch/background.hpp"
#include "watch/saves.hpp"
#include "watch/screen.hpp"

namespace cudalab::watch {

class Session {
public:
    Session(const Course& course, const Exercise& first);

    /// Runs until the learner quits, and returns the exercise that they were on.
    const Exercise& run();

private:
    // What happens by itself, in session.cpp. Each that returns bool says whether anything did.
    void open(int index);
    void read_progress();
    void start_check();
    void start_picture();
    bool look_at_answer();
    bool look_at_other_files();
    bool collect_verdict();
    bool collect_picture();

    // What keys do, in keys.cpp.
    void press(const Key& key);
    void move(const Key& key);
    void turn_to(Page page);
    void show_hint();
    void go_on(bool skipping);
    void reset();
    void open_picture();
    void debug();

    const Course& course_;
    Terminal terminal_;  // Ahead of the jobs, so that they have ended when it is given back.
    State state_;
    int page_rows_ = 1;
    std::optional<int> saved_elsewhere_;  ///< The exercise that the notice offers to go to.
    AnswerWatcher answer_;
    FilesWatcher other_files_;
    std::optional<Background> check_;
    std::optional<Background> picture_;
};

}  // namespace cudalab::watch
