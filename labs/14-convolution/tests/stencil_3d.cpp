#include <labkit/labkit.hpp>

using namespace labkit;

namespace {

const Function<void(const float*, float*, int, int, int, float)> heat_step("heat_step");

/// @param cells Temperatures from -100 to 100.
Run require_spread(const std::vector<float>& cells, int nx, int ny, float rate,
                   bool counts_traffic = false) {
    const int count = static_cast<int>(cells.size());
    const int plane = nx * ny;
    const auto neighbours_of = [&](int at) {
        double sum = 0;
        for (const auto& [step, size] : {std::pair{1, nx}, {nx, ny}, {plane, count / plane}}) {
            const int place = at / step % size;
            sum += double{cells[place == 0 ? at : at - step]} +
                   cells[place == size - 1 ? at : at + step];
        }
        return sum;
    };
    std::vector<float> expected(count);
    for (int at = 0; at < count; ++at)
        expected[at] = static_cast<float>(cells[at] + rate * (neighbours_of(at) - 6.0 * cells[at]));

    DeviceArray in("in", cells);
    DeviceArray<float> out("out", Unset{count});
    Run run =
        heat_step.with({.counts_traffic = counts_traffic})(in, out, nx, ny, count / plane, rate);
    REQUIRE_THAT(out, Holds(expected).within({.absolute = 2e-4}).given([&](std::size_t index) {
        const int at = static_cast<int>(index);
        return "the cell at x = " + show(at % nx) + ", y = " + show(at / nx % ny) +
               ", z = " + show(at / plane) + " is " + show(cells[at]) +
               ", and its six neighbours add up to " + show(static_cast<float>(neighbours_of(at)));
    }));
    // A thread may walk through all the planes, with a few cells in each.
    REQUIRE_THAT(out, IsWrittenInParallel(std::size_t{8} * (count / plane)));
    return run;
}

Run require_spread(int nx, int ny, int nz, float rate, bool counts_traffic = false) {
    return require_spread(random_values<float>(nx * ny * nz, 0, 99), nx, ny, rate, counts_traffic);
}

}  // namespace

TEST_CASE("heat still spreads along x, y and z") {
    require_spread(64, 16, 4, 0.125F);
    require_spread(6, 5, 70, 0.0625F);
}

TEST_CASE("the block of metal can have any size") {
    require_spread(37, 19, 3, 0.125F);
    require_spread(3, 40, 1, 0.125F);
    require_spread(1, 1, 1, 0.125F);
    {
        INFO(after_easy_values);
        require_spread(random_fractions(33 * 9 * 17, -100, 100), 33, 9, 0.137F);
    }
    INFO(after_small_sizes);
    require_spread(301, 230, 2, 0.125F, true);
}

TEST_CASE("a block fetches each cell that it needs once", "[points=8][speed]") {
    constexpr auto warps = std::uint64_t{96} * 32 * 32 / 32;
    const Run run = require_spread(96, 32, 32, 0.125F, true);
    REQUIRE_THAT(run,
                 StaysWithin(Counter::global_load_sectors, 12 * warps,
                             "That is 12 sectors for every 32 of the 96 × 32 × 32 cells: 4 for "
                             "the cells themselves, and the rest for halos."));
    REQUIRE_THAT(run, StaysWithin(Counter::global_store_sectors, 8 * warps,
                                  "32 cells fill 4 sectors, and twice that is allowed."));
}
