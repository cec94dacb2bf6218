#include "halves.hpp"

using namespace labkit;

namespace {

const Function<void(const half*, const half*, float*, int, int, int)> matmul("matmul");

Run require_product(int m, int k, int n, Inputs inputs = small_whole_numbers,
                    const Scenario& scenario = {}) {
    const auto left = inputs(m * k);
    const auto right = inputs(k * n);
    DeviceArray a("a", as_halves(left));
    DeviceArray b("b", as_halves(right));
    DeviceArray<float> c("c", Unset{m * n});
    Run run = matmul.with(scenario)(a, b, c, m, k, n);
    REQUIRE_THAT(c, HoldsProduct(product_of(left, right, k)));
    // No thread has registers for more sums than this.
    if (!run.counted_traffic) REQUIRE_THAT(c, IsWrittenInParallel(256));
    REQUIRE_THAT(run, HasNo(Kind::leak));
    return run;
}

}  // namespace

TEST_CASE("square matrices are multiplied on tensor cores", "[points=3]") {
    require_product(16, 16, 16);
    require_product(128, 128, 128);
    REQUIRE_THAT(require_product(64, 64, 64, small_whole_numbers, {.counts_costs = true}),
                 MultipliesOnTensorCores(64 * 64 * 64));
    INFO(after_easy_values);
    require_product(32, 32, 32, fractions_for_halves);
}

TEST_CASE("m, k and n can be any multiples of 16", "[points=3]") {
    require_product(16, 48, 32);
    REQUIRE_THAT(require_product(80, 16, 48, small_whole_numbers, {.counts_costs = true}),
                 MultipliesOnTensorCores(80 * 16 * 48));
    INFO(after_small_sizes);
    // The indices of c, a and b pass 2^16 in turn.
    require_product(272, 16, 256);
    require_product(144, 528, 16, small_whole_numbers, {.counts_traffic = true});
    require_product(16, 528, 144, small_whole_numbers, {.counts_traffic = true});
}

TEST_CASE("what is fetched from global memory is used many times", "[points=4][speed]") {
    const Run run = require_product(256, 64, 256, small_whole_numbers, {.counts_costs = true});
    REQUIRE_THAT(run, MultipliesOnTensorCores(256 * 64 * 256));
    REQUIRE_THAT(run, StaysWithin(Count::global_bytes, 4 * (2 * 256 * 64 * 2) + 256 * 256 * 4,
                                  "Blocks that each compute 64 by 64 elements of c fetch each "
                                  "element of a and b 4 times, and write c once."));
}
