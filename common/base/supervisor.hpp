/// @file
/// Leaves no process and no temporary folder behind when a command is interrupted.
#pragma once

#include <string>

namespace cudalab {

/// Forks, and returns only in the child, which does the work. The parent waits, and ends as the
/// child did. If a signal ends either, such as that of Ctrl-C, the parent first ends every process
/// that the child started, and removes its scratch folders. Call it before any thread is started.
void continue_under_supervisor();

/// How the names of this command's scratch folders start, and those of no other.
const std::string& scratch_prefix();

/// Kills and reaps all of a subreaper's descendants. A process group would not do, since `timeout`
/// and the workers each make their own.
void end_descendants();

}  // namespace cudalab
