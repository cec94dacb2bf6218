#include "base/stamps.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <set>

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

/// Of a file's bytes, or of the names in a folder. It outlasts a new clone, or a new install.
std::string content_hash(const std::string& path) try {
    const std::hash<std::string> hash;
    if (fs::is_regular_file(path)) return fmt::format("file {:x}", hash(read_file(path)));
    if (!fs::is_directory(path)) return "none";
    std::string names;
    for (const fs::path& entry : std::set<fs::path>(fs::directory_iterator(path), {}))
        names += entry.filename().string() + '/';
    return fmt::format("folder {:x}", hash(names));
} catch (const std::runtime_error&) {
    return "unreadable";
}

}  // namespace

std::string stamp_of(const fs::path& file) {
    return fmt::format("{} {}\n", file.string(), state_of(file).stamp);
}

bool Stamps::add(const std::string& path, nanoseconds time) {
    if (by_path.contains(path)) return true;
    // Read first, so that a change while it is read shows in the dates.
    const std::string content = content_hash(path);
    const State state = state_of(path);
    by_path[path] = state.stamp + '\n' + content;
    return state.changed < time;
}

bool Stamps::are_current() const {
    return std::ranges::all_of(by_path, [](const auto& entry) {
        const auto& [path, stamp] = entry;
        return stamp.starts_with(state_of(path).stamp + '\n') ||
               stamp.ends_with('\n' + content_hash(path));
    });
}

nanoseconds file_clock_now() {
    timespec now{};
    clock_gettime(CLOCK_REALTIME_COARSE, &now);
    return since_epoch(now);
}

}  // namespace cudalab
