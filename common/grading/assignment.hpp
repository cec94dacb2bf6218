/// @file
/// What a class was asked to do, what each part is worth, and when it was due.
#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <set>

#include "course/catalogue.hpp"
#include "grading/time_zone.hpp"

namespace cudalab::grading {

/// Part of a speed test's points, for a count that is above its budget.
struct Threshold {
    double times_budget = 1;  ///< The most that the count may be.
    double percent = 0;

    bool operator==(const Threshold&) const = default;
};

/// How an exercise's weight is split between correctness and speed.
struct Rubric {
    double speed_percent = 0;
    /// Speed earns nothing without this much of the points for correctness.
    double speed_needs_percent = 50;
    std::vector<Threshold> thresholds;  ///< The tightest first.

    bool operator==(const Rubric&) const = default;
};

/// One exercise of an assignment.
struct Task {
    Exercise exercise;
    /// The marks for passing all its tests, which share them in proportion to their points.
    double weight = 0;
    std::vector<std::string> hidden_tests;  ///< Which of its own tests are hidden, by name.
    std::vector<fs::path> hidden_files;     ///< Further Catch2 files. All their tests are hidden.
    std::optional<Rubric> rubric;           ///< If set, it shares the weight out instead.

    /// Whether a mark depends on how far a count is above its budget.
    bool has_thresholds() const { return rubric && !rubric->thresholds.empty(); }
};

/// A part that no test can judge, such as a report.
struct StaffPart {
    std::string name;
    std::string title;
    double weight = 0;
};

/// What late work loses, in per cent of the marks that it earned.
struct LatePenalty {
    double flat = 0;     ///< Once, however late.
    double per_day = 0;  ///< For each day begun.
    double most = 100;   ///< For the two together.
    /// Work that is at most this late is on time. Later work is late from the deadline.
    std::chrono::minutes grace{};
};

struct Assignment {
    std::string title;
    std::vector<Task> tasks;
    std::optional<Time> deadline;
    /// How far the course's clocks are ahead of UTC at the deadline.
    std::chrono::minutes utc_offset{};
    LatePenalty late;
    fs::path file;  ///< The assignment file; empty if there is none.
    /// The functions in the starter of each of the course's exercises, by its name. Students hand
    /// in others beside those that were set.
    std::map<std::string, std::set<std::string>> course_exercises;
    std::set<std::string> course_folders;   ///< Those of them whose answers are folders.
    std::set<std::string> course_starters;  ///< The Outline::code of each one's starter.
    std::vector<StaffPart> staff_parts;
    std::optional<TimeZone> time_zone;

    /// The course's clocks, for times that come with no zone.
    TimeZone clocks() const { return time_zone.value_or(TimeZone(utc_offset)); }

    double max_score() const {
        double sum = 0;
        for (const Task& task : tasks) sum += task.weight;
        for (const StaffPart& part : staff_parts) sum += part.weight;
        return sum;
    }
};

}  // namespace cudalab::grading
