/// @file
/// An answer's files, read once so that a save during a check cannot change what is checked.
#pragma once

#include "course/catalogue.hpp"
#include "toolchain/source_map.hpp"

namespace cudalab {

/// The contents of files, by their names.
using Texts = std::map<std::string, std::string>;

struct Answer {
    fs::path path;        ///< Its file or its folder.
    std::string text;     ///< All of it. If there are several files, each has a heading.
    std::string problem;  ///< Why it cannot be given to the compiler; empty if it can.
    /// The learner's files, by the names that the exercise gives them, and any headers that
    /// write_answer() kept with them.
    std::map<std::string, SourceFile> files;

    Texts texts() const;
};

/// One source file, whatever it is for.
Answer read_answer(const fs::path& path);
Answer read_answer(const Exercise& exercise, const fs::path& path);

/// Writes the learner's files as an answer at `path`, and returns that. A file that the exercise
/// does not name is a header of the learner's own, and goes in the folder `PATH.headers`.
fs::path write_answer(const Exercise& exercise, const Texts& texts, const fs::path& path);

/// What is compiled for an answer: its own files, and the sources that the course gives.
/// @param tests_code A driver or a timing file, which includes the answer; or an empty path.
SourceMap sources_of(const Exercise& exercise, const Answer& answer, const fs::path& tests_code);

/// The given files of which a copy beside the answer differs from the course's.
std::vector<std::string> changed_given_files(const Exercise& exercise, const Answer& answer);

/// Where an exercise's answer is in a folder: `LAB/NAME.cu`, or else `NAME.cu`. One that is a
/// folder has no `.cu`.
fs::path answer_in(const fs::path& folder, const Exercise& exercise);

}  // namespace cudalab
