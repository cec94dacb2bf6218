#include "simulator/variables/types.hpp"

#include <bit>
#include <cmath>
#include <cstring>
#include <deque>

namespace cudalab::sim::variables {

const Type& Type::bare() const {
    return kind == Kind::alias || kind == Kind::qualified ? target->bare() : *this;
}

std::uint64_t Type::size() const {
    const Type& type = bare();
    return type.kind == Kind::array ? type.count * type.target->size() : type.own_size;
}

std::string Type::spelling() const {
    if (kind == Kind::pointer) return target->spelling() + "*";
    if (kind == Kind::reference) return target->spelling() + "&";
    if (kind == Kind::qualified) {
        return target->kind == Kind::pointer ? target->spelling() + " " + name
                                             : name + " " + target->spelling();
    }
    std::string bounds;
    const Type* element = this;
    for (; element->kind == Kind::array; element = element->target)
        bounds += "[" + (element->count == 0 ? "" : std::to_string(element->count)) + "]";
    return element == this ? name : element->spelling() + bounds;
}

Type& new_type(Type type) {
    static auto* const all = new std::deque<Type>;
    return all->emplace_back(std::move(type));
}

const Type& pointer_to(const Type& target) {
    static std::map<const Type*, const Type*> known;
    const Type*& type = known[&target];
    if (type == nullptr) type = &new_type({Type::Kind::pointer, "", 8, false, &target});
    return *type;
}

const Type& array_of(const Type& element, std::uint64_t count) {
    static std::map<std::pair<const Type*, std::uint64_t>, const Type*> known;
    const Type*& type = known[{&element, count}];
    if (type == nullptr) type = &new_type({Type::Kind::array, "", 0, false, &element, count});
    return *type;
}

const Type* builtin_type(std::string_view name) {
    using enum Type::Kind;
    static const auto* const types = new std::vector<Type>{{integer, "int", 4, true},
                                                           {integer, "unsigned", 4},
                                                           {integer, "long", 8, true},
                                                           {integer, "unsigned long", 8},
                                                           {floating, "float", 4, true},
                                                           {floating, "double", 8, true},
                                                           {boolean, "bool", 1},
                                                           {nothing, "void"},
                                                           {character, "char", 1, true},
                                                           {character, "unsigned char", 1},
                                                           {integer, "short", 2, true},
                                                           {integer, "unsigned short", 2},
                                                           {integer, "long long", 8, true},
                                                           {integer, "unsigned long long", 8},
                                                           {integer, "unsigned int", 4},
                                                           {integer, "size_t", 8}};
    const auto found = std::ranges::find(*types, name, &Type::name);
    return found == types->end() ? nullptr : &*found;
}

std::optional<std::string> path_to(const Type& whole, std::uint64_t offset, const Type& wanted) {
    const Type& type = whole.bare();
    const bool has_parts = type.kind == Type::Kind::array || type.kind == Type::Kind::structure;
    const bool is_alike = type.kind == wanted.bare().kind && type.size() == wanted.size();
    if (offset == 0 && (is_alike || !has_parts)) return "";
    if (type.kind == Type::Kind::array && type.target->size() != 0) {
        const std::uint64_t size = type.target->size();
        if (const auto rest = path_to(*type.target, offset % size, wanted))
            return "[" + std::to_string(offset / size) + "]" + *rest;
    }
    for (const Type::Member& member : type.members) {
        if (member.bits != 0 || offset - member.offset >= member.type->size()) continue;
        auto rest = path_to(*member.type, offset - member.offset, wanted);
        if (rest && !member.name.empty()) return "." + member.name + *rest;
        if (rest) return rest;
    }
    return std::nullopt;
}

Value value_from_bits(const Type& type, std::uint64_t bits, bool is_set) {
    Value value{.type = &type, .bytes = Bytes(type.size())};
    for (std::size_t at = 0; at < std::min(sizeof bits, value.bytes.size()); ++at)
        value.bytes[at] = static_cast<std::uint8_t>(bits >> 8 * at);
    value.is_set.assign(value.bytes.size(), is_set);
    return value;
}

Value value_from_bytes(const Type& type, Bytes bytes) {
    bytes.resize(type.size());
    return {.type = &type, .bytes = std::move(bytes), .is_set = std::vector(type.size(), true)};
}

std::uint64_t bits_in(const Type& type, const Bytes& bytes) {
    std::uint64_t bits = 0;
    const std::size_t size = std::min(sizeof bits, bytes.size());
    if (size == 0) return 0;
    std::memcpy(&bits, bytes.data(), size);
    const std::size_t spare = 64 - 8 * size;
    return type.bare().is_signed ? static_cast<std::int64_t>(bits << spare) >> spare : bits;
}

double float_from_bits(std::uint64_t bits, std::uint64_t size, bool is_bfloat) {
    if (size == 8) return std::bit_cast<double>(bits);
    if (size == 4 || is_bfloat)
        return std::bit_cast<float>(static_cast<std::uint32_t>(size == 4 ? bits : bits << 16));
    const int exponent = static_cast<int>(bits >> 10 & 31);
    const auto fraction = static_cast<double>(bits & 1023);
    const double magnitude = exponent == 0   ? std::ldexp(fraction, -24)
                             : exponent < 31 ? std::ldexp(fraction + 1024, exponent - 25)
                             : fraction == 0 ? HUGE_VAL
                                             : std::nan("");
    return (bits & 0x8000) != 0 ? -magnitude : magnitude;
}

double number_in(const Type& type, const Bytes& bytes) {
    const Type& bare = type.bare();
    const std::uint64_t bits = bits_in(bare, bytes);
    if (bare.kind == Type::Kind::floating)
        return float_from_bits(bits, bare.own_size, bare.name == "__nv_bfloat16");
    return bare.is_signed ? static_cast<double>(static_cast<std::int64_t>(bits))
                          : static_cast<double>(bits);
}

}  // namespace cudalab::sim::variables
