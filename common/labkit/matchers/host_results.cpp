#include "labkit/matchers/host_results.hpp"

#include "labkit/matchers/values.hpp"

namespace labkit {
namespace {

using cudalab::sim::LaunchRecord;
using cudalab::sim::Memory;
using cudalab::sim::Toucher;

bool gives_the_host_results(const ApiCall& call) {
    return call.is_download() || call.to.memory == Memory::managed ||
           call.to.memory == Memory::pinned;
}

/// Whether the launches could have reached every element, with no thread far over its share.
bool shares_the_work(const std::vector<LaunchRecord>& launches, std::size_t size,
                     std::size_t share) {
    // A thread may load and store each element more than once, or four elements at a time.
    constexpr std::uint64_t most_steps_for_an_element = 8;
    constexpr std::uint64_t most_elements_in_a_step = 4;
    std::uint64_t reach = 0;
    for (const LaunchRecord& launch : launches) {
        const std::uint64_t steps = launch.workload.longest_run.count;
        if (steps <= most_steps_for_an_element * share)
            reach += steps * launch.shape.threads() * most_elements_in_a_step;
    }
    return reach >= size;
}

}  // namespace

Expectation<UntypedArray> IsComputedByKernels(const Run& run) {
    return {"is computed by kernels", [&run](const UntypedArray& array) -> Verdict {
                // Vector loads leave up to three more elements at the end.
                const std::size_t share = cudalab::sim::divided_up(array.size(), 32) + 7;
                const bool was_moved_by_the_host =
                    std::ranges::none_of(array.history().writers, &Toucher::launch_number) &&
                    std::ranges::any_of(run.trace.calls, gives_the_host_results);
                if (!was_moved_by_the_host) return IsWrittenInParallel(share).verdict_on(array);
                if (shares_the_work(run.trace.launches, array.size(), share)) return std::nullopt;
                return Failure{"No kernel shared the elements of " + array.name() +
                               " among many threads.\nThe work must be done by a kernel, not by "
                               "the host or by one thread."};
            }};
}

}  // namespace labkit
