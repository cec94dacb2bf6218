#include "labkit/programs/budgets.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "simulator/wording.hpp"

namespace labkit {
namespace {

/// What one line of host code used of a budget.
struct Use {
    std::uint64_t amount = 0;
    std::uint64_t calls = 0;
};

using UseByLine = std::map<std::pair<std::string, int>, Use>;

void add_use(UseByLine& uses, const Location& place, std::uint64_t amount) {
    Use& use = uses[{place.file, place.line}];
    use = {use.amount + amount, use.calls + 1};
}

/// @param deed Words for what a line did, to follow "This line".
Verdict judge_uses(const UseByLine& uses, std::uint64_t budget, const std::string& derivation,
                   const std::function<std::string(const Use&)>& deed) {
    std::uint64_t total = 0;
    for (const auto& [line, use] : uses) total += use.amount;
    if (total <= budget) return std::nullopt;
    const auto& [line, use] =
        *std::ranges::max_element(uses, {}, [](const auto& entry) { return entry.second.amount; });
    const Failure failure{
        fmt::format("This line {}.\nThe whole run's count is {}, and the budget is {}.{}{}",
                    deed(use), total, budget, derivation.empty() ? "" : "\n", derivation),
        {{line.first, line.second}}};
    return over_budget(failure, static_cast<double>(total), static_cast<double>(budget));
}

Expectation<Run> copy_budget(bool (ApiCall::*counts)() const, const char* direction,
                             std::uint64_t budget, std::string derivation) {
    return {"stays within its budget for copies",
            [=, derivation = std::move(derivation)](const Run& run) {
                UseByLine uses;
                for (const ApiCall& call : run.trace.calls) {
                    if ((call.*counts)()) add_use(uses, call.location, call.bytes);
                }
                return judge_uses(uses, budget, derivation, [&](const Use& use) {
                    return fmt::format("copies {} {}, in {}", cudalab::counted(use.amount, "byte"),
                                       direction, cudalab::counted(use.calls, "call"));
                });
            }};
}

}  // namespace

Expectation<Run> UploadsAtMost(std::uint64_t bytes, std::string derivation) {
    return copy_budget(&ApiCall::is_upload, "to the device", bytes, std::move(derivation));
}

Expectation<Run> DownloadsAtMost(std::uint64_t bytes, std::string derivation) {
    return copy_budget(&ApiCall::is_download, "to the host", bytes, std::move(derivation));
}

Expectation<Run> LaunchesAtMost(std::uint64_t launches, std::string derivation) {
    return {"stays within its budget for launches",
            [=, derivation = std::move(derivation)](const Run& run) {
                UseByLine uses;
                for (const auto& launch : run.trace.launches) add_use(uses, launch.location, 1);
                return judge_uses(uses, launches, derivation, [](const Use& use) {
                    return "launches " + cudalab::counted(use.amount, "kernel");
                });
            }};
}

}  // namespace labkit
