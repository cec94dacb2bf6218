#include "profile/explanation.hpp"

#include <fmt/format.h>

#include <cmath>

#include "simulator/wording.hpp"

namespace cudalab::profile {
namespace {

constexpr std::string_view on_memory = "labs/11-memory-performance/README.md";
constexpr std::string_view on_waiting = "labs/13-limits/README.md#hiding-latency";

std::string three_digits(double number) {
    return fmt::format("{:.{}f}", number,
                       number >= 99.95 || number == std::floor(number) ? 0
                       : number >= 9.995                               ? 1
                                                                       : 2);
}

Explanation on_arithmetic(const sim::Counts& total, const sim::Card& card) {
    using enum sim::Count;
    const sim::CardSpeeds& speeds = speeds_of(card);
    const double issuing = total[instructions] / speeds.instructions;
    const auto is_busier = [&](double cycles) { return cycles > issuing; };
    std::string sentence =
        fmt::format("Its warps run {} instructions, and the card is busy with them.",
                    scaled(total[instructions]));
    if (is_busier(total[tensor_work] / speeds.tensor_flops)) {
        sentence = "The tensor cores are busy, which is the best that a matrix product can do.";
    } else if (is_busier(total[double_instructions] * 32 * card.floats_per_double /
                         speeds.float_lanes)) {
        sentence = fmt::format(
            "It computes in double, which this card does {} times more slowly than float. A "
            "constant "
            "such as 0.5 is a double, and 0.5f is a float.",
            card.floats_per_double);
    } else if (total[special_instructions] * 32 > total[instructions]) {
        sentence +=
            " Many come from divisions, roots, conversions or functions such as expf. A "
            "division alone takes about 20.";
    }
    return {"arithmetic", sentence, "labs/13-limits/README.md#the-cost-of-arithmetic"};
}

Explanation on_too_few_warps(const Estimate& estimate, const sim::LaunchCosts& costs,
                             const sim::Shape& shape, const sim::Card& card) {
    const std::uint64_t blocks = shape.grid.count();
    std::string cause = "The grid is too small to fill the card.";
    if (blocks < static_cast<std::uint64_t>(card.multiprocessors)) {
        cause = fmt::format("The grid has {}, so {} of the {} multiprocessors have no work.",
                            counted(blocks, "block"), card.multiprocessors - blocks,
                            card.multiprocessors);
    } else if (estimate.waves >= 1) {
        using enum sim::Occupancy::Cap;
        cause = costs.occupancy.cap == registers ? "Its registers leave no room for more."
                : costs.occupancy.cap == shared_memory
                    ? "Its shared memory leaves no room for more."
                    : "Its block size leaves no room for more.";
    }
    return {"too few warps",
            fmt::format(
                "While a warp waits, few others are there to run: {} on a multiprocessor that "
                "could hold {}. {}",
                three_digits(std::max(estimate.resident_warps,
                                      std::ceil(static_cast<double>(shape.block.count()) / 32))),
                card.threads_per_multiprocessor / 32, cause),
            on_waiting};
}

}  // namespace

Explanation explain(const Estimate& estimate, const sim::LaunchCosts& costs,
                    const sim::Shape& shape, const sim::Card& card) {
    using enum sim::Count;
    const sim::Counts& total = estimate.total;
    switch (estimate.limiter) {
        case Limiter::bandwidth:
            return {"memory bandwidth",
                    fmt::format("It moves {} to and from DRAM. Only moving fewer bytes can make it "
                                "much faster.",
                                scaled(total[dram_bytes], "B")),
                    "labs/13-limits/README.md#fusing-kernels"};
        case Limiter::uncoalesced:
            return {"uncoalesced accesses",
                    "The lanes of a warp reach global memory at places that are far apart, so one "
                    "request needs many transfers, and uses little of each.",
                    on_memory};
        case Limiter::cache_bandwidth:
            return {
                "cache bandwidth",
                fmt::format("It makes {} requests to global memory, mostly for values that it has "
                            "read before. The caches spare DRAM, but serve only so many requests.",
                            scaled(total[global_requests])),
                on_memory};
        case Limiter::shared_memory:
            return {
                "shared memory",
                fmt::format(
                    "Shared memory serves one request of a warp in each cycle, and the kernel "
                    "does only {} flops for each lane's access. Values in registers cost nothing.",
                    three_digits(total.flops() / 32 / total[shared_passes])),
                "labs/13-limits/README.md#registers-as-a-cache"};
        case Limiter::bank_conflicts:
            return {
                "bank conflicts",
                fmt::format("Lanes of a warp want different words of one bank, so shared memory "
                            "needs {} times as many passes as it could.",
                            three_digits(total[shared_passes] /
                                         (total[shared_passes] - total[conflict_passes]))),
                on_memory};
        case Limiter::constant_memory:
            return {
                "constant memory",
                "Constant memory serves one address at a time, so it is slow when the lanes of a "
                "warp read different elements, or when the index is not known in advance.",
                "labs/06-memory/README.md"};
        case Limiter::local_memory:
            return {
                "local memory",
                fmt::format("Its threads move {} through local memory. An array goes there if its "
                            "index is not known at compile time, or if the registers run out.",
                            scaled(total[local_bytes], "B")),
                "labs/13-limits/README.md#registers-and-local-memory"};
        case Limiter::arithmetic: return on_arithmetic(total, card);
        case Limiter::divergence:
            return {"divergence",
                    fmt::format(
                        "On average only {} of a warp's 32 lanes take part in an instruction. The "
                        "others are on another branch, or have no work.",
                        three_digits(total[thread_instructions] / total[instructions])),
                    "labs/09-warps/README.md"};
        case Limiter::atomics:
            return {
                "contended atomics",
                estimate.busiest == Part::atomics
                    ? "Atomics on the same or nearby places of global memory take turns, one after "
                      "another, however many threads are waiting."
                    : "Atomics on the same word or bank of shared memory take turns.",
                estimate.busiest == Part::atomics ? "labs/07-shared-memory/README.md"
                                                  : "labs/09-warps/README.md"};
        case Limiter::barriers:
            return {"barriers", "Its warps do very little between one barrier and the next.",
                    "labs/10-reduce-and-scan/README.md"};
        case Limiter::small_blocks:
            return {"small blocks",
                    fmt::format("Its {} blocks end faster than the card can start them. Each has "
                                "too little work.",
                                scaled(static_cast<double>(shape.grid.count()))),
                    on_waiting};
        case Limiter::too_few_warps: return on_too_few_warps(estimate, costs, shape, card);
        case Limiter::latency:
            return {"latency",
                    "The card has enough warps, but each spends most of its time waiting for one "
                    "result before it can ask for the next.",
                    on_waiting};
        case Limiter::launch_overhead: break;
    }
    return {"the launch itself",
            "The kernel has so little work that starting it takes longer than running it.",
            "labs/12-streams/README.md"};
}

std::string occupancy_text(const sim::LaunchCosts& costs, const sim::Shape& shape) {
    constexpr std::array caps{"its limit on threads", "registers", "shared memory",
                              "its limit on blocks"};
    const sim::Occupancy& occupancy = costs.occupancy;
    return fmt::format(
        "{:.3g}%: a multiprocessor has room for {} of {}{}{}", 100 * occupancy.fraction,
        counted(occupancy.blocks, "block"),
        counted(sim::divided_up(shape.block.count(), 32), "warp"),
        occupancy.fraction == 1 ? "" : ", capped by ",
        occupancy.fraction == 1 ? "" : caps.at(static_cast<std::size_t>(occupancy.cap)));
}

std::string grid_text(const Estimate& estimate, const sim::Shape& shape, const sim::Card& card) {
    const std::string blocks = counted(shape.grid.count(), "block");
    if (estimate.waves >= 1.05)
        return fmt::format("{}, enough to fill the card {:.{}f} times", blocks, estimate.waves,
                           estimate.waves < 10 ? 1 : 0);
    if (estimate.waves >= 0.95) return blocks + ", about enough to fill the card once";
    return fmt::format("{}, or only {:.2g}% of what the {} multiprocessors can hold at once",
                       blocks, 100 * estimate.waves, card.multiprocessors);
}

std::string card_text(const sim::Card& card) {
    if (card.id == sim::default_card.id) {
        return "Estimates are for the default card, a small one that does not exist. Name a real "
               "one "
               "with --card, such as --card t4 or --card h100.";
    }
    return fmt::format("Estimates are for the card {}, {}.", card.id,
                       speeds_of(card).is_calibrated
                           ? "from speeds that were measured"
                           : "from its published figures. They are uncalibrated");
}

std::string scaled(double number, std::string_view unit) {
    const char* prefix = "";
    for (const char* larger : {"k", "M", "G", "T", "P"}) {
        if (number < 999.5) break;
        number /= 1000;
        prefix = larger;
    }
    const bool is_bare = *prefix == 0 && unit.empty();
    return fmt::format("{}{}{}{}", three_digits(number), is_bare ? "" : " ", prefix, unit);
}

std::string duration_text(double milliseconds) {
    if (milliseconds < 0.9995) return three_digits(milliseconds * 1000) + " µs";
    return milliseconds < 999.5 ? three_digits(milliseconds) + " ms"
                                : three_digits(milliseconds / 1000) + " s";
}

}  // namespace cudalab::profile
