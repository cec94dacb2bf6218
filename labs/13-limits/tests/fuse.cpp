#include <labkit/labkit.hpp>

using namespace labkit;

namespace {

const Function<void(const float*, const float*, float*, int, float, float)> mix("mix");

constexpr int share = 64;

Run require_mixed(const std::vector<float>& spoken, const std::vector<float>& played, float gain,
                  float limit, bool counts_traffic = false) {
    const int n = static_cast<int>(spoken.size());
    std::vector<float> expected(n);
    for (int i = 0; i < n; ++i)
        expected[i] = std::clamp(spoken[i] * gain, -limit, limit) + played[i];

    DeviceArray voice("voice", spoken);
    DeviceArray music("music", played);
    DeviceArray<float> out("out", Unset{n});
    Run run = mix.with({.counts_traffic = counts_traffic})(voice, music, out, n, gain, limit);
    const Tolerance rounding{.absolute = 1e-6 * limit, .relative = 1e-6};
    REQUIRE_THAT(out, Holds(expected).within(rounding).given([&](std::size_t at) {
        const float loud = spoken[at] * gain;
        return "the voice " + show(spoken[at]) + " becomes " + show(loud) + ", is clipped to " +
               show(std::clamp(loud, -limit, limit)) + ", and then has the music " +
               show(played[at]) + " added";
    }));
    REQUIRE_THAT(out, IsWrittenInParallel(share));
    return run;
}

Run require_mixed(int n, float gain, float limit, bool counts_traffic = false) {
    const auto spoken = random_values<float>(n, -50, 50);
    return require_mixed(spoken, random_values<float>(n, -200, 200), gain, limit, counts_traffic);
}

/// A call that counts traffic does not show who wrote what, but its launches still show a limit.
Expectation<Run> HasAThreadForEachShareOf(int n) {
    return {"has enough threads", [n](const Run& run) -> Verdict {
                if (!run.simulated) return std::nullopt;
                std::uint64_t threads = 0;
                for (const auto& launch : run.trace.launches) threads += launch.shape.threads();
                if (std::cmp_greater_equal(threads * share, n)) return std::nullopt;
                return Failure{"Only " + show(threads) + " threads were launched for " + show(n) +
                               " elements, but no thread may have more than " + show(share) +
                               ". Let the grid grow with n."};
            }};
}

/// The counts of sectors are of kernels alone.
Expectation<Run> CopiesNothing() {
    return {"copies nothing", [](const Run& run) -> Verdict {
                for (const ApiCall& call : run.trace.calls) {
                    if (!call.is_work() || call.role == ApiCall::Role::kernel) continue;
                    if (call.to.memory == cudalab::sim::Memory::constant) continue;
                    return Failure{call.name + " moves " + show(call.bytes) +
                                       " bytes. That is a pass over memory too, and the one kernel "
                                       "needs none.",
                                   {call.location}};
                }
                return std::nullopt;
            }};
}

void require_least_traffic(int n) {
    // Speed must earn nothing for an answer that is right only for easy values.
    const auto spoken = random_fractions(n, -1, 1);
    const auto played = random_fractions(n, -1, 1);
    const float gain = random_fractions(1, -2, -1.2).front();
    const Run run =
        require_mixed(spoken, played, gain, random_fractions(1, 0.6, 0.9).front(), true);
    const std::uint64_t sectors = n / 8;
    REQUIRE_THAT(run, StaysWithin(Counter::global_store_sectors, sectors,
                                  "Only out must be written, and its " + show(n) + " floats fill " +
                                      show(sectors) + " sectors."));
    REQUIRE_THAT(run, StaysWithin(Counter::global_load_sectors, 2 * sectors,
                                  "Only voice and music must be read, and each fills " +
                                      show(sectors) + " sectors."));
    REQUIRE_THAT(run, CopiesNothing());
}

}  // namespace

TEST_CASE("the voice is amplified, then clipped, then added to the music", "[points=1]") {
    require_mixed(1000, 3, 100);
    for (const int n : {1, 3, 255, 256, 257}) require_mixed(n, -2, 60);
    {
        INFO(after_easy_values);
        const auto spoken = random_fractions(500, -1, 1);
        require_mixed(spoken, random_fractions(500, -1, 1), 1.37F, 0.8F);
    }
    INFO(after_small_sizes);
    require_mixed(large_size, 0.5F, 20);
    // More than a grid of a few thousand blocks covers. The optimised build is quicker to simulate.
    constexpr int largest = (1 << 20) + 3;
    REQUIRE_THAT(require_mixed(largest, 2, 70, true), HasAThreadForEachShareOf(largest));
}

// Under a rubric, this leaves part marks for an answer that is wrong only at an edge.
TEST_CASE("a size that fills whole blocks is mixed", "[points=1]") {
    require_mixed(2048, 3, 100);
    INFO(after_easy_values);
    const auto spoken = random_fractions(1024, -1, 1);
    require_mixed(spoken, random_fractions(1024, -1, 1), -1.37F, 0.8F);
}

TEST_CASE("the inputs are read once, and only the result is written", "[points=3][speed]") {
    require_least_traffic(4096);
    require_least_traffic(1024 * random_values(1, 5, 12).front());
}
