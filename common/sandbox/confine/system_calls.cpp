// The seccomp filter: a list of the system calls that a confined process may make. Any other fails
// as if the kernel were too old for it, which makes the C library fall back on one that is listed.
#include <fcntl.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <cstdint>
#include <functional>
#include <sstream>

#include "base/exit_status.hpp"
#include "sandbox/confine/plan.hpp"

namespace cudalab::confine {
namespace {

using Word = std::uint32_t;

constexpr Word allowed = SCMP_ACT_ALLOW;
constexpr Word refused = SCMP_ACT_ERRNO(EPERM);

/// Compares only the bits of `mask`. The kernel ignores the upper half of an `int` argument.
scmp_arg_cmp argument_is(unsigned argument, Word value, Word mask = ~Word{0}) {
    return {argument, SCMP_CMP_MASKED_EQ, mask, value};
}

/// libseccomp gives rules no order, so those for one call must not overlap.
class Filter {
public:
    Filter() { require(seccomp_attr_set(context_, SCMP_FLTATR_ACT_BADARCH, SCMP_ACT_TRAP)); }
    ~Filter() { seccomp_release(context_); }
    Filter(const Filter&) = delete;
    Filter& operator=(const Filter&) = delete;

    /// @param calls Names with spaces between them. Those that this processor lacks do no harm.
    void add(Word action, const char* calls, const std::vector<scmp_arg_cmp>& conditions = {}) {
        std::istringstream names(calls);
        for (std::string name; names >> name;) {
            require(seccomp_rule_add_array(context_, action,
                                           seccomp_syscall_resolve_name(name.c_str()),
                                           conditions.size(), conditions.data()));
        }
    }

    void allow_values(const char* call, unsigned argument, std::initializer_list<Word> values) {
        for (const Word value : values) add(allowed, call, {argument_is(argument, value)});
    }

    /// Adds a rule for each combination of the flags in `mask`.
    void allow_flags(const char* call, unsigned argument, Word mask,
                     const std::function<bool(Word)>& is_allowed) {
        Word flags = 0;
        do {
            add(is_allowed(flags) ? allowed : refused, call, {argument_is(argument, flags, mask)});
            flags = (flags - mask) & mask;
        } while (flags != 0);
    }

    void install() { require(seccomp_load(context_)); }

private:
    static void require(int result) {
        if (result < 0)
            throw std::system_error(-result, std::generic_category(), "cannot filter system calls");
    }

