/// @file
/// How a class did: the spread of its marks, and what went wrong most often.
#pragma once

#include "grading/marks.hpp"

namespace cudalab::grading {

/// Of the students who were graded.
struct Distribution {
    std::size_t graded = 0;
    Score mean;
    Score median;
    /// How many have each tenth of the marks. The last is for full marks.
    std::array<std::size_t, 11> tenths{};
};

Distribution distribution_of(const std::vector<Score>& scores, double max_score);

/// One way of failing an exercise. An answer counts once, for the first test that it failed.
struct Mistake {
    std::string title;  ///< The simulator's finding, or else the test that failed.
    std::vector<std::size_t> students;
    TestMark example;  ///< The first student's.
};

/// The commonest first. Work that is missing, empty, untouched or not graded is no mistake.
std::vector<Mistake> mistakes_in(const GradedClass& graded, std::size_t task);

}  // namespace cudalab::grading
