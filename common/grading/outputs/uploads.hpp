/// @file
/// The zip that returns a whole class's feedback pages through Canvas or Moodle.
#pragma once

#include "grading/sheets/gradebook.hpp"

namespace cudalab::grading {

/// Replaces `zip`, or removes it if no page can be returned. Where a platform may give a file to
/// a whole group, the page holds only what the tests found.
/// @param graded The marks of `download`, in its order.
/// @param gradebook May be null.
/// @return Whose pages are left out, and why.
std::vector<Notice> write_feedback_zip(const GradedClass& graded, const Download& download,
                                       const Gradebook* gradebook, const fs::path& zip);

}  // namespace cudalab::grading
