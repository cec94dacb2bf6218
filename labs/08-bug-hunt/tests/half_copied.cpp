#include <cfloat>
#include <labkit/labkit.hpp>

using namespace labkit;

namespace {

const Function<void(const float*, float*, int)> to_mono("to_mono");

void require_mixed(const std::vector<float>& samples) {
    const int frames = static_cast<int>(samples.size() / 2);
    const float loudest = std::max(std::ranges::max(samples), -std::ranges::min(samples));
    std::vector<float> expected(frames);
    for (std::size_t i = 0; i < expected.size(); ++i)
        expected[i] = (samples[2 * i] + samples[2 * i + 1]) / 2;

    HostArray stereo("stereo", samples);
    HostArray<float> mono("mono", Unset{frames});
    const Run run = to_mono(stereo, mono, frames);
    REQUIRE_THAT(
        mono,
        Holds(expected).within({.absolute = 2 * FLT_EPSILON * loudest}).given([&](std::size_t i) {
            return "its frame is " + show(samples[2 * i]) + " and " + show(samples[2 * i + 1]);
        }));
    REQUIRE_THAT(mono, IsWrittenInParallel(4));
    REQUIRE_THAT(stereo, Holds(samples));
    REQUIRE_THAT(run, HasNo(Kind::leak));
}

}  // namespace

TEST_CASE("a clip with sound to its very end is mixed, and nothing leaks", "[points=2]") {
    require_mixed(distinct_floats(2 * 1000));
    INFO(after_easy_values);
    for (const double loudest : {1.0, 1e30, 1e-30})
        require_mixed(random_fractions(2 * 100, -loudest, loudest));
}

TEST_CASE("any number of frames works", "[points=1]") {
    for (const int frames : {1, 2, 33, 256, 257, 3000}) require_mixed(distinct_floats(2 * frames));
    INFO(after_small_sizes);
    require_mixed(random_fractions(2 * large_size, -1, 1));
}
