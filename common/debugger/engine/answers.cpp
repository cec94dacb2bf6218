#include "debugger/engine/answers.hpp"

#include <fmt/format.h>

#include "debugger/engine/watching.hpp"
#include "simulator/runtime/simulator.hpp"
#include "simulator/variables/expression.hpp"
#include "simulator/variables/formatting.hpp"

namespace cudalab::debugger {
namespace {

namespace variables = sim::variables;
using variables::ThreadView;
using variables::Type;
using variables::Value;

constexpr std::size_t most_parts = 1024;
constexpr std::size_t elements_in_a_list = 16;

LaneGroup::State state_of(sim::WarpSplit::State state) {
    switch (state) {
        case sim::WarpSplit::State::ready: return LaneGroup::State::ready;
        case sim::WarpSplit::State::at_barrier: return LaneGroup::State::at_barrier;
        case sim::WarpSplit::State::at_collective: return LaneGroup::State::at_collective;
        default: return LaneGroup::State::spinning;
    }
}

std::vector<LaneGroup> groups_of(const sim::Warp& warp, const Moment& moment) {
    using enum LaneGroup::State;
    const sim::ExecutionState& execution = *moment.execution;
    std::vector<LaneGroup> groups;
    const auto add = [&](Lanes lanes, LaneGroup::State state, const Line& line) {
        const auto same = std::ranges::find_if(groups, [&](const LaneGroup& group) {
            return group.state == state && group.line == line;
        });
        if (lanes != 0)
            (same != groups.end() ? *same : groups.emplace_back(0, state, line)).lanes |= lanes;
    };
    const auto line_at = [&](const sim::Frame& frame, const sim::Op& op) {
        const variables::FunctionSource& source =
            moment.tracker.symbols.of(*frame.routine, execution.program);
        const sim::LineId line =
            source.is_own ? source.ops[&op - frame.routine->code.data()].shown_line : 0;
        return moment.line(line != 0 ? line : frame.call_line);
    };
    if (&warp == execution.warp)
        add(execution.lanes, running, line_at(*execution.frame, moment.tracker.op()));
    if (!warp.started) add(warp.live, not_started, {});
    for (const sim::WarpSplit& split : warp.splits)
        add(split.lanes, state_of(split.state), line_at(*split.frame, split.op()));
    const std::uint64_t block_size = moment.launch.shape.block.count();
    const std::uint64_t threads = block_size - warp.first_thread % block_size;
    add((threads < sim::warp_size ? sim::lane_bit(threads) - 1 : sim::all_lanes) & ~warp.live,
        exited, {});
    return groups;
}

Scene scene_of(const Moment& moment, unsigned lane) {
    if (moment.has_ended) return {};
    const sim::Warp& running = *moment.execution->warp;
    Scene scene{moment.warp(), groups_of(running, moment)};
    scene.warps.resize(running.block->warps.size());
    for (const sim::Warp& warp : running.block->warps)
        scene.warps.at(warp.specials[sim::warp_index][0]) = groups_of(warp, moment);
    const ThreadView thread = moment.view(lane);
    for (const variables::SourceFrame& call : thread.frames())
        scene.frames.push_back({call.function, moment.line(call.line)});
    const History::Entry* latest = moment.history.latest(moment.warp(), lane);
    if (latest != nullptr && !scene.frames.empty()) {
        const sim::LineId line = thread.frames()[0].line;
        const Time before = latest->stop.line == line ? latest->time : moment.time;
        scene.visit = {moment.warp() + lane, moment.line(line),
                       moment.history.count_arrivals(moment.warp(), lane, line, before),
                       latest->stop.level};
    }
    return scene;
}

/// The elements that a pointer has in front of it, if that is known.
std::uint64_t elements_at(const ThreadView& thread, const Value& pointer) {
    const Value value = thread.loaded(pointer);
    const std::uint64_t size = value.type->bare().target->size();
    if (value.is_lost || !value.is_wholly_set() || size == 0) return 0;
    const sim::Address address = bits_in(*value.type, value.bytes);
    const auto near = thread.neighbourhood_of(address);
    if (!near || near->is_freed || address - near->base >= near->size) return 0;
    return (near->base + near->size - address) / size;
}

Shown shown_as(const std::string& name, const std::string& expression, const Value& given,
               const ThreadView& thread, std::size_t most_elements, char base = 0) {
    const Value value = thread.without_reference(given);
    const Type::Kind kind = value.type->bare().kind;
    return {name, format(thread, value, variables::Base{base}, most_elements),
            given.type->spelling(), expression,
            !value.is_lost && (kind == Type::Kind::array || kind == Type::Kind::structure ||
                               (kind == Type::Kind::pointer && elements_at(thread, value) != 0))};
}

/// One that cannot be read does not keep the others from being shown.
Shown in_list(const std::string& name, const std::string& expression, const Value& value,
              const ThreadView& thread) try {
    return shown_as(name, expression, value, thread, elements_in_a_list);
} catch (const variables::Problem& problem) {
    return {name, fmt::format("<{}>", problem.what())};
}

std::vector<Shown> list_of(const std::vector<variables::NamedValue>& named,
                           const ThreadView& thread) {
    std::vector<Shown> all;
    for (const auto& [name, value, is_parameter, hidden_line] : named) {
        Shown& shown = all.emplace_back(in_list(name, name, value, thread));
        shown.is_parameter = is_parameter;
        shown.expression = hidden_line ? "" : name;
        if (!hidden_line) continue;
        shown.name += fmt::format(" (hidden, from line {})", *hidden_line);
        shown.has_parts = false;
    }
    return all;
}

void add_parts(const Value& whole, const std::string& text, const ThreadView& thread,
               std::vector<Shown>& parts) {
    const Type& type = whole.type->bare();
    for (const Type::Member& member : type.members) {
        const Value part = thread.member(whole, member);
        if (member.name.empty()) {
            add_parts(part, text, thread, parts);
        } else {
            parts.push_back(in_list(member.name, text + "." + member.name, part, thread));
        }
    }
    const std::uint64_t count =
        type.kind == Type::Kind::pointer ? elements_at(thread, whole) : type.count;
    for (std::int64_t at = 0; std::cmp_less(at, std::min(count, most_parts)); ++at) {
        const std::string subscript = fmt::format("[{}]", at);
        parts.push_back(in_list(subscript, text + subscript, thread.element(whole, at), thread));
    }
}

/// A lane that has no such value gets an empty one.
std::vector<Shown> across_lanes(const Question& question, const Moment& moment) {
    if (moment.has_ended) throw variables::Problem("No warp is running.");
    const variables::Expression expression = variables::parse_expression(question.text);
    const std::size_t calls_out = moment.view(question.lane).frames().size() - question.frame;
    std::vector<Shown> values(sim::warp_size);
    variables::Problem first_problem("");
    for (const unsigned lane : sim::LanesOf{moment.execution->warp->live}) {
        ThreadView thread = moment.view(lane);
        thread.chosen_frame = thread.frames().size() - std::min(calls_out, thread.frames().size());
        try {
            values[lane] = shown_as("", "", evaluate(expression, thread), thread,
                                    elements_in_a_list, question.base);
        } catch (const variables::Problem& problem) {
            values[lane].name = problem.what();
            if (*first_problem.what() == 0 || lane == question.lane) first_problem = problem;
        }
    }
    if (std::ranges::all_of(values, &std::string::empty, &Shown::value))
        throw variables::Problem(first_problem);
    return values;
}

void add_functions(const variables::FunctionSource& source, const Moment& moment,
                   std::vector<FunctionLines>& all) {
    std::map<std::uint32_t, FunctionLines> by_scope;
    for (const variables::OpSource& op : source.ops) {
        if (op.line == 0) continue;
        std::uint32_t number = op.scope;
        while (source.scopes[number].function.empty()) number = source.scopes[number].parent;
        const variables::Scope& scope = source.scopes[number];
        std::vector<Line>& lines = by_scope
                                       .try_emplace(number, scope.function, scope.line,
                                                    std::vector<Line>{}, scope.declaration)
                                       .first->second.lines;
        if (std::ranges::count(lines, moment.line(op.line)) == 0)
            lines.push_back(moment.line(op.line));
    }
    for (auto& [scope, function] : by_scope) all.push_back(std::move(function));
}

std::vector<FunctionLines> all_functions(const Moment& moment) {
    std::vector<FunctionLines> all;
    for (const sim::LoadedModule& module : sim::Simulator::instance().modules.all()) {
        if (!module.program) continue;
        sim::Program& program = *module.program;
        for (const sim::ptx::Function& function : program.module().functions) {
            if (!std::ranges::all_of(function.code,
                                     [&](const auto& one) { return program.is_library(one); }))
                add_functions(moment.tracker.symbols.of(program.routine(function), program), moment,
                              all);
        }
    }
    return all;
}

}  // namespace

Answer answer_to(const Question& question, const Moment& moment) {
    using enum Question::Kind;
    if (moment.execution == nullptr) throw variables::Problem("No thread of this launch ran.");
    ThreadView thread = moment.view(question.lane);
    thread.chosen_frame = question.frame;
    const auto value = [&] {
        return evaluate(sim::variables::parse_expression(question.text), thread);
    };
    Answer answer;
    switch (question.kind) {
        case scene: return {.scene = scene_of(moment, question.lane)};
        case previous:
            if (const auto* entry = moment.history.previous(moment.warp(), question.lane,
                                                            moment.time, question.search.stride))
                answer.hits = {
                    {Hit::Cause::step, entry->time, moment.warp(), sim::lane_bit(question.lane)}};
            break;
        case check: sim::variables::parse_expression(question.text); break;
        case print: {
            constexpr std::size_t most_elements = 200;
            return {.values = {shown_as(question.text, "(" + question.text + ")", value(), thread,
                                        most_elements, question.base)}};
        }
        case lanes: return {.values = across_lanes(question, moment)};
        case Question::Kind::variables:
            return {.values = list_of(question.frame < thread.frames().size()
                                          ? thread.variables(question.frame)
                                          : thread.kernel_arguments(),
                                      thread)};
        case parts: add_parts(value(), question.text, thread, answer.values); break;
        case place:
            return {.place = place_of(question.text, moment, question.lane, question.frame)};
        case launch_place: return {.place = place_of(question.text, moment, std::nullopt, 0)};
        case read:
            return {
                .values = {{.value = value_at(question.search.watches.at(0).place.value_or(Place{}),
                                              moment)}}};
        case functions: return {.functions = all_functions(moment)};
        default: break;
    }
    return answer;
}

LaunchInfo info_of(const Moment& moment) {
    const sim::Launch& launch = moment.launch;
    const auto& [grid, block, shared_bytes] = launch.shape;
    LaunchInfo info{launch.number,
                    launch.kernel,
                    {grid.x, grid.y, grid.z},
                    {block.x, block.y, block.z},
                    shared_bytes,
                    moment.line(launch.line)};
    if (moment.execution == nullptr) return info;
    const ThreadView outside = moment.view(std::nullopt);
    info.arguments = list_of(outside.kernel_arguments(), outside);
    info.device_bytes = moment.execution->memory.bytes_in_use();
    return info;
}

}  // namespace cudalab::debugger
