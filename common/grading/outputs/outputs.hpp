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
    fs::path upload;              ///< The zip of feedback for the platform; empty if there is none.
};

/// Looks for copying, fills the gradebook if there is one, and writes it all to `folder`. Pages
/// and a filled sheet that an earlier grading left there, and this one does not make, are removed.
/// @param download What was graded, if it is the whole class. The zip of feedback and the answers
/// for similarity tools are then written too.
Outputs write_outputs(const GradedClass& graded, const fs::path& folder, const Gradebook* gradebook,
                      const Download* download = nullptr);

/// A file name for each student. No two are alike, even where letter case does not count.
std::vector<std::string> file_stems(const std::vector<StudentMarks>& students);

/// Removes the pages that grading wrote in a folder, which is created if need be.
void remove_pages(const fs::path& folder);

}  // namespace cudalab::grading
