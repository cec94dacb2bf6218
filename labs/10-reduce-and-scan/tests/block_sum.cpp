#include <labkit/labkit.hpp>
#include <labkit/matchers/workload.hpp>

using namespace labkit;

namespace {

const Kernel<const int*, int, int*> sum_blocks("sum_blocks");

void require_summed(int n, int threads) {
    const auto numbers = distinct_ints(n, -2000, 9000);
    const int blocks = blocks_for(n, threads);
    std::vector<int> expected(blocks);
    for (int i = 0; i < n; ++i) expected[i / threads] += numbers[i];
    DeviceArray values("values", numbers);
    DeviceArray<int> sums("sums", Unset{blocks});
    const Run run = sum_blocks.launch({blocks, threads}, values, n, sums);

    REQUIRE_THAT(run, HasNo(Kind::barrier_divergence));
    REQUIRE_THAT(sums, Holds(expected).given([&](std::size_t block) -> std::string {
        if (n == 0) return "there is nothing to add";
        const int first = static_cast<int>(block) * threads;
        const int end = std::min(first + threads, n);
        std::string reason =
            "that is the sum of values[" + show(first) + "] to values[" + show(end - 1) + "]";
        const auto lost = std::find(numbers.begin() + first, numbers.begin() + end,
                                    std::int64_t{expected[block]} - sums[block]);
        if (lost == numbers.begin() + end) return reason;
        return reason + ".\nThe difference is exactly values[" + show(lost - numbers.begin()) + "]";
    }));
    REQUIRE_THAT(run, TakesAtMostSteps(200));
    REQUIRE_THAT(run, MakesNoMoreAtomicsThanWarps());
}

}  // namespace

TEST_CASE("full blocks add up their values, and share the work", "[points=2]") {
    require_summed(1024, 256);
    require_summed(2048, 1024);
}

TEST_CASE("the last block adds up only the values that it has", "[points=1]") {
    require_summed(1000, 256);
    for (const int n : edge_sizes) require_summed(n, 128);
    require_summed(1500, 1024);
}

TEST_CASE("a block of any size loses no value", "[points=2]") {
    for (const int threads : {5, 1, 2, 3, 6, 33, 96, 100, 1000, 1023})
        require_summed(2 * threads + 1, threads);
}
