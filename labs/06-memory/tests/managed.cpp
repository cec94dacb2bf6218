#include <labkit/labkit.hpp>

using namespace labkit;

namespace {

const Function<int(const int*, const int*, int, int)> last_position("last_position");

Expectation<Run> SharesManagedMemory(int n) {
    return {"shares managed memory", [n](const Run& run) -> Verdict {
                std::uint64_t managed_bytes = 0;
                for (const ApiCall& call : run.trace.calls) {
                    if (call.role == ApiCall::Role::copy) {
                        return Failure{"This copies with " + call.name +
                                           ". Host code can read and write managed memory itself.",
                                       {call.location}};
                    }
                    if (call.to.memory == cudalab::sim::Memory::managed)
                        managed_bytes += call.bytes;
                }
                const auto has_enough_threads = [n](const cudalab::sim::LaunchRecord& launch) {
                    return launch.shape.grid.count() * launch.shape.block.count() * 32 >=
                           static_cast<std::uint64_t>(n);
                };
                if (!run.simulated) return std::nullopt;
                if (std::ranges::none_of(run.trace.launches, has_enough_threads))
                    return Failure{"The runners must be moved by a kernel with many threads."};
                if (managed_bytes >= sizeof(int) * 2 * n) return std::nullopt;
                return Failure{"The two arrays need " + show(sizeof(int) * 2 * n) +
                               " bytes of managed memory, but you allocated " +
                               show(managed_bytes) + "."};
            }};
}

Run require_last_found(int n) {
    HostArray positions("positions", distinct_ints(n));
    HostArray speeds("speeds", random_values(n, 1, 900));
    const int seconds = random_int(20, 60);
    std::vector<int> ends(n);
    for (int i = 0; i < n; ++i) ends[i] = positions[i] + seconds * speeds[i];
    auto run = last_position(positions, speeds, n, seconds);
    REQUIRE_THAT(run, Returns(std::ranges::min(ends)));
    REQUIRE_THAT(run, SharesManagedMemory(n));
    return run;
}

}  // namespace

TEST_CASE("the host and a kernel share the race through managed memory", "[points=3]") {
    for (const int n : {1000, 1, 2, 33, 257, 1024}) require_last_found(n);
}

TEST_CASE("all managed memory is freed", "[points=1]") {
    REQUIRE_THAT(require_last_found(100), HasNo(Kind::leak));
}
