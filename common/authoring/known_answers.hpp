/// @file
/// The right and wrong answers with which an exercise's author proves its tests.
#pragma once

#include "course/answer.hpp"

namespace cudalab {

struct KnownAnswer {
    std::string name;
    Texts files;  ///< All of the learner's.
    /// For a wrong answer: part of the message that the learner must see first.
    std::string says;
    std::string test;     ///< The test that must show it; empty for any.
    std::string finding;  ///< The kind of finding behind that message; empty for any or none.
};

struct KnownAnswers {
    std::vector<KnownAnswer> right;
    std::vector<KnownAnswer> wrong;
    /// The names of damage that leaves the solution right.
    std::vector<std::string> harmless;
    /// The solution's files that another exercise's tests prove. They get no damage here.
    std::vector<std::string> proved_elsewhere;
};

/// Nothing, if the exercise has no file of answers.
/// @throws UsageError naming the file and line of a mistake.
KnownAnswers read_known_answers(const Exercise& exercise);

/// The solution's files, apart from those that are proved elsewhere.
Texts files_to_damage(Texts solution, const KnownAnswers& known);

}  // namespace cudalab
