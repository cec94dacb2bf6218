#include <labkit/labkit.hpp>
#include <labkit/matchers/workload.hpp>

using namespace labkit;

namespace {

using cudalab::sim::Card;

const Function<void(const int*, int, int*, int)> histogram("histogram");
const Function<void(const int*, int, int*, int)> histogram_after_another(
    "test_histogram_after_another");
const Function<void(int*, int)> blocks_that_fit("test_blocks_that_fit");

void require_counted(int n, int bins, std::vector<int> tally) {
    const auto picks = full_range(n, 0, bins - 1);
    DeviceArray values("values", picks);
    DeviceArray counts("counts", tally);
    REQUIRE_THAT(histogram(values, n, counts, bins), HasNo(Kind::shared_race));
    for (const int pick : picks) ++tally[pick];
    REQUIRE_THAT(counts, Holds(tally));
    REQUIRE_THAT(values, IsReadByKernels());
}

void require_counted(int n, int bins) {
    require_counted(n, bins, std::vector<int>(bins));
}

/// The launch that the answer chose, and what the runtime says of each block size.
struct Choice {
    const Card& card;
    cudalab::sim::LaunchRecord launch;
    std::vector<int> fits;  ///< By the warps of a block, less one.

    int threads() const { return static_cast<int>(launch.shape.block.count()); }
    int blocks_each() const { return fits.at((threads() - 1) / 32); }
};

/// No thread runs, so the array need not be that large.
Choice choice_on(const std::string& card, int bins, bool is_second_call = false) {
    HostArray<int> fits("blocks", Unset{32});
    blocks_that_fit.with({.card = card})(fits, bins);
    DeviceArray values("values", std::vector{0});
    DeviceArray counts("counts", std::vector<int>(2048));
    const std::string story =
        "on the card " + card + (is_second_call ? ", after a call with 2048 bins" : "");
    const Run run = (is_second_call ? histogram_after_another : histogram)
                        .with({.story = story, .skips_kernels = true, .card = card})(
                            values, huge_size, counts, bins);
    const std::size_t launches = run.trace.launches.size() / (is_second_call ? 2 : 1);
    INFO("It launched " << launches << " kernels, but should launch one.");
    REQUIRE(launches == 1);
    return {*cudalab::sim::find_card(card), run.trace.launches.back(), fits.values()};
}

Expectation<Choice> HasTheHighestOccupancy() {
    return {
        "has the highest occupancy", [](const Choice& choice) -> Verdict {
            const int threads = choice.threads();
            if (threads % 32 != 0) {
                return Failure{
                    "A block has " + show(threads) + " threads, but the kernel needs whole warps.",
                    {choice.launch.location}};
            }
            int best = 0;
            for (int warps = 1; warps <= 32; ++warps)
                best = std::max(best, warps * choice.fits[warps - 1]);
            const int resident = choice.blocks_each() * threads / 32;
            if (resident == best) return std::nullopt;
            return Failure{"With blocks of " + show(threads) + " threads, a multiprocessor holds " +
                               show(resident) +
                               " warps of this kernel. With another size it holds " + show(best) +
                               ".\nThe best size depends on the card, and on the "
                               "shared memory that a block needs.",
                           {choice.launch.location}};
        }};
}

Expectation<Choice> FillsTheCardOnce() {
    return {"fills the card once", [](const Choice& choice) -> Verdict {
                const int wave = choice.blocks_each() * choice.card.multiprocessors;
                const auto blocks = static_cast<std::int64_t>(choice.launch.shape.grid.count());
                if (blocks == wave) return std::nullopt;
                return Failure{
                    "The grid has " + show(blocks) + " blocks, but this card holds " + show(wave) +
                        " at once: " + show(choice.blocks_each()) + " on each of its " +
                        show(choice.card.multiprocessors) + " multiprocessors.\n" +
                        (blocks < wave ? "The rest of the card has nothing to do."
                                       : "The others must wait, and each has its own bins to "
                                         "clear and to add up."),
                    {choice.launch.location}};
            }};
}

/// Between them, each of a multiprocessor's limits on threads, blocks and shared memory decides.
void require_on_several_cards(const Expectation<Choice>& expectation) {
    REQUIRE_THAT(choice_on("h100", 256), expectation);
    REQUIRE_THAT(choice_on("h100", 1500), expectation);
    REQUIRE_THAT(choice_on("rtx3060", 100), expectation);
    REQUIRE_THAT(choice_on("t4", 700), expectation);
    REQUIRE_THAT(choice_on("h100", 256, true), expectation);
}

}  // namespace

TEST_CASE("the histogram is still right, with few bins and with many") {
    require_counted(1000, 10);
    require_counted(1, 1);
    require_counted(5000, 2048);
    {
        INFO(after_easy_values);
        require_counted(300, 40, full_range(40, 0, 2'000'000'000));
    }
    INFO(after_small_sizes);
    require_counted(large_size, 1);
}

// Under a rubric, this leaves part marks for an answer that is wrong only at an edge.
TEST_CASE("the histogram is still right for a size that fills whole blocks") {
    require_counted(2048, 16);
}

TEST_CASE("the block size gives the highest occupancy, on any card", "[points=3][speed]") {
    require_on_several_cards(HasTheHighestOccupancy());
}

TEST_CASE("the grid fills the card once, on any card", "[points=2][speed]") {
    require_on_several_cards(FillsTheCardOnce());
}
