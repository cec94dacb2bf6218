#include "multiplying.hpp"

using namespace labkit;

namespace {

/// Matches if warps did at least half of their work on one tile while another was on its way.
/// @param floats_of_b Copies of 4 floats each must be enough for half of them.
Expectation<Run> ComputesWhileItCopies(std::uint64_t floats_of_b) {
    return {"computes while it copies", [floats_of_b](const Run& run) -> Verdict {
                if (!run.simulated) return std::nullopt;
                const auto& work =
                    std::ranges::max_element(run.trace.launches, {}, [](const auto& launch) {
                        return launch.workload.shared_reads.count;
                    })->workload;
                if (work.async_copies == 0) {
                    return Failure{
                        "The results are right, but the kernel makes no asynchronous copy.\nA warp "
                        "that loads a value and then stores it has to wait for global memory in "
                        "between."};
                }
                if (4 * work.async_copies < floats_of_b / 2) {
                    return Failure{
                        "The results are right, but asynchronous copies fetch too little.\nThere "
                        "are only " +
                        show(work.async_copies) + ", and b has " + show(floats_of_b) +
                        " floats. They must fetch at least half of it."};
                }
                const std::uint64_t reads = work.shared_reads.count;
                if (reads != 0 && 2 * work.reads_during_copies >= reads) return std::nullopt;
                return Failure{
                    "The results are right, but the copies do not overlap the arithmetic.\nOnly " +
                        show(100 * work.reads_during_copies / std::max<std::uint64_t>(reads, 1)) +
                        "% of the reads of shared memory came between the start of a warp's copy "
                        "and its wait for that copy. At least 50% must.",
                    {run.trace.lines.at(work.shared_reads.line)}};
            }};
}

}  // namespace

TEST_CASE("matrices of whole tiles are multiplied") {
    require_whole_tiles_multiplied();
}

TEST_CASE("tiles can hang over the edges") {
    require_ragged_tiles_multiplied();
}

TEST_CASE("the next tiles arrive while the current ones are multiplied", "[points=10][speed]") {
    REQUIRE_THAT(require_product({128, 128, 128}), ComputesWhileItCopies(128UL * 128));
    const Run run = require_counted_product();
    require_few_shared_passes(run, 11, 64);
    require_few_global_bytes(run, 64);
}
