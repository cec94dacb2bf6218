/// @file
/// Tells whether files have changed. As in git's index, one is read only if its dates have changed.
#pragma once

#include <map>

#include "base/files.hpp"

namespace cudalab {

/// A piece of a key that changes whenever the file does. A missing file has one too.
std::string stamp_of(const fs::path& file);

/// The state of the files that something was made from, and of those that were looked for in vain.
struct Stamps {
    std::map<std::string, std::string> by_path;

    /// For what must be made afresh each time.
    static Stamps never_current() { return {{{"", "never"}}}; }

    /// Returns false if the file may have changed since `time`, so that the stamp proves nothing
    /// about what was read then.
    bool add(const std::string& path, std::chrono::nanoseconds time);
    bool are_current() const;
};

/// Now, by the clock that dates files.
std::chrono::nanoseconds file_clock_now();

}  // namespace cudalab
