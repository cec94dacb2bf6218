/// @file
/// What is compiled, under the plain names that nvcc sees, and the way back to the user's files.
/// nvcc hands file names to a shell, so a user's own name for a file never reaches it.
#pragma once

#include "base/files.hpp"
#include "worker/job.hpp"

namespace cudalab {

struct SourceFile {
    fs::path path;  ///< The user's own.
    std::string text;
};

/// Whether a file has an `#include "..."` that leads to another.
bool includes(const SourceFile& file, const fs::path& other);

/// The text of the lines that locations name, by file and number.
using SourceLines = std::map<std::pair<std::string, int>, std::string>;

struct SourceMap {
    /// Read once, so that a save during a check changes nothing.
    std::map<std::string, SourceFile> files;
    /// The files that nvcc is given. The others are only included.
    std::vector<std::string> units;
    /// The user's folders of headers, by the names that they are linked under.
    std::map<std::string, fs::path> folders;

    /// Returns the name under which nvcc will see the folder.
    std::string add_folder(const fs::path& folder);
    std::optional<std::string> name_of_folder(const fs::path& folder) const;
    /// Writes them to a new folder inside `parent`, and returns that folder.
    fs::path write_into(const fs::path& parent) const;

    /// The user's path for a name that nvcc saw, if it is one of theirs.
    std::optional<fs::path> path_of(const std::string& name) const;
    /// Empty if the file is not the user's, or cannot be read.
    std::string text_of(const std::string& name) const;
    /// Without its end. Empty if there is no such line.
    std::string line_at(const sim::Location& place) const;

    /// The same with the user's paths, and without the locations that are in none of their files.
    /// @param quoted Receives the lines that are named.
    /// @{
    sim::Location restored(const sim::Location& place, SourceLines& quoted) const;
    worker::Failure restored(worker::Failure failure, SourceLines& quoted) const;
    sim::Finding restored(sim::Finding finding, SourceLines& quoted) const;
    /// @}
};

}  // namespace cudalab
