#include <labkit/labkit.hpp>
#include <labkit/matchers/streams.hpp>
#include <labkit/matchers/throwing.hpp>
#include <numeric>

using namespace labkit;

namespace {

using Pixel = unsigned char;
using Pixels = std::vector<Pixel>;

const Kernel<const Pixel*, int, int*> count_levels("count_levels");
const Kernel<const int*, Pixel*> make_table("make_table");
const Kernel<Pixel*, int, const Pixel*> apply_table("apply_table");
const Function<cudaError_t(const Pixel*, Pixel*, int)> equalise_image("equalise_image");

constexpr int levels = 256;

struct Launch {
    int n;
    int blocks;
    int threads;
};
constexpr std::array<Launch, 7> launches{{{1000, 4, 256},
                                          {1000, 3, 33},
                                          {700, 20, 8},
                                          {1, 1, 512},
                                          {257, 2, 64},
                                          {large_size + 1, 257, 256},
                                          {large_size, 1, 1024}}};

std::vector<int> histogram_of(const Pixels& pixels) {
    std::vector<int> bins(levels);
    for (const Pixel pixel : pixels) ++bins[pixel];
    return bins;
}

void require_counted(const Pixels& picture, int blocks, int threads, int start = 0) {
    const int n = static_cast<int>(picture.size());
    DeviceArray pixels("pixels", picture);
    DeviceArray bins("bins", std::vector(levels, start));
    count_levels.launch({blocks, threads}, pixels, n, bins);
    const auto counts = histogram_of(picture);
    REQUIRE_THAT(bins, Holds(each(counts, [start](int count) {
                           return start + count;
                       })).given([&](std::size_t level) {
        if (start == 0) return "that many pixels are " + show(level);
        return "it started as " + show(start) + " and the count of level " + show(level) + " is " +
               show(counts[level]);
    }));
    REQUIRE_THAT(pixels, IsReadInParallel(blocks_for(n, blocks * threads) + 15));
}

/// The numbers in the starter's formula.
struct Counts {
    std::vector<long long> up_to = std::vector<long long>(levels);
    long long darkest;

    explicit Counts(const std::vector<int>& bins)
        : darkest(*std::ranges::find_if(bins, [](int count) { return count != 0; })) {
        std::inclusive_scan(bins.begin(), bins.end(), up_to.begin());
    }

    bool is_flat() const { return up_to.back() == darkest; }

    Pixel new_level(std::size_t level) const {
        if (is_flat()) return level;
        return 255 * std::max(up_to[level] - darkest, 0LL) / (up_to.back() - darkest);
    }

    std::string explain(std::size_t level) const {
        if (is_flat()) return "the picture has only one level, so total - darkest is 0";
        if (up_to[level] == 0) return "level " + show(level) + " is below the darkest";
        return "for level " + show(level) + ", up_to is " + show(up_to[level]) + ", darkest is " +
               show(darkest) + " and total is " + show(up_to.back());
    }
};

void require_table(const std::vector<int>& histogram) {
    const Counts counts(histogram);
    Pixels expected(levels);
    for (int level = 0; level < levels; ++level) expected[level] = counts.new_level(level);
    DeviceArray bins("bins", histogram);
    DeviceArray<Pixel> table("table", Unset{levels});
    make_table.launch({1, levels}, bins, table);
    REQUIRE_THAT(table,
                 Holds(expected).given([&](std::size_t level) { return counts.explain(level); }));
    REQUIRE_THAT(table, IsWrittenInParallel());
}

/// A picture in which the formula comes out exactly whole for every other level, and falls just
/// short of that for the rest. Any rounding before the division's own changes the table.
std::vector<int> bins_on_the_edge(int darkest, int step) {
    std::vector<int> bins(levels);
    for (int level = 1; level < levels; ++level) bins[level] = step + (level % 2 == 0 ? -1 : 1);
    bins[0] = darkest;
    bins[1] = step;
    return bins;
}

struct Picture {
    int n;
    PinnedArray<Pixel> input;
    PinnedArray<Pixel> output{"output", Unset{n}};

    Picture(int size, int lowest, int highest)
        : n(size), input("input", random_values<Pixel>(size, lowest, highest)) {}

