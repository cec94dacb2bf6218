/// @file
/// How tests add up to points, for a learner's check and for a mark alike.
#pragma once

#include <functional>

#include "worker/job.hpp"

namespace cudalab {

/// A test that is worth no points is a guard: it checks what the starter already got right.
struct Points {
    int possible = 0;
    int passed = 0;  ///< What the tests that passed are worth.
    int earned = 0;  ///< The same, but nothing unless every guard passed.
    bool broke_guard = false;
};

/// @param test_in Finds, in each element, something that has a `status` and `points`.
template <typename Tests, typename Projection = std::identity>
Points score(const Tests& tests, Projection test_in = {}) {
    Points points;
    bool guards_passed = true;
    for (const auto& element : tests) {
        const auto& test = std::invoke(test_in, element);
        const bool passed = test.status == worker::Status::passed;
        points.possible += test.points;
        points.passed += passed ? test.points : 0;
        guards_passed &= passed || test.points != 0;
        points.broke_guard |= test.status == worker::Status::failed && test.points == 0;
    }
    points.earned = guards_passed ? points.passed : 0;
    return points;
}

}  // namespace cudalab
