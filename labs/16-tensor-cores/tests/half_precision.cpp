#include <labkit/matchers/workload.hpp>

#include "halves.hpp"

using namespace labkit;

namespace {

const Kernel<const float*, half*, int> to_half("to_half");
const Kernel<const half*, const half*, float*, int, int> matvec("matvec");

constexpr float largest_half = 65504;

void require_converted(const std::vector<float>& values, int block_size = 256) {
    const int n = static_cast<int>(values.size());
    DeviceArray in("in", values);
    DeviceArray<half> out("out", Unset{n});
    to_half.launch({blocks_for(n, block_size), block_size}, in, out, n);
    const auto clamped =
        each(values, [](float value) { return std::clamp(value, -largest_half, largest_half); });
    REQUIRE_THAT(out, Holds(as_halves(clamped)).given(in));
    REQUIRE_THAT(out, IsWrittenInParallel());
}

void require_matvec(const std::vector<float>& weights, const std::vector<float>& factors,
                    double relative_tolerance = 0) {
    const int columns = static_cast<int>(factors.size());
    const int rows = static_cast<int>(weights.size()) / columns;
    MatrixProduct product = product_of(weights, factors, columns);
    if (relative_tolerance != 0) product.rounding = {.relative = relative_tolerance};
    DeviceArray matrix("matrix", as_halves(weights));
    DeviceArray x("x", as_halves(factors));
    DeviceArray<float> y("y", Unset{rows});
    const Run run = matvec.launch({blocks_for(rows, 8), 256}, matrix, x, y, rows, columns);
    REQUIRE_THAT(y, Holds(product.values).within(product.rounding).given([](std::size_t row) {
        return "that is row " + labkit::show(row) + " of matrix times x";
    }));
    REQUIRE_THAT(y, IsWrittenInParallel());
    // A lane reads a 32nd of the row and of x, perhaps one half at a time.
    REQUIRE_THAT(run, TakesAtMostSteps(columns / 8 + 64));
}

void require_matvec(int rows, int columns, Inputs inputs) {
    const auto weights = inputs(rows * columns);
    require_matvec(weights, inputs(columns));
}

std::vector<float> ones_and_twos(int n) {
    return random_values<float>(n, 1, 2);
}

}  // namespace

TEST_CASE("to_half rounds each float to the nearest half") {
    require_converted(random_values<float>(33, -2000, 2000), 32);
    require_converted(random_fractions(large_size, -4, 4));
    require_converted({0, 1e-6F, -1e-9F, 2049, 2051, largest_half, -largest_half});
}

TEST_CASE("to_half gives the largest half in place of infinity", "[points=1]") {
    require_converted({1, 65519, 65520, 70000, -70000, -1});
    require_converted(full_range<float>(300));
}

TEST_CASE("matvec multiplies small numbers, in matrices of any shape") {
    require_matvec(8, 64, ones_and_twos);
    require_matvec(3, 2, ones_and_twos);
    require_matvec(21, 202, ones_and_twos);
    INFO(after_small_sizes);
    require_matvec(340, 200, ones_and_twos);
}

TEST_CASE("a long sum keeps its small terms", "[points=2]") {
    // Each lane first meets a large term, and then many small ones. Floats add them exactly.
    std::vector<float> weights(4096, 1);
    std::fill_n(weights.begin(), 256, 2048);
    INFO("A half has 11 significant bits. From 2048 up, adding 1 to it changes nothing.");
    require_matvec(weights, std::vector<float>(4096, 1), 1e-6);
}

TEST_CASE("a product can be too large, or too exact, for a half", "[points=1]") {
    {
        INFO("Every input fits a half, but no half is larger than 65504.");
        require_matvec(4, 64, [](int n) { return random_values<float>(n, 300, 2000); });
    }
    INFO("The product of two halves has 22 significant bits, and a half keeps only 11.");
    require_matvec(9, 66, fractions_for_halves);
}
