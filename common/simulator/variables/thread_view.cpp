#include "simulator/variables/thread_view.hpp"

#include <fmt/format.h>

#include "simulator/machine/addressing.hpp"

namespace cudalab::sim::variables {
namespace {

const Type& dim3_type() {
    const Type* const axis = builtin_type("unsigned int");
    static const Type* const type =
        &new_type({.kind = Type::Kind::structure,
                   .name = "dim3",
                   .own_size = 12,
                   .members = {{"x", axis, 0}, {"y", axis, 4}, {"z", axis, 8}}});
    return *type;
}

Value dim3_value(const std::array<std::uint32_t, 3>& axes) {
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(axes.data());
    return value_from_bytes(dim3_type(), {bytes, bytes + sizeof axes});
}

}  // namespace

std::vector<const Scope*> scopes_of(const SourceFrame& call) {
    std::vector<const Scope*> scopes{&call.source->scopes[call.scope]};
    while (scopes.back()->function.empty())
        scopes.push_back(&call.source->scopes[scopes.back()->parent]);
    return scopes;
}

ThreadView::ThreadView(const Tracker& tracker, const ExecutionState& execution,
                       std::optional<unsigned> lane)
    : tracker_(tracker), execution_(execution), lane_(lane) {
    if (!lane || !has_lane(execution.warp->live, *lane)) return;
    innermost_ = execution.frame;
    std::uint32_t pc = &tracker.op() - innermost_->routine->code.data();
    for (const WarpSplit& split : execution.warp->splits) {
        if (has_lane(split.lanes, *lane))
            std::tie(innermost_, pc) = std::pair(split.frame, split.pc);
    }
    for (const Frame* frame = innermost_; frame != nullptr; frame = frame->caller) {
        add_frames(*frame, pc);
        pc = frame->call_pc;
    }
}

void ThreadView::add_frames(const Frame& frame, std::uint32_t pc) {
    const FunctionSource& source = tracker_.symbols.of(*frame.routine, execution_.program);
    if (!source.is_own) return;
    SourceFrame call{"", source.ops[pc].shown_line, &frame, &source, source.ops[pc].scope};
    while (true) {
        const Scope& whole = *scopes_of(call).back();
        call.function = whole.function;
        if (whole.is_own && call.line != 0) frames_.push_back(call);
        if (&whole == source.scopes.data()) return;
        call.line = whole.call_line;
        call.scope = whole.parent;
    }
}

const FunctionSource& ThreadView::kernel() const {
    Program& program = execution_.program;
    return tracker_.symbols.of(program.routine(*execution_.launch.function), program);
}

Value ThreadView::in_module(const Variable& variable) const {
    const ptx::Variable& declared = execution_.program.module().variables[variable.index];
    Address address =
        execution_.program.address_of({ptx::Operand::Kind::module_variable, variable.index});
    const Type* type = variable.type;
    if (declared.space == ptx::Space::shared) address += shared_window.base;
    if (const Type& bare = type->bare();
        declared.is_extern && bare.kind == Type::Kind::array && bare.target->size() != 0)
        type = &array_of(*bare.target, execution_.launch.shape.shared_bytes / bare.target->size());
    return {type, address + variable.offset};
}

Value ThreadView::value_of(const Variable& variable, const SourceFrame* call) const {
    const Type& type = *variable.type;
    if (variable.home == Variable::Home::module) return in_module(variable);
    if (variable.home == Variable::Home::constant) return value_from_bytes(type, variable.constant);
    if (variable.home == Variable::Home::nowhere || call == nullptr || !lane_)
        return {.type = &type, .is_lost = true};

    const Frame& frame = *call->frame;
    if (variable.home == Variable::Home::frame) {
        const ptx::Variable& holder = frame.routine->source->variables[variable.index];
        const std::uint32_t reg = frame.routine->register_of(holder);
        if (reg == no_register)
            return {&type, frame.base() + holder.frame_offset + variable.offset};
        return value_from_bits(type, frame.registers[reg][*lane_]);
    }
    const auto number = static_cast<std::uint32_t>(&variable - call->source->variables.data());
    const Tracker::FrameState* state = tracker_.state_of(frame);
    const Tracker::Copy copy = state != nullptr ? state->copies[number] : Tracker::Copy{};
    const bool is_truth = type.bare().kind == Type::Kind::boolean;
    Value value = value_from_bits(type, copy.values[*lane_] & (is_truth ? 1 : UINT64_MAX),
                                  has_lane(copy.set, *lane_));
    value.home = {frame.depth, number};
    return value;
}

std::vector<NamedValue> ThreadView::variables(std::size_t frame) const {
    const SourceFrame& call = frames_.at(frame);
    std::vector<const Variable*> found;
    for (const Scope* scope : scopes_of(call)) {
        for (const std::uint32_t number : scope->variables)
            found.push_back(&call.source->variables[number]);
    }
    for (const Variable& global : call.source->globals) {
        const ptx::Variable* declared = execution_.program.module().variables.data() + global.index;
        if (global.home == Variable::Home::module && frame + 1 == frames_.size() &&
            std::ranges::count(execution_.extern_arrays, declared) != 0)
            found.push_back(&global);
    }
    std::ranges::stable_sort(found, {}, [](const Variable* variable) {
        return variable->is_parameter ? 0 : variable->line;
    });
    std::vector<NamedValue> all;
    const std::optional<Value> lambda = lambda_of(call);
    if (lambda) {
        for (const Type::Member& capture : lambda->type->bare().members) {
            if (capture.name.empty()) continue;
            all.push_back({capture.name, part_of(*lambda, *capture.type, capture.offset)});
            if (capture.name != "this" && declaration_of(call, capture.name) != nullptr)
                all.back().hidden_line = scopes_of(call).back()->line;
        }
    }
    const int line = tracker_.symbols.lines()[call.line].line;
    for (const Variable* variable : found) {
        if (variable->name.empty() || (lambda && variable->name == "this")) continue;
        const bool is_hidden = std::ranges::count(found, variable->name, &Variable::name) > 1 &&
                               declaration_of(call, variable->name) != variable;
        // Until it is declared, its name belongs to the other.
        if (is_hidden && variable->line > line) continue;
        all.push_back({variable->name, value_of(*variable, &call), variable->is_parameter,
                       is_hidden ? std::optional(variable->line) : std::nullopt});
    }
    return all;
}

std::optional<Value> ThreadView::lambda_of(const SourceFrame& call) const {
    const Variable* self = call.function == "lambda" ? declaration_of(call, "this") : nullptr;
    if (self == nullptr) return std::nullopt;
    const Type& type = self->type->bare();
    if (type.kind != Type::Kind::pointer || !type.target->bare().is_lambda) return std::nullopt;
    const Value pointer = loaded(value_of(*self, &call));
    if (pointer.is_lost || !pointer.is_wholly_set())
        return Value{.type = type.target, .is_lost = true};
    return element(pointer, 0);
}

std::vector<NamedValue> ThreadView::kernel_arguments() const {
    std::vector<NamedValue> all;
    const FunctionSource& source = kernel();
    if (!source.is_own) return all;
    for (const std::uint32_t number : source.scopes[0].variables) {
        const Variable& variable = source.variables[number];
        if (!variable.is_parameter || all.size() == tracker_.arguments.size()) continue;
        all.push_back({variable.name,
                       value_from_bytes(*variable.type, tracker_.arguments[all.size()]), true});
    }
    // Were one left out, the others would be given the wrong arguments.
    if (all.size() != tracker_.arguments.size()) all.clear();
    return all;
}

const Variable* ThreadView::declaration_of(const SourceFrame& call, const std::string& name) const {
    const int line = tracker_.symbols.lines()[call.line].line;
    const Variable* declared_later = nullptr;
    for (const Scope* scope : scopes_of(call)) {
        for (const std::uint32_t number : scope->variables) {
            const Variable& variable = call.source->variables[number];
            if (variable.name != name) continue;
            if (variable.line <= line) return &variable;
            if (declared_later == nullptr) declared_later = &variable;
        }
    }
    return declared_later;
}

std::optional<Value> ThreadView::find_local(const SourceFrame& call,
                                            const std::string& name) const {
    if (const Variable* variable = declaration_of(call, name)) return value_of(*variable, &call);
    // A method's members and a lambda's captures need no `this->`.
    if (const std::optional<Value> self =
            name == "this" ? std::nullopt : find_local(call, "this")) {
        if (const Value pointer = loaded(*self); !pointer.is_lost && pointer.is_wholly_set()) {
            if (auto found = member(element(pointer, 0), name)) return found;
        }
    }
    const auto global = std::ranges::find(call.source->globals, name, &Variable::name);
    if (global != call.source->globals.end()) return value_of(*global, nullptr);
    return std::nullopt;
}

std::optional<Value> ThreadView::find_built_in(const std::string& name) const {
    const auto& [grid, block, shared_bytes] = execution_.launch.shape;
    if (name == "blockDim") return dim3_value({block.x, block.y, block.z});
    if (name == "gridDim") return dim3_value({grid.x, grid.y, grid.z});
    if (name == "warpSize") return value_from_bits(*builtin_type("int"), warp_size);
    if (!lane_) return std::nullopt;
    const ThreadId thread = execution_.warp->first_thread + *lane_;
    if (name == "threadIdx") return dim3_value(block.position(thread % block.count()));
    if (name == "blockIdx") return dim3_value(grid.position(thread / block.count()));
    if (name == "$lane") return value_from_bits(*builtin_type("int"), *lane_);
    return std::nullopt;
}

std::optional<Value> ThreadView::find_in_launch(const std::string& name) const {
    const std::vector<NamedValue> arguments = kernel_arguments();
    const auto argument = std::ranges::find(arguments, name, &NamedValue::name);
    if (argument != arguments.end()) return argument->value;
    for (const auto* list : {&kernel().variables, &kernel().globals}) {
        for (const Variable& variable : *list) {
            if (variable.name == name && variable.home == Variable::Home::module)
                return in_module(variable);
        }
    }
    // The host's name for a buffer. Only an argument tells what it holds.
    for (const NamedValue& pointer : arguments) {
        const Type& type = *pointer.value.type;
        if (type.bare().kind != Type::Kind::pointer) continue;
        const auto buffer = neighbourhood_of(bits_in(type, pointer.value.bytes));
        if (buffer && buffer->name == name) return value_from_bits(type, buffer->base);
    }
    return std::nullopt;
}

std::optional<Value> ThreadView::find_enumerator(const std::string& name) const {
    const FunctionSource& source =
        chosen_frame < frames_.size() ? *frames_[chosen_frame].source : kernel();
    const Variable* found = nullptr;
    for (const Variable& enumerator : source.enumerators) {
        if (enumerator.name == name) return value_of(enumerator, nullptr);
        if (!enumerator.name.ends_with("::" + name)) continue;
        if (found != nullptr && found->name != enumerator.name)
            throw Problem(fmt::format("{} could be {} or {}.", name, found->name, enumerator.name));
        found = &enumerator;
    }
    return found != nullptr ? std::optional(value_of(*found, nullptr)) : std::nullopt;
}

std::vector<std::string> ThreadView::names_in_scope() const {
    std::vector<std::string> names{"threadIdx", "blockIdx", "blockDim", "gridDim", "warpSize"};
    if (chosen_frame >= frames_.size()) return names;
    for (const NamedValue& variable : variables(chosen_frame)) names.push_back(variable.name);
    const FunctionSource& source = *frames_[chosen_frame].source;
    for (const auto* list : {&source.globals, &source.enumerators}) {
        for (const Variable& variable : *list) names.push_back(variable.name);
    }
    return names;
}

Value ThreadView::look_up(const std::string& name) const {
    // Variables are known without their namespaces.
    const std::string last = name.substr(name.rfind(':') + 1);
    std::optional<Value> value = last != name ? find_enumerator(name) : std::nullopt;
    if (!value && chosen_frame < frames_.size()) value = find_local(frames_[chosen_frame], last);
    if (!value) value = find_built_in(last);
    if (!value) value = find_in_launch(last);
    if (!value) value = find_enumerator(name);
    if (value) return without_reference(*value);
    if (frames_.empty())
        throw Problem(fmt::format("There is no {} here, since no thread is in view.", name));
    Problem problem(fmt::format(
        "There is no {} in scope here. nvcc keeps no macros, constants outside functions, or "
        "variables that are never used.",
        name));
    problem.names = names_in_scope();
    problem.names.insert(problem.names.begin(), name);
    throw std::move(problem);
}

}  // namespace cudalab::sim::variables
