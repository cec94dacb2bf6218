/// @file
/// What a class was asked to do, what each part is worth, and when it was due.
#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <set>

#include "course/catalogue.hpp"

namespace cudalab::grading {

/// A moment, in UTC.
using Time = std::chrono::sys_seconds;

/// One exercise of an assignment.
struct Task {
    Exercise exercise;
    /// The marks for passing all its tests, which share them in proportion to their points.
    double weight = 0;
    std::vector<std::string> hidden_tests;  ///< Which of its own tests are hidden, by name.
    std::vector<fs::path> hidden_files;     ///< Further Catch2 files. All their tests are hidden.
};

/// What late work loses, in per cent of the marks that it earned.
struct LatePenalty {
    double flat = 0;     ///< Once, however late.
    double per_day = 0;  ///< For each 24 hours begun.
    double most = 100;   ///< For the two together.
};

struct Assignment {
    std::string title;
    std::vector<Task> tasks;
    std::optional<Time> deadline;
    /// How far the course's clocks are ahead of UTC, for times that come with no zone.
    std::chrono::minutes utc_offset{};
    LatePenalty late;
    fs::path file;  ///< The assignment file; empty if there is none.
    /// The functions in the starter of each of the course's exercises, by its name. Students hand
    /// in others beside those that were set.
    std::map<std::string, std::set<std::string>> course_exercises;
    std::set<std::string> course_folders;  ///< Those of them whose answers are folders.

    double max_score() const {
        double sum = 0;
        for (const Task& task : tasks) sum += task.weight;
        return sum;
    }
};

}  // namespace cudalab::grading
