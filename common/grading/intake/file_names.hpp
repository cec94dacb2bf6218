/// @file
/// What the name of a file in a download says: whose it is, and which exercise it answers.
#pragma once

#include "grading/submission.hpp"

namespace cudalab::grading {

/// A name that Canvas or Moodle made.
struct PlatformName {
    Student student;
    std::string file;  ///< The student's own name for it; empty for a Moodle folder.
    bool late = false;
    /// More than one pair of its numbers could be Canvas's ids, and the longest was taken.
    bool several_readings = false;
    ReturnAddress address;
};

std::optional<PlatformName> platform_name(const std::string& name);

/// An archive's name without its ending, or the ` (1)` that a browser adds to a second download.
std::string archive_stem(const std::string& name);

/// Whether it is named as a tar archive, compressed or not, is.
bool is_tar(const std::string& name);

/// Whether it is an archive of a kind that is not read, such as `.rar`.
bool is_other_archive(const std::string& name);

/// Whether an operating system or a tool left it, as with `__MACOSX` and `.git`.
bool is_litter(const std::string& name);

/// Whether a path is that of an editor's settings or index, which hold no answer.
bool is_editors_own(const std::string& path);

/// Whether its ending is that of C++, CUDA or a notebook.
bool is_source(const std::string& name);

/// Whether its ending is that of a document, a picture or a video, which are never searched.
bool is_document(const std::string& name);

/// Whether an editor made it, as with `squares.cu~`.
bool is_editors_backup(const std::string& name);

/// Whether it is named for an exercise of the course that is not in the assignment.
bool is_for_other_exercise(const std::string& file, const Assignment& assignment);

/// Whether a file has a name, whatever its letter case or resubmission suffix.
bool is_named_as(const std::string& file, const std::string& name);

/// One of the learner's files in an exercise of the assignment.
struct OwnFile {
    const Exercise* exercise = nullptr;  ///< Null if it is none of them.
    std::string name;
    /// Whether its name or its folder is also another exercise's, so that it may be that one's
    /// work.
    bool is_second_choice = false;
};

/// Which file one of a student's is named as. Where several have that name, its path decides.
OwnFile own_file_named(const std::string& file, const std::string& path,
                       const Assignment& assignment);

/// Whether a file has an exercise's name within its own, as `my_squares_final.cu` does.
bool resembles(const std::string& file, const std::string& exercise);

}  // namespace cudalab::grading
