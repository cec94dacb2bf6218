/// @file
/// Keeps a program from changing files: once a profile has left some of its results uncomputed, and
/// while it runs again in a search for a NaN.
#pragma once

namespace cudalab::worker {

/// From now on, each file that is open for writing, or is opened so, is /dev/null.
void withhold_files();

/// While one of these lives, this thread opens files as usual.
struct OwnFiles {
    OwnFiles();
    ~OwnFiles();
    OwnFiles(const OwnFiles&) = delete;
    OwnFiles& operator=(const OwnFiles&) = delete;
};

}  // namespace cudalab::worker
