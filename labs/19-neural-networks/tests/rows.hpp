/// @file
/// What the tests of the row-by-row layers share.
#pragma once

#include <labkit/labkit.hpp>
#include <labkit/matchers/workload.hpp>

#include "reference.hpp"

/// More than the y or z of a grid can hold. A block for each would take too long to simulate.
inline constexpr int many_rows = 70'000;
inline const labkit::Scenario launch_only{.skips_kernels = true};

inline reference::Values widened(const std::vector<float>& values) {
    return {values.begin(), values.end()};
}

inline std::vector<float> narrowed(const reference::Values& values) {
    return labkit::each(values, [](double value) { return static_cast<float>(value); });
}

/// A statistic for a message, with no more digits than a reader needs.
inline std::string roughly(double value) {
    std::array<char, 32> text{};
    std::snprintf(text.data(), text.size(), "%.6g", value);
    return text.data();
}

inline void require_unchanged(const labkit::Array<float>& input) {
    REQUIRE_THAT(input,
                 labkit::Holds(input.initial_values()).given(labkit::because("it is an input")));
}

/// A long row needs at least a warp, in every pass over it.
inline void require_rows_shared(const labkit::Run& run, const labkit::Array<float>& out,
                                int columns) {
    if (columns < 1000 || run.counted_traffic) return;
    const int for_each_lane = columns / 32 + 8;
    REQUIRE_THAT(out, labkit::IsWrittenInParallel(for_each_lane));
    REQUIRE_THAT(run, labkit::TakesAtMostSteps(std::uint64_t{20} * for_each_lane));
}

/// A budget of so many coalesced passes over a matrix.
inline auto TakesPasses(labkit::Counter counter, double passes, int floats,
                        const std::string& why) {
    using labkit::show;
    const int sectors = floats / 8;
    return labkit::StaysWithin(counter, static_cast<std::uint64_t>(passes * sectors),
                               "One coalesced pass over " + show(floats) + " floats is " +
                                   show(sectors) + " sectors.\n" + why);
}
