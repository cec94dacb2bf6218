#include "simulator/recorder/launch_recorder.hpp"

#include "simulator/checkers/naming.hpp"
#include "simulator/recorder/shuffles.hpp"

namespace cudalab::sim::picture {
namespace {

constexpr std::size_t most_arrays = 12;
/// Those that threads strayed to come on top.
constexpr std::size_t most_places = most_arrays + 4;
constexpr std::size_t most_races = 4;
constexpr std::size_t most_faults = 8;
constexpr std::int64_t most_of_one_kernel = 4;
constexpr std::int64_t most_sound_launches = 12;
constexpr std::int64_t most_faulty_launches = 4;
// Budgets are in steps, each of which adds about ten bytes to the page.
constexpr std::int64_t whole_budget = 50'000;
constexpr std::int64_t largest_budget = 24'000;
constexpr std::int64_t smallest_budget = 4'000;
constexpr std::int64_t cell_cost = 2;

/// The bytes of the page that a launch may spend on lines. It leaves most for later launches, and
/// takes less if its kernel has been shown already.
std::int64_t line_budget(const KeptLaunches& kept, const std::string& kernel) {
    constexpr std::int64_t for_page = 900'000;
    constexpr std::int64_t least = 60'000;
    constexpr std::int64_t most = 240'000;
    const std::int64_t share = std::clamp((for_page - kept.value_bytes) / 3, least, most);
    return std::ranges::count(kept.launches, kernel, &Launch::kernel) == 0 ? share : share / 3;
}

LaneMask lanes_storing_nothing(const ExecutionState& execution, const Op& op) {
    if (op.instruction == nullptr || op.instruction->opcode != "st") return 0;
    LaneMask lanes = all_lanes;
    for (const Slot part : std::span(op.inputs).subspan(1)) lanes &= execution.unset_of(part).lanes;
    return lanes;
}

ThreadId named_by(const FindingLog::Entry& entry) {
    return entry.description.thread.value_or(entry.example);
}

bool is_about_stray(Kind kind) {
    using enum Kind;
    constexpr std::array kinds{global_out_of_bounds, shared_out_of_bounds,   local_out_of_bounds,
                               misaligned_access,    host_pointer_on_device, use_after_free,
                               symbol_misuse};
    return std::ranges::count(kinds, kind) != 0;
}

void add_culprits(Fault& fault, const FindingLog::Entry& entry, const Launch& launch) {
    const std::uint64_t size = launch.shape.block.count();
    for (const Block& block : launch.blocks) {
        for (std::uint64_t in_block = 0; in_block < size; ++in_block) {
            const ThreadId thread = block.index * size + in_block;
            const auto neighbours = entry.threads.find(thread / 64);
            if (neighbours == entry.threads.end() || (neighbours->second >> (thread % 64) & 1) == 0)
                continue;
            const unsigned lane = in_block % warp_size;
            if (fault.culprits.empty() || fault.culprits.back().first != thread - lane)
                fault.culprits.emplace_back(thread - lane, 0);
            fault.culprits.back().second |= lane_bit(lane);
        }
    }
}

}  // namespace

LaunchRecorder::LaunchRecorder(const sim::Launch& launch, const FindingLog& findings,
                               const std::vector<WatchedArray>& watched,
                               variables::Symbols& symbols, KeptLaunches& kept)
    : running_(launch),
      findings_(findings),
      watched_(watched),
      kept_(kept),
      lines_(launch.shape,
             {is_planned_ ? line_budget(kept, launch.kernel) : 0, log_.steps.landmarks(),
              typical_thread_of(launch.shape), is_small_grid(launch.shape)},
             symbols, turns_, values_),
      memory_(launch, line_budget(kept, launch.kernel) * 2 / 3, symbols, lines_, values_) {}

int LaunchRecorder::number_of(const Region& region, std::uint32_t access_size, std::size_t limit) {
    const auto known = log_.array_numbers.find(region.base);
    if (known != log_.array_numbers.end()) return known->second;
    if (log_.arrays.size() >= limit) return -1;
    log_.arrays.emplace_back(region, access_size, findings_.lines());
    return log_.array_numbers[region.base] = static_cast<int>(log_.arrays.size()) - 1;
}

void LaunchRecorder::starting(const ExecutionState& execution, const Op& op) {
    execution_ = &execution;
    op_ = &op;
    lines_.starting(execution, op, turns_.starting(execution, op));
}

void LaunchRecorder::block_finished(std::uint64_t block, std::span<const Region> shared) {
    turns_.block_finished(block);
    memory_.block_finished(block, shared);
    lines_.block_finished(block);
}

bool LaunchRecorder::is_at_latest_op() const {
    const std::vector<Op>& code = execution_->frame->routine->code;
    return std::less_equal()(code.data(), op_) && std::less_equal()(op_, &code.back());
}

void LaunchRecorder::blame(const Actors& actors) {
    for (const FindingLog::Entry& entry : findings_.entries()) {
        const ThreadId lane = named_by(entry) - actors.first_thread;
        if (!is_ours(entry) || lane >= warp_size || !has_lane(actors.lanes, lane) ||
            entry.key.line != actors.line || !is_at_latest_op())
            continue;
        const auto [known, is_new] = blamed_.try_emplace(entry.id);
        if (std::exchange(known->second, named_by(entry)) != named_by(entry) || is_new)
            lines_.blame(*execution_, *op_, entry.id, lane);
    }
}

StepLog::Step* LaunchRecorder::add_access(const Actors& actors, const Site& site) {
    StepLog::Step* step = log_.steps.add(actors, site);
    if (step != nullptr && is_at_latest_op()) step->turns = turns_.turns_at(*execution_, *op_);
    lines_.add_access(actors.lanes, step != nullptr ? std::optional(step->number) : std::nullopt);
    return step;
}

void LaunchRecorder::accessed(const Access& access) {
    blame(access.actors);
    const int array = number_of(*access.region, access.size, most_arrays);
    if (array < 0) return lines_.add_access(access.actors.lanes, std::nullopt);
    log_.arrays[array].add(access);
    memory_.note(access, array, log_.arrays[array].size_of_element(), is_planned_);
    const Site site{access.actors.line, static_cast<Act>(access.kind), array, access.size};
    const bool has_values = lines_.is_following();
    StepLog::Step* step = add_access(access.actors, site);
    if (step == nullptr) return;
    step->place_at(*access.offsets);
    if (!has_values) return;
    step->values = memory_.values_of(
        access, array, is_at_latest_op() ? lanes_storing_nothing(*execution_, *op_) : 0);
}

const char* LaunchRecorder::name_of_invalid_place(const StrayAccess& access) const {
    if (local_window.contains(access.address)) return "memory outside its variables";
    const auto blames_host = [&](const FindingLog::Entry& entry) {
        return entry.key.line == access.actors.line &&
               entry.key.kind == Kind::host_pointer_on_device;
    };
    const bool is_on_host =
        access.stood_for != nullptr || std::ranges::any_of(findings_.entries(), blames_host);
    return is_on_host ? "host memory" : "an invalid address";
}

std::pair<int, std::int64_t> LaunchRecorder::place_of(const StrayAccess& access) {
    const Region* region = access.nearest;
    const auto offset =
        static_cast<std::int64_t>(region != nullptr ? access.address - region->base : 0);
    if (region != nullptr && !region->freed && region->space != ptx::Space::local)
        return {number_of(*region, access.size, most_places), offset};

    const auto key = region != nullptr
                         ? std::pair(region->base, region->name)
                         : std::pair<Address, std::string>(0, name_of_invalid_place(access));
    const auto known = log_.place_numbers.find(key);
    if (known != log_.place_numbers.end()) return {known->second, offset};
    if (log_.arrays.size() >= most_places) return {-1, 0};
    if (region == nullptr) {
        // An element is larger than any access, so each lies in the one cell.
        log_.arrays.emplace_back(
            Array{.name = key.second, .space = "invalid", .element_size = UINT16_MAX});
    } else if (region->freed) {
        log_.arrays.emplace_back(Array{.name = buffer_name(*region, findings_.lines()).text(),
                                       .space = "freed",
                                       .element_size = element_size(*region, access.size)});
    } else {
        log_.arrays.emplace_back(*region, access.size, findings_.lines());
    }
    return {log_.place_numbers[key] = static_cast<int>(log_.arrays.size()) - 1, offset};
}

void LaunchRecorder::strayed(const StrayAccess& access) {
    blame(access.actors);
    const auto [array, offset] = place_of(access);
    if (array < 0) return;
    Coverage& coverage = log_.arrays[array];
    const Site site{access.actors.line, static_cast<Act>(access.kind), array, access.size};
    const ThreadId thread = access.actors.thread(first_lane(access.actors.lanes));
    for (const FindingLog::Entry& entry : findings_.entries()) {
        if (!is_ours(entry) || entry.example != thread || entry.key.line != site.line ||
            !is_about_stray(entry.key.kind))
            continue;
        Fault& fault = strays_[entry.id];
        if (!fault.is_stray || fault.thread != thread)
            fault = {entry.id, thread, site, coverage.element_at(offset), true};
    }

    const Region* region = access.nearest;
    const bool is_live = region != nullptr && !region->freed;
    if (is_live && region->contains(access.address, access.size)) return;
    // A wide access may begin inside the array, and only end outside it.
    coverage.add_stray(is_live && offset >= 0
                           ? std::max(offset, static_cast<std::int64_t>(region->size))
                           : offset);
    if (StepLog::Step* step = add_access(access.actors, site)) step->lowest = offset;
}

void LaunchRecorder::passed_barrier(std::span<const Actors> groups, bool /*for_whole_block*/) {
    for (const Actors& actors : groups) log_.steps.add(actors, {actors.line, Act::barrier});
}

void LaunchRecorder::synced_warp(const Actors& actors) {
    log_.steps.add(actors, {actors.line, Act::warp_barrier});
}

void LaunchRecorder::met_in_warp(const Actors& actors, LaneMask mask) {
    blame(actors);
    if (!lines_.is_following()) return;
    if (const auto shuffle = shuffle_of(*execution_, mask, values_)) lines_.add_shuffle(*shuffle);
}

void LaunchRecorder::used_unset(const Actors& actors, const UnsetOrigin& /*origin*/) {
    blame(actors);
}

void LaunchRecorder::stopped(const Stop& stop) {
    using enum Stop::Reason;
    // For the other reasons, the threads need not be the ones that are running.
    if (stop.reason == assertion || stop.reason == trap || stop.reason == step_limit)
        blame(stop.actors);
}

Fault LaunchRecorder::fault_of(const FindingLog::Entry& entry) const {
    if (strays_.contains(entry.id)) return strays_.at(entry.id);
    Fault fault{entry.id, named_by(entry), {entry.key.line}};
    const std::optional<Element>& element = entry.description.evidence.element;
    if (element && log_.array_numbers.contains(element->array_address)) {
        fault.site.array = log_.array_numbers.at(element->array_address);
        fault.element = log_.arrays[fault.site.array].element_at(element->index * element->size);
    }
    return fault;
}

bool LaunchRecorder::is_worth_keeping(bool has_findings) const {
    const auto alike = std::ranges::count(kept_.launches, has_findings, &Launch::has_findings);
    if (has_findings) return alike < most_faulty_launches;
    return kept_.spent < whole_budget && alike < most_sound_launches &&
           std::ranges::count(kept_.launches, running_.kernel, &Launch::kernel) <
               most_of_one_kernel;
}

std::int64_t LaunchRecorder::add_arrays(Launch& launch) const {
    std::int64_t cost = 0;
    launch.arrays.resize(log_.arrays.size());
    for (const auto& [key, number] : log_.place_numbers)
        launch.arrays[number] = log_.arrays[number].summary(0);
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
    std::vector<const FindingLog::Entry*> found;
    for (const FindingLog::Entry& entry : findings_.entries()) {
        if (is_ours(entry)) found.push_back(&entry);
    }
    Launch launch{++kept_.launch_count, running_.kernel, running_.shape,
                  running_.line,        !found.empty(),  typical_thread_of(running_.shape)};
    if (!is_worth_keeping(launch.has_findings)) return;

    std::erase_if(found, [](const auto* entry) {
        return entry->threads.empty() && !entry->description.thread;
    });
    std::ranges::stable_partition(
        found, [](const auto* entry) { return entry->key.severity == Severity::error; });
    found.resize(std::min(found.size(), most_faults));
    std::vector<std::uint64_t> culprits;
    for (const FindingLog::Entry* entry : found) {
        launch.faults.push_back(fault_of(*entry));
        culprits.push_back(launch.faults.back().thread / launch.shape.block.count());
        const Evidence& evidence = entry->description.evidence;
        if (!evidence.race || !evidence.element || launch.races.size() == most_races) continue;
        const auto array = log_.array_numbers.find(evidence.element->array_address);
        if (array == log_.array_numbers.end()) continue;
        launch.races.push_back(
            {entry->id, racers_of(log_, *evidence.race, array->second, findings_.lines())});
        culprits.push_back(evidence.race->sides[0].thread / launch.shape.block.count());
    }
    kept_.spent += add_arrays(launch);
    kept_.spent +=
        add_blocks(launch, log_, culprits,
                   std::clamp(whole_budget - kept_.spent, smallest_budget, largest_budget));
    for (std::size_t at = 0; at < found.size(); ++at)
        add_culprits(launch.faults[at], *found[at], launch);
    lines_.add_to(launch);
    memory_.add_to(launch);
    launch.values = values_.lists();
    kept_.value_bytes += lines_.spent();
    kept_.launches.push_back(std::move(launch));
}

}  // namespace cudalab::sim::picture
