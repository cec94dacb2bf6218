#include "simulator/ptx/debug_info.hpp"

#include <algorithm>
#include <numeric>
#include <unordered_map>

namespace cudalab::sim::ptx {
namespace {

// The numbers of DWARF 2, which is what nvcc writes.
enum Tag {
    array_tag = 0x01,
    pointer_tag = 0x0f,
    typedef_tag = 0x16,
    const_tag = 0x26,
    volatile_tag = 0x35,
    subrange_tag = 0x21,
    variable_tag = 0x34
};
enum Attribute {
    location = 0x02,
    name = 0x03,
    byte_size = 0x0b,
    upper_bound = 0x2f,
    abstract_origin = 0x31,
    count = 0x37,
    declared_file = 0x3a,
    declared_line = 0x3b,
    type = 0x49
};
constexpr std::uint8_t address_operation = 0x03;
constexpr std::uint8_t add_operation = 0x23;
constexpr std::size_t unit_header_size = 11;
constexpr int deepest_type = 32;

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
    std::vector<std::pair<std::uint64_t, std::uint64_t>> attributes;  ///< With their forms.
};

struct Entry {
    std::uint64_t tag = 0;
    std::string name;
    std::uint64_t size = 0;
    std::uint64_t elements = 0;             ///< Of a subrange.
    std::vector<std::uint64_t> dimensions;  ///< Of an array: the elements of each subrange.
    std::uint64_t type = 0;
    std::uint64_t origin = 0;  ///< For an inlined variable, the entry that has its name and type.
    std::string_view block;    ///< The PTX variable that it lies in.
    std::uint64_t offset = 0;
    Position declared;
};

using Entries = std::map<std::uint64_t, Entry>;

std::unordered_map<std::uint64_t, Abbreviation> read_abbreviations(Reader reader) {
    std::unordered_map<std::uint64_t, Abbreviation> abbreviations;
    while (const std::uint64_t code = reader.varying()) {
        Abbreviation& abbreviation = abbreviations[code];
        abbreviation.tag = reader.varying();
        reader.fixed(1);
        while (const std::uint64_t attribute = reader.varying())
            abbreviation.attributes.emplace_back(attribute, reader.varying());
        reader.varying();
    }
    return abbreviations;
}

/// A location is a PTX variable's address, and for a local an offset as well.
void read_location(Reader reader, std::uint64_t length, Entry& entry) {
    if (length < 9 || reader.fixed(1) != address_operation ||
        !reader.section.names.contains(reader.at))
        return;
    entry.block = reader.section.names.at(reader.at);
    reader.fixed(8);
    if (length > 9 && reader.fixed(1) == add_operation) entry.offset = reader.varying();
}

Entry read_entry(Reader& reader, const Abbreviation& abbreviation) {
    constexpr std::uint64_t string_form = 0x08;
    Entry entry{.tag = abbreviation.tag, .size = abbreviation.tag == pointer_tag ? 8U : 0U};
    for (const auto& [attribute, form] : abbreviation.attributes) {
        if (form == string_form) {
            std::string text = reader.text();
            if (attribute == name) entry.name = std::move(text);
            continue;
        }
        const std::uint64_t value = reader.value(form);
        if (form == 0x03 || form == 0x04 || form == 0x09 || form == 0x0a) {
            if (attribute == location) read_location(reader, value, entry);
            reader.at += std::min<std::uint64_t>(value, reader.section.bytes.size());
            continue;
        }
        if (attribute == byte_size) entry.size = value;
        if (attribute == type) entry.type = value;
        if (attribute == abstract_origin) entry.origin = value;
        if (attribute == declared_file) entry.declared.file = static_cast<std::uint32_t>(value);
        if (attribute == declared_line) entry.declared.line = static_cast<std::uint32_t>(value);
        if (attribute == count || attribute == upper_bound)
            entry.elements = attribute == count ? value : value + 1;
    }
    return entry;
}

Entries read_entries(const Section& abbreviation_section, const Section& section) {
    const auto abbreviations = read_abbreviations({abbreviation_section});
    Entries entries;
    Entry* array = nullptr;
    for (Reader reader{section, unit_header_size}; reader.at < section.bytes.size();) {
        const std::size_t start = reader.at;
        const std::uint64_t code = reader.varying();
        if (code == 0) continue;
        Entry entry = read_entry(reader, abbreviations.at(code));
        if (entry.tag == subrange_tag && array != nullptr) {
            array->dimensions.push_back(entry.elements);
        } else {
            Entry& kept = entries[start] = std::move(entry);
            array = kept.tag == array_tag ? &kept : nullptr;
        }
    }
    return entries;
}

const Entry* declaration_of(const Entries& entries, const Entry& variable) {
    return variable.origin != 0 ? &entries.at(variable.origin) : &variable;
}

/// Follows typedefs and qualifiers down to something with a size.
std::optional<ArrayType> array_type_of(const Entries& entries, const Entry& variable) {
    std::vector<std::uint64_t> dimensions;
    auto next = entries.find(declaration_of(entries, variable)->type);
    for (int depth = 0; next != entries.end() && depth < deepest_type; ++depth) {
        const Entry& step = next->second;
        dimensions.insert(dimensions.end(), step.dimensions.begin(), step.dimensions.end());
        if (step.size != 0 && step.tag != array_tag) {
            if (dimensions.empty()) break;
            return ArrayType{static_cast<std::uint32_t>(step.size), std::move(dimensions)};
        }
        // Anything else, such as a reference, only points to its type.
        if (step.tag != array_tag && step.tag != typedef_tag && step.tag != const_tag &&
            step.tag != volatile_tag)
            break;
        next = entries.find(step.type);
    }
    return std::nullopt;
}

std::uint64_t size_of(const ArrayType& type) {
    return std::accumulate(type.dimensions.begin(), type.dimensions.end(),
                           std::uint64_t{type.element_size}, std::multiplies());
}

void add_local_array(Function& function, const Variable& block, LocalArray array) {
    if (array.size == 0 || array.size > block.size || array.frame_offset > block.size - array.size)
        return;
    function.locals_offset = block.frame_offset;
    array.frame_offset += block.frame_offset;
    function.local_arrays.push_back(std::move(array));
}

}  // namespace

