#include "base/fork.hpp"

#include <sys/prctl.h>
#include <unistd.h>

#include <cstdlib>
#include <system_error>

namespace cudalab {

pid_t fork_child(int parent_death_signal) {
    const pid_t parent = getpid();
    const pid_t child = fork();
    if (child < 0)
        throw std::system_error(errno, std::generic_category(), "cannot start a process");
    if (child > 0) return child;

    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, nullptr);
    follow_parent(parent, parent_death_signal);
    return 0;
}

void follow_parent(pid_t parent, int signal) {
    prctl(PR_SET_PDEATHSIG, signal);
    if (getppid() != parent) _exit(EXIT_FAILURE);
}

sigset_t block_signals(std::initializer_list<int> signals) {
    sigset_t set;
    sigemptyset(&set);
    for (const int signal : signals) sigaddset(&set, signal);
    sigprocmask(SIG_BLOCK, &set, nullptr);
    return set;
}

}  // namespace cudalab
