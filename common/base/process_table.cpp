#include "base/process_table.hpp"

#include <unistd.h>

#include <ctime>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <sstream>
#include <utility>
#include <vector>

namespace cudalab {
namespace {

namespace fs = std::filesystem;

/// The fields of /proc/PID/stat, counted from the one after the name.
enum Field {
    state = 0,
    parent = 1,
    first_time = 11,
    last_time = 14,
    threads = 17,
    resident_pages = 21
};

std::vector<std::string> fields_of(const fs::path& task) {
    std::string text;
    std::getline(std::ifstream(task / "stat"), text, '\0');
    // The name is in brackets, and may hold any character.
    std::istringstream fields(text.substr(text.rfind(')') + 1));
    return {std::istream_iterator<std::string>(fields), {}};
}

/// Finer than the clock ticks of /proc.
std::chrono::nanoseconds processor_time(int pid) {
    clockid_t clock{};
    timespec time{};
    if (clock_getcpuclockid(pid, &clock) == 0) clock_gettime(clock, &time);
    return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

}  // namespace

std::vector<int> all_processes() {
    std::vector<int> found;
    for (const fs::path& entry : fs::directory_iterator("/proc")) {
        const auto pid = static_cast<int>(std::strtol(entry.filename().c_str(), nullptr, 10));
        if (pid > 0) found.push_back(pid);
    }
    return found;
}

int parent_of(int pid) {
    const std::vector<std::string> fields = fields_of("/proc/" + std::to_string(pid));
    return fields.size() > parent ? std::stoi(fields[parent]) : 0;
}

Usage& Usage::operator+=(const Usage& other) {
    time += other.time;
    memory += other.memory;
    threads += other.threads;
    busy = busy || other.busy;
    return *this;
}

Usage usage_of(int pid) {
    const fs::path process = "/proc/" + std::to_string(pid);
    Usage usage;
    std::error_code gone;
    // Thread by thread, because the first shows no memory once it has ended.
    for (fs::directory_iterator at(process / "task", gone), end; at != end; at.increment(gone)) {
        const std::vector<std::string> task = fields_of(at->path());
        if (task.size() <= resident_pages) continue;
        usage.memory = std::max(usage.memory, std::stoul(task[resident_pages]) * getpagesize());
        usage.busy = task[state] == "R" || task[state] == "D";
        if (usage.busy) break;
    }
    const std::vector<std::string> whole = fields_of(process);
    if (whole.size() <= resident_pages) return {};
    const auto tick = std::chrono::nanoseconds(std::chrono::seconds(1)) / sysconf(_SC_CLK_TCK);
    for (int field = first_time; field <= last_time; ++field)
        usage.time += std::stol(whole[field]) * tick;
    usage.threads = std::stoul(whole[threads]);
    return usage;
}

Stopwatch::Stopwatch(int pid) : pid_(pid), used_at_start_(processor_time(pid)) {}

void Stopwatch::look() {
    const auto now = std::chrono::steady_clock::now();
    if (now - last_look_ < look_interval) return;
    // A longer gap means that we were held up ourselves, or that the whole job was suspended.
    const auto gap = std::min<std::chrono::nanoseconds>(now - last_look_, 2 * look_interval);
    last_look_ = now;
    elapsed_ += gap;

    const auto before = std::exchange(used_, std::max(used_, processor_time(pid_)));
    const bool busy = usage_of(pid_).busy;
    if (!busy) asleep_ += gap - std::min(gap, used_ - before);
    idle_ = busy || used_ != before ? std::chrono::nanoseconds{} : idle_ + gap;
}

}  // namespace cudalab
