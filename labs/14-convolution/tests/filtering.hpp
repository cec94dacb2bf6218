/// @file
/// What the tests of the image filters share: the expected image, and the usual ways to miss it.
#pragma once

#include <cfloat>
#include <cmath>
#include <labkit/labkit.hpp>
#include <numeric>

/// An image, and the square filter to apply to it.
struct Filtering {
    std::vector<float> pixels;
    int width;
    std::vector<float> weights;

    int height() const { return static_cast<int>(pixels.size()) / width; }
    int side() const { return static_cast<int>(std::lround(std::sqrt(weights.size()))); }
    int radius() const { return side() / 2; }
    bool is_near_an_edge(int x, int y) const {
        return std::min({x, y, width - 1 - x, height() - 1 - y}) < radius();
    }

    std::vector<float> result() const {
        const int rows = height();
        const int reach = radius();
        std::vector<float> sums(pixels.size());
        for (int at = 0; at < width * rows; ++at) {
            double sum = 0;
            const float* weight = weights.data();
            for (int dy = -reach; dy <= reach; ++dy) {
                const int row = std::clamp(at / width + dy, 0, rows - 1) * width;
                for (int dx = -reach; dx <= reach; ++dx)
                    sum +=
                        double{*weight++} * pixels[row + std::clamp(at % width + dx, 0, width - 1)];
            }
            sums[at] = static_cast<float>(sum);
        }
        return sums;
    }

    /// This bounds the rounding of the products' sum, in any order, fused or not.
    labkit::Tolerance rounding() const {
        double magnitudes = 0;
        for (const float weight : weights) magnitudes += std::abs(weight);
        const float largest =
            std::ranges::max(labkit::each(pixels, [](float pixel) { return std::abs(pixel); }));
        return {.absolute = (side() * side() + 1) * magnitudes * largest * FLT_EPSILON};
    }
};

/// Small whole numbers, whose sums are exact and easy to check by hand.
inline Filtering easy_filtering(int width, int height, int radius) {
    const int side = 2 * radius + 1;
    auto pixels = labkit::random_values<float>(width * height, 1, 99);
    return {std::move(pixels), width, labkit::random_values<float>(side * side, 1, 9)};
}

inline Filtering filtering_of_fractions(int width, int height, int radius) {
    const int side = 2 * radius + 1;
    auto pixels = labkit::random_fractions(width * height, -1, 1);
    return {std::move(pixels), width, labkit::random_fractions(side * side, -1, 1)};
}

/// A sentence on the pattern of an image's wrong pixels, or nothing if it has none that we know.
inline std::string pattern_of_errors(const Filtering& task, const std::vector<float>& actual,
                                     const std::vector<float>& expected) {
    const labkit::Tolerance rounding = task.rounding();
    const auto is_close = [&](float one, float other) { return rounding.accepts(one, other); };
    if (std::ranges::equal(actual, expected, is_close)) return "";

    Filtering flipped = task;
    std::ranges::reverse(flipped.weights);
    if (std::ranges::equal(actual, flipped.result(), is_close))
        return "Your image is what the filter gives when it is flipped: left for right, and top "
               "for bottom.";
    Filtering transposed = task;
    const int side = task.side();
    for (int at = 0; at < side * side; ++at)
        transposed.weights[at] = task.weights[at % side * side + at / side];
    if (std::ranges::equal(actual, transposed.result(), is_close))
        return "Your image is what the filter gives when its rows and columns change places.";

    bool has_inside = false;
    for (int at = 0; at < std::ssize(actual); ++at) {
        if (task.is_near_an_edge(at % task.width, at / task.width)) continue;
        if (!is_close(actual[at], expected[at])) return "";
        has_inside = true;
    }
    return has_inside
               ? "Every wrong pixel is so near an edge that its window reaches outside the image."
               : "";
}

inline void require_filtered(const Filtering& task, const labkit::Array<float>& out) {
    using namespace labkit;
    const std::vector<float> expected = task.result();
    const std::string pattern = pattern_of_errors(task, out.values(), expected);
    const auto is_right =
        Holds(expected)
            .within(task.rounding())
            .in_rows_of(task.width)
            .given(because("that is the weighted sum of the " + show(task.side()) + " by " +
                           show(task.side()) + " pixels around it"));
    if (!pattern.empty()) {
        INFO(pattern);
        REQUIRE_THAT(out, is_right);
    }
    REQUIRE_THAT(out, is_right);
    REQUIRE_THAT(out, IsWrittenInParallel(16));
}

/// Calls the `convolve` of the first two exercises.
/// @param prepares Is matched before the image is, since a wrong pixel would not show its cause.
inline labkit::Run require_convolved(
    const Filtering& task, labkit::Scenario scenario = {},
    const std::optional<labkit::Expectation<labkit::Run>>& prepares = {}) {
    using namespace labkit;
    const Function<void(const float*, float*, int, int, const float*, int)> convolve(
        "convolve", std::move(scenario));
    DeviceArray in("in", task.pixels);
    in.set_row_length(task.width);
    DeviceArray filter("filter", task.weights);
    filter.set_row_length(task.side());
    DeviceArray<float> out("out", Unset{task.width * task.height()});
    out.set_row_length(task.width);
    Run run = convolve(in, out, task.width, task.height(), filter, task.radius());
    if (prepares) REQUIRE_THAT(run, *prepares);
    require_filtered(task, out);
    return run;
}

/// An answer that keeps the filter in constant memory must copy it for each call.
inline void require_second_filter_used() {
    using namespace labkit;
    const Function<void(const float*, float*, int, int, float*, const float*)> convolve_twice(
        "test_convolving_twice", {.story = "which calls yours twice, with new weights in between"});
    const Filtering task = easy_filtering(64, 64, 3);
    DeviceArray in("in", task.pixels);
    DeviceArray filter("filter", easy_filtering(1, 1, 3).weights);
    DeviceArray second_filter("second_filter", task.weights);
    DeviceArray<float> out("out", Unset{task.width * task.height()});
    convolve_twice(in, out, task.width, task.height(), filter, second_filter);
    INFO("Each call must use the weights that the array holds then, and not an earlier call's.");
    require_filtered(task, out);
}
