#include <labkit/labkit.hpp>

using namespace labkit;

namespace {

const Kernel<const int*, int, int*, int*> claim_slots("claim_slots");
constexpr int free_slot = -1;

void require_elected(const std::vector<int>& wishes, const std::vector<int>& before) {
    const int n = static_cast<int>(wishes.size());
    DeviceArray wanted("wanted", wishes);
    DeviceArray owners("owners", before);
    DeviceArray<int> won("won", Unset{n});
    claim_slots.launch({blocks_for(n, 128), 128}, wanted, n, owners, won);

    for (int slot = 0; slot < std::ssize(before); ++slot) {
        const int owner = owners[slot];
        if (before[slot] == free_slot && std::ranges::count(wishes, slot) != 0) {
            REQUIRE_THAT(owners, HasAt(slot, owner >= 0 && owner < n && wishes[owner] == slot,
                                       "the index of a thread that wanted it"));
        } else {
            REQUIRE_THAT(owners, HasAt(slot, owner == before[slot],
                                       show(before[slot]) + ", as it was before"));
        }
    }
    std::vector<int> winners(n);
    for (int i = 0; i < n; ++i) winners[i] = owners[wishes[i]] == i ? 1 : 0;
    REQUIRE_THAT(won, Holds(winners).given([&](std::size_t i) {
        return "its slot's owner is " + show(owners[wishes[i]]);
    }));
    REQUIRE_THAT(won, IsWrittenInParallel());
}

}  // namespace

TEST_CASE("a thread with no rival gets its slot, and knows it", "[points=1]") {
    require_elected(distinct_ints(33, 0, 49), std::vector(50, free_slot));
}

TEST_CASE("of many rivals, exactly one wins", "[points=2]") {
    require_elected(std::vector(32, 3), std::vector(5, free_slot));
    require_elected(random_values(1000, 0, 19), std::vector(24, free_slot));
}

TEST_CASE("a slot that already has an owner keeps it", "[points=1]") {
    require_elected(random_values(257, 0, 3), {free_slot, 5000, free_slot, 6000});
}
