/// @file
/// The clocks of a place, which daylight saving moves.
#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <vector>

#include "base/files.hpp"

namespace cudalab::grading {

/// A moment, in UTC.
using Time = std::chrono::sys_seconds;
/// What a clock shows.
using ClockTime = std::chrono::local_seconds;

/// std::chrono has time zones only from g++ 13, so this asks the C library.
class TimeZone {
public:
    /// Clocks that are always this far ahead of UTC.
    explicit TimeZone(std::chrono::minutes utc_offset = {});

    /// A zone of the tz database, such as Europe/Berlin. It changes `TZ` for a moment, so call it
    /// before any thread starts.
    /// @throws UsageError if this machine has no such zone.
    explicit TimeZone(const std::string& name);

    /// Empty for a fixed offset.
    const std::string& name() const { return name_; }
    /// The file of a zone that has a name.
    fs::path file() const;

    std::chrono::seconds offset_at(Time moment) const;
    ClockTime clock_at(Time moment) const;

    /// When clocks show this, earliest first: never if they skip it, and twice if they go back.
    std::vector<Time> moments_at(ClockTime clock) const;

    /// The same time of day, so many days later. If that is unclear, it is the later reading.
    Time days_after(Time moment, int days) const;

private:
    std::string name_;
    std::map<Time, std::chrono::seconds> offsets_;  ///< Each from its moment on.
};

}  // namespace cudalab::grading
