#include <labkit/labkit.hpp>
#include <set>

using namespace labkit;

namespace {

const Kernel<const int*, int, int*, int, int*> keep_positive("keep_positive");

/// @param room How many more slots the list has than it needs; negative for too few.
void require_kept(int n, int room) {
    const auto numbers = distinct_ints(n, -2000, 2000);
    std::set<int> waiting;
    std::ranges::copy_if(numbers, std::inserter(waiting, waiting.end()),
                         [](int value) { return value > 0; });
    const int positives = static_cast<int>(waiting.size());
    const int capacity = std::max(positives + room, 0);
    DeviceArray values("values", numbers);
    DeviceArray<int> list("list", Unset{capacity});
    DeviceArray count("count", std::vector{0});
    keep_positive.launch({blocks_for(n, 128), 128}, values, n, list, capacity, count);

    REQUIRE_THAT(count,
                 Holds(std::vector{positives}).given(because("that many values are positive")));
    for (int slot = 0; slot < std::min(positives, capacity); ++slot) {
        const bool is_new = waiting.erase(list[slot]) == 1;
        REQUIRE_THAT(list, HasAt(slot, is_new, "a positive value that no earlier slot holds"));
    }
    REQUIRE_THAT(values, IsReadInParallel());
}

}  // namespace

TEST_CASE("each positive value is listed once, with no gaps", "[points=3]") {
    require_kept(1000, 10);
    for (const int n : edge_sizes) require_kept(n, 0);
}

TEST_CASE("a list that is too short is filled, and not overrun", "[points=2]") {
    require_kept(1000, -1);
    require_kept(1000, -300);
    require_kept(100, -100);
}
