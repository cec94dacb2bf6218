/// @file
/// What the tests of the two transposes share.
#pragma once

#include <labkit/labkit.hpp>

/// Launches the answer on a matrix, and requires its transpose.
inline labkit::Run require_transposed(const std::vector<float>& matrix, int width,
                                      bool counts_traffic = false) {
    using namespace labkit;
    const int height = static_cast<int>(matrix.size()) / width;
    const Kernel<const float*, float*, int, int> transpose("transpose",
                                                           {.counts_traffic = counts_traffic});
    const auto source_of = [&](std::size_t at) { return at % height * width + at / height; };
    std::vector<float> expected(matrix.size());
    for (std::size_t at = 0; at < matrix.size(); ++at) expected[at] = matrix[source_of(at)];

    DeviceArray in("in", matrix);
    DeviceArray<float> out("out", Unset{width * height});
    Run run = transpose.launch({{blocks_for(width, 32), blocks_for(height, 32)}, {32, 8}}, in, out,
                               width, height);
    REQUIRE_THAT(out, Holds(expected).in_rows_of(height).given([&](std::size_t at) {
        return "that is in[" + show(source_of(at)) + "] (x = " + show(at / height) +
               ", y = " + show(at % height) + ")";
    }));
    if (!counts_traffic) REQUIRE_THAT(out, IsWrittenInParallel(4));
    return run;
}

inline labkit::Run require_transposed(int width, int height, bool counts_traffic = false) {
    return require_transposed(labkit::distinct_floats(width * height, -20'000, 20'000), width,
                              counts_traffic);
}

inline void require_whole_tiles_transposed() {
    require_transposed(32, 32);
    require_transposed(96, 64);
    require_transposed(32, 64);
    INFO(labkit::after_easy_values);
    require_transposed(labkit::full_range<float>(64 * 32), 64);
}

inline void require_partial_tiles_transposed() {
    require_transposed(70, 37);
    require_transposed(5, 65);
    require_transposed(33, 1);
    require_transposed(1, 1);
    INFO(labkit::after_small_sizes);
    require_transposed(labkit::random_fractions(300 * 230, -1, 1), 300);
    // Thousands of tiles. Only the optimised build is sure to stay within the limit on work.
    const auto large = labkit::random_fractions(2 * labkit::large_size, -1, 1);
    for (const int width : {labkit::large_size, 2}) require_transposed(large, width, true);
}

/// Counts on a matrix of whole tiles, whose rows all start on a sector.
inline labkit::Run counted_transpose() {
    return require_transposed(96, 64, true);
}

inline auto MovesEachSectorOnce(labkit::Counter counter) {
    return labkit::StaysWithin(counter, 768,
                               "A sector holds 8 floats, so 96 × 64 floats fill 768 of them.");
}