Section parse_section(Lexer& lexer) {
    Section section;
    lexer.expect("{");
    for (std::uint32_t width = 1; !lexer.accept("}");) {
        const auto named_type =
            lexer.at_directive() ? type_named(lexer.peek().substr(1)) : std::nullopt;
        if (named_type) {
            width = named_type->bytes();
            lexer.take();
        } else if (lexer.accept("+")) {
            lexer.take();
        } else if (!lexer.accept(",")) {
            std::uint64_t value = 0;
            if (lexer.at_number()) {
                value = static_cast<std::uint64_t>(lexer.take_literal().value);
            } else {
                section.names[section.bytes.size()] = lexer.take();
                if (lexer.accept(":")) continue;
            }
            for (std::uint32_t byte = 0; byte < width; ++byte, value >>= 8)
                section.bytes.push_back(static_cast<std::uint8_t>(value));
        }
    }
    return section;
}

void read_declarations(const Section& abbreviations, const Section& entry_section,
                       Module& module) try {
    // The function is null for a variable of the module.
    std::unordered_map<std::string_view, std::pair<Function*, Variable*>> blocks;
    for (Variable& variable : module.variables) blocks[variable.name] = {nullptr, &variable};
    for (Function& function : module.functions) {
        for (Variable& variable : function.variables) {
            if (variable.space == Space::local) blocks[variable.name] = {&function, &variable};
        }
    }
    if (blocks.empty() || entry_section.bytes.empty()) return;

    const Entries entries = read_entries(abbreviations, entry_section);
    for (const auto& [start, entry] : entries) {
        const auto block = blocks.find(entry.block);
        if (entry.tag != variable_tag || block == blocks.end()) continue;
        const auto [function, variable] = block->second;
        if (function == nullptr) variable->declared = declaration_of(entries, entry)->declared;
        const std::optional<ArrayType> type = array_type_of(entries, entry);
        if (!type) continue;
        if (function != nullptr) {
            add_local_array(
                *function, *variable,
                {declaration_of(entries, entry)->name, entry.offset, size_of(*type), *type});
        } else if (variable->is_extern || size_of(*type) == variable->size) {
            variable->array = *type;
        }
    }
} catch (const std::out_of_range&) {
    // Without it, an overrun is still caught at the edge of the whole block.
    return;
}

}  // namespace cudalab::sim::ptx
