/// @file
/// Fills in the marks of a sheet exported from Canvas or Moodle.
#pragma once

#include "grading/marks.hpp"
#include "grading/sheets/layout.hpp"

namespace cudalab::grading {

struct FilledSheet {
    std::string bytes;
    std::size_t marks = 0;        ///< How many were written.
    std::vector<Notice> notices;  ///< Students on one side only, and cells kept or replaced.
};

class Gradebook {
public:
    /// @param column The heading of the column to fill, or "" if only one can be meant.
    /// @param comments That of a Moodle worksheet's comments, or "" for the usual one.
    /// @throws UsageError if the file is no such sheet, or the column is missing or in doubt.
    Gradebook(const fs::path& file, const std::string& column, const Assignment& assignment,
              const std::string& comments = "");

    const std::string& column() const { return layout_.mark_heading; }
    const Layout& layout() const { return layout_; }

    /// Gives submissions the times and due dates of a Moodle worksheet, and gives each member of a
    /// team a submission of their own. Call it before grading.
    /// @throws UsageError if the sheet has none of the download's students.
    void check_and_add_times(Download& download, const Assignment& assignment) const;

    FilledSheet filled(const GradedClass& graded) const;

private:
    void add_times(Submission& submission, const Enrolled& row, const Assignment& assignment) const;

    Sheet sheet_;
    Layout layout_;
};

}  // namespace cudalab::grading
