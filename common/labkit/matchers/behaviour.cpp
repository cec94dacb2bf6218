#include "labkit/matchers/behaviour.hpp"

#include <fmt/format.h>

#include <catch2/catch_test_macros.hpp>

#include "labkit/judge/mistakes.hpp"
#include "labkit/judge/session.hpp"

namespace labkit {
namespace {

Verdict judge_stopping(const Run& run, const std::vector<std::string>& allowed) {
    const auto& calls = run.trace.calls;
    const auto failed = std::ranges::find(calls, true, &ApiCall::injected);
    const auto next = std::find_if(failed, calls.end(), [&](const ApiCall& call) {
        return &call != &*failed && !call.name.ends_with("LastError") &&
               std::ranges::count(allowed, call.name) == 0;
    });
    if (next == calls.end()) return std::nullopt;
    return Failure{
        fmt::format("The {} on line {} failed, but your code carried on to the {} on {}.",
                    failed->name, failed->location.line, next->name,
                    line_name(next->location, failed->location)),
        {failed->location, next->location}};
}

}  // namespace

Expectation<Run> FailsAnAssert() {
    return {
        "fails an assert", [](const Run& run) -> Verdict {
            if (run.device_error == cudaErrorAssert) return std::nullopt;
            if (run.device_error != cudaSuccess) {
                return Failure{"The kernel ended with " + show(run.device_error) +
                               ", and not with a failed assert."};
            }
            return Failure{
                std::string("No assert failed: the kernel ran to its end as if all were well.") +
                (run.output.empty()
                     ? ""
                     : "\nIt printed a message, but the host cannot act on a message.")};
        }};
}

Expectation<Run> HasNo(Kind kind) {
    return {"has no " + std::string(name_of(kind)), [kind](const Run& run) -> Verdict {
                const Finding* finding = cudalab::sim::find_kind(run.trace.findings, kind);
                if (finding == nullptr) return std::nullopt;
                judge::session().test.findings.push_back(*finding);
                return judge::mapped_failure(*finding, run.trace);
            }};
}

Expectation<Run> MakesNoMistakes() {
    return {"makes no mistakes",
            [](const Run& run) { return judge::first_mistake(run.trace, {}); }};
}

Expectation<Run> StopsAtTheFailure(std::vector<std::string> allowed_calls) {
    return {"stops at the failure", [allowed = std::move(allowed_calls)](const Run& run) {
                return judge_stopping(run, allowed);
            }};
}

Expectation<Run> LeavesNoError() {
    return {"leaves no error", [](const Run& run) -> Verdict {
                if (run.last_error == cudaSuccess) return std::nullopt;
                return Failure{
                    fmt::format("It left {} behind as the last error.\nThe next launch that anyone "
                                "checks will be blamed for it.",
                                show(run.last_error))};
            }};
}

Expectation<Build> Compiles() {
    return {"compiles", [](const Build& build) {
                return build.library.empty() ? Verdict(build.error) : std::nullopt;
            }};
}

std::vector<Scenario> stalling_at_each_access() {
    constexpr std::uint32_t most_accesses = 6;
    std::vector<Scenario> scenarios;
    for (std::uint32_t count = 1; count <= most_accesses; ++count) {
        scenarios.push_back({.story = fmt::format("with each thread held up after its memory "
                                                  "access number {}, while the others overtake it",
                                                  count),
                             .stall_after = count});
    }
    return scenarios;
}

std::vector<Scenario> failing_each(const Run& run, const std::string& name, cudaError_t error) {
    if (!run.simulated) SKIP("Only the simulator can make a call fail.");
    std::vector<Scenario> scenarios;
    int occurrence = 0;
    for (const ApiCall& call : run.trace.calls) {
        if (call.name != name) continue;
        scenarios.push_back({.story = fmt::format("when the {} on line {} fails with {}", call.name,
                                                  call.location.line, show(error)),
                             .failures = {{call.name, ++occurrence, error}}});
    }
    if (scenarios.empty())
        judge::fail({"Your code no longer makes any " + name + ", which the exercise needs."});
    return scenarios;
}

}  // namespace labkit
