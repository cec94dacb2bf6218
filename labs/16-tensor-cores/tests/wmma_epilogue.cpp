#include "halves.hpp"

using namespace labkit;

namespace {

const Function<void(const half*, const half*, const float*, float*, int, int, int)> linear_relu(
    "linear_relu");

Run require_layer(int m, int k, int n, Inputs inputs = small_whole_numbers,
                  const Scenario& scenario = {}) {
    const auto left = inputs(m * k);
    const auto right = inputs(k * n);
    const auto offsets =
        inputs == small_whole_numbers ? distinct_floats(n, -400, 400) : random_fractions(n, -4, 4);
    MatrixProduct layer = product_of(left, right, k);
    for (std::size_t at = 0; at < layer.values.size(); ++at)
        layer.values[at] = std::max(layer.values[at] + offsets[at % n], 0.0F);
    // The bias is one more term of the sum, and may be its first.
    const float largest_bias = std::max(std::ranges::max(offsets), -std::ranges::min(offsets));
    layer.rounding.absolute += (k + 1) * double{largest_bias} * FLT_EPSILON;

    DeviceArray a("a", as_halves(left));
    DeviceArray b("b", as_halves(right));
    DeviceArray bias("bias", offsets);
    DeviceArray<float> c("c", Unset{m * n});
    Run run = linear_relu.with(scenario)(a, b, bias, c, m, k, n);
    REQUIRE_THAT(c, HoldsProduct(layer, ", plus that column's bias, after ReLU"));
    if (!run.counted_traffic) REQUIRE_THAT(c, IsWrittenInParallel(256));
    INFO("The results are right, but the work took "
         << run.trace.launches.size()
         << " launches. It must take one, so that no matrix passes through global memory twice.");
    REQUIRE(run.trace.launches.size() <= 1);
    return run;
}

void require_layer_on_tensor_cores(int m, int k, int n) {
    REQUIRE_THAT(require_layer(m, k, n, small_whole_numbers, {.counts_costs = true}),
                 MultipliesOnTensorCores(m * k * n));
}

}  // namespace

TEST_CASE("the bias and ReLU are applied to whole tiles", "[points=3]") {
    require_layer(16, 16, 16);
    require_layer(48, 96, 80);
    require_layer_on_tensor_cores(32, 64, 48);
    INFO(after_easy_values);
    require_layer(16, 32, 32, fractions_for_halves);
}

TEST_CASE("tiles can hang over the edges", "[points=3]") {
    require_layer(21, 16, 16);
    require_layer(16, 24, 40);
    require_layer(133, 8, 136);
    require_layer_on_tensor_cores(70, 72, 88);
}

TEST_CASE("rows can start at any address", "[points=2]") {
    {
        INFO(
            "These rows do not all start at a multiple of 16 bytes, which a fragment, a wide load "
            "and an asynchronous copy of 8 halves all need.");
        require_layer(19, 21, 37);
        require_layer(5, 12, 20);
    }
    require_layer(1, 1, 1);
    require_layer_on_tensor_cores(70, 67, 83);
    INFO(after_small_sizes);
    // The indices of c, a and b pass 2^16 in turn.
    require_layer(270, 3, 250, small_whole_numbers, {.counts_traffic = true});
    require_layer(130, 515, 3, small_whole_numbers, {.counts_traffic = true});
    require_layer(2, 515, 130, small_whole_numbers, {.counts_traffic = true});
}
