#include <labkit/labkit.hpp>
#include <labkit/matchers/workload.hpp>

using namespace labkit;

namespace {

const Function<int(const int*, int, int*)> compact("compact");

void require_compacted(const std::vector<int>& numbers) {
    std::vector<std::size_t> sources;
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        if (numbers[i] > 0) sources.push_back(i);
    }
    const int count = static_cast<int>(sources.size());
    DeviceArray values("values", numbers);
    DeviceArray<int> kept("kept", Unset{count});
    const auto run = compact(values, static_cast<int>(numbers.size()), kept);

    REQUIRE_THAT(run, HasNo(Kind::barrier_divergence));
    REQUIRE_THAT(kept, Holds(each(sources, [&](std::size_t i) {
                           return numbers[i];
                       })).given([&](std::size_t place) {
        return "that is values[" + show(sources[place]) +
               "], and the number of positive values before it is " + show(place);
    }));
    {
        INFO("That is how many of the values are positive.");
        REQUIRE_THAT(run, Returns(count));
    }
    REQUIRE_THAT(values, IsReadByKernels());
    REQUIRE_THAT(kept, IsWrittenInParallel(32));
    REQUIRE_THAT(run, TakesAtMostSteps(200));
    REQUIRE_THAT(run, HasNo(Kind::global_race));
    REQUIRE_THAT(run, HasNo(Kind::leak));
    REQUIRE_THAT(run, LeavesNoError());
}

/// About half are positive, and so is the last of every 32, whose flag is the easiest to lose.
std::vector<int> mixed_values(int n) {
    auto numbers = distinct_ints(n, -40'000, 40'000);
    for (int i = 31; i < n; i += 32) numbers[i] = 40'000 + i;
    if (n > 2) numbers[2] = 0;
    return numbers;
}

}  // namespace

TEST_CASE("within one block, the positive values keep their order", "[points=2]") {
    require_compacted(mixed_values(1000));
    require_compacted(mixed_values(1024));
    for (const int n : edge_sizes) require_compacted(mixed_values(n));
    INFO(after_easy_values);
    require_compacted(full_range(1000));
}

TEST_CASE("each block's values follow those of the blocks before it", "[points=2]") {
    for (const int n : {3000, 1025, 2048}) require_compacted(mixed_values(n));
    INFO(after_small_sizes);
    // More than 2^16 are kept.
    require_compacted(random_values(large_size + 3000, -1000, 40'000));
}

TEST_CASE("it can keep everything, or nothing", "[points=1]") {
    require_compacted(distinct_ints(2049));
    require_compacted(distinct_ints(2049, -9000, 0));
}
