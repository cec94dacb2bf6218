/// @file
/// Changes to one line of an answer, each of which makes a question: what happens if...?
#pragma once

#include "course/answer.hpp"

namespace cudalab::oral {

struct Variation {
    /// In order of how much a question of that kind shows.
    enum class Kind { synchronisation, atomic, condition, bound, dimension, statement, axis };

    Kind kind = Kind::statement;
    std::string file;
    int line = 0;
    std::string question;
    std::string changed_line;  ///< Empty if the question says it all.
    std::string text;          ///< The whole changed file, with the same line numbers.
};

/// Nothing for a file that is too long to ask about.
std::vector<Variation> variations_of(const std::string& file, std::string source);

/// A line without its indent, counted from 1; "" if there is none.
std::string line_of(const std::string& source, int line);

}  // namespace cudalab::oral
