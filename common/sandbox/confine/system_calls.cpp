// The seccomp filter: a list of the system calls that a confined process may make. Any other fails
// as if the kernel were too old for it, which makes the C library fall back on one that is listed.
#include <fcntl.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <csignal>
#include <cstddef>
#include <cstdint>

#include "sandbox/confine/plan.hpp"

namespace cudalab::confine {
namespace {

using Word = std::uint32_t;

constexpr Word allowed = SECCOMP_RET_ALLOW;
constexpr Word refused = SECCOMP_RET_ERRNO | EPERM;

// Newer architectures have only the calls that replaced these.
#if defined(__x86_64__)
constexpr Word architecture = AUDIT_ARCH_X86_64;
#define OLD_CALLS(...) __VA_ARGS__
#elif defined(__aarch64__)
constexpr Word architecture = AUDIT_ARCH_AARCH64;
#define OLD_CALLS(...)
#endif

/// Gives a verdict if some bits of an argument have a value or, with `equal` false, any other.
struct Case {
    Word argument;
    Word value;
    Word verdict;
    Word mask = ~Word{0};
    bool equal = true;
};

class Filter {
public:
    Filter() {
        load(offsetof(seccomp_data, arch));
        give_if(false, architecture, SECCOMP_RET_TRAP);
        load(offsetof(seccomp_data, nr));
    }

    void allow(std::initializer_list<Word> calls) {
        for (const Word call : calls) give_if(true, call, allowed);
    }

    /// The first case that holds decides.
    void decide(Word call, const std::vector<Case>& cases, Word otherwise) {
        const std::size_t jump = code_.size();
        code_.push_back({BPF_JMP | BPF_JEQ | BPF_K, 0, 0, call});
        for (const Case& one : cases) {
            load(offsetof(seccomp_data, args) + one.argument * sizeof(std::uint64_t));
            code_.push_back({BPF_ALU | BPF_AND | BPF_K, 0, 0, one.mask});
            give_if(one.equal, one.value, one.verdict);
        }
        give(otherwise);
        code_[jump].jf = static_cast<std::uint8_t>(code_.size() - jump - 1);
    }

    void allow_with(Word call, Word argument, const std::vector<Word>& values) {
        std::vector<Case> cases;
        cases.reserve(values.size());
        for (const Word value : values) cases.push_back({argument, value, allowed});
        decide(call, cases, refused);
    }

    void install() {
        give(SECCOMP_RET_ERRNO | ENOSYS);
        const sock_fprog program{static_cast<unsigned short>(code_.size()), code_.data()};
        checked(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program), "filter system calls");
    }

private:
    void load(std::size_t offset) {
        code_.push_back({BPF_LD | BPF_W | BPF_ABS, 0, 0, static_cast<Word>(offset)});
    }
    void give(Word verdict) { code_.push_back({BPF_RET | BPF_K, 0, 0, verdict}); }
    void give_if(bool equal, Word value, Word verdict) {
        code_.push_back({BPF_JMP | BPF_JEQ | BPF_K, !equal, equal, value});
        give(verdict);
    }

