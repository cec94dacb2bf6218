#include "report/programs/program_json.hpp"

#include <cmath>

#include "profile/explanation.hpp"
#include "report/json_parts.hpp"
#include "simulator/demangling.hpp"

namespace cudalab::report {
namespace {

Json traffic_json(const sim::Traffic& traffic) {
    Json json;
    for (std::size_t counter = 0; counter < traffic.size(); ++counter)
        json[sim::counter_names[counter]] = traffic[counter];
    return json;
}

Json counts_json(const sim::Counts& counts) {
    Json json;
    for (std::size_t count = 0; count < counts.values.size(); ++count)
        json[sim::count_names[count]] = std::llround(counts.values[count]);
    return json;
}

Json profile_json(const sim::LaunchRecord& launch, const sim::LaunchCosts& costs,
                  const sim::Trace& trace, const sim::Card& card) {
    constexpr std::array caps{"threads", "registers", "shared-memory", "blocks"};
    const profile::Estimate estimate = profile::estimate(costs, launch.shape, card);
    const profile::Explanation why = profile::explain(estimate, costs, launch.shape, card);
    const sim::KernelResources used = costs.resources.value_or(sim::KernelResources{});
    const sim::Location& line = trace.lines.at(estimate.costliest_line);
    return {{"registers", costs.resources ? Json(used.registers) : Json()},
            {"spill_bytes", used.spill_store_bytes},
            {"shared_bytes", used.shared_bytes + launch.shape.shared_bytes},
            {"occupancy", costs.occupancy.fraction},
            {"occupancy_cap", caps.at(static_cast<std::size_t>(costs.occupancy.cap))},
            {"waves", estimate.waves},
            {"flops", std::llround(estimate.total.flops())},
            {"dram_bytes", std::llround(estimate.total[sim::Count::dram_bytes])},
            {"limiter", profile::limiter_names.at(static_cast<std::size_t>(estimate.limiter))},
            {"explanation", why.sentence},
            {"costliest_line", line.line != 0 ? location_json(line) : Json()},
            {"lesson", why.lesson},
            {"estimated_ms", estimate.milliseconds},
            {"measured_ms", launch.measured_ms ? Json(*launch.measured_ms) : Json()},
            {"sampled", costs.is_sampled},
            {"doubtful", costs.doubt != sim::LaunchCosts::Doubt::none},
            {"counts", counts_json(estimate.total)},
            {"lines", array_of(costs.by_line, [&](const auto& entry) {
                 Json json = location_json(trace.lines.at(entry.first));
                 json["counts"] = counts_json(entry.second);
                 return json;
             })}};
}

Json launch_json(const sim::LaunchRecord& launch, const ProgramResult& result,
                 const sim::Card* card) {
    const auto& [grid, block, shared_bytes] = launch.shape;
    Json json{{"kernel", launch.kernel},
              {"grid", {grid.x, grid.y, grid.z}},
              {"block", {block.x, block.y, block.z}}};
    if (launch.count != 1) json["count"] = launch.count;
    if (!result.counted_traffic) return json;
    json["traffic"] = traffic_json(launch.traffic);
    json["lines"] = array_of(launch.traffic_by_line, [&](const auto& entry) {
        Json line = location_json(result.trace.lines.at(entry.first));
        line["traffic"] = traffic_json(entry.second);
        return line;
    });
    if (card != nullptr) json["signature"] = demangled(launch.symbol);
    if (card != nullptr)
        json["profile"] =
            launch.costs ? profile_json(launch, *launch.costs, result.trace, *card) : Json();
    return json;
}

Json note_json(const worker::Failure& note) {
    return {{"message", note.message}, {"locations", array_of(note.locations, location_json)}};
}

Json sampling_json(const sim::Sampling& sampling) {
    const auto range_json = [](const sim::BlockRange& range) {
        return Json::array({range.first, range.last});
    };
    return {{"launches_checked", sampling.launches_checked},
            {"launches_sampled",
             array_of(sampling.sampled,
                      [&](const sim::SampledLaunch& launch) {
                          return Json{{"number", launch.number},
                                      {"kernel", launch.kernel},
                                      {"location", location_json(launch.location)},
                                      {"blocks", launch.shape.grid.count()},
                                      {"blocks_checked", array_of(launch.checked, range_json)},
                                      {"blocks_begun", array_of(launch.begun, range_json)}};
                      })},
            {"launches_skipped", sampling.launches_skipped},
            {"stopped_at", sampling.stopped_at ? location_json(*sampling.stopped_at) : Json()}};
}

}  // namespace

std::string program_as_json(const ProgramResult& result, const sim::Card* profiled_card) {
    Json json({{"format", current_format},
               {"devices", devices_json(result.gpu_name)},
               {"gpu_name", result.gpu_name},
               {"why_no_gpu", result.why_no_gpu},
               {"build_error", result.build_error.value_or(worker::Failure{}).message},
               {"exit_code", result.exit_code ? Json(*result.exit_code) : Json()},
               {"findings", array_of(result.trace.findings, finding_json)},
               {"nan_origin", result.nan_origin ? note_json(*result.nan_origin) : Json()},
               {"sampling", result.trace.sampling ? sampling_json(*result.trace.sampling) : Json()},
               {"launches", array_of(result.trace.launches, [&](const auto& launch) {
                    return launch_json(launch, result, profiled_card);
                })}});
    if (profiled_card != nullptr) {
        json["card"] = profiled_card->id;
        json["calibrated"] = speeds_of(*profiled_card).is_calibrated;
        json["output_withheld"] = result.withheld_output;
    }
    return dump(json);
}

}  // namespace cudalab::report
