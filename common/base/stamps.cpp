#include "base/stamps.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>

namespace cudalab {
namespace {

using std::chrono::nanoseconds;
using std::chrono::seconds;

nanoseconds since_epoch(const timespec& time) {
    return seconds(time.tv_sec) + nanoseconds(time.tv_nsec);
}

struct State {
    std::string stamp = "absent";
    nanoseconds changed{};
};

State state_of(const std::string& path) {
    struct stat file{};
    if (stat(path.c_str(), &file) != 0) return {};
    // Some drives keep dates only to the nearest two seconds.
    const seconds rounding(file.st_ctim.tv_nsec == 0 ? 2 : 0);
    // A copy or an archive can bring back a file's date, but not the date of its last change.
    return {fmt::format("{} {} {} {}", file.st_ino, file.st_size, since_epoch(file.st_mtim).count(),
                        since_epoch(file.st_ctim).count()),
            since_epoch(file.st_ctim) + rounding};
}

}  // namespace

std::string stamp_of(const fs::path& file) {
    return fmt::format("{} {}\n", file.string(), state_of(file).stamp);
}

bool Stamps::add(const std::string& path, nanoseconds time) {
    if (by_path.contains(path)) return true;
    const State state = state_of(path);
    by_path[path] = state.stamp;
    return state.changed < time;
}

bool Stamps::are_current() const {
    return std::ranges::all_of(
        by_path, [](const auto& entry) { return state_of(entry.first).stamp == entry.second; });
}

nanoseconds file_clock_now() {
    timespec now{};
    clock_gettime(CLOCK_REALTIME_COARSE, &now);
    return since_epoch(now);
}

}  // namespace cudalab
