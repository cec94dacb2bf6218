#include "labkit/matchers/costs.hpp"

#include <fmt/format.h>

#include <cmath>

#include "labkit/judge/session.hpp"
#include "profile/explanation.hpp"
#include "simulator/wording.hpp"

namespace labkit {
namespace {

using cudalab::sim::LaunchCosts;
using cudalab::sim::LaunchRecord;
using CountedLaunches = std::vector<std::pair<const LaunchRecord&, const LaunchCosts&>>;

// docs/profiler.md has the differences between toolkits that these come from.
constexpr double room_for_other_code = 1.25;
constexpr unsigned spare_registers = 8;

double room_for(Count count) {
    switch (count) {
        case Count::integer_operations: return 1.6;
        case Count::instructions:
        case Count::thread_instructions:
        case Count::local_bytes:
        case Count::l2_bytes:
        case Count::dram_bytes: return room_for_other_code;
        default: return 1;
    }
}

/// What some code did to earn its count: "moves 64 bytes to or from local memory".
std::string deed(Count count, double amount) {
    const auto whole = static_cast<std::uint64_t>(std::llround(amount));
    const auto of = [&](const char* thing) { return cudalab::counted(whole, thing); };
    const auto moves = [&](const char* memory) {
        return fmt::format("moves {} to or from {}", of("byte"), memory);
    };
    const auto passes = [&](const char* what_for) {
        return fmt::format("needs {} {} {}", whole, whole == 1 ? "pass" : "passes", what_for);
    };
    const auto runs = [&](const char* instruction) {
        return "runs " + of(instruction) + ", counted once for each warp";
    };
    using enum Count;
    switch (count) {
        case instructions: return runs("instruction");
        case thread_instructions:
            return "runs " + of("instruction") + ", counted once for each thread";
        case float_flops: return "does " + of("arithmetic operation") + " on floats";
        case double_flops: return "does " + of("arithmetic operation") + " on doubles";
        case half_flops: return "does " + of("arithmetic operation") + " in half precision";
        case tensor_flops: return "does " + of("arithmetic operation") + " on tensor cores";
        case integer_operations: return "does " + of("operation") + " on integers";
        case special_operations:
            return "does " + of("special operation") + ", such as divisions, roots or exponentials";
        case barriers: return "stops a warp at a barrier " + of("time");
        case global_requests: return "makes " + of("request") + " to global memory";
        case global_bytes: return moves("global memory");
        case shared_bytes: return moves("shared memory");
        case constant_bytes: return "reads " + of("byte") + " of constant memory";
        case local_bytes: return moves("local memory");
        case l2_bytes: return moves("the L2 cache");
        case dram_bytes: return moves("DRAM, the card's main memory");
        case float_instructions: return runs("float instruction");
        case double_instructions: return runs("double-precision instruction");
        case special_instructions: return runs("special instruction");
        case tensor_work:
            return "keeps the tensor cores busy for as long as " + of("half-precision operation");
        case shared_passes: return passes("of shared memory");
        case conflict_passes: return passes("of shared memory just for bank conflicts");
        case l1_passes: return passes("of the L1 cache");
        case constant_passes: return passes("of constant memory");
        case l2_reads: return "makes " + of("request") + " to read the L2 cache";
        case l2_writes: return "makes " + of("request") + " to write the L2 cache";
        case l2_written_bytes: return "writes " + of("byte") + " to the L2 cache";
        case l2_atomics: return "sends " + of("atomic operation") + " to the L2 cache";
        case contention_cycles: return "makes atomics queue for " + of("cycle");
        case shared_atomic_passes: return passes("of shared memory for its atomics");
        case dram_lines: return "touches " + of("cache line") + " in DRAM";
        case local_sectors: return "touches " + of("sector") + " of local memory";
        case local_lines: return "touches " + of("cache line") + " of local memory";
        case wait_cycles: break;
    }
    return "makes warps wait for " + of("cycle");
}

/// @param judge_launches Is given at least one launch.
Expectation<Run> cost_budget(
    std::string derivation,
    std::function<Verdict(const Run&, const CountedLaunches&)> judge_launches) {
    return {"stays within its budget",
            [derivation = std::move(derivation),
             judge_launches = std::move(judge_launches)](const Run& run) -> Verdict {
                if (!run.counted_costs)
                    throw std::invalid_argument("this budget needs a Scenario that counts costs");
                if (!run.simulated) return std::nullopt;
                CountedLaunches launches;
                for (const LaunchRecord& launch : run.trace.launches) {
                    if (launch.costs) launches.emplace_back(launch, *launch.costs);
                }
                if (launches.empty())
                    return Failure{
                        "No kernel ran to its end. The work must be done by a kernel, not by the "
                        "host."};
                Verdict verdict = judge_launches(run, launches);
                if (verdict && !derivation.empty()) verdict->message += "\n" + derivation;
                return verdict;
            }};
}

std::vector<Location> place_of(const Run& run, std::uint32_t line) {
    return line == 0 ? std::vector<Location>{} : std::vector{run.trace.lines.at(line)};
}

/// Releases of nvcc differ a little, and a mark must not. `validate` objects to such a remark.
void ask_for_room(bool has_room, const std::string& needed) {
    if (has_room) return;
    judge::session().test.failure.message =
        "The budget is met so narrowly that another release of CUDA could fail it. Allow " +
        needed + ".";
}

/// The test runs again once ptxas has counted. If it could not, the test cannot judge.
const cudalab::sim::KernelResources& resources_of(const Run& run, const LaunchCosts& costs) {
    static const cudalab::sim::KernelResources not_yet_known;
    if (costs.resources) return *costs.resources;
    if (run.trace.wants_resources) return not_yet_known;
    throw std::runtime_error("ptxas could not count the kernel's registers");
}

}  // namespace

Expectation<Run> StaysWithin(Count count, double budget, std::string derivation) {
    return cost_budget(
        std::move(derivation), [=](const Run& run, const CountedLaunches& launches) -> Verdict {
            double total = 0;
            std::map<std::uint32_t, double> by_line;
            for (const auto& [launch, costs] : launches) {
                for (const auto& [line, counts] : costs.by_line) {
                    total += counts[count];
                    by_line[line] += counts[count];
                }
            }
            if (std::round(total) <= budget) {
                const double needed = std::ceil(std::round(total) * room_for(count));
                ask_for_room(needed <= budget, fmt::format("{:.0f}", needed));
                return std::nullopt;
            }
            const auto& [line, most] = *std::ranges::max_element(
                by_line, {}, [](const auto& entry) { return entry.second; });
            return over_budget(
                {fmt::format("This line {}.\nThe whole call's count is {:.0f}, and the "
                             "budget is {:.0f}.",
                             deed(count, most), total, budget),
                 place_of(run, line)},
                std::round(total), budget);
        });
}

Expectation<Run> UsesAtMostRegisters(unsigned budget, std::string derivation) {
    return cost_budget(
        std::move(derivation), [=](const Run& run, const CountedLaunches& launches) -> Verdict {
            for (const auto& [launch, costs] : launches) {
                const cudalab::sim::KernelResources& used = resources_of(run, costs);
                if (used.registers > budget) {
                    return Failure{
                        fmt::format("Each thread of {} needs {} registers, and the budget is {}.",
                                    launch.kernel, used.registers, budget)};
                }
                if (used.spill_store_bytes != 0) {
                    return Failure{fmt::format(
                        "{} does not fit its {} registers, so it spills {} bytes to local memory.",
                        launch.kernel, used.registers, used.spill_store_bytes)};
                }
                const unsigned with_room =
                    used.registers + std::max(used.registers / 4, spare_registers);
                ask_for_room(with_room <= budget, fmt::format("{} registers", with_room));
            }
            return std::nullopt;
        });
}

Expectation<Run> CostsAtMost(double microseconds, std::string derivation) {
    return cost_budget(
        std::move(derivation), [=](const Run& run, const CountedLaunches& launches) -> Verdict {
            namespace profile = cudalab::profile;
            const cudalab::sim::Card& card = *cudalab::sim::find_card(judge::session().job.card);
            double total = 0;
            double longest = 0;
            Failure failure;
            for (const auto& [launch, costs] : launches) {
                resources_of(run, costs);
                const profile::Estimate estimate = profile::estimate(costs, launch.shape, card);
                total += estimate.milliseconds;
                if (estimate.milliseconds <= longest) continue;
                longest = estimate.milliseconds;
                const profile::Explanation why =
                    profile::explain(estimate, costs, launch.shape, card);
                failure = {
                    fmt::format("{} is limited by {}. {}", launch.kernel, why.title, why.sentence),
                    place_of(run, estimate.costliest_line)};
            }
            if (total * 1000 <= microseconds) {
                ask_for_room(total * 1000 * room_for_other_code <= microseconds,
                             profile::duration_text(total * room_for_other_code));
                return std::nullopt;
            }
            failure.message += fmt::format(
                "\nThe whole call's estimated time is {}, and the budget is {}.",
                profile::duration_text(total), profile::duration_text(microseconds / 1000));
            return over_budget(failure, total * 1000, microseconds);
        });
}

}  // namespace labkit
