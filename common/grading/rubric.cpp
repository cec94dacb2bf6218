#include "grading/rubric.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/errors.hpp"

namespace cudalab::grading {
namespace {

using worker::Status;

/// Rounded up, so that a count which misses a threshold is never shown as meeting it.
std::string multiple_text(double times_budget) {
    return fmt::format("{}", std::ceil(times_budget * 100 - 1e-7) / 100);
}

/// From 0 to 1. A speed test that the starter passes has no points, and limits the others' instead.
double speed_share(const Rubric& rubric, const std::vector<TestMark>& tests) {
    double possible = 0;
    double earned = 0;
    double limit = 1;
    for (const TestMark& test : tests) {
        if (!test.is_about_speed) continue;
        const double share = percent_earned(rubric, test) / 100;
        possible += test.points;
        earned += test.points * share;
        if (test.points == 0) limit = std::min(limit, share);
    }
    return possible == 0 ? 0 : std::min(earned / possible, limit);
}

/// The tests of results. A guard, which the starter passes, counts for one point here.
struct CorrectnessPoints {
    int possible = 0;
    int passed = 0;
    bool beats_starter = false;
    bool broke_every_guard = false;
};

CorrectnessPoints correctness_points(const std::vector<TestMark>& tests) {
    const bool has_speed_part = judges_speed(tests);
    CorrectnessPoints points;
    int guards = 0;
    int broken_guards = 0;
    for (const TestMark& test : tests) {
        if (test.is_about_speed && has_speed_part) continue;
        const bool passed = test.status == Status::passed;
        points.possible += std::max(test.points, 1);
        points.passed += passed ? std::max(test.points, 1) : 0;
        points.beats_starter |= passed && test.points > 0;
        guards += test.points == 0 ? 1 : 0;
        broken_guards += test.points == 0 && !passed ? 1 : 0;
    }
    points.broke_every_guard = guards > 0 && broken_guards == guards;
    return points;
}

}  // namespace

bool judges_speed(const std::vector<TestMark>& tests) {
    return std::ranges::any_of(
        tests, [](const TestMark& test) { return test.is_about_speed && test.points > 0; });
}

double percent_earned(const Rubric& rubric, const TestMark& test) {
    if (test.status == Status::passed) return 100;
    double best = 0;
    for (const Threshold& threshold : rubric.thresholds) {
        if (test.times_budget && *test.times_budget <= threshold.times_budget)
            best = std::max(best, threshold.percent);
    }
    return best;
}

std::string threshold_note(const Rubric& rubric, const TestMark& test) {
    if (!test.times_budget || rubric.thresholds.empty()) return "";
    const double percent = percent_earned(rubric, test);
    return fmt::format("Its count is {} times the budget, {}.", multiple_text(*test.times_budget),
                       percent > 0 ? fmt::format("which earns {}% of this test", percent)
                                   : fmt::format("and marks begin at {} times",
                                                 rubric.thresholds.back().times_budget));
}

PartMarks mark_parts(const Rubric& rubric, const std::vector<TestMark>& tests, double weight) {
    PartMarks parts;
    auto& [correctness, speed] = parts;
    speed.max_score = judges_speed(tests) ? rounded(weight * rubric.speed_percent / 100) : 0;
    correctness.max_score = rounded(weight - speed.max_score);

    const CorrectnessPoints points = correctness_points(tests);
    const double fast = speed_share(rubric, tests);
    if (points.broke_every_guard || (fast == 0 && !points.beats_starter)) {
        correctness.reason = speed.reason =
            points.broke_every_guard
                ? "The answer breaks every test of results that the starter passes."
                : "Marks begin when an answer does better than the starter in some test.";
        return parts;
    }

    const double right = points.possible == 0 ? 1 : 1.0 * points.passed / points.possible;
    correctness.score = rounded(correctness.max_score * right);
    correctness.reason = fmt::format("The tests of results gave {} of their {} points.",
                                     points.passed, points.possible);
    if (100.0 * points.passed < rubric.speed_needs_percent * points.possible) {
        speed.reason = fmt::format("Speed counts only with {}% of the points for results.",
                                   rubric.speed_needs_percent);
    } else {
        speed.score = rounded(speed.max_score * fast);
        speed.reason = fmt::format("The tests of speed gave {}%.", to_text(100 * fast));
    }
    return parts;
}

void require_starter_misses_thresholds(const ExerciseMark& starter) {
    for (const TestMark& test : starter.tests) {
        if (!starter.rubric || test.points == 0 || !test.times_budget ||
            percent_earned(*starter.rubric, test) == 0)
            continue;
        throw UsageError(
            fmt::format("the starter of {} would earn marks: its count in {:?} is {} times the "
                        "budget. Give this exercise thresholds below that.",
                        starter.exercise, test.name, multiple_text(*test.times_budget)));
    }
}

std::vector<Notice> rubric_notices(const std::vector<StudentMarks>& students) {
    std::set<std::string> exercises;
    for (const StudentMarks& marks : students) {
        for (const ExerciseMark& mark : marks.exercises) {
            if (mark.rubric && mark.parts && mark.rubric->speed_percent > 0 &&
                !judges_speed(mark.tests))
                exercises.insert(mark.exercise);
        }
    }
    std::vector<Notice> notices;
    notices.reserve(exercises.size());
    for (const std::string& exercise : exercises) {
        notices.push_back(
            {"", exercise, "It has no test of speed, so its whole weight is for correctness."});
    }
    return notices;
}

}  // namespace cudalab::grading
