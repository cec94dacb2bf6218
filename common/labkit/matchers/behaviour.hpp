/// @file
/// Matchers for how a call behaved: its result, its asserts, its CUDA calls and its findings.
#pragma once

#include "labkit/calls.hpp"
#include "labkit/matchers/expectation.hpp"
#include "labkit/matchers/tolerance.hpp"

namespace labkit {

/// Matches a host function's call that returned this value.
template <typename Result>
Expectation<Returned<Result>> Returns(Result expected) {
    return {"returns " + show(expected), [expected](const Returned<Result>& run) -> Verdict {
                if (run.value == expected) return std::nullopt;
                return Failure{"It returned " + show(run.value) + ", but should return " +
                               show(expected) + "."};
            }};
}

/// Matches a host function's call that returned this value, apart from rounding.
template <std::floating_point Result>
Expectation<Returned<Result>> Returns(Result expected, Tolerance tolerance) {
    return {"returns about " + show(expected), [=](const Returned<Result>& run) -> Verdict {
                if (tolerance.accepts(run.value, expected)) return std::nullopt;
                return Failure{"It returned " + show(run.value) + ", but should return " +
                               show(expected) + "." + tolerance.explain(run.value, expected)};
            }};
}

/// Matches if a device assert failed. The call's Scenario must expect Kind::assert_failed.
Expectation<Run> FailsAnAssert();

/// Matches if there is no finding of this kind, not even a warning.
/// Only the simulator can tell; on a GPU it always matches.
Expectation<Run> HasNo(Kind kind);

/// Matches if no finding is an error. Only a call with injected failures needs to be asked.
Expectation<Run> MakesNoMistakes();

/// Matches if, after an injected failure, the only calls were these and reads of the last error.
Expectation<Run> StopsAtTheFailure(std::vector<std::string> allowed_calls = {"cudaFree"});

/// Matches if the call left no error behind for `cudaGetLastError`.
Expectation<Run> LeavesNoError();

/// Matches a further build that compiled.
Expectation<Build> Compiles();

/// Scenarios in which every warp is held up after its first global access, or its second, and so
/// on. With one thread in each block, they expose a test and an update that are not one step.
std::vector<Scenario> stalling_at_each_access();

/// A Scenario for each call in a run's trace that has this name, in which that call fails.
/// The test fails if there is no such call, and is skipped on a GPU.
std::vector<Scenario> failing_each(const Run& run, const std::string& name, cudaError_t error);

}  // namespace labkit
