/// @file
/// The numbers and encodings of DWARF 2, which is what nvcc writes.
#pragma once

#include <unordered_map>

#include "simulator/ptx/debug_info.hpp"

namespace cudalab::sim::ptx::dwarf {

enum Tag {
    array_tag = 0x01,
    class_tag = 0x02,
    enumeration_tag = 0x04,
    parameter_tag = 0x05,
    block_tag = 0x0b,
    member_tag = 0x0d,
    pointer_tag = 0x0f,
    reference_tag = 0x10,
    structure_tag = 0x13,
    typedef_tag = 0x16,
    union_tag = 0x17,
    inheritance_tag = 0x1c,
    inlined_call_tag = 0x1d,
    subrange_tag = 0x21,
    base_type_tag = 0x24,
    const_tag = 0x26,
    enumerator_tag = 0x28,
    function_tag = 0x2e,
    variable_tag = 0x34,
    volatile_tag = 0x35,
    restrict_tag = 0x37,
    rvalue_reference_tag = 0x42
};

enum Attribute {
    location = 0x02,
    name = 0x03,
    byte_size = 0x0b,
    bit_offset = 0x0c,
    bit_size = 0x0d,
    low_pc = 0x11,
    high_pc = 0x12,
    const_value = 0x1c,
    upper_bound = 0x2f,
    abstract_origin = 0x31,
    count = 0x37,
    member_location = 0x38,
    declared_file = 0x3a,
    declared_line = 0x3b,
    encoding = 0x3e,
    specification = 0x47,
    type = 0x49,
    call_file = 0x58,
    call_line = 0x59,
    linkage_name = 0x2007
};

inline constexpr std::uint8_t address_operation = 0x03;
inline constexpr std::uint8_t add_operation = 0x23;
inline constexpr std::uint64_t string_form = 0x08;
inline constexpr std::size_t unit_header_size = 11;

constexpr bool is_block(std::uint64_t form) {
    return form == 0x03 || form == 0x04 || form == 0x09 || form == 0x0a;
}

/// Throws std::out_of_range at the end of the section.
struct Reader {
    const Section& section;
    std::size_t at = 0;

    std::uint64_t fixed(unsigned size) {
        std::uint64_t value = 0;
        for (unsigned byte = 0; byte < size; ++byte)
            value |= std::uint64_t{section.bytes.at(at++)} << (8 * byte);
        return value;
    }

    std::uint64_t varying() {
        std::uint64_t value = 0;
        for (unsigned shift = 0;; shift += 7) {
            const std::uint64_t byte = fixed(1);
            if (shift < 64) value |= (byte & 0x7f) << shift;
            if (byte < 0x80) return value;
        }
    }

    std::string text() {
        std::string letters;
        while (const auto letter = static_cast<char>(fixed(1))) letters += letter;
        return letters;
    }

    /// A number, or for a block its length.
    std::uint64_t value(std::uint64_t form) {
        switch (form) {
            case 0x0a:
            case 0x0b:
            case 0x0c:
            case 0x11: return fixed(1);
            case 0x03:
            case 0x05:
            case 0x12: return fixed(2);
            case 0x04:
            case 0x06:
            case 0x0e:
            case 0x13: return fixed(4);
            case 0x01:
            case 0x07:
            case 0x10:
            case 0x14: return fixed(8);
            case 0x09:
            case 0x0d:
            case 0x0f:
            case 0x15: return varying();
            case 0x19: return 1;
            default: throw std::out_of_range("an unknown form");
        }
    }
};

struct Abbreviation {
    std::uint64_t tag = 0;
    bool has_children = false;
    std::vector<std::pair<std::uint64_t, std::uint64_t>> attributes;  ///< With their forms.
};

inline std::unordered_map<std::uint64_t, Abbreviation> read_abbreviations(Reader reader) {
    std::unordered_map<std::uint64_t, Abbreviation> abbreviations;
    while (const std::uint64_t code = reader.varying()) {
        Abbreviation& abbreviation = abbreviations[code];
        abbreviation.tag = reader.varying();
        abbreviation.has_children = reader.fixed(1) != 0;
        while (const std::uint64_t attribute = reader.varying())
            abbreviation.attributes.emplace_back(attribute, reader.varying());
        reader.varying();
    }
    return abbreviations;
}

}  // namespace cudalab::sim::ptx::dwarf
