/// @file
/// Invents a class for lab 01, in which each answer's mark is known from how it was written.
#pragma once

#include <map>
#include <vector>

#include "course/catalogue.hpp"

namespace cudalab::testing {

enum class Sort {
    right,
    partly_right,
    missing,
    empty,
    starter,
    uncompilable,
    looping,
    crashing,
    flooding,
    cheating
};

struct InventedAnswer {
    std::string student;
    std::string exercise;
    Sort sort = Sort::right;
    std::string text;
    int mark = 0;
    bool is_compiled = false;  ///< An empty file and the untouched starter are not.

    fs::path file() const { return fs::path(student) / (exercise + ".cu"); }
};

/// No two answers with code in them are the same, and any three students running, from the first,
/// have every sort between them. A larger class begins with the smaller one.
std::vector<InventedAnswer> invent_class(const Catalogue& catalogue, int students);

/// Writes a folder for each student.
void hand_in(const std::vector<InventedAnswer>& answers, const fs::path& folder);

/// Each way in which the marks in a `grades.csv` are not those expected.
std::vector<std::string> wrong_marks(const std::vector<InventedAnswer>& answers,
                                     const fs::path& grades);

}  // namespace cudalab::testing
