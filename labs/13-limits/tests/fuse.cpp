#include <labkit/labkit.hpp>

using namespace labkit;

namespace {

const Function<void(const float*, const float*, float*, int, float, float)> mix("mix");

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
    REQUIRE_THAT(out, IsWrittenInParallel(64));
    return run;
}

Run require_mixed(int n, float gain, float limit, bool counts_traffic = false) {
    const auto spoken = random_values<float>(n, -50, 50);
    return require_mixed(spoken, random_values<float>(n, -200, 200), gain, limit, counts_traffic);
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
    require_mixed((1 << 20) + 3, 2, 70, true);
}

// Under a rubric, this leaves part marks for an answer that is wrong only at an edge.
TEST_CASE("a size that fills whole blocks is mixed", "[points=1]") {
    require_mixed(2048, 3, 100);
    INFO(after_easy_values);
    const auto spoken = random_fractions(1024, -1, 1);
    require_mixed(spoken, random_fractions(1024, -1, 1), -1.37F, 0.8F);
}

TEST_CASE("the inputs are read once, and only the result is written", "[points=3][speed]") {
    const Run run = require_mixed(4096, 3, 100, true);
    REQUIRE_THAT(run,
                 StaysWithin(Counter::global_store_sectors, 512,
                             "Only out must be written, and its 4096 floats fill 512 sectors."));
    REQUIRE_THAT(run,
                 StaysWithin(Counter::global_load_sectors, 1024,
                             "Only voice and music must be read, and each fills 512 sectors."));
    REQUIRE_THAT(run, CopiesNothing());
}
