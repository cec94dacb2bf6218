#include <climits>
#include <labkit/labkit.hpp>
#include <labkit/matchers/shared_memory.hpp>

using namespace labkit;

namespace {

const Function<void(const int*, const double*, int, const int*, double*, int)> price_parcels(
    "price_parcels");

Run require_priced(int bands, int n, int heaviest = 40'000) {
    auto tops = distinct_ints(bands, 2, heaviest - 1);
    std::ranges::sort(tops);
    const auto tariff = random_fractions<double>(bands, 1, 4000);
    // On, just under and just over the limits, and one parcel that is heavier than them all.
    auto parcels = each(random_values(n, 0, bands - 1),
                        [&](int band) { return tops[band] + random_int(-1, 1); });
    parcels.back() = tops.back() + 1;
    const auto band_of = [&](int weight) {
        return std::lower_bound(tops.begin(), tops.end() - 1, weight) - tops.begin();
    };

    DeviceArray limits("limits", tops);
    DeviceArray prices("prices", tariff);
    DeviceArray weights("weights", parcels);
    DeviceArray<double> costs("costs", Unset{n});
    Run run = price_parcels(limits, prices, bands, weights, costs, n);
    REQUIRE_THAT(costs, Holds(each(parcels, [&](int weight) {
                            return tariff[band_of(weight)];
                        })).given([&](std::size_t i) {
        return "a weight of " + show(parcels[i]) + " is in band " + show(band_of(parcels[i]));
    }));
    REQUIRE_THAT(costs, IsWrittenInParallel(4));
    REQUIRE_THAT(run, HasNo(Kind::barrier_divergence));
    return run;
}

void require_sized_to_fit(int bands) {
    const int parcels = 500;
    const Run run = require_priced(bands, parcels);
    const std::uint64_t needed = bands * (sizeof(int) + sizeof(double));
    for (const auto& launch : run.trace.launches) {
        const std::uint64_t asked = launch.shape.shared_bytes;
        INFO("The launch asks for " << asked << " bytes of shared memory, but the two columns of "
                                    << bands << " bands take " << needed << ".");
        REQUIRE((asked >= needed && asked <= needed + 64));
    }
    REQUIRE_THAT(run, UsesSharedMemory(std::uint64_t{2} * parcels,
                                       "The threads must search their block's copy of the table."));
}

}  // namespace

TEST_CASE("a table of 40 bands gives the right prices", "[points=2]") {
    require_priced(40, 600);
    {
        INFO(after_easy_values);
        require_priced(40, 600, INT_MAX);
    }
    INFO(after_small_sizes);
    require_priced(10, large_size);
}

TEST_CASE("an odd number of bands works too", "[points=1]") {
    for (const int bands : {21, 1, 9}) require_priced(bands, 257);
}

TEST_CASE("a table may have more bands than a block has threads", "[points=1]") {
    require_priced(301, 33);
    require_priced(4000, 1);
    require_priced(3999, 40);
}

TEST_CASE("the launch asks for as much shared memory as the table needs", "[points=1]") {
    require_sized_to_fit(6);
    require_sized_to_fit(45);
    require_sized_to_fit(700);
}
