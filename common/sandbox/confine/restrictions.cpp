// What a confined process gives up: resources, files and privileges.
#include <fcntl.h>
#include <grp.h>
#include <linux/capability.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <filesystem>
#include <fstream>

#include "base/landlock.hpp"
#include "sandbox/confine/plan.hpp"

namespace cudalab::confine {
namespace {

namespace fs = std::filesystem;

void limit(int resource, rlim_t most) {
    rlimit now{};
    getrlimit(resource, &now);
    now.rlim_cur = now.rlim_max = std::min(most, now.rlim_max);
    checked(setrlimit(resource, &now), "set a limit");
}

void limit_resources(const Plan& plan) {
    limit(RLIMIT_CORE, 0);
    limit(RLIMIT_STACK, 8 * mebibyte);
    limit(RLIMIT_NOFILE, 1024);
    // Not RLIMIT_AS, because CUDA reserves terabytes of addresses.
    limit(RLIMIT_DATA, plan.memory_mib * mebibyte);
    // The watcher acts first on these two, and can say why.
    limit(RLIMIT_FSIZE, 2 * most_file_mib * mebibyte);
    limit(RLIMIT_CPU, 2 * plan.seconds + 5);
    // If the machine runs short, it should end this and not the grader.
    std::ofstream("/proc/self/oom_score_adj") << 1000;
}

using namespace landlock;

void allow(long ruleset, const std::string& path, std::uint64_t access) {
    if (!fs::is_directory(path)) access &= execute | write_file | read_file;
    const Rule rule{access, checked(open(path.c_str(), O_PATH | O_CLOEXEC), "open " + path)};
    checked(syscall(add_rule, ruleset, path_beneath, &rule, 0), "allow " + path);
    close(rule.parent);
}

void enter_landlock(const Plan& plan) {
    checked(syscall(create_ruleset, nullptr, 0, ask_version), "use Landlock on this kernel");
    // The filter covers what later versions added, so that every kernel behaves alike.
    const std::uint64_t handled = everything;
    const long ruleset = checked(syscall(create_ruleset, &handled, sizeof handled, 0), "add rules");
    constexpr std::uint64_t read = read_file | read_folder;
    for (const std::string& path : plan.readable) allow(ruleset, path, read | execute);
    for (const std::string& path : plan.devices) allow(ruleset, path, read | write_file);
    // NVIDIA's driver names its threads there, and will not start if it cannot.
    allow(ruleset, "/proc/self", plan.role == Plan::Role::gpu ? read | write_file : read);
    allow(ruleset, plan.scratch,
          read | write_file | remove_folder | remove_file | make_folder | make_file);
    checked(syscall(landlock::restrict_self, ruleset, 0), "enter Landlock");
}

/// A uid that no account and no other confined process has, since it comes from our pid.
uid_t spare_uid() {
    // Some programs take a uid for a signed number.
    std::uint64_t end = 0x7000'0000;
    std::uint64_t span = 1 << 22;
    // A container may map only a few.
    std::ifstream map("/proc/self/uid_map");
    for (std::uint64_t first = 0, outside = 0, count = 0; map >> first >> outside >> count;) {
        if (first + count >= end || count < 1 << 16) continue;
        constexpr std::uint64_t kept_for_nobody = 16;
        end = first + count - kept_for_nobody;
        span = count / 2;
    }
    return static_cast<uid_t>(end - getpid() % span);
}

void become_another_user(const Plan& plan) {
    if (geteuid() != 0) throw std::runtime_error("only root can become another user");
    const uid_t uid = spare_uid();
    checked(lchown(plan.scratch.c_str(), uid, uid), "hand over the scratch folder");
    for (const fs::path& path : fs::recursive_directory_iterator(plan.scratch))
        checked(lchown(path.c_str(), uid, uid), "hand over the scratch folder");
    checked(setgroups(0, nullptr), "leave root's groups");
    checked(setresgid(uid, uid, uid), "change group");
    checked(setresuid(uid, uid, uid), "change user");
    limit(RLIMIT_NPROC, 4 * most_threads);
    if (plan.role == Plan::Role::gpu && !plan.writes_files) limit(RLIMIT_FSIZE, 0);

    for (const std::string& path : plan.secrets) {
        std::error_code closed;
        if (access(path.c_str(), fs::is_directory(path, closed) ? X_OK : R_OK) == 0)
            throw std::runtime_error("other users can read " + path + "; chmod o= would close it");
    }
}

/// With no new privileges, not even root gets them back by starting a program.
void drop_capabilities() {
    __user_cap_header_struct header{_LINUX_CAPABILITY_VERSION_3, 0};
    const std::array<__user_cap_data_struct, _LINUX_CAPABILITY_U32S_3> none{};
    checked(syscall(SYS_capset, &header, none.data()), "drop capabilities");
}

}  // namespace

void restrict_self(const Plan& plan) {
    // The watcher's setting would leave /proc/self owned by root.
    prctl(PR_SET_DUMPABLE, 1);
    limit_resources(plan);
    if (plan.mechanism == Plan::Mechanism::none) return;
    checked(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), "give up new privileges");
    if (plan.mechanism == Plan::Mechanism::landlock) enter_landlock(plan);
    if (plan.mechanism == Plan::Mechanism::user) become_another_user(plan);
    drop_capabilities();
}

}  // namespace cudalab::confine
