#include <nlohmann/json.hpp>

#include "simulator/recorder/recording.hpp"

#define WRITTEN_AS_JSON NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_ONLY_SERIALIZE

using Json = nlohmann::json;

template <>
struct nlohmann::adl_serializer<cudalab::sim::Location> {
    static void to_json(Json& json, const cudalab::sim::Location& place) {
        json = {{"file", place.file}, {"line", place.line}};
    }
};
template <>
struct nlohmann::adl_serializer<cudalab::sim::Shape> {
    static void to_json(Json& json, const cudalab::sim::Shape& shape) {
        json = {{"grid", {shape.grid.x, shape.grid.y, shape.grid.z}},
                {"block", {shape.block.x, shape.block.y, shape.block.z}},
                {"text", shape.text()}};
    }
};

template <>
struct nlohmann::adl_serializer<cudalab::sim::ApiCall> {
    static void to_json(Json& json, const cudalab::sim::ApiCall& call) {
        static constexpr std::array roles{"other",   "kernel",   "copy",   "fill",
                                          "release", "callback", "record", "wait"};
        const auto end = [](const cudalab::sim::Endpoint& point) {
            return Json{{"name", point.name}, {"on_host", point.on_host()}};
        };
        json = {{"name", call.name},
                {"role", roles.at(static_cast<std::size_t>(call.role))},
                {"location", call.location},
                {"stream", call.stream},
                {"event", call.event},
                {"kernel", call.kernel},
                {"from", end(call.from)},
                {"to", end(call.to)},
                {"bytes", call.bytes},
                {"after", call.after},
                {"waited_for", call.waited_for}};
    }
};

namespace cudalab::sim::picture {

// Cells and steps are many, so they are written as lists.
void to_json(Json& json, const BlockRange& range) {
    json = range.empty() ? Json(0) : Json{range.low, range.high};
}
void to_json(Json& json, const Cell& cell) {
    json = Json::array({cell.readers, cell.writers, cell.flags});
}
void to_json(Json& json, const LoopTurn& turn) {
    json = Json::array({turn.line, turn.number});
}
void to_json(Json& json, const Shuffle& shuffle) {
    json = Json::array({shuffle.lanes, shuffle.present, shuffle.sources, shuffle.given});
}
void to_json(Json& json, const LineStep& step) {
    json = Json::array({step.line, step.lanes, step.scope, step.follows_gap ? 1 : 0, step.turns,
                        step.changes, step.accesses, step.shuffles, step.faults});
}

WRITTEN_AS_JSON(Site, line, act, array, size)
WRITTEN_AS_JSON(Array, name, space, elements, element_size, row_length, cell_width, cell_height,
                cells, strays, dimensions, is_scalar, declared_size, members, before, after)
WRITTEN_AS_JSON(Scope, function, depth, variables, cut_short)
WRITTEN_AS_JSON(WarpLines, steps, is_cut_short)
WRITTEN_AS_JSON(Block, index, cut_short, warps, lines, shared)
WRITTEN_AS_JSON(Racer::Step, site, element, turns, values, position)
WRITTEN_AS_JSON(Racer, thread, steps, clash, complete, steps_before, steps_after, barrier_before,
                barrier_after)
WRITTEN_AS_JSON(Race, finding, racers)
WRITTEN_AS_JSON(Fault, finding, thread, site, element, is_stray, culprits)
WRITTEN_AS_JSON(Launch, number, kernel, shape, line, has_findings, typical_thread, arrays, sites,
                patterns, blocks, races, faults, values, variables, scopes)
WRITTEN_AS_JSON(Hazard, finding, work)
WRITTEN_AS_JSON(Ordering, calls, calls_left_out, hazards, stream_names, event_names)
WRITTEN_AS_JSON(AccessRecording, lines, launch_count, launches, ordering)
WRITTEN_AS_JSON(Request, kernel, shape, line, writes, shared, array, dimensions, size, element_size,
                first_thread, offsets, cost, requests, total_cost)
WRITTEN_AS_JSON(TrafficRecording, lines, traffic, requests)

namespace {

std::string dump(const Json& json) {
    return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace

std::string as_json(const AccessRecording& recording) {
    return dump(recording);
}
std::string as_json(const TrafficRecording& recording) {
    return dump(recording);
}

}  // namespace cudalab::sim::picture
