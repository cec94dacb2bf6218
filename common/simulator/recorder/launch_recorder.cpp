#include "simulator/recorder/launch_recorder.hpp"

namespace cudalab::sim::picture {
namespace {

constexpr std::size_t most_arrays = 12;
constexpr std::size_t most_races = 4;
constexpr std::int64_t most_of_one_kernel = 4;
constexpr std::int64_t most_sound_launches = 12;
constexpr std::int64_t most_faulty_launches = 4;
// Budgets are in steps, each of which adds about ten bytes to the page.
constexpr std::int64_t whole_budget = 50'000;
constexpr std::int64_t largest_budget = 24'000;
constexpr std::int64_t smallest_budget = 4'000;
constexpr std::int64_t cell_cost = 2;

}  // namespace

int LaunchRecorder::number_of(const Region& region, std::uint32_t access_size) {
    const auto known = log_.array_numbers.find(region.base);
    if (known != log_.array_numbers.end()) return known->second;
    if (log_.arrays.size() == most_arrays) return -1;
    log_.arrays.emplace_back(region, access_size, findings_.lines());
    return log_.array_numbers[region.base] = static_cast<int>(log_.arrays.size()) - 1;
}

void LaunchRecorder::accessed(const Access& access) {
    const int array = number_of(*access.region, access.size);
    if (array < 0) return;
    log_.arrays[array].add(access);
    log_.steps.add(access.actors,
                   {access.actors.line, static_cast<Act>(access.kind), array, access.size},
                   access.offsets);
}

void LaunchRecorder::strayed(const StrayAccess& access) {
    const Region* region = access.nearest;
    if (region == nullptr || region->freed || region->space == ptx::Space::local ||
        region->contains(access.address, access.size))
        return;
    const int array = number_of(*region, access.size);
    if (array < 0) return;
    const auto offset = static_cast<std::int64_t>(access.address - region->base);
    // A wide access may begin inside the array, and only end outside it.
    log_.arrays[array].add_stray(
        offset < 0 ? offset : std::max(offset, static_cast<std::int64_t>(region->size)));
    log_.steps.add(access.actors,
                   {access.actors.line, static_cast<Act>(access.kind), array, access.size}, nullptr,
                   offset);
}

void LaunchRecorder::passed_barrier(std::span<const Actors> groups, bool /*for_whole_block*/) {
    for (const Actors& actors : groups)
        log_.steps.add(actors, {actors.line, Act::barrier}, nullptr);
}

void LaunchRecorder::synced_warp(const Actors& actors) {
    log_.steps.add(actors, {actors.line, Act::warp_barrier}, nullptr);
}

bool LaunchRecorder::is_worth_keeping(const Launch& launch) const {
    const auto alike =
        std::ranges::count(kept_.launches, launch.has_findings, &Launch::has_findings);
    if (launch.has_findings) return alike < most_faulty_launches;
    return kept_.spent < whole_budget && alike < most_sound_launches &&
           std::ranges::count(kept_.launches, launch.kernel, &Launch::kernel) < most_of_one_kernel;
}

std::int64_t LaunchRecorder::add_arrays(Launch& launch) const {
    std::int64_t cost = 0;
    launch.arrays.resize(log_.arrays.size());
    for (const auto& [base, number] : log_.array_numbers) {
        const auto watched = std::ranges::find(watched_, base, &WatchedArray::address);
        const bool is_told = watched != watched_.end() && watched->row_length != 0;
        launch.arrays[number] = log_.arrays[number].summary(is_told ? watched->row_length
                                                                    : row_length_of(log_, number));
        cost += cell_cost * std::ssize(launch.arrays[number].cells);
    }
    return cost;
}

void LaunchRecorder::launch_finished() {
    const auto found = std::span(findings_.entries()).subspan(findings_before_);
    Launch launch{++kept_.launch_count, running_.kernel, running_.shape, running_.line,
                  std::ranges::any_of(found, [](const auto& entry) { return entry.count != 0; })};
    if (!is_worth_keeping(launch)) return;

    std::vector<std::uint64_t> culprits;
    for (const FindingLog::Entry& entry : found) {
        if (entry.threads.empty()) continue;
        culprits.push_back(entry.example / launch.shape.block.count());
        const Evidence& evidence = entry.description.evidence;
        if (!evidence.race || !evidence.element || launch.races.size() == most_races) continue;
        const auto array = log_.array_numbers.find(evidence.element->array_address);
        if (array == log_.array_numbers.end()) continue;
        launch.races.push_back(
            {entry.id, racers_of(log_, *evidence.race, array->second, findings_.lines())});
        culprits.push_back(evidence.race->sides[0].thread / launch.shape.block.count());
    }
    kept_.spent += add_arrays(launch);
    kept_.spent +=
        add_blocks(launch, log_, culprits,
                   std::clamp(whole_budget - kept_.spent, smallest_budget, largest_budget));
    kept_.launches.push_back(std::move(launch));
}

}  // namespace cudalab::sim::picture
