/// @file
/// Writes every file that grading gives the instructor and the students.
#pragma once

#include "grading/sheets/gradebook.hpp"

namespace cudalab::grading {

/// What was written, for a closing message.
struct Outputs {
    fs::path grades;     ///< grades.csv
    fs::path summary;    ///< summary.html
    fs::path review;     ///< review.csv
    fs::path feedback;   ///< The folder of students' pages.
    fs::path gradebook;  ///< The filled sheet; empty if none was given.
    std::string column;  ///< The heading of the column that was filled.
    std::size_t marks_in_gradebook = 0;
    std::vector<Notice> notices;  ///< The class's own, and then the gradebook's.
    std::size_t copying = 0;      ///< How many groups of matching answers there are.
};

/// Looks for copying, fills the gradebook if there is one, and writes it all to `folder`. Pages
/// and a filled sheet that an earlier grading left there, and this one does not make, are removed.
Outputs write_outputs(const GradedClass& graded, const fs::path& folder,
                      const Gradebook* gradebook);

}  // namespace cudalab::grading
