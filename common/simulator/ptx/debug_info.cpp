#include "simulator/ptx/debug_info.hpp"

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "simulator/ptx/dwarf.hpp"

namespace cudalab::sim::ptx {
namespace {

constexpr int deepest_type = 32;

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

/// A location is a PTX variable's address, and for a local an offset as well.
void read_location(dwarf::Reader reader, std::uint64_t length, Entry& entry) {
    if (length < 9 || reader.fixed(1) != dwarf::address_operation ||
        !reader.section.names.contains(reader.at))
        return;
    entry.block = reader.section.names.at(reader.at);
    reader.fixed(8);
    if (length > 9 && reader.fixed(1) == dwarf::add_operation) entry.offset = reader.varying();
}

Entry read_entry(dwarf::Reader& reader, const dwarf::Abbreviation& abbreviation) {
    Entry entry{.tag = abbreviation.tag, .size = abbreviation.tag == dwarf::pointer_tag ? 8U : 0U};
    for (const auto& [attribute, form] : abbreviation.attributes) {
        if (form == dwarf::string_form) {
            std::string text = reader.text();
            if (attribute == dwarf::name) entry.name = std::move(text);
            continue;
        }
        const std::uint64_t value = reader.value(form);
        if (dwarf::is_block(form)) {
            if (attribute == dwarf::location) read_location(reader, value, entry);
            reader.at += std::min<std::uint64_t>(value, reader.section.bytes.size());
            continue;
        }
        if (attribute == dwarf::byte_size) entry.size = value;
        if (attribute == dwarf::type) entry.type = value;
        if (attribute == dwarf::abstract_origin) entry.origin = value;
        if (attribute == dwarf::declared_file)
            entry.declared.file = static_cast<std::uint32_t>(value);
        if (attribute == dwarf::declared_line)
            entry.declared.line = static_cast<std::uint32_t>(value);
        if (attribute == dwarf::count || attribute == dwarf::upper_bound)
            entry.elements = attribute == dwarf::count ? value : value + 1;
    }
    return entry;
}

Entries read_entries(const Section& abbreviation_section, const Section& section) {
    const auto abbreviations = dwarf::read_abbreviations({abbreviation_section});
    Entries entries;
    Entry* array = nullptr;
    for (dwarf::Reader reader{section, dwarf::unit_header_size};
         reader.at < section.bytes.size();) {
        const std::size_t start = reader.at;
        const std::uint64_t code = reader.varying();
        if (code == 0) continue;
        Entry entry = read_entry(reader, abbreviations.at(code));
        if (entry.tag == dwarf::subrange_tag && array != nullptr) {
            array->dimensions.push_back(entry.elements);
        } else {
            Entry& kept = entries[start] = std::move(entry);
            array = kept.tag == dwarf::array_tag ? &kept : nullptr;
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
        if (step.size != 0 && step.tag != dwarf::array_tag) {
            if (dimensions.empty()) break;
            return ArrayType{static_cast<std::uint32_t>(step.size), std::move(dimensions)};
        }
        // Anything else, such as a reference, only points to its type.
        if (step.tag != dwarf::array_tag && step.tag != dwarf::typedef_tag &&
            step.tag != dwarf::const_tag && step.tag != dwarf::volatile_tag)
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
            // It is an offset from the name before it.
            auto offset = static_cast<std::uint64_t>(lexer.take_literal().value);
            for (std::size_t left = std::min<std::size_t>(width, section.bytes.size()); left != 0;
                 --left, offset >>= 8)
                section.bytes[section.bytes.size() - left] = static_cast<std::uint8_t>(offset);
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
        if (entry.tag != dwarf::variable_tag || block == blocks.end()) continue;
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
