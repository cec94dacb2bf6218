/// @file
/// Asks a course's Makefile how it builds a program, without building it.
#pragma once

#include <set>
#include <vector>

#include "base/installation.hpp"

namespace cudalab {

/// All paths are absolute.
struct Recipe {
    fs::path makefile;  ///< Empty if the folder has none.
    std::set<fs::path> sources;
    std::vector<fs::path> include_folders;
    std::vector<std::string> flags;     ///< The others that change what the code means.
    std::vector<std::string> left_out;  ///< The flags that an exercise cannot have.
};

/// With no Makefile, it is every source in the folder.
/// @param program As the Makefile names it.
/// @throws UsageError if make fails, makes no such program, or links what has no source.
Recipe recipe_for(const Installation& installation, const fs::path& folder,
                  const fs::path& program);

/// The words of a line for the shell, without their quotes. Operators are words of their own.
std::vector<std::string> shell_words(std::string_view line);

}  // namespace cudalab
