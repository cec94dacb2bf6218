/// @file
/// Whether a file that is not named for an exercise might be its answer all the same.
#pragma once

#include <optional>

#include "course/answer.hpp"
#include "grading/assignment.hpp"
#include "grading/intake/outline.hpp"

namespace cudalab::grading {

/// One file of a student's, once it has been looked into.
struct Inspected {
    std::string path;
    std::string name;
    std::string digest;  ///< Changes with its bytes.
    Outline outline;
    bool has_content = true;     ///< It is neither blank nor a compiled program.
    bool is_opaque = false;      ///< We cannot tell what it holds, as with a PDF or a picture.
    bool is_unread = false;      ///< An archive or a possible source that could not be searched.
    bool is_tools_copy = false;  ///< It lies in a tool's folder, such as `.ipynb_checkpoints`.
    /// The exercise of the assignment that it is named for, or null.
    const Exercise* exercise = nullptr;
    /// The exercises whose answers include it, or for which the instructor chose it.
    std::set<const Exercise*> part_of;
};

/// Whether a file has one of the functions of an exercise's starter.
bool has_function_of(const std::string& exercise, const Inspected& file,
                     const Assignment& assignment);

/// Why an answer cannot be built from its headers alone, as a sentence; or "". That is so if
/// another file defines a function that they only declare.
std::string doubt_about_headers(const Exercise& exercise, const Answer& answer,
                                const std::vector<Inspected>& files);

/// Whether a file may be another version of a header, going by its name or by what it defines.
/// @param included_as The header's file name in its `#include`.
bool may_replace(const std::string& name, const Outline& outline, const std::string& included_as,
                 const Outline& header);

/// Each is a sentence, or "".
struct VersionDoubts {
    std::string likely;    ///< Nothing else uses the file, and it looks like a version.
    std::string possible;  ///< Only one of those holds.
};

/// Which other file may be a newer version of one of an answer's headers.
/// @param headers The file name in each one's `#include`, by its path.
VersionDoubts doubts_about_versions(const Exercise& exercise,
                                    const std::map<std::string, std::string>& headers,
                                    const std::vector<Inspected>& files,
                                    const Assignment& assignment);

/// Why the exercise must not be given a mark, as a sentence; or "".
/// @param answer The file that is named for the exercise, if there is one.
/// @param files All that the student handed in.
std::string doubt_about(const Exercise& exercise, const std::optional<Outline>& answer,
                        const std::vector<Inspected>& files, const Assignment& assignment);

/// As doubt_about(), for a file that matters only if the answer loses marks.
std::string doubt_if_marks_lost(const Exercise& exercise, const std::optional<Outline>& answer,
                                const std::vector<Inspected>& files, const Assignment& assignment);

}  // namespace cudalab::grading
