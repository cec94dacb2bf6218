#include "labkit/matchers/traffic.hpp"

#include <fmt/format.h>

#include "simulator/wording.hpp"

namespace labkit {
namespace {

using cudalab::counted;
using cudalab::sim::Traffic;

/// What some code did to earn its count: "reads 64 sectors of global memory".
std::string deed(Counter counter, std::uint64_t count) {
    switch (counter) {
        case Counter::global_load_requests:
            return "makes " + counted(count, "request") + " to read global memory";
        case Counter::global_store_requests:
            return "makes " + counted(count, "request") + " to write global memory";
        case Counter::global_load_sectors:
            return "reads " + counted(count, "sector") + " of global memory";
        case Counter::global_store_sectors:
            return "writes " + counted(count, "sector") + " of global memory";
        case Counter::shared_load_conflicts:
            return "causes " + counted(count, "bank conflict") + " in reading shared memory";
        case Counter::shared_store_conflicts:
            return "causes " + counted(count, "bank conflict") + " in writing shared memory";
        case Counter::atomics: return "does " + counted(count, "atomic operation");
        case Counter::global_atomics:
            return "does " + counted(count, "atomic operation") + " in global memory";
        default: return "splits a warp " + counted(count, "time");
    }
}

/// Tells scattered requests from too many of them.
std::string per_request(Counter counter, const Traffic& line) {
    const bool loads = counter == Counter::global_load_sectors;
    if (!loads && counter != Counter::global_store_sectors) return "";
    const std::uint64_t requests =
        line[loads ? Counter::global_load_requests : Counter::global_store_requests];
    return fmt::format(", in {} of {:.3g} each", counted(requests, "request"),
                       static_cast<double>(line[counter]) / static_cast<double>(requests));
}

Verdict judge_traffic(const Run& run, Counter counter, std::uint64_t budget,
                      const std::string& derivation) {
    if (run.simulated && run.trace.launches.empty()) {
        return Failure{
            "No kernel was launched. The work must be done by a kernel, not by the host."};
    }
    std::uint64_t total = 0;
    std::map<std::uint32_t, Traffic> by_line;
    for (const auto& launch : run.trace.launches) {
        total += launch.traffic[counter];
        for (const auto& [line, traffic] : launch.traffic_by_line)
            std::ranges::transform(by_line[line], traffic, by_line[line].begin(), std::plus());
    }
    if (total <= budget) return std::nullopt;

    const auto& [line, traffic] = *std::ranges::max_element(
        by_line, {}, [&](const auto& entry) { return entry.second[counter]; });
    const Failure failure{
        fmt::format("This line {}{}.\nThe whole call's count is {}, and the budget is {}.{}",
                    deed(counter, traffic[counter]), per_request(counter, traffic), total, budget,
                    derivation.empty() ? "" : "\n" + derivation),
        {run.trace.lines.at(line)}};
    return over_budget(failure, static_cast<double>(total), static_cast<double>(budget));
}

}  // namespace

Expectation<Run> StaysWithin(Counter counter, std::uint64_t budget, std::string derivation) {
    return {"stays within its budget", [=, derivation = std::move(derivation)](const Run& run) {
                if (!run.counted_traffic)
                    throw std::invalid_argument("StaysWithin needs a Scenario that counts traffic");
                return judge_traffic(run, counter, budget, derivation);
            }};
}

}  // namespace labkit