    Run require_equalised() {
        const Pixels before = input.initial_values();
        const Counts counts(histogram_of(before));
        auto run = equalise_image(input, output, n);
        if (run.value != cudaSuccess) {
            REQUIRE_THAT(run, HasNo(Kind::failed_call));
            FAIL("Your code threw " << show(run.value) << ".");
        }
        const Pixels expected = each(before, [&](Pixel pixel) { return counts.new_level(pixel); });
        REQUIRE_THAT(output, Holds(expected).given(
                                 [&](std::size_t index) { return counts.explain(before[index]); }));
        // A grid of a fixed size is fair, so a thread's share grows with the picture.
        REQUIRE_THAT(output, IsWrittenInParallel(std::max(32, n / 32)));
        REQUIRE_THAT(input, Holds(before));
        REQUIRE_THAT(run, WaitsForItsWork());
        for (const char* kernel : {"count_levels", "make_table", "apply_table"}) {
            if (run.simulated && launches_of(run, kernel).empty())
                FAIL("equalise_image never launched " << kernel << ".");
        }
        return run;
    }
};

}  // namespace

TEST_CASE("count_levels counts any picture with any grid", "[points=2]") {
    for (const auto [n, blocks, threads] : launches)
        require_counted(random_values<Pixel>(n, n % 2 == 0 ? 0 : 250, 255), blocks, threads);
    {
        INFO("This time the bins did not start at 0. count_levels must add to what they hold.");
        require_counted(random_values<Pixel>(500, 0, 255), 1, 256, 1'000'000'001);
    }
    INFO(after_small_sizes);
    require_counted(Pixels(large_size, 200), 1, 256);
}

TEST_CASE("make_table spreads the levels from 0 to 255", "[points=2]") {
    require_table(histogram_of(random_values<Pixel>(1000, 100, 140)));
    require_table(random_values(levels, 1, 50));
    require_table(histogram_of({7, 7, 7, 200}));
    require_table(histogram_of({254, 255}));
    INFO("Some of these quotients are exactly whole. Is anything rounded before you divide?");
    for (const int step : {3, 41, 49}) require_table(bins_on_the_edge(5, step));
}

TEST_CASE("make_table copes with a flat picture, and with a huge one", "[points=1]") {
    for (const Pixel level : {90, 0, 255}) require_table(histogram_of(Pixels(50, level)));
    INFO(
        "Does every step of your arithmetic have room for numbers of this size, with all of their "
        "digits?");
    require_table(random_values(levels, 7'000'000, 7'800'000));
    require_table(bins_on_the_edge(12'345, random_int(7'000'000, 7'800'000)));
    require_table(bins_on_the_edge(2'000'000'000 - 255 * 49, 49));
}

TEST_CASE("apply_table changes any picture with any grid", "[points=1]") {
    for (const auto [n, blocks, threads] : launches) {
        const auto picture = random_values<Pixel>(n, 0, 255);
        const auto entries = random_values<Pixel>(levels, 0, 255);
        DeviceArray pixels("pixels", picture);
        DeviceArray table("table", entries);
        apply_table.launch({blocks, threads}, pixels, n, table);
        REQUIRE_THAT(pixels, Holds(each(picture, [&](Pixel pixel) { return entries[pixel]; })));
        REQUIRE_THAT(pixels, IsWrittenInParallel(blocks_for(n, blocks * threads) + 15));
    }
}

TEST_CASE("one picture after another is equalised", "[points=3]") {
    Picture(1000, 100, 140).require_equalised();
    INFO(
        "The first picture came out right. Is anything left over from it, or is this one unusual?");
    Picture(257, 0, 255).require_equalised();
    Picture(33, 90, 90).require_equalised();
    Picture(1, 0, 255).require_equalised();
    Picture(large_size, 30, 220).require_equalised();
}

TEST_CASE("all the work is in the given stream, and nothing is leaked", "[points=1]") {
    const Run run = Picture(300, 20, 60).require_equalised();
    REQUIRE_THAT(run, QueuesAllIn("stream"));
    REQUIRE_THAT(run, HasNo(Kind::leak));
}

TEST_CASE("any failure is thrown, and nothing is leaked then either", "[points=2]") {
    Picture picture(40, 20, 60);
    const Run healthy = picture.require_equalised();
    std::vector<Scenario> scenarios = failing_each_allocation_and_step(healthy);
    scenarios.push_back(failing_each(healthy, launch_call, cudaErrorIllegalAddress).back());
    for (const Scenario& scenario : scenarios) {
        REQUIRE_THAT(equalise_image.with(scenario)(picture.input, picture.output, picture.n),
                     ThrowsCleanly(scenario));
    }
}
