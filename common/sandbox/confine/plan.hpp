/// @file
/// What `cudalab-confine` is to run and what that may do, and the steps that bring it about.
#pragma once

#include <sys/types.h>

#include <cerrno>
#include <csignal>
#include <string>
#include <system_error>
#include <vector>

namespace cudalab::confine {

struct Plan {
    /// `bubblewrap` has already done its part when this program starts.
    enum class Mechanism { bubblewrap, landlock, user, none };
    enum class Role { compiler, simulator, gpu };

    Mechanism mechanism = Mechanism::none;
    Role role = Role::simulator;
    /// Whether it is a worker that runs a program, whose files are among its results.
    bool writes_files = false;
    std::string scratch;  ///< The one folder that it may write in.
    std::vector<std::string> readable;
    std::vector<std::string> devices;
    std::vector<std::string> secrets;      ///< Checked to be closed to the other user.
    std::vector<std::string> environment;  ///< All of it, as NAME=VALUE.
    unsigned long memory_mib = 0;
    unsigned long seconds = 0;  ///< Of processor time. A compiler's time asleep counts too.
    std::vector<std::string> command;
};

inline constexpr unsigned long mebibyte = 1UL << 20;
inline constexpr unsigned long most_file_mib = 128;
inline constexpr unsigned long most_files = 256;
inline constexpr unsigned long most_threads = 128;
inline constexpr unsigned long most_compiler_output_mib = 1;

/// Passes on the result of a system call.
/// @throws std::system_error if it is negative.
template <typename Result>
Result checked(Result result, const std::string& action) {
    if (result < 0) throw std::system_error(errno, std::generic_category(), "cannot " + action);
    return result;
}

/// Gives up, for good, every file, privilege and resource that the plan does not grant.
void restrict_self(const Plan& plan);

/// From now on, only the system calls that the role needs succeed.
void filter_system_calls(const Plan& plan);

struct Ending {
    int status = 0;     ///< 128 + N for signal N.
    std::string limit;  ///< The one that it was stopped for passing, or "".
};

/// Waits for a child, which leads a process group, and then ends the whole group.
/// @param output Files that collect what it prints.
/// @param signals Those that end the wait, and SIGCHLD. Block them before the child starts.
Ending watch(pid_t child, const Plan& plan, const std::vector<int>& output,
             const sigset_t& signals);

}  // namespace cudalab::confine
