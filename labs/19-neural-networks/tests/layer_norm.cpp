#include "rows.hpp"

using namespace labkit;

namespace {

const Function<void(const float*, const float*, const float*, float*, int, int, float)> layer_norm(
    "layer_norm");

struct Normalisation {
    float epsilon = 1e-5F;
    double tolerance = 2e-4;
    bool counts_traffic = false;
};

Run require_normalised(const std::vector<float>& matrix, int columns, Normalisation how = {}) {
    const int n = static_cast<int>(matrix.size());
    DeviceArray in("in", matrix);
    DeviceArray gain("gain", random_fractions(columns, 0.5, 2));
    DeviceArray bias("bias", random_fractions(columns, -1, 1));
    DeviceArray<float> out("out", Unset{n});
    Run run = layer_norm.with({.counts_traffic = how.counts_traffic})(
        in, gain, bias, out, n / columns, columns, how.epsilon);
    const reference::Values values = widened(matrix);
    const auto describe = [&](std::size_t at) {
        const std::size_t column = at % columns;
        const auto [mean, variance] = reference::moments_of(&values[at - column], columns);
        return "in[" + show(at) + "] is " + show(matrix[at]) + ".\nIts row has the mean " +
               roughly(mean) + " and the variance " + roughly(variance) +
               ".\nIts column has the gain " + roughly(gain[column]) + " and the bias " +
               roughly(bias[column]);
    };
    const reference::Values expected =
        reference::layer_norm(values, widened(gain.values()), widened(bias.values()), how.epsilon);
    REQUIRE_THAT(out, Holds(narrowed(expected))
                          .within({.absolute = how.tolerance})
                          .in_rows_of(columns)
                          .given(describe));
    require_unchanged(in);
    require_rows_shared(run, out, columns);
    return run;
}

Run require_normalised(int rows, int columns, Normalisation how = {}) {
    auto matrix = random_fractions(rows * columns, -2, 2);
    // Each row gets a mean and a spread of its own.
    for (int at = 0; at < rows * columns; ++at) {
        const auto level = static_cast<float>(at / columns % 5 + 1);
        matrix[at] = matrix[at] * level + 4 - level;
    }
    return require_normalised(matrix, columns, how);
}

}  // namespace

TEST_CASE("rows of any length are normalised", "[points=3]") {
    require_normalised({1, 1, 5, 5, -2, 0, 4, 6}, 4);
    for (const int columns : {1000, 31, 32, 33, 257, 1025}) require_normalised(3, columns);
    require_normalised(11, 20);
    INFO(after_small_sizes);
    require_normalised(2, 8192);
    require_normalised(41, 1700);
}

TEST_CASE("epsilon is added to the variance", "[points=1]") {
    require_normalised(std::vector<float>(8, 0.5F), 8);
    require_normalised({0.25F, -0.125F}, 1);
    require_normalised(random_fractions(2 * 40, -0.01, 0.01), 40);
    require_normalised(2, 40, {.epsilon = 0.25F});
}

TEST_CASE("a large mean does not spoil the variance", "[points=2]") {
    INFO("The mean is far larger than the spread here. A float keeps only about 7 digits.");
    for (const int columns : {64, 1000})
        require_normalised(random_fractions(3 * columns, 999, 1001), columns, {.tolerance = 0.01});
}

TEST_CASE("each row is read once, and written once", "[points=2][speed]") {
    for (const int columns : {1024, 8192}) {
        const Run run = require_normalised(2, columns, {.counts_traffic = true});
        REQUIRE_THAT(run, TakesPasses(Counter::global_load_sectors, 3, 2 * columns,
                                      "You may read that much of in, of gain and of bias."));
        REQUIRE_THAT(run, TakesPasses(Counter::global_store_sectors, 1, 2 * columns,
                                      "You may write in one pass."));
    }
}

TEST_CASE("the launch is valid for very many rows") {
    DeviceArray in("in", random_fractions(many_rows, -4, 4));
    DeviceArray gain("gain", std::vector{2.0F});
    DeviceArray bias("bias", std::vector{1.0F});
    DeviceArray<float> out("out", Unset{many_rows});
    REQUIRE_THAT(layer_norm.with(launch_only)(in, gain, bias, out, many_rows, 1, 1e-5F),
                 MakesNoMistakes());
}
