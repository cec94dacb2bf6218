/// @file
/// Runs our own code in a child process, which never outlives its parent.
#pragma once

#include <sys/types.h>

#include <csignal>
#include <initializer_list>

namespace cudalab {

/// Returns the child's id in the parent, and 0 in the child, which starts with no signal blocked.
/// The program must have no other thread.
/// @param parent_death_signal What the child is sent when this process ends.
/// @throws std::system_error
pid_t fork_child(int parent_death_signal = SIGKILL);

/// Asks for a signal when the parent ends, and exits if it already has. A change of user cancels
/// it.
void follow_parent(pid_t parent, int signal);

/// Blocks some signals, so that they can be waited for, and returns them.
sigset_t block_signals(std::initializer_list<int> signals);

}  // namespace cudalab
