#include <climits>
#include <labkit/labkit.hpp>
#include <numeric>
#include <set>

using namespace labkit;

namespace {

const Kernel<const int*, int, int, int*, int*> keep_positive("keep_positive");

Run require_kept(const std::vector<int>& numbers, int width, int threads,
                 const Scenario& scenario = {}) {
    const int n = static_cast<int>(numbers.size());
    const int rows = (n + width - 1) / width;
    std::vector<std::set<int>> waiting(rows);
    for (int i = 0; i < n; ++i) {
        if (numbers[i] > 0) waiting[i / width].insert(numbers[i]);
    }
    const auto expected =
        each(waiting, [](const auto& row) { return static_cast<int>(row.size()); });
    DeviceArray values("values", numbers);
    DeviceArray<int> lists("lists", Unset{n});
    DeviceArray counts("counts", std::vector<int>(rows));
    Run run = keep_positive.with(scenario).launch({blocks_for(n, threads), threads}, values, n,
                                                  width, lists, counts);

    REQUIRE_THAT(counts, Holds(expected).given([](std::size_t row) {
        return "that many values in row " + show(row) + " are positive";
    }));
    for (int row = 0; row < rows; ++row) {
        const std::string wanted =
            "a positive value from row " + show(row) + " that no earlier slot holds";
        for (int at = row * width; at < row * width + expected[row]; ++at)
            REQUIRE_THAT(lists, HasAt(at, waiting[row].erase(lists[at]) == 1, wanted));
    }
    REQUIRE_THAT(values, IsReadInParallel());
    return run;
}

void require_few_atomics(const std::vector<int>& numbers, int width, int threads) {
    std::set<std::size_t> keeping_warps;
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        if (numbers[i] > 0) keeping_warps.insert(i / 32);
    }
    // An answer that goes wrong unoptimised earns nothing for its counts.
    require_kept(numbers, width, threads);
    REQUIRE_THAT(require_kept(numbers, width, threads, {.counts_traffic = true}),
                 StaysWithin(Counter::atomics, keeping_warps.size(),
                             "That is one for each warp that has a value to keep."));
}

std::vector<int> mixed_values(int n) {
    auto numbers = distinct_ints(n, -2000, 2000);
    if (n > 2) numbers[2] = 0;
    return numbers;
}

}  // namespace

TEST_CASE("each row's positive values are listed once, with no gaps") {
    require_kept(distinct_ints(64), 64, 64);
    require_kept(mixed_values(1024), 512, 256);
    for (const int n : edge_sizes) require_kept(mixed_values(n), 96, 128);
    require_kept(mixed_values(200), 32, 1024);
    {
        INFO(after_easy_values);
        require_kept(distinct_ints(300, INT_MIN, INT_MAX), 128, 64);
        require_kept({INT_MIN, INT_MAX, -1, 1, 0, 1 << 16}, 32, 32);
    }
    INFO(after_small_sizes);
    // The first row keeps more than 2^16 values.
    std::vector<int> counting(large_size);
    std::iota(counting.begin(), counting.end(), -5);
    require_kept(counting, (1 << 16) + 96, 256);
}

// Under a rubric, this leaves part marks for an answer that is wrong only at an edge.
TEST_CASE("rows that fill whole blocks have their positive values listed") {
    require_kept(mixed_values(512), 256, 256);
}

TEST_CASE("a warp takes all of its tickets with one atomic", "[points=4][speed]") {
    require_few_atomics(mixed_values(1024), 512, 256);
    require_few_atomics(mixed_values(1000), 160, 96);
}

TEST_CASE("a warp that keeps nothing makes no atomic", "[points=1][speed]") {
    auto numbers = distinct_ints(1024, -2000, 0);
    for (const int i : {5, 6, 63, 64, 700, 701, 1023}) numbers[i] = i;
    require_few_atomics(numbers, 256, 128);
}
