#include "simulator/variables/formatting.hpp"

#include <fmt/format.h>

#include <cmath>

namespace cudalab::sim::variables {
namespace {

std::string escaped(std::uint8_t letter, std::uint8_t quote) {
    if (letter == '\n') return "\\n";
    if (letter == '\t') return "\\t";
    if (letter < ' ' || letter > '~') return fmt::format("\\{:03o}", letter);
    return std::string(letter == quote || letter == '\\' ? "\\" : "") + static_cast<char>(letter);
}

/// Like path_to, but the first index may lie outside an array.
std::optional<std::string> path_from(const Type& whole, std::int64_t offset, const Type& wanted) {
    if (whole.kind != Type::Kind::array || whole.target->size() == 0)
        return path_to(whole, offset, wanted);
    const auto size = static_cast<std::int64_t>(whole.target->size());
    const std::int64_t within = (offset % size + size) % size;
    const std::optional<std::string> rest = path_to(*whole.target, within, wanted);
    if (!rest) return std::nullopt;
    return fmt::format("[{}]{}", offset / size - (offset % size < 0 ? 1 : 0), *rest);
}

class Formatter {
public:
    Formatter(const ThreadView& thread, Base base, std::size_t most_elements)
        : thread_(thread), base_(base), elements_left_(most_elements) {}

    std::string text_of(const Value& given) {
        const Value value = thread_.without_reference(given);
        const Type& type = value.type->bare();
        if (value.is_lost) return "<optimized out>";
        if (type.kind == Type::Kind::array) return array(value, type);
        if (type.kind == Type::Kind::structure) return structure(value, type);
        if (type.kind == Type::Kind::nothing) return "<" + value.type->spelling() + ">";
        const Value scalar = thread_.loaded(value);
        if (!scalar.is_wholly_set()) return "<unset>";
        if (type.kind == Type::Kind::pointer && base_ == Base::natural)
            return pointer(scalar, type);
        return format_scalar(type, scalar.bytes, base_);
    }

private:
    std::string structure(const Value& value, const Type& type) {
        std::string text;
        for (const Type::Member& member : type.members) {
            const std::string name =
                member.name.empty() ? "<" + member.type->spelling() + ">" : member.name;
            text +=
                (text.empty() ? "" : ", ") + name + " = " + text_of(thread_.member(value, member));
        }
        return "{" + text + "}";
    }

    /// How many elements from `first` on look the same, as far as that is cheap to tell.
    std::uint64_t run_at(const Value& value, const Type& type, std::uint64_t first) const {
        constexpr std::uint64_t most_bytes = 1 << 16;
        const std::uint64_t size = std::max<std::uint64_t>(type.target->size(), 1);
        if (size > most_bytes) return 1;
        const auto at = [&](std::uint64_t index) {
            Value element =
                thread_.loaded(thread_.element(value, static_cast<std::int64_t>(index)));
            for (std::size_t byte = 0; byte < element.bytes.size(); ++byte) {
                if (!element.is_set[byte]) element.bytes[byte] = 0;
            }
            return std::pair(element.bytes, element.is_set);
        };
        const auto model = at(first);
        std::uint64_t run = 1;
        while (first + run < type.count && run * size < most_bytes && at(first + run) == model)
            ++run;
        return run;
    }

    std::string array(const Value& value, const Type& type) {
        constexpr std::uint64_t least_repeats = 10;
        std::string text;
        for (std::uint64_t index = 0; index < type.count;) {
            if (elements_left_ == 0) return "{" + text + "...}";
            text += (index == 0 ? "" : ", ") +
                    text_of(thread_.element(value, static_cast<std::int64_t>(index)));
            if (elements_left_ != 0 && type.target->bare().kind != Type::Kind::array)
                --elements_left_;
            const std::uint64_t run = run_at(value, type, index);
            if (run >= least_repeats) text += fmt::format(" <repeats {} times>", run);
            index += run >= least_repeats ? run : 1;
        }
        return "{" + text + "}";
    }

    std::string literal(const Value& pointer, std::uint64_t most) const {
        std::string text;
        for (std::int64_t at = 0; std::cmp_less(at, most); ++at) {
            const std::uint8_t letter = thread_.loaded(thread_.element(pointer, at)).bytes.at(0);
            if (letter == 0) break;
            text += escaped(letter, '"');
        }
        return '"' + text + '"';
    }

    std::string pointer(const Value& value, const Type& type) const {
        const Address address = bits_in(type, value.bytes);
        const std::optional<Neighbourhood> near = thread_.neighbourhood_of(address);
        if (address == 0) return "nullptr";
        if (!near && !local_window.contains(address) && !function_window.contains(address) &&
            !shared_window.contains(address))
            return format_scalar(type, value.bytes) + " <not device memory>";
        if (!near || near->name.empty()) return format_scalar(type, value.bytes);
        const auto offset = static_cast<std::int64_t>(address - near->base);
        const auto size = static_cast<std::int64_t>(type.target->size());
        if (near->name.starts_with("$str") && size == 1 &&
            std::cmp_less(address - near->base, near->size))
            return literal(value, near->size - offset);
        const Type* whole = size != 0 ? thread_.type_of(*near) : nullptr;
        const std::optional<std::string> path =
            whole != nullptr ? path_from(whole->bare(), offset, *type.target) : std::nullopt;
        const bool is_pointer_or_array =
            near->is_allocated || whole == nullptr || whole->bare().kind == Type::Kind::array;
        const std::string text =
            path ? "&" + near->name + *path
            : offset == 0 && size != 0 && near->is_allocated
                ? "&" + near->name + "[0]"
                : fmt::format("(char*){}{} {} {}", is_pointer_or_array ? "" : "&", near->name,
                              offset < 0 ? '-' : '+', std::abs(offset));
        return near->is_freed ? text + " <freed>" : text;
    }

    const ThreadView& thread_;
    Base base_;
    std::size_t elements_left_;
};

}  // namespace

std::string format(const ThreadView& thread, const Value& value, Base base,
                   std::size_t most_elements) {
    return Formatter(thread, base, most_elements).text_of(value);
}

std::string format_scalar(const Type& type, const Bytes& bytes, Base base) {
    const Type& bare = type.bare();
    const std::uint64_t bits = bits_in(bare, bytes);
    const std::uint64_t own_bits = bits_in(*builtin_type("unsigned long"), bytes);
    if (bare.kind == Type::Kind::floating) {
        if (base == Base::binary) return fmt::format("{:0{}b}", own_bits, 8 * bare.own_size);
        if (base == Base::hexadecimal) return fmt::format("0x{:0{}x}", own_bits, 2 * bare.own_size);
        const double number = number_in(bare, bytes);
        if (std::isnan(number)) return "nan";
        return fmt::format("{:.{}g}", number, bare.own_size == 8 ? 17 : bare.own_size == 4 ? 9 : 5);
    }
    if (base == Base::binary) return fmt::format("{:b}", own_bits);
    if (base == Base::hexadecimal || bare.kind == Type::Kind::pointer)
        return fmt::format("{:#x}", own_bits);
    const auto whole = static_cast<std::int64_t>(bits);
    std::string digits = bare.is_signed ? std::to_string(whole) : std::to_string(bits);
    if (base == Base::decimal) return digits;
    if (bare.kind == Type::Kind::boolean) return bits != 0 ? "true" : "false";
    if (bare.kind == Type::Kind::character) return digits + " '" + escaped(own_bits, '\'') + "'";
    return bare.enumerators.contains(whole) ? bare.enumerators.at(whole) : digits;
}

}  // namespace cudalab::sim::variables