    scmp_filter_ctx context_ = seccomp_init(SCMP_ACT_ERRNO(ENOSYS));
};

/// What can touch only the process itself, and files that it has been able to open.
void allow_basics(Filter& filter) {
    filter.add(allowed, R"(
        read write readv writev pread64 pwrite64 lseek close dup dup2 dup3 pipe pipe2 eventfd2
        poll ppoll select pselect6 recvfrom ftruncate fsync fadvise64
        stat lstat fstat newfstatat statx statfs fstatfs access faccessat readlink readlinkat
        getdents getdents64 getcwd
        brk mmap munmap mremap mprotect madvise mincore msync
        futex set_robust_list set_tid_address sched_yield membarrier arch_prctl
        rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend rt_sigtimedwait sigaltstack
        restart_syscall setitimer getitimer alarm pause
        nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday time
        getpid gettid getppid getpgrp getuid geteuid getgid getegid getgroups getrlimit getrusage
        times sysinfo uname getcpu getrandom sched_getaffinity execve exit exit_group)");
    filter.add(allowed, "umask", {argument_is(0, 0, S_IRWXU)});
    filter.allow_values("prlimit64", 0, {0});
    filter.allow_values("prctl", 0, {PR_SET_NAME, PR_GET_NAME});
    // The others take locks and leases, or send signals.
    filter.allow_values("fcntl", 1, {F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_SETFL});
    // With no address, so only to the test.
    filter.allow_values("sendto", 5, {0});
}

void allow_own_signals(Filter& filter) {
    const scmp_arg_cmp to_itself = argument_is(0, getpid());
    for (Word signal = 0; signal < NSIG; ++signal) {
        // Some must always mean that something outside has ended it.
        const Word action = was_ended_from_outside(signal_base + static_cast<int>(signal))
                                ? SCMP_ACT_TRAP
                                : allowed;
        filter.add(action, "kill", {to_itself, argument_is(1, signal)});
        filter.add(action, "tgkill", {to_itself, argument_is(2, signal)});
    }
}

void allow_opening(Filter& filter, const Plan& plan) {
    // Another user could write wherever everyone can, and a filter cannot see paths. On a GPU the
    // driver must open files as if to create them, so there their size is limited instead.
    // A program cannot do without its files.
    const bool read_only = plan.mechanism == Plan::Mechanism::user &&
                           plan.role == Plan::Role::simulator && !plan.writes_files;
    constexpr Word unnamed = O_TMPFILE & ~O_DIRECTORY;
    const auto is_allowed = [&](Word flags) {
        const Word mode = flags & O_ACCMODE;
        // Landlock misses the first two. The last makes a file that the watcher cannot see.
        if (mode == O_ACCMODE || (mode == O_RDONLY && (flags & O_TRUNC) != 0) ||
            (flags & unnamed) != 0)
            return false;
        return !read_only || flags == O_RDONLY;
    };
    constexpr Word mask = O_ACCMODE | O_CREAT | O_TRUNC | unnamed;
    filter.allow_flags("open", 1, mask, is_allowed);
    filter.allow_flags("openat", 2, mask, is_allowed);
}

/// None of these can make a link, a pipe, a device, or a folder that the watcher cannot list.
void allow_arranging_files(Filter& filter) {
    filter.add(allowed, "chdir fchdir creat unlink unlinkat rmdir rename renameat");
    filter.add(allowed, "mkdir", {argument_is(1, S_IRWXU, S_IRWXU)});
    filter.add(allowed, "mkdirat", {argument_is(2, S_IRWXU, S_IRWXU)});
}

void allow_compiling(Filter& filter) {
    allow_arranging_files(filter);
    filter.add(allowed, "fork vfork wait4 waitid");
    constexpr Word ways_out = CLONE_PARENT | CLONE_NEWUSER;
    filter.allow_flags("clone", 0, ways_out, std::logical_not());
}

/// What NVIDIA's driver does besides. It listens on a socket of its own, but can do without
/// connecting to any.
void allow_driver(Filter& filter, const Plan& plan) {
    filter.add(allowed, R"(
        bind listen setsockopt getsockopt getsockname get_mempolicy set_mempolicy mbind
        sched_get_priority_max sched_get_priority_min sched_getscheduler sched_getparam
        epoll_create1 epoll_ctl epoll_wait epoll_pwait)");
    constexpr Word type_bits = 0xf;
    for (const Word type : {SOCK_SEQPACKET, SOCK_STREAM})
        filter.add(allowed, "socket", {argument_is(0, AF_UNIX), argument_is(1, type, type_bits)});
    // It gives up unless these fail in ways that it expects.
    filter.add(SCMP_ACT_ERRNO(ENOENT), "connect");
    filter.add(SCMP_ACT_ERRNO(EACCES), "symlink symlinkat");
    if (!plan.writes_files) {
        filter.add(SCMP_ACT_ERRNO(ENOENT), "unlink unlinkat");
        filter.add(SCMP_ACT_ERRNO(EACCES), "mkdir mkdirat");
    }

    // The requests of NVIDIA's driver, of WSL's, and managed memory's small numbers.
    for (const Word family : {Word{'F'}, Word{'G'}})
        filter.add(allowed, "ioctl", {argument_is(1, family << 8, 0xff00)});
    filter.add(allowed, "ioctl", {argument_is(1, 0, 0xf800)});
}

}  // namespace

void filter_system_calls(const Plan& plan) {
    Filter filter;
    allow_basics(filter);
    allow_own_signals(filter);
    allow_opening(filter, plan);
    filter.allow_values("ioctl", 1, {FIOCLEX, FIONREAD, FIONBIO});
    filter.add(SCMP_ACT_ERRNO(ENOTTY), "ioctl", {argument_is(1, TCGETS)});
    if (plan.role == Plan::Role::compiler) {
        allow_compiling(filter);
    } else {
        // Threads, but no processes, so that nothing can outlive the worker.
        filter.allow_flags("clone", 0, CLONE_THREAD, [](Word flags) { return flags != 0; });
    }
    if (plan.writes_files) allow_arranging_files(filter);
    if (plan.role == Plan::Role::gpu) allow_driver(filter, plan);
    filter.install();
}

}  // namespace cudalab::confine