    std::vector<sock_filter> code_;
};

/// What can touch only the process itself, and files that it has been able to open.
void allow_basics(Filter& filter) {
    // clang-format off
    filter.allow({
        SYS_read, SYS_write, SYS_readv, SYS_writev, SYS_pread64, SYS_pwrite64, SYS_lseek, SYS_close,
        SYS_dup, SYS_dup3, SYS_pipe2, SYS_eventfd2, SYS_ppoll, SYS_pselect6, SYS_recvfrom,
        SYS_ftruncate, SYS_fsync, SYS_fadvise64,
        SYS_fstat, SYS_newfstatat, SYS_statx, SYS_statfs, SYS_fstatfs, SYS_faccessat,
        SYS_readlinkat, SYS_getdents64, SYS_getcwd, SYS_umask,
        SYS_brk, SYS_mmap, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_mincore, SYS_msync,
        SYS_futex, SYS_set_robust_list, SYS_set_tid_address, SYS_sched_yield, SYS_membarrier,
        SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigsuspend,
        SYS_rt_sigtimedwait, SYS_sigaltstack, SYS_restart_syscall, SYS_setitimer, SYS_getitimer,
        SYS_nanosleep, SYS_clock_nanosleep, SYS_clock_gettime, SYS_clock_getres, SYS_gettimeofday,
        SYS_getpid, SYS_gettid, SYS_getppid, SYS_getuid, SYS_geteuid, SYS_getgid, SYS_getegid,
        SYS_getgroups, SYS_getrlimit, SYS_getrusage, SYS_times, SYS_sysinfo, SYS_uname, SYS_getcpu,
        SYS_getrandom, SYS_sched_getaffinity, SYS_execve, SYS_exit, SYS_exit_group,
        OLD_CALLS(SYS_dup2, SYS_pipe, SYS_poll, SYS_select, SYS_stat, SYS_lstat, SYS_access,
                  SYS_readlink, SYS_getdents, SYS_alarm, SYS_pause, SYS_time, SYS_getpgrp,
                  SYS_arch_prctl)});
    // clang-format on
    filter.allow_with(SYS_prlimit64, 0, {0});
    filter.allow_with(SYS_prctl, 0, {PR_SET_NAME, PR_GET_NAME});
    // The others take locks and leases, or send signals.
    filter.allow_with(SYS_fcntl, 1, {F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_SETFL});
    // With no address, so only to the test.
    filter.allow_with(SYS_sendto, 5, {0});
}

void allow_own_signals(Filter& filter) {
    for (const auto& [call, signal] : {std::pair<Word, Word>{SYS_kill, 1}, {SYS_tgkill, 2}}) {
        std::vector<Case> cases{{0, static_cast<Word>(getpid()), refused, ~Word{0}, false}};
        // These must always mean that something outside has ended it.
        for (const Word from_outside : {SIGKILL, SIGTERM, SIGINT, SIGHUP})
            cases.push_back({signal, from_outside, SECCOMP_RET_TRAP});
        filter.decide(call, cases, allowed);
    }
}

void allow_opening(Filter& filter, const Plan& plan) {
    // Another user could write wherever everyone can, and a filter cannot see paths. On a GPU the
    // driver must open files as if to create them, so there their size is limited instead.
    const bool read_only =
        plan.mechanism == Plan::Mechanism::user && plan.role == Plan::Role::simulator;
    const auto cases_for = [&](Word flags) {
        // Landlock misses the first two. The last makes a file that the watcher cannot see.
        std::vector<Case> cases{{flags, O_ACCMODE, refused, O_ACCMODE},
                                {flags, O_RDONLY | O_TRUNC, refused, O_ACCMODE | O_TRUNC},
                                {flags, O_TMPFILE, refused, O_TMPFILE}};
        if (read_only) cases.push_back({flags, 0, refused, O_CREAT | O_ACCMODE, false});
        return cases;
    };
    filter.decide(SYS_openat, cases_for(2), allowed);
    OLD_CALLS(filter.decide(SYS_open, cases_for(1), allowed));
}

void allow_compiling(Filter& filter) {
    filter.allow({SYS_wait4, SYS_waitid, SYS_chdir, SYS_fchdir, SYS_unlinkat, SYS_mkdirat,
                  SYS_renameat, OLD_CALLS(SYS_fork, SYS_vfork, SYS_unlink, SYS_mkdir, SYS_rename)});
    constexpr Word ways_out = CLONE_PARENT | CLONE_NEWUSER;
    filter.decide(SYS_clone, {{0, 0, allowed, ways_out}}, refused);
}

/// What NVIDIA's driver does besides. It listens on a socket of its own, but can do without
/// connecting to any.
void allow_driver(Filter& filter) {
    filter.allow({SYS_bind, SYS_listen, SYS_setsockopt, SYS_getsockopt, SYS_getsockname,
                  SYS_get_mempolicy, SYS_set_mempolicy, SYS_mbind, SYS_sched_get_priority_max,
                  SYS_sched_get_priority_min, SYS_sched_getscheduler, SYS_sched_getparam,
                  SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait, OLD_CALLS(SYS_epoll_wait)});
    constexpr Word type_bits = 0xf;
    filter.decide(SYS_socket,
                  {{0, AF_UNIX, refused, ~Word{0}, false},
                   {1, SOCK_SEQPACKET, allowed, type_bits},
                   {1, SOCK_STREAM, allowed, type_bits}},
                  refused);
    // It gives up unless these fail in ways that it expects.
    for (const Word call : {SYS_connect, SYS_unlinkat, OLD_CALLS(SYS_unlink)})
        filter.decide(call, {}, SECCOMP_RET_ERRNO | ENOENT);
    for (const Word call : {SYS_mkdirat, SYS_symlinkat, OLD_CALLS(SYS_mkdir, SYS_symlink)})
        filter.decide(call, {}, SECCOMP_RET_ERRNO | EACCES);
}

void allow_device_requests(Filter& filter, Plan::Role role) {
    std::vector<Case> cases{{1, FIOCLEX, allowed}, {1, FIONREAD, allowed}, {1, FIONBIO, allowed}};
    if (role == Plan::Role::gpu) {
        // The families of NVIDIA's driver, of WSL's, and of managed memory's small numbers.
        cases.insert(cases.end(), {{1, 'F' << 8, allowed, 0xff00},
                                   {1, 'G' << 8, allowed, 0xff00},
                                   {1, 0, allowed, 0xf800}});
    }
    filter.decide(SYS_ioctl, cases, SECCOMP_RET_ERRNO | ENOTTY);
}

}  // namespace

void filter_system_calls(const Plan& plan) {
    Filter filter;
    allow_basics(filter);
    allow_own_signals(filter);
    allow_opening(filter, plan);
    allow_device_requests(filter, plan.role);
    if (plan.role == Plan::Role::compiler) {
        allow_compiling(filter);
    } else {
        // Threads, but no processes, so that nothing can outlive the worker.
        filter.decide(SYS_clone, {{0, CLONE_THREAD, allowed, CLONE_THREAD}}, refused);
    }
    if (plan.role == Plan::Role::gpu) allow_driver(filter);
    filter.install();
}

}  // namespace cudalab::confine
