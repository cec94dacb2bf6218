/// @file
/// Chooses questions about each student's own code, and has the simulator answer them.
#pragma once

#include <functional>

#include "grading/marks.hpp"

namespace cudalab::oral {

inline constexpr std::size_t questions_on_a_sheet = 3;
/// How many changed copies of one student's answers may be tested.
inline constexpr std::size_t most_tries = 6;

struct Question {
    std::size_t task = 0;  ///< An index into the assignment's tasks.
    std::string file;      ///< Of the answer.
    int line = 0;          ///< The one that is asked about; 0 if none is.
    std::string text;
    std::string changed_line;
    std::string outcome;  ///< What happened, in a sentence.
    /// The test that shows it, if one failed.
    std::optional<grading::TestMark> evidence;
};

/// Tests each submission's answers, and returns its marks in the same order.
using Tester = std::function<std::vector<grading::StudentMarks>(const grading::Download&)>;

/// For each student in order, up to three questions. The same secret gives the same ones.
std::vector<std::vector<Question>> find_questions(const grading::GradedClass& graded,
                                                  const std::string& secret, const Tester& test);

}  // namespace cudalab::oral
