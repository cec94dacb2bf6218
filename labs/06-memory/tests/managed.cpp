#include <climits>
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

Run require_last_found(const std::vector<int>& starts, const std::vector<int>& paces, int seconds) {
    const int n = static_cast<int>(starts.size());
    HostArray positions("positions", starts);
    HostArray speeds("speeds", paces);
    std::vector<int> ends(n);
    for (int i = 0; i < n; ++i) ends[i] = positions[i] + seconds * speeds[i];
    auto run = last_position(positions, speeds, n, seconds);
    REQUIRE_THAT(run, Returns(std::ranges::min(ends)));
    REQUIRE_THAT(run, SharesManagedMemory(n));
    return run;
}

Run require_last_found(int n) {
    const auto positions = distinct_ints(n);
    const auto speeds = random_values(n, 1, 900);
    return require_last_found(positions, speeds, random_int(20, 60));
}

/// Only one result comes back, so a runner who is skipped shows only if that one is the last.
void require_found_at(int place, int n) {
    auto positions = random_values(n, 10'000, 40'000);
    positions[place] = 7;
    INFO("The last runner is the one at index " << place << ".");
    require_last_found(positions, random_values(n, 1, 900), 10);
}

}  // namespace

TEST_CASE("the host and a kernel share the race through managed memory", "[points=3]") {
    for (const int n : {1000, 1, 2, 33, 257, 1024}) require_last_found(n);
    for (const int place : {0, 256}) require_found_at(place, 257);
    require_last_found({5, 3, 4}, {1, 9, 2}, 0);
    {
        INFO(after_easy_values);
        require_last_found({INT_MAX - 2, INT_MAX - 9}, {1, 7}, 1);
        require_last_found({0, INT_MIN + 5, -3}, {1, 2, 3}, 100'000'001);
        require_last_found({3, 1}, {100'000'001, 700'000'003}, 3);
    }
    INFO(after_small_sizes);
    require_found_at(large_size - 1, large_size);
}

TEST_CASE("all managed memory is freed", "[points=1]") {
    REQUIRE_THAT(require_last_found(100), HasNo(Kind::leak));
}
