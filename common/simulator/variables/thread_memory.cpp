// How a ThreadView reads memory, and finds what an address lies in.
#include <fmt/format.h>

#include "simulator/machine/addressing.hpp"
#include "simulator/variables/thread_view.hpp"

namespace cudalab::sim::variables {
namespace {

constexpr std::uint64_t largest_load = 1 << 20;

}  // namespace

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

Address canonical_address(Address address) {
    if (!local_window.contains(address)) return address;
    const Address base = address - address % Frame::slot_size + Frame::slot_size / 2;
    return base + (address - base) % Frame::array_spacing;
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
