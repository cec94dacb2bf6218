#include "simulator/recorder/values.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <charconv>
#include <cmath>
#include <cstring>

#include "simulator/variables/formatting.hpp"

namespace cudalab::sim::picture {
namespace {

using variables::Type;

/// Nothing unless it is a whole number that JavaScript can add exactly.
std::optional<std::int64_t> whole_number_in(const std::string& text) {
    constexpr std::size_t most_digits = 14;
    std::int64_t number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (text.size() > most_digits || error != std::errc() || *end != '\0' || text == "-0")
        return std::nullopt;
    return number;
}

/// See Launch::values.
std::string packed(const std::vector<std::string>& texts) {
    if (std::ranges::count(texts, texts.front()) == std::ssize(texts)) return texts.front();
    const std::optional<std::int64_t> first = whole_number_in(texts[0]);
    const std::optional<std::int64_t> second = whole_number_in(texts[1]);
    if (first && second) {
        const std::int64_t stride = *second - *first;
        std::int64_t at = 2;
        while (at < std::ssize(texts) && whole_number_in(texts[at]) == *first + at * stride) ++at;
        if (at == std::ssize(texts)) return fmt::format("~{}~{}", *first, stride);
    }
    return fmt::format("{}", fmt::join(texts, ";"));
}

/// The number or pointer that starts at a byte of a type, or null.
const Type* scalar_at(const Type& type, std::uint64_t offset) {
    const Type& bare = type.bare();
    if (bare.is_number() || bare.kind == Type::Kind::pointer) return offset == 0 ? &bare : nullptr;
    if (bare.kind == Type::Kind::array && bare.target->size() != 0)
        return scalar_at(*bare.target, offset % bare.target->size());
    for (const Type::Member& member : bare.members) {
        if (member.bits == 0 && offset - member.offset < member.type->size())
            return scalar_at(*member.type, offset - member.offset);
    }
    return nullptr;
}

const Type* type_like(ptx::Type type) {
    if (type.is_float() && !type.paired && type.bits >= 32)
        return variables::builtin_type(type.bits == 64 ? "double" : "float");
    if (type.bits == 8) return variables::builtin_type(type.is_signed() ? "char" : "unsigned char");
    return variables::builtin_type(type.bits == 16 ? "short" : type.bits == 64 ? "long" : "int");
}

}  // namespace

std::string number_text(const Type& type, std::uint64_t bits) {
    const Type& bare = type.bare();
    // The host's addresses differ from run to run, and the page must not.
    if (bare.kind == Type::Kind::pointer && !global_window.contains(bits))
        return bits == 0 ? "nullptr" : "an address";
    if (bare.kind == Type::Kind::floating && bare.own_size >= sizeof(float)) {
        const double number = variables::float_from_bits(bits, bare.own_size, false);
        if (std::isnan(number)) return "nan";
        return bare.own_size == sizeof(float) ? fmt::format("{}", static_cast<float>(number))
                                              : fmt::format("{}", number);
    }
    return format_scalar(
        bare, value_from_bits(bare, bits).bytes,
        bare.kind == Type::Kind::character ? variables::Base::decimal : variables::Base::natural);
}

ValuesId ValueTable::add(const std::vector<std::string>& texts) {
    if (texts.empty()) return 0;
    const auto [entry, is_new] =
        ids_.try_emplace(packed(texts), static_cast<ValuesId>(lists_.size()));
    if (is_new) bytes_ += std::ssize(lists_.emplace_back(entry->first)) + std::ssize("\"\"");
    return entry->second;
}

Snapshot::Snapshot(const Region& region, std::uint64_t offset, std::uint64_t size)
    : offset(offset),
      bytes(region.bytes.get() + offset, region.bytes.get() + offset + size),
      is_set(size, true) {
    const std::uint8_t* shadow = region.shared_shadow.get();
    if (shadow == nullptr && region.set_bytes.has_all(offset, size)) return;
    for (std::uint64_t at = 0; at < size; ++at)
        is_set[at] = shadow != nullptr ? shadow[offset + at] == holds_value
                                       : region.set_bytes.has_all(offset + at, 1);
}

std::string ArrayReader::text_of(const Snapshot& memory, std::uint64_t start,
                                 std::uint64_t size) const {
    constexpr std::size_t most_parts = 8;
    // An array of bytes is often only room for something else.
    const bool trusts_source =
        declared != nullptr && (declared->size() > 1 || accessed_as.bits <= 8);
    std::vector<std::string> parts;
    for (std::uint64_t at = start; at < start + size;) {
        if (parts.size() == most_parts) {
            parts.emplace_back("…");
            break;
        }
        const std::uint64_t room = start + size - at;
        const Type* type =
            trusts_source ? scalar_at(*declared, (memory.offset + at) % declared->size()) : nullptr;
        if (type == nullptr || type->size() > std::min<std::uint64_t>(room, sizeof(double)) ||
            (accessed_as.is_float() && size == accessed_as.bytes() &&
             type->kind != Type::Kind::floating))
            type = type_like(accessed_as);
        if (type->size() == 0 || type->size() > room)
            type = variables::builtin_type("unsigned char");
        std::uint64_t bits = 0;
        std::memcpy(&bits, &memory.bytes[at], type->size());
        parts.push_back(memory.is_set[at] ? number_text(*type, bits) : unset_text);
        at += type->size();
    }
    return parts.size() == 1 ? parts.front() : fmt::format("{{{}}}", fmt::join(parts, ", "));
}

std::vector<std::string> ArrayReader::elements_of(const Snapshot& memory,
                                                  std::uint64_t element_size) const {
    std::vector<std::string> texts;
    for (std::uint64_t at = 0; at + element_size <= memory.bytes.size(); at += element_size)
        texts.push_back(text_of(memory, at, element_size));
    return texts;
}

}  // namespace cudalab::sim::picture
