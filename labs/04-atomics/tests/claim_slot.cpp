#include <climits>
#include <labkit/labkit.hpp>

using namespace labkit;

namespace {

const Kernel<const int*, int, int*, int*> claim_slots("claim_slots");
constexpr int free_slot = -1;

void require_elected(const std::vector<int>& wishes, const std::vector<int>& before,
                     int threads = 128) {
    const int n = static_cast<int>(wishes.size());
    DeviceArray wanted("wanted", wishes);
    DeviceArray owners("owners", before);
    DeviceArray<int> won("won", Unset{n});
    claim_slots.launch({blocks_for(n, threads), threads}, wanted, n, owners, won);

    std::vector<bool> is_wanted(before.size());
    for (const int slot : wishes) is_wanted[slot] = true;
    for (int slot = 0; slot < std::ssize(before); ++slot) {
        const int owner = owners[slot];
        const bool is_open = before[slot] == free_slot && is_wanted[slot];
        if (is_open ? owner >= 0 && owner < n && wishes[owner] == slot : owner == before[slot])
            continue;
        REQUIRE_THAT(owners, HasAt(slot, false,
                                   is_open ? "the index of a thread that wanted it"
                                           : show(before[slot]) + ", as it was before"));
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
    require_elected(random_values(40, 0, 3), std::vector(4, free_slot), 1);
    INFO(after_small_sizes);
    require_elected(full_range(large_size, 0, large_size), std::vector(large_size + 1, free_slot),
                    1024);
}

TEST_CASE("a slot that already has an owner keeps it", "[points=1]") {
    require_elected(random_values(257, 0, 3), {free_slot, 5000, free_slot, 6000});
    // Thread 0 is an owner like any other, and so are those whose low bits look like FREE.
    require_elected({3, 0, 1, 2, 0}, {0, 65'535, INT_MAX, free_slot});
}
