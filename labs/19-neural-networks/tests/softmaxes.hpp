/// @file
/// What the tests of the two softmaxes share.
#pragma once

#include <numeric>

#include "rows.hpp"

/// Calls the answer on a matrix, and requires the softmax of each row.
inline labkit::Run require_softmax(const std::vector<float>& matrix, int columns,
                                   bool counts_traffic = false) {
    using namespace labkit;
    const Function<void(const float*, float*, int, int)> softmax(
        "softmax", {.counts_traffic = counts_traffic});
    const int n = static_cast<int>(matrix.size());
    DeviceArray in("in", matrix);
    DeviceArray<float> out("out", Unset{n});
    Run run = softmax(in, out, n / columns, columns);

    const auto describe = [&](std::size_t at) {
        const int start = static_cast<int>(at) / columns * columns;
        const float largest = *std::max_element(&matrix[start], &matrix[start] + columns);
        std::string reason = "in[" + show(at) + "] is " + show(matrix[at]) +
                             ", and the row's largest value is " + show(largest);
        const std::vector<float> results = out.values();
        const double sum = std::accumulate(&results[start], &results[start] + columns, 0.0);
        if (out.is_unchanged(at) || !std::isfinite(sum) || std::abs(sum - 1) < 1e-4) return reason;
        return reason + ".\nThe row's results add up to " + roughly(sum) + ", and not to 1";
    };
    REQUIRE_THAT(out, Holds(narrowed(reference::softmax(widened(matrix), columns)))
                          .within({.absolute = 1e-9, .relative = 1e-4})
                          .in_rows_of(columns)
                          .given(describe));
    require_unchanged(in);
    require_rows_shared(run, out, columns);
    REQUIRE_THAT(run, HasNo(Kind::leak));
    return run;
}

inline labkit::Run require_softmax(int rows, int columns, bool counts_traffic = false) {
    return require_softmax(labkit::random_fractions(rows * columns, -4, 4), columns,
                           counts_traffic);
}

inline void require_softmax_of_any_length() {
    require_softmax({1, 2, 3, 4, 0, 0, 0, 0}, 4);
    for (const int columns : {1000, 1, 31, 32, 33, 257, 1025}) require_softmax(3, columns);
    require_softmax(11, 20);
}

inline void require_softmax_of_large_values() {
    require_softmax({100, 101, 102, 103}, 4);
    require_softmax(labkit::random_fractions(2 * 100, 9990, 10'000), 100);
    // A maximum that leaves a few values out does no harm, unless one of them is far the largest.
    constexpr int columns = 1100;
    const std::array peaks{0, 31, 45, 250, 511, 1023, columns - 1};
    auto matrix = labkit::random_fractions(columns * peaks.size(), -4, 4);
    for (std::size_t row = 0; row < peaks.size(); ++row) matrix[row * columns + peaks[row]] = 200;
    require_softmax(matrix, columns);
}

inline void require_softmax_of_negative_values() {
    require_softmax({-203, -202, -201, -200}, 4);
    require_softmax(labkit::random_fractions(2 * 600, -10'000, -9990), 600);
    require_softmax({-INFINITY, 1, -INFINITY, 2}, 4);
    // Whole warps meet nothing else: at the start of one row, and at the end of the other.
    auto masked = labkit::random_fractions(2 * 1200, -4, 4);
    std::fill(masked.begin(), masked.begin() + 1100, -INFINITY);
    std::fill(masked.end() - 1190, masked.end(), -INFINITY);
    require_softmax(masked, 1200);
}
