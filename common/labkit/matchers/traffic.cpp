#include "labkit/matchers/traffic.hpp"

#include <fmt/format.h>

namespace labkit {

Expectation<Run> StaysWithin(Counter counter, std::uint64_t budget) {
    return {"stays within its budget", [=](const Run& run) -> Verdict {
                if (!run.counted_traffic)
                    throw std::invalid_argument("StaysWithin needs a Scenario that counts traffic");
                std::uint64_t total = 0;
                std::map<std::uint32_t, std::uint64_t> by_line;
                for (const auto& launch : run.trace.launches) {
                    total += launch.traffic[counter];
                    for (const auto& [line, traffic] : launch.traffic_by_line)
                        by_line[line] += traffic[counter];
                }
                if (total <= budget) return std::nullopt;

                const auto [line, count] = *std::ranges::max_element(
                    by_line, {}, [](const auto& entry) { return entry.second; });
                std::string name(cudalab::sim::counter_names.at(counter));
                std::ranges::replace(name, '_', ' ');
                return Failure{
                    fmt::format(
                        "The count of {} is {}, and the budget is {}. This line accounts for {}.",
                        name, total, budget, count),
                    {run.trace.lines.at(line)}};
            }};
}

}  // namespace labkit
