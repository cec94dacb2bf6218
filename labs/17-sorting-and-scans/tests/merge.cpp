#include <climits>
#include <labkit/labkit.hpp>
#include <labkit/matchers/workload.hpp>
#include <numeric>

using namespace labkit;

namespace {

const Kernel<const int*, int, const int*, int, int*, int*> merge_kernel("merge");

void require_merged(std::vector<int> first, std::vector<int> second) {
    std::ranges::sort(first);
    std::ranges::sort(second);
    const int m = static_cast<int>(first.size());
    const int n = static_cast<int>(second.size());
    const auto value_of = [&](int origin) {
        return origin < m ? first[origin] : second[origin - m];
    };
    const auto source_of = [&](int origin) {
        return origin < m ? "a[" + show(origin) + "]" : "b[" + show(origin - m) + "]";
    };
    std::vector<int> order(m + n);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::inplace_merge(order, order.begin() + m, {}, value_of);

    DeviceArray a("a", first);
    DeviceArray b("b", second);
    DeviceArray<int> merged("merged", Unset{m + n});
    DeviceArray<int> origins("origins", Unset{m + n});
    const Run run =
        merge_kernel.launch({blocks_for(m + n, 7 * 256), 256}, a, m, b, n, merged, origins);

    REQUIRE_THAT(merged, Holds(each(order, value_of)).given([&](std::size_t k) {
        return "that is " + source_of(order[k]);
    }));
    REQUIRE_THAT(origins, Holds(order).given([&](std::size_t k) {
        std::string reason = "that stands for " + source_of(order[k]);
        const int taken = origins[k];
        if (taken < 0 || taken >= m + n || value_of(taken) != merged[k]) return reason;
        return reason + ".\nYou took " + source_of(taken) + ", which is also " + show(merged[k]) +
               ", but a stable merge keeps equal values in order, with a's first";
    }));
    REQUIRE_THAT(run, TakesAtMostSteps(200));
}

/// No value is in both inputs.
void require_merged_without_ties(int m, int n, int low = 2, int high = 40'000) {
    const auto values = distinct_ints(m + n, low, high);
    require_merged({values.begin(), values.begin() + m}, {values.begin() + m, values.end()});
}

}  // namespace

TEST_CASE("two sorted arrays become one, and the threads share the work", "[points=3]") {
    require_merged_without_ties(500, 500);
    require_merged_without_ties(3000, 584);
    require_merged_without_ties(3, 2000);
    {
        INFO(after_easy_values);
        require_merged_without_ties(200, 300, INT_MIN, INT_MAX);
    }
    INFO(after_small_sizes);
    require_merged_without_ties(large_size, 2000, -1'000'000, 1'000'000);
    require_merged_without_ties(2000, large_size, -1'000'000, 1'000'000);
}

TEST_CASE("equal values keep their order, and a's come first", "[points=2]") {
    require_merged(random_values(1500, 1, 20), random_values(2500, 1, 20));
    require_merged(std::vector(100, 7), std::vector(100, 7));
    require_merged({INT_MIN, 0, INT_MAX, INT_MAX}, {INT_MIN, INT_MIN, INT_MAX});
}

TEST_CASE("an input may run out early, or be empty", "[points=1]") {
    const auto low = distinct_ints(100, 1, 999);
    const auto high = distinct_ints(150, 1000, 1999);
    require_merged(low, high);
    require_merged(high, low);
    require_merged(low, {});
    require_merged({}, high);
    require_merged({}, {});
}
