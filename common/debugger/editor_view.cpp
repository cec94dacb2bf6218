#include "debugger/editor_view.hpp"

#include <fmt/format.h>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "debugger/wording.hpp"

namespace cudalab::debugger {
namespace {

constexpr unsigned lanes_per_warp = 32;

/// A frame's id holds its lane and its number.
std::size_t frame_id(unsigned lane, std::size_t frame) {
    return 1 + frame * lanes_per_warp + lane;
}

Json plain_variable(const std::string& name, const std::string& value, std::size_t reference = 0) {
    return {{"name", name}, {"value", value}, {"variablesReference", reference}};
}

Lanes live_lanes(const Scene& scene) {
    Lanes lanes = 0;
    for (const LaneGroup& group : scene.groups) {
        if (group.state != LaneGroup::State::exited) lanes |= group.lanes;
    }
    return lanes;
}

}  // namespace

void EditorView::choose_thread(const Json& arguments) {
    session_.require_focus();
    const unsigned lane = arguments.value("threadId", thread_id()) - 1;
    if (lane >= lanes_per_warp || (live_lanes(session_.scene()) >> lane & 1) == 0)
        throw UsageError("That thread is not running.");
    session_.choose(lane, 0);
}

void EditorView::choose_frame(const Json& arguments) {
    if (!arguments.contains("frameId")) return;
    const std::size_t id = arguments.at("frameId").get<std::size_t>() - 1;
    choose_thread({{"threadId", id % lanes_per_warp + 1}});
    const std::size_t frame = id / lanes_per_warp;
    // The frame after the last stands for the launch.
    if (frame > session_.scene().frames.size()) throw UsageError("There is no such frame.");
    session_.choose(session_.lane(), frame);
}

Json EditorView::threads() const {
    Json all = Json::array();
    const Scene& scene = session_.scene();
    for (unsigned lane = 0; lane < lanes_per_warp; ++lane) {
        for (LaneGroup group : scene.groups) {
            group.lanes &= (1U << lane) & live_lanes(scene);
            if (group.lanes == 0) continue;
            all.push_back({{"id", lane + 1},
                           {"name", fmt::format("{} {}",
                                                capitalised(session_.launch().shape().thread_name(
                                                    scene.first_thread + lane)),
                                                group_text(group, {}))}});
        }
    }
    // An editor can pause only a thread.
    if (all.empty())
        all.push_back({{"id", thread_id()}, {"name", "Host code, which is not stepped"}});
    return {{"threads", all}};
}

Json EditorView::source_of(const Line& line) const {
    const fs::path path = session_.subject().sources.path_of(line.file).value_or(line.file);
    return {{"name", path.filename().string()}, {"path", fs::absolute(path).string()}};
}

Json EditorView::stack_trace(const Json& arguments) {
    Json frames = Json::array();
    if (session_.has_focus()) {
        choose_thread(arguments);
        const auto add = [&](const std::string& name, const Line& line) {
            const bool is_known = session_.subject().sources.path_of(line.file).has_value();
            frames.push_back({{"id", frame_id(session_.lane(), frames.size())},
                              {"name", name},
                              {"line", is_known ? line.number : 0},
                              {"column", is_known ? 1 : 0}});
            if (is_known) frames.back()["source"] = source_of(line);
        };
        for (const auto& [function, line] : session_.scene().frames) add(function, line);
        const LaunchInfo& launch = session_.launch();
        add(fmt::format("launch {}: {}{}", launch.number, launch.kernel, launch.shape().text()),
            launch.line);
        frames.back()["presentationHint"] = "subtle";
    }
    const std::size_t total = frames.size();
    const auto at = [&](std::size_t number) {
        return frames.begin() + static_cast<std::ptrdiff_t>(std::min(number, total));
    };
    const std::size_t first = std::min(arguments.value("startFrame", std::size_t{0}), total);
    const std::size_t count = std::min(arguments.value("levels", std::size_t{0}), total);
    return {{"stackFrames", Json::array_t(at(first), at(count == 0 ? total : first + count))},
            {"totalFrames", total}};
}

std::size_t EditorView::reference_to(Reference::Kind kind, const std::string& expression) {
    references_.push_back({kind, session_.lane(), session_.frame(), expression});
    return references_.size();
}

Json EditorView::scopes(const Json& arguments) {
    choose_frame(arguments);
    const auto scope = [&](const char* name, Reference::Kind kind) {
        return Json{
            {"name", name}, {"variablesReference", reference_to(kind)}, {"expensive", false}};
    };
    if (session_.frame() == session_.scene().frames.size())
        return {{"scopes", Json::array({scope("Arguments", Reference::Kind::locals)})}};
    return {{"scopes", Json::array({scope("Locals", Reference::Kind::locals),
                                    scope("Built-in", Reference::Kind::built_in),
                                    scope("Warp", Reference::Kind::warp)})}};
}

EditorView::Reference EditorView::open(const Json& arguments) {
    const std::size_t number = arguments.at("variablesReference");
    if (number == 0 || number > references_.size())
        throw UsageError("That variable belongs to an earlier stop.");
    Reference reference = references_[number - 1];
    session_.choose(reference.lane, reference.frame);
    return reference;
}

Json EditorView::variable(const Shown& shown) {
    Json json = plain_variable(
        shown.name, shown.value,
        shown.has_parts ? reference_to(Reference::Kind::parts, shown.expression) : 0);
    json["type"] = shown.type;
    if (!shown.expression.empty()) json["evaluateName"] = shown.expression;
    return json;
}

Json EditorView::warp_variables() {
    Json all = Json::array();
    for (const LaneGroup& group : session_.scene().groups)
        all.push_back(plain_variable(lanes_name(group.lanes), group_text(group, {})));
    for (const Shown& shown : session_.ask(Question::Kind::variables).values) {
        if (shown.expression.empty()) continue;
        all.push_back(plain_variable(shown.name, "in each lane",
                                     reference_to(Reference::Kind::lanes, shown.name)));
    }
    return all;
}

Json EditorView::variables(const Json& arguments) {
    using Kind = Reference::Kind;
    const Reference reference = open(arguments);
    if (reference.kind == Kind::warp) return {{"variables", warp_variables()}};
    std::vector<Shown> values;
    if (reference.kind == Kind::locals) values = session_.ask(Question::Kind::variables).values;
    if (reference.kind == Kind::parts)
        values = session_.ask(Question::Kind::parts, reference.expression).values;
    if (reference.kind == Kind::built_in) {
        for (const char* name : {"threadIdx", "blockIdx", "blockDim", "gridDim"})
            values.push_back(session_.ask(Question::Kind::print, name).values.at(0));
    }
    Json all = Json::array();
    for (const Shown& shown : values) all.push_back(variable(shown));
    if (reference.kind == Kind::lanes) {
        values = session_.ask(Question::Kind::lanes, reference.expression).values;
        for (std::size_t lane = 0; lane < values.size(); ++lane) {
            if (!values[lane].value.empty())
                all.push_back(plain_variable(fmt::format("lane {}", lane), values[lane].value));
        }
    }
    return {{"variables", all}};
}

Json EditorView::evaluate(const std::string& expression, char base) {
    Json json = variable(session_.ask(Question::Kind::print, expression, base).values.at(0));
    return {{"result", json["value"]},
            {"type", json["type"]},
            {"variablesReference", json["variablesReference"]}};
}

std::string EditorView::expression_for(const Json& arguments) {
    std::string name = arguments.at("name");
    if (arguments.value("variablesReference", 0) == 0) {
        choose_frame(arguments);
        return name;
    }
    const Reference reference = open(arguments);
    if (reference.kind == Reference::Kind::lanes)
        throw UsageError("Watch it in that lane's own thread.");
    if (reference.kind != Reference::Kind::parts) return name;
    return reference.expression + (name.starts_with('[') ? "" : ".") + name;
}

}  // namespace cudalab::debugger
