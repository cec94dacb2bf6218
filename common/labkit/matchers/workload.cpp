#include "labkit/matchers/workload.hpp"

#include <fmt/format.h>

#include <utility>

#include "simulator/wording.hpp"

namespace labkit {
namespace {

using cudalab::capitalised;
using cudalab::counted;
using cudalab::sim::LaunchRecord;
using cudalab::sim::Tally;
using cudalab::sim::Toucher;
using cudalab::sim::Workload;

/// Fails the first launch that `complain` has something to say about, at the line of its tally.
Expectation<Run> in_every_launch(std::string description, Tally Workload::* tally,
                                 std::function<std::string(const LaunchRecord&)> complain) {
    return {
        std::move(description), [tally, complain = std::move(complain)](const Run& run) -> Verdict {
            for (const LaunchRecord& launch : run.trace.launches) {
                const std::string message = complain(launch);
                if (!message.empty())
                    return Failure{message, {run.trace.lines.at((launch.workload.*tally).line)}};
            }
            return std::nullopt;
        }};
}

std::string atomics_of(const LaunchRecord& launch) {
    return fmt::format("{} made {}", launch.kernel,
                       counted(launch.workload.atomics.count, "atomic operation"));
}

}  // namespace

Expectation<Run> TakesAtMostSteps(std::uint64_t most) {
    return {
        "takes few steps", [most](const Run& run) -> Verdict {
            const auto steps = [](const LaunchRecord& one) {
                return one.workload.longest_run.count;
            };
            const auto launch = std::ranges::max_element(run.trace.launches, {}, steps);
            if (launch == run.trace.launches.end() || steps(*launch) <= most) return std::nullopt;
            const Workload& workload = launch->workload;
            const std::string message = fmt::format(
                "{} took {} steps one after another, and the limit is {}.\n"
                "A step is a memory access, a barrier or a shuffle. A kernel is only as fast as "
                "its busiest thread.",
                capitalised(launch->shape.thread_name(workload.busiest_thread)), steps(*launch),
                most);
            return over_budget({message, {run.trace.lines.at(workload.longest_run.line)}},
                               static_cast<double>(steps(*launch)), static_cast<double>(most));
        }};
}

Expectation<Run> LaunchesAThreadForEach(int n) {
    return {"launches a thread for each element", [n](const Run& run) -> Verdict {
                if (!run.simulated) return std::nullopt;
                if (run.trace.launches.empty()) return Failure{"No kernel was launched."};
                const LaunchRecord& largest = *std::ranges::max_element(
                    run.trace.launches, {}, [](const auto& one) { return one.shape.threads(); });
                if (std::cmp_greater_equal(largest.shape.threads(), n)) return std::nullopt;
                return Failure{fmt::format("{}{} has {}, but {} elements need one each.",
                                           largest.kernel, largest.shape.text(),
                                           counted(largest.shape.threads(), "thread"), n),
                               {largest.location}};
            }};
}

Expectation<Run> MakesNoAtomics() {
    return in_every_launch("makes no atomics", &Workload::atomics, [](const LaunchRecord& launch) {
        if (launch.workload.atomics.count == 0) return std::string();
        return atomics_of(launch) + ", but this exercise is to be done with none.";
    });
}

Expectation<Run> MakesNoMoreAtomicsThanWarps() {
    return in_every_launch("makes few atomics", &Workload::atomics, [](const LaunchRecord& launch) {
        const std::uint64_t warps =
            launch.shape.grid.count() * ((launch.shape.block.count() + 31) / 32);
        if (launch.workload.atomics.count <= warps) return std::string();
        return fmt::format(
            "{}, and the limit is {}: one for each warp.\n"
            "Atomics on one address take turns, so they do not share the work out.",
            atomics_of(launch), warps);
    });
}

Expectation<Run> UsesNoSharedMemory() {
    return in_every_launch(
        "uses no shared memory", &Workload::shared_accesses, [](const LaunchRecord& launch) {
            if (launch.workload.shared_accesses.count == 0) return std::string();
            return launch.kernel +
                   " uses shared memory, but this exercise is to be done without it.";
        });
}

Expectation<UntypedArray> IsReadByKernels() {
    return {"is read by kernels", [](const UntypedArray& array) -> Verdict {
                const std::vector<Toucher>& readers = array.history().readers;
                const auto unread = std::ranges::find(readers, 0U, &Toucher::launch_number);
                if (unread == readers.end()) return std::nullopt;
                return Failure{fmt::format(
                    "No thread read {}[{}], yet the result depends on it.\nEvery element must be "
                    "looked at, and by a kernel, not by the host.",
                    array.name(), unread - readers.begin())};
            }};
}

}  // namespace labkit
