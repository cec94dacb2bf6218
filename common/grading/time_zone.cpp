#include "grading/time_zone.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ctime>
#include <set>

#include "base/errors.hpp"
#include "base/spelling.hpp"

namespace cudalab::grading {
namespace {

fs::path zone_folder() {
    const char* chosen = std::getenv("TZDIR");
    return chosen != nullptr && *chosen != '\0' ? chosen : "/usr/share/zoneinfo";
}

/// Only names such as Europe/Berlin, and UTC. Others mislead: EST has no summer time, and
/// Etc/GMT+1 is behind UTC.
std::vector<std::string> zone_names() {
    const fs::path folder = zone_folder();
    std::vector<std::string> names;
    std::error_code absent;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder, absent)) {
        const std::string name = entry.path().lexically_relative(folder);
        const bool is_place = name.find('/') != std::string::npos && !name.starts_with("Etc/") &&
                              std::isupper(static_cast<unsigned char>(name.front())) != 0;
        if ((is_place || name == "UTC") && entry.is_regular_file()) names.push_back(name);
    }
    return names;
}

void require_zone(const std::string& name) {
    const std::vector<std::string> names = zone_names();
    if (std::ranges::count(names, name) != 0) return;
    if (names.empty()) {
        throw UsageError(fmt::format("there are no time zones in {}. Install the package tzdata.",
                                     zone_folder().string()));
    }
    throw UsageError(fmt::format("{:?} is not a time zone such as \"Europe/Berlin\".{}", name,
                                 suggestion(name, names)));
}

/// Makes the C library's local time that of a zone, for as long as it lives.
class LocalZone {
public:
    explicit LocalZone(const fs::path& file) {
        if (const char* zone = std::getenv("TZ")) before_ = zone;
        setenv("TZ", (":" + fs::absolute(file).string()).c_str(), 1);
        tzset();
    }
    LocalZone(const LocalZone&) = delete;
    LocalZone& operator=(const LocalZone&) = delete;
    ~LocalZone() {
        before_ ? setenv("TZ", before_->c_str(), 1) : unsetenv("TZ");
        tzset();
    }

private:
    std::optional<std::string> before_;
};

std::chrono::seconds local_offset_at(Time moment) {
    const std::time_t since_1970 = moment.time_since_epoch().count();
    std::tm local{};
    localtime_r(&since_1970, &local);
    return std::chrono::seconds(local.tm_gmtoff);
}

}  // namespace

TimeZone::TimeZone(std::chrono::minutes utc_offset) : offsets_{{Time::min(), utc_offset}} {}

TimeZone::TimeZone(const std::string& name) : name_(name) {
    using namespace std::chrono;
    require_zone(name);
    const LocalZone zone(file());
    const sys_days first = year(2000) / 1 / 1;
    offsets_[Time::min()] = local_offset_at(first);
    for (sys_days day = first; day < sys_days(year(2100) / 1 / 1); day += days(1)) {
        if (local_offset_at(day + days(1)) == offset_at(day)) continue;
        Time change = day;
        while (local_offset_at(change) == offset_at(day)) change += minutes(15);
        while (local_offset_at(change - minutes(1)) != offset_at(day)) change -= minutes(1);
        offsets_[change] = local_offset_at(change);
    }
}

fs::path TimeZone::file() const {
    return zone_folder() / name_;
}

std::chrono::seconds TimeZone::offset_at(Time moment) const {
    return std::prev(offsets_.upper_bound(moment))->second;
}

ClockTime TimeZone::clock_at(Time moment) const {
    return ClockTime(moment.time_since_epoch() + offset_at(moment));
}

std::vector<Time> TimeZone::moments_at(ClockTime clock) const {
    const Time as_if_utc(clock.time_since_epoch());
    std::set<Time> moments;
    for (const int days : {-1, 1}) {
        const Time moment = as_if_utc - offset_at(as_if_utc + std::chrono::days(days));
        if (clock_at(moment) == clock) moments.insert(moment);
    }
    return {moments.begin(), moments.end()};
}

Time TimeZone::days_after(Time moment, int days) const {
    if (days == 0) return moment;
    const ClockTime clock = clock_at(moment) + std::chrono::days(days);
    if (const std::vector<Time> moments = moments_at(clock); !moments.empty())
        return moments.back();
    const Time as_if_utc(clock.time_since_epoch());
    return as_if_utc - offset_at(as_if_utc - std::chrono::days(1));
}

}  // namespace cudalab::grading
