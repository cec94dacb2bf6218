/// @file
/// A mistake that the simulator saw, in words for the learner.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace cudalab::sim {

/// The class of a mistake.
enum class Kind {
    global_out_of_bounds,
    shared_out_of_bounds,
    local_out_of_bounds,
    misaligned_access,
    host_pointer_on_device,
    device_pointer_on_host,
    use_after_free,
    invalid_free,
    leak,
    symbol_misuse,
    uninitialized_global,
    uninitialized_shared,
    uninitialized_local,
    shared_race,
    global_race,
    stream_race,
    missing_sync,
    barrier_divergence,
    shuffle_mask,
    bad_launch_config,
    copy_size,
    copy_direction,
    failed_call,
    printf_format,
    printf_lost,
    assert_failed,
    trap,
    timeout,
    unsupported,
};

/// The public name of each Kind, in the same order.
inline constexpr auto kind_names = std::to_array<std::string_view>({
    "global-out-of-bounds",
    "shared-out-of-bounds",
    "local-out-of-bounds",
    "misaligned-access",
    "host-pointer-on-device",
    "device-pointer-on-host",
    "use-after-free",
    "invalid-free",
    "leak",
    "symbol-misuse",
    "uninitialized-global",
    "uninitialized-shared",
    "uninitialized-local",
    "shared-race",
    "global-race",
    "stream-race",
    "missing-sync",
    "barrier-divergence",
    "shuffle-mask",
    "bad-launch-config",
    "copy-size",
    "copy-direction",
    "failed-call",
    "printf-format",
    "printf-lost",
    "assert-failed",
    "trap",
    "timeout",
    "unsupported",
});
static_assert(kind_names.size() == static_cast<std::size_t>(Kind::unsupported) + 1);

/// The name used in JSON and on the command line.
constexpr std::string_view name_of(Kind kind) {
    return kind_names.at(static_cast<std::size_t>(kind));
}

/// A warning works on today's hardware but deserves a word. An error is undefined or wrong.
enum class Severity { warning, error };

/// A line of the learner's code.
struct Location {
    std::string file;
    int line = 0;

    bool operator==(const Location&) const = default;
};

/// One mistake, however many threads made it.
struct Finding {
    Kind kind = Kind::unsupported;
    Severity severity = Severity::error;
    std::string message;
    std::vector<Location> locations;  ///< At most four; the first is where it happened.
    std::uint64_t count = 1;          ///< How many threads or calls made it.
};

/// The first finding of a kind, or null.
inline const Finding* find_kind(const std::vector<Finding>& findings, Kind kind) {
    const auto found = std::ranges::find(findings, kind, &Finding::kind);
    return found == findings.end() ? nullptr : &*found;
}

}  // namespace cudalab::sim
