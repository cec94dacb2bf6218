#include <labkit/labkit.hpp>

#include "simulator/card.hpp"

using namespace labkit;

namespace {

const Function<void(float*, float*, int, int)> diffuse("diffuse");

Expectation<Run> LaunchesOnce() {
    return {"launches once", [](const Run& run) -> Verdict {
                const auto& launches = run.trace.launches;
                if (!run.simulated || launches.size() == 1) return std::nullopt;
                if (launches.empty()) return Failure{"No kernel was launched."};
                return Failure{
                    "The call made " + show(launches.size()) + " launches, and may make only one.",
                    {launches[1].location}};
            }};
}

Expectation<Run> Suits(const cudalab::sim::Card& card) {
    return {"suits the card", [&card](const Run& run) -> Verdict {
                for (const auto& launch : run.trace.launches) {
                    const std::string subject = launch.kernel + launch.shape.text();
                    const std::uint64_t multiprocessors = card.multiprocessors;
                    const std::uint64_t warps = (launch.shape.block.count() + 31) / 32;
                    const std::uint64_t room =
                        multiprocessors *
                        std::min<std::uint64_t>(card.blocks_per_multiprocessor,
                                                card.threads_per_multiprocessor / 32 / warps);
                    if (launch.shape.grid.count() > room) {
                        return Failure{
                            subject + " is too large. This card holds only " + show(room) +
                                " such blocks at once.\nBlocks that wait at a grid barrier never "
                                "make room for the others, so CUDA refuses such a launch.",
                            {launch.location}};
                    }
                    if (launch.shape.grid.count() < multiprocessors) {
                        return Failure{subject + " leaves part of the card idle. This card has " +
                                           show(multiprocessors) +
                                           " multiprocessors, and a block runs on only one.",
                                       {launch.location}};
                    }
                }
                return std::nullopt;
            }};
}

Run require_diffused(int n, int steps, const Scenario& scenario = {}) {
    std::vector<float> now = random_fractions(n, 0, 100);
    DeviceArray even("even", now);
    // If it were unset, a missing barrier would be reported as that, and not as a race.
    DeviceArray odd("odd", std::vector(n, -1.0F));
    for (int step = 0; step < steps; ++step) {
        const std::vector<float> before = now;
        for (int i = 0; i < n; ++i)
            now[i] =
                0.25F * before[(i + n - 1) % n] + 0.5F * before[i] + 0.25F * before[(i + 1) % n];
    }
    Run run = diffuse.with(scenario)(even, odd, n, steps);
    REQUIRE_THAT(run, LeavesNoError());
    REQUIRE_THAT(steps % 2 == 0 ? even : odd,
                 Holds(now)
                     .within({.relative = 1e-5})
                     .given(because("that is its temperature after step " + show(steps))));
    return run;
}

}  // namespace

TEST_CASE("every cell has its temperature after the last step") {
    require_diffused(1000, 4);
    require_diffused(600, 7);
    require_diffused(257, 1);
    require_diffused(1, 2);
}

// Under a rubric, this leaves part marks for an answer that is wrong only at an edge.
TEST_CASE("a ring that fills whole blocks gets its temperatures") {
    require_diffused(1024, 2);
}

TEST_CASE("one launch makes all the steps", "[points=3][speed]") {
    REQUIRE_THAT(require_diffused(700, 5), LaunchesOnce());
}

TEST_CASE("the grid fits the card and uses all of it, on any card", "[points=3][speed]") {
    // The default card lets a grid that is too large run, so that Suits can explain it.
    Scenario on_small_card{.quiet_warnings = {Kind::bad_launch_config}};
    if (on_simulator()) on_small_card.card = "default";
    const Run run = require_diffused(large_size, 2, on_small_card);
    REQUIRE_THAT(run, LaunchesOnce());
    REQUIRE_THAT(run, Suits(cudalab::sim::default_card));
    if (!run.simulated) return;
    REQUIRE_THAT(require_diffused(42'000, 2, {.story = "on a T4", .card = "t4"}),
                 Suits(*cudalab::sim::find_card("t4")));
}
