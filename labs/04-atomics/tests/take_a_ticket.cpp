#include <labkit/labkit.hpp>
#include <unordered_map>

using namespace labkit;

namespace {

const Kernel<const int*, int, int*, int, int*> keep_positive("keep_positive");

/// @param room How many more slots the list has than it needs; negative for too few.
void require_kept(const std::vector<int>& numbers, int room, int threads = 128) {
    const int n = static_cast<int>(numbers.size());
    std::unordered_map<int, int> waiting;
    int positives = 0;
    for (const int number : numbers) {
        if (number <= 0) continue;
        ++waiting[number];
        ++positives;
    }
    const int capacity = std::max(positives + room, 0);
    DeviceArray values("values", numbers);
    DeviceArray<int> list("list", Unset{capacity});
    DeviceArray count("count", std::vector{0});
    keep_positive.launch({blocks_for(n, threads), threads}, values, n, list, capacity, count);

    REQUIRE_THAT(count,
                 Holds(std::vector{positives}).given(because("that many values are positive")));
    for (int slot = 0; slot < std::min(positives, capacity); ++slot) {
        if (waiting[list[slot]]-- > 0) continue;
        REQUIRE_THAT(list, HasAt(slot, false, "a positive value that no earlier slot holds"));
    }
    REQUIRE_THAT(values, IsReadInParallel());
}

std::vector<int> mixed_values(int n) {
    return distinct_ints(n, -2000, 2000);
}

}  // namespace

TEST_CASE("each positive value is listed once, with no gaps", "[points=3]") {
    require_kept(mixed_values(1000), 10);
    for (const int n : edge_sizes) require_kept(mixed_values(n), 0);
    {
        INFO(after_easy_values);
        require_kept(full_range(300), 0, 33);
    }
    INFO(after_small_sizes);
    require_kept(full_range(large_size, -5, 1000), 0, 1024);
}

TEST_CASE("a list that is too short is filled, and not overrun", "[points=2]") {
    require_kept(mixed_values(1000), -1);
    require_kept(mixed_values(1000), -300);
    require_kept(mixed_values(100), -100);
}
