#include "labkit/matchers/throwing.hpp"

#include <catch2/catch_test_macros.hpp>
#include <set>

#include "labkit/judge/mistakes.hpp"
#include "labkit/matchers/behaviour.hpp"

namespace labkit {

using namespace cudalab::worker;

std::vector<Scenario> failing_each_allocation_and_step(const Run& run) {
    if (!run.simulated) SKIP("Only the simulator can make a call fail.");
    std::vector<Scenario> scenarios;
    std::set<std::string> names;
    for (const ApiCall& call : run.trace.calls) {
        const bool allocates = !call.is_step() && call.to.memory != cudalab::sim::Memory::none;
        if (!(allocates || call.is_work()) || !names.insert(call.name).second) continue;
        const cudaError_t error = allocates ? cudaErrorMemoryAllocation : cudaErrorInvalidValue;
        std::ranges::move(failing_each(run, call.name, error), std::back_inserter(scenarios));
    }
    return scenarios;
}

Expectation<Returned<cudaError_t>> ThrowsCleanly(const Scenario& scenario) {
    const auto error = static_cast<cudaError_t>(scenario.failures.at(0).error);
    return {"throws cleanly", [error](const Returned<cudaError_t>& run) -> Verdict {
                const auto failed = std::ranges::find(run.trace.calls, true, &ApiCall::injected);
                // An answer that keeps memory between calls need not repeat its allocations.
                if (failed == run.trace.calls.end()) return std::nullopt;
                if (run.value != error) {
                    return Failure{"The " + failed->name + " on line " +
                                       show(failed->location.line) + " failed with " + show(error) +
                                       ", but your code threw " +
                                       (run.value == cudaSuccess ? "nothing" : show(run.value)) +
                                       ".\nIts caller has no other way to learn what went wrong.",
                                   {failed->location}};
                }
                if (Verdict mistake = judge::first_mistake(run.trace, {})) return mistake;
                const Finding* leak = cudalab::sim::find_kind(run.trace.findings, Kind::leak);
                if (leak == nullptr) return std::nullopt;
                Failure failure = failure_from(*leak);
                failure.message += "\nThe exception skipped whatever would free them.";
                return failure;
            }};
}

}  // namespace labkit
