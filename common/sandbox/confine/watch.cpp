// The limits that the kernel cannot keep for us: those on a whole group of processes.
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <utility>

#include "base/exit_status.hpp"
#include "base/process_table.hpp"
#include "sandbox/confine/plan.hpp"

namespace cudalab::confine {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::nanoseconds interval = look_interval;
/// For a compile that the machine never gets round to.
constexpr int patience = 30;

Usage usage_of_group(pid_t leader) {
    Usage usage;
    for (const int process : all_processes()) {
        if (getpgid(process) == leader) usage += usage_of(process);
    }
    return usage;
}

/// A file that is removed takes its room for as long as it is open.
std::uintmax_t bytes_in_removed_files(pid_t process) {
    std::uintmax_t bytes = 0;
    std::error_code gone;
    for (fs::directory_iterator at("/proc/" + std::to_string(process) + "/fd", gone), end;
         at != end; at.increment(gone)) {
        struct stat file{};
        if (stat(at->path().c_str(), &file) == 0 && S_ISREG(file.st_mode) && file.st_nlink == 0)
            bytes += file.st_size;
    }
    return bytes;
}

bool is_too_full(const Plan& plan, pid_t child) {
    std::uintmax_t bytes = plan.writes_files ? bytes_in_removed_files(child) : 0;
    std::size_t files = 0;
    std::error_code gone;
    for (fs::recursive_directory_iterator at(plan.scratch, gone), end; at != end;
         at.increment(gone)) {
        struct stat file{};
        if (lstat(at->path().c_str(), &file) != 0 && errno == ENAMETOOLONG) return true;
        bytes += file.st_size;
        if (++files > most_files) return true;
    }
    return bytes > most_file_mib * mebibyte;
}

/// Which limit has been passed, in words that follow "It", or "".
std::string limit_passed(const Plan& plan, pid_t child, const Usage& usage,
                         const std::vector<int>& output) {
    using std::to_string;
    if (usage.time > std::chrono::seconds(plan.seconds))
        return "took more than " + to_string(plan.seconds) + " s";
    if (usage.memory > plan.memory_mib * mebibyte)
        return "used more than " + to_string(plan.memory_mib) + " MiB of memory";
    if (usage.threads > most_threads)
        return "had more than " + to_string(most_threads) + " host threads or processes";
    if (is_too_full(plan, child)) {
        return "wrote more than " + to_string(most_file_mib) + " MiB, or more than " +
               to_string(most_files) + " files";
    }
    for (const int file : output) {
        struct stat printed{};
        if (fstat(file, &printed) == 0 &&
            std::cmp_greater(printed.st_size, most_compiler_output_mib * mebibyte))
            return "printed more than " + to_string(most_compiler_output_mib) + " MiB";
    }
    return "";
}

/// Leaves it unreaped, so that its number still names its group.
bool has_ended(pid_t child) {
    siginfo_t info{};
    checked(waitid(P_PID, child, &info, WEXITED | WNOHANG | WNOWAIT), "wait for the command");
    return info.si_pid != 0;
}

int end_group(pid_t leader) {
    kill(leader, SIGKILL);
    kill(-leader, SIGKILL);
    int status = 0;
    waitpid(leader, &status, 0);
    while (waitpid(-leader, nullptr, 0) > 0) continue;
    return WIFEXITED(status) ? WEXITSTATUS(status) : signal_base + WTERMSIG(status);
}

}  // namespace

Ending watch(pid_t child, const Plan& plan, const std::vector<int>& output,
             const sigset_t& signals) {
    const bool compiling = plan.role == Plan::Role::compiler;
    const timespec pause{0, interval.count()};
    std::chrono::nanoseconds watched{};
    std::chrono::nanoseconds asleep{};
    std::string limit;
    while (limit.empty() && !has_ended(child)) {
        const int signal = sigtimedwait(&signals, nullptr, &pause);
        if (signal == SIGCHLD) continue;
        watched += interval;
        if (signal > 0 || (compiling && watched > patience * std::chrono::seconds(plan.seconds)))
            break;
        Usage usage = compiling ? usage_of_group(child) : usage_of(child);
        // A worker sleeps between calls, and its test times each one.
        if (compiling && !usage.busy) asleep += interval;
        usage.time += asleep;
        limit = limit_passed(plan, child, usage, output);
    }
    const int status = end_group(child);
    // What it left is judged too, so that the verdict does not depend on when we looked.
    if (limit.empty() && !was_ended_from_outside(status))
        limit = limit_passed(plan, child, {}, output);
    return {status, limit};
}

}  // namespace cudalab::confine
