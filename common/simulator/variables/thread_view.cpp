#include "simulator/variables/thread_view.hpp"

#include <fmt/format.h>

#include "simulator/machine/addressing.hpp"

namespace cudalab::sim::variables {
namespace {

constexpr std::uint64_t largest_load = 1 << 20;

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

Value part_of(const Value& whole, const Type& type, std::uint64_t offset) {
    Value part{.type = &type, .home = whole.home, .is_lost = whole.is_lost};
    if (whole.address) {
        part.address = *whole.address + offset;
    } else if (offset <= whole.bytes.size() && type.size() <= whole.bytes.size() - offset) {
        const auto from = static_cast<std::ptrdiff_t>(offset);
        const auto to = static_cast<std::ptrdiff_t>(offset + type.size());
        part.bytes.assign(whole.bytes.begin() + from, whole.bytes.begin() + to);
        part.is_set.assign(whole.is_set.begin() + from, whole.is_set.begin() + to);
    } else {
        part.is_lost = true;
    }
    return part;
}

/// From the innermost scope out to that of the function.
std::vector<const Scope*> scopes_of(const SourceFrame& call) {
    std::vector<const Scope*> scopes{&call.source->scopes[call.scope]};
    while (scopes.back()->function.empty())
        scopes.push_back(&call.source->scopes[scopes.back()->parent]);
    return scopes;
}

}  // namespace

Address canonical_address(Address address) {
    if (!local_window.contains(address)) return address;
    const Address base = address - address % Frame::slot_size + Frame::slot_size / 2;
    return base + (address - base) % Frame::array_spacing;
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

const Frame* ThreadView::frame_holding(Address address) const {
    const Frame* frame = innermost_;
    const std::uint64_t depth = (address - local_window.base) / Frame::slot_size;
    while (frame != nullptr && frame->depth != depth) frame = frame->caller;
    return frame;
}

std::optional<Neighbourhood> ThreadView::neighbourhood_of(Address address) const {
    if (local_window.contains(address)) {
        for (const SourceFrame& call : frames_) {
            for (const Variable& variable : call.source->variables) {
                if (variable.home != Variable::Home::frame) continue;
                const Address base = value_of(variable, &call).address.value_or(0);
                if (const Address offset = canonical_address(address) - base;
                    offset < variable.type->size())
                    return Neighbourhood{.name = variable.name,
                                         .base = address - offset,
                                         .size = variable.type->size(),
                                         .type = variable.type};
            }
        }
        return std::nullopt;
    }
    if (shared_window.contains(address) && !lane_) return std::nullopt;
    // It changes only a cache, and makes room for shared memory that nothing has touched.
    const Region* region = storage_near(const_cast<ExecutionState&>(execution_), address).region;
    if (region == nullptr) return std::nullopt;
    return Neighbourhood{region->name, region->base, region->size, region->freed,
                         !region->is_variable};
}

const Type* ThreadView::element_type_of(const Neighbourhood& buffer) const {
    std::vector<NamedValue> given = kernel_arguments();
    if (given.empty() && !frames_.empty()) {
        const SourceFrame& call = frames_.back();
        for (const std::uint32_t number : scopes_of(call).back()->variables) {
            const Variable& variable = call.source->variables[number];
            if (variable.is_parameter) given.push_back({variable.name, value_of(variable, &call)});
        }
    }
    const Type* found = nullptr;
    bool do_differ = false;
    for (std::size_t at = 0; at < given.size(); ++at) {
        const NamedValue one = given[at];
        const Type& type = one.value.type->bare();
        for (const Type::Member& part : type.members)
            given.push_back({"", part_of(one.value, *part.type, part.offset)});
        if (type.kind != Type::Kind::pointer || type.target->size() == 0) continue;
        const Value pointer = loaded(one.value);
        if (pointer.is_lost || bits_in(type, pointer.bytes) - buffer.base > buffer.size) continue;
        if (one.name == buffer.name) return type.target;
        do_differ |= found != nullptr && found->size() != type.target->size();
        found = type.target;
    }
    return do_differ ? nullptr : found;
}

const Type* ThreadView::type_of(const Neighbourhood& place) const {
    if (place.type != nullptr) return place.type;
    if (place.is_allocated) {
        const Type* element = element_type_of(place);
        return element != nullptr ? &array_of(*element, place.size / element->size()) : nullptr;
    }
    std::vector<const FunctionSource*> sources{&kernel()};
    for (const SourceFrame& call : frames_) sources.push_back(call.source);
    for (const FunctionSource* source : sources) {
        for (const auto* list : {&source->variables, &source->globals}) {
            for (const Variable& variable : *list) {
                if (variable.home != Variable::Home::module || variable.name != place.name)
                    continue;
                if (const Value value = in_module(variable); value.address == place.base)
                    return value.type;
            }
        }
    }
    return nullptr;
}

Value ThreadView::without_reference(Value value) const {
    const Type& type = value.type->bare();
    if (type.kind != Type::Kind::reference) return value;
    value.type = &pointer_to(*type.target);
    value = loaded(value);
    if (value.is_lost) return {.type = type.target, .is_lost = true};
    return value.is_wholly_set() ? element(value, 0) : value_from_bits(*type.target, 0, false);
}

Value ThreadView::loaded(Value value) const {
    value = without_reference(std::move(value));
    if (!value.address || !value.bytes.empty()) return value;
    const Address address = canonical_address(*value.address);
    const std::uint64_t size = value.type->size();
    if (size > largest_load) throw Problem("That is too large to read at once.");

    Storage storage;
    if (!local_window.contains(address)) {
        if (shared_window.contains(address) && !lane_)
            throw Problem("Shared memory lasts only while its block runs.");
        storage = storage_near(const_cast<ExecutionState&>(execution_), address);
    } else if (auto* frame = const_cast<Frame*>(frame_holding(address))) {
        storage = {
            nullptr,      frame->base(), frame->stride, frame->bytes.data(), frame->shadow.data(),
            frame->stride};
    }
    if (!storage.holds(address, size)) {
        const Region* near = storage.region;
        if (near == nullptr)
            throw Problem(address < 4096 ? "That follows a null pointer."
                                         : "That is not device memory.");
        const std::string name = near->name.empty() ? "its buffer" : near->name;
        if (near->freed) throw Problem(fmt::format("That is in {}, which has been freed.", name));
        const Type* whole =
            type_of({near->name, near->base, near->size, false, !near->is_variable});
        const bool is_array = whole != nullptr && whole->bare().kind == Type::Kind::array;
        throw Problem(fmt::format(
            "That is outside {}, which has {}.", name,
            is_array ? counted(whole->bare().count, "element") : counted(near->size, "byte")));
    }
    const std::size_t start = storage.place(lane_.value_or(0), address - storage.base);
    value.bytes.assign(storage.bytes + start, storage.bytes + start + size);
    for (std::size_t at = start; at < start + size; ++at)
        value.is_set.push_back(storage.shadow_byte(at, 1) == holds_value);
    return value;
}

Value ThreadView::member(const Value& whole, const Type::Member& member) const {
    Value part = part_of(whole, *member.type, member.offset);
    if (member.bits == 0 || part.is_lost) return without_reference(part);
    part = loaded(part);
    const std::uint64_t top = bits_in(*part.type, part.bytes)
                              << (64 - member.lowest_bit - member.bits) % 64;
    const unsigned spare = 64 - member.bits;
    return value_from_bits(
        *part.type,
        part.type->bare().is_signed ? static_cast<std::int64_t>(top) >> spare : top >> spare,
        part.is_set.at(member.lowest_bit / 8 % part.is_set.size()));
}

std::optional<Value> ThreadView::member(const Value& whole, const std::string& name) const {
    const std::vector<Type::Member>& members = whole.type->bare().members;
    const auto found = std::ranges::find(members, name, &Type::Member::name);
    if (found != members.end()) return member(whole, *found);
    for (const Type::Member& base : members) {
        if (!base.name.empty()) continue;
        if (auto inherited = member(member(whole, base), name)) return inherited;
    }
    return std::nullopt;
}

Value ThreadView::element(const Value& whole, std::int64_t index) const {
    const Type& type = whole.type->bare();
    if (type.kind != Type::Kind::array && type.kind != Type::Kind::pointer)
        throw Problem(fmt::format("A value of type {} has no elements.", whole.type->spelling()));
    const std::uint64_t offset = index * type.target->size();
    if (type.kind == Type::Kind::array) {
        if (type.count != 0 && static_cast<std::uint64_t>(index) >= type.count) {
            throw Problem(fmt::format("The index {} is outside the array, which has {}.", index,
                                      counted(type.count, "element")));
        }
        return part_of(whole, *type.target, offset);
    }
    const Value pointer = loaded(whole);
    if (pointer.is_lost || !pointer.is_wholly_set()) throw Problem("The pointer is unset.");
    return {type.target, bits_in(type, pointer.bytes) + offset};
}

}  // namespace cudalab::sim::variables
