/// @file
/// What the tests of the four matrix products share.
#pragma once

#include <labkit/labkit.hpp>
#include <labkit/matchers/products.hpp>

struct Sizes {
    int m;
    int k;
    int n;
};

/// Calls the answer on two matrices, and requires their product.
inline labkit::Run require_product(const std::vector<float>& left, const std::vector<float>& right,
                                   Sizes sizes, const labkit::Scenario& scenario = {}) {
    using namespace labkit;
    const Function<void(const float*, const float*, float*, int, int, int)> matmul("matmul",
                                                                                   scenario);
    DeviceArray a("a", left);
    DeviceArray b("b", right);
    DeviceArray<float> c("c", Unset{sizes.m * sizes.n});
    a.set_row_length(sizes.k);
    b.set_row_length(sizes.n);
    c.set_row_length(sizes.n);
    Run run = matmul(a, b, c, sizes.m, sizes.k, sizes.n);
    REQUIRE_THAT(c, HoldsProduct(product_of(left, right, sizes.k)));
    // No thread has registers for more sums than this.
    if (!run.counted_traffic) REQUIRE_THAT(c, IsWrittenInParallel(256));
    return run;
}

inline labkit::Run require_product(Sizes sizes, const labkit::Scenario& scenario = {}) {
    const auto left = labkit::random_values<float>(sizes.m * sizes.k, -30, 30);
    return require_product(left, labkit::random_values<float>(sizes.k * sizes.n, -30, 30), sizes,
                           scenario);
}

/// Only optimised code can have too many registers for its launch, or some misaligned accesses.
inline void require_product_from_both_builds(Sizes sizes) {
    require_product(sizes);
    require_product(sizes, {.counts_traffic = true});
}

/// Whole tiles, of any likely size.
inline void require_whole_tiles_multiplied() {
    require_product({128, 48, 128});
    INFO(labkit::after_easy_values);
    const auto left = labkit::random_fractions(32 * 16, -1e20, 1e20);
    require_product(left, labkit::random_fractions(16 * 64, -1e-20, 1e-20), {32, 16, 64});
}

/// Ragged tiles, in which k and n are still multiples of 4.
inline void require_ragged_tiles_multiplied() {
    require_product_from_both_builds({35, 20, 44});
    require_product({1, 4, 4});
    INFO(labkit::after_small_sizes);
    require_product({133, 12, 140});
    // The indices of c, a and b pass 2^16 in turn. Only the optimised build is quick enough.
    for (const Sizes sizes : {Sizes{300, 4, 260}, Sizes{130, 516, 4}, Sizes{2, 516, 132}})
        require_product(sizes, {.counts_traffic = true});
}

/// Rows that start anywhere, and end anywhere.
inline void require_odd_sizes_multiplied() {
    require_product_from_both_builds({19, 21, 37});
    require_product_from_both_builds({9, 6, 12});
    require_product_from_both_builds({7, 8, 130});
    require_product({5, 3, 7});
    require_product({1, 1, 1});
}

/// The product whose costs are counted. Tiles of every likely size divide it.
inline constexpr Sizes counted_sizes{256, 64, 256};
inline constexpr int counted_multiply_adds = counted_sizes.m * counted_sizes.k * counted_sizes.n;

/// Counts the costs of that product, and requires that its sums stay in registers.
inline labkit::Run require_counted_product() {
    using namespace labkit;
    Run run = require_product(counted_sizes, {.counts_costs = true});
    // A few spills do no harm, and depend on the release of ptxas.
    REQUIRE_THAT(run, StaysWithin(Count::local_bytes, counted_multiply_adds / 4.0,
                                  "That is one float for every 16 multiply-adds. A thread's values "
                                  "go to local memory if they do not fit its registers, or if an "
                                  "array's index is not known at compile time."));
    return run;
}

/// @param tile The side of the smallest square of c that a block may compute.
inline void require_few_global_bytes(const labkit::Run& run, int tile) {
    using namespace labkit;
    const int floats = 2 * counted_multiply_adds / tile + counted_sizes.m * counted_sizes.n;
    REQUIRE_THAT(run, StaysWithin(Count::global_bytes, 4.0 * floats,
                                  "Blocks that each compute " + show(tile) + " by " + show(tile) +
                                      " elements of c fetch each element of a and b " +
                                      show(counted_sizes.n / tile) + " times, and write c once."));
}

/// @param passes The most that a warp may need for `multiply_adds` of them in each lane.
inline void require_few_shared_passes(const labkit::Run& run, int passes, int multiply_adds) {
    using namespace labkit;
    constexpr int of_warps = counted_multiply_adds / 32;
    REQUIRE_THAT(run,
                 StaysWithin(Count::shared_passes, 1.0 * of_warps * passes / multiply_adds,
                             "The warps do " + show(of_warps) + " multiply-adds, and may use " +
                                 show(passes) + " passes of shared memory for every " +
                                 show(multiply_adds) + "."));
}
