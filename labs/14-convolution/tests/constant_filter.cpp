#include "filtering.hpp"

using namespace labkit;

namespace {

/// A call that copies nothing is left to the test of constant memory.
Expectation<Run> CopiesNoPartOfAFilter(const Filtering& task) {
    const std::size_t count = task.weights.size();
    return {"copies the whole filter", [count](const Run& run) -> Verdict {
                std::uint64_t bytes = 0;
                std::vector<Location> places;
                for (const ApiCall& call : run.trace.calls) {
                    if (call.to.memory != cudalab::sim::Memory::constant) continue;
                    bytes += call.bytes;
                    places = {call.location};
                }
                if (bytes == 0 || bytes >= count * sizeof(float)) return std::nullopt;
                return Failure{"Only " + show(bytes) +
                                   " bytes were copied into constant memory, but the filter's " +
                                   show(count) + " weights take " + show(count * sizeof(float)) +
                                   ".",
                               places};
            }};
}

void require_convolved_with_whole_filter(const Filtering& task) {
    require_convolved(task, {}, CopiesNoPartOfAFilter(task));
}

Expectation<Run> ReadsConstantMemory() {
    return {
        "reads constant memory", [](const Run& run) -> Verdict {
            const auto reads = [](const auto& launch) {
                return launch.costs && launch.costs->total()[Count::constant_bytes] > 0;
            };
            if (!run.simulated || std::ranges::any_of(run.trace.launches, reads))
                return std::nullopt;
            const auto copy = std::ranges::find(run.trace.calls, cudalab::sim::Memory::constant,
                                                [](const ApiCall& call) { return call.to.memory; });
            if (copy == run.trace.calls.end())
                return Failure{"The image is right, but nothing was copied into constant memory."};
            return Failure{
                "The filter is copied into constant memory, but no kernel reads it there.\n"
                "The image is right only because the weights still come from somewhere else.",
                {copy->location}};
        }};
}

}  // namespace

TEST_CASE("each call still uses its own filter, of any radius") {
    for (const int radius : {1, 7, 2, 0})
        require_convolved_with_whole_filter(easy_filtering(37, 11, radius));
    require_second_filter_used();
    require_convolved_with_whole_filter(easy_filtering(5, 40, 1));
    {
        INFO(after_easy_values);
        require_convolved_with_whole_filter(filtering_of_fractions(19, 13, 3));
    }
    INFO(after_small_sizes);
    require_convolved(easy_filtering(301, 230, 1), {.counts_traffic = true});
}

// Under a rubric, this leaves part marks for an answer that is wrong only at an edge.
TEST_CASE("an image that fills whole blocks is filtered") {
    require_convolved(easy_filtering(64, 32, 1));
}

TEST_CASE("the weights come from constant memory, and only pixels from global",
          "[points=4][speed]") {
    const Run run = require_convolved(easy_filtering(64, 32, 2), {.counts_costs = true});
    REQUIRE_THAT(run, ReadsConstantMemory());
    REQUIRE_THAT(run, StaysWithin(Counter::global_load_requests, std::uint64_t{64} * 25,
                                  "Each of the 64 warps needs 25 requests, one for each pixel of "
                                  "its window."));
}
