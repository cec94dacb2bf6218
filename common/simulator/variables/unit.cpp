#include "simulator/variables/unit.hpp"

#include "simulator/demangling.hpp"

namespace cudalab::sim::variables {
namespace {

namespace dwarf = ptx::dwarf;

constexpr std::uint64_t signed_form = 0x0d;
constexpr std::uint64_t namespace_tag = 0x39;
constexpr std::uint8_t unsigned_operation = 0x10;
constexpr std::uint8_t signed_operation = 0x11;
constexpr std::uint8_t first_literal_operation = 0x30;
constexpr std::uint8_t register_operation = 0x90;
constexpr std::uint8_t value_operation = 0x9f;

std::uint64_t read_signed(dwarf::Reader& reader) {
    const std::size_t start = reader.at;
    const std::uint64_t bits = reader.varying();
    const std::size_t width = 7 * (reader.at - start);
    return width < 64 && (bits >> (width - 1)) != 0 ? bits | UINT64_MAX << width : bits;
}

std::string name_at(const dwarf::Reader& reader) {
    const auto found = reader.section.names.find(reader.at);
    return found == reader.section.names.end() ? "" : std::string(found->second);
}

DebugEntry::Attribute read_attribute(dwarf::Reader& reader, std::uint64_t form) {
    if (form == dwarf::string_form) return {.text = reader.text()};
    if (form == signed_form) return {read_signed(reader)};
    DebugEntry::Attribute attribute{.text = name_at(reader)};
    attribute.number = reader.value(form);
    if (dwarf::is_block(form)) {
        attribute.block = reader.at;
        reader.at += std::min<std::uint64_t>(attribute.number, reader.section.bytes.size());
    }
    return attribute;
}

Whereabouts read_expression(dwarf::Reader reader, std::uint64_t length) {
    using enum Whereabouts::Kind;
    const std::size_t end = reader.at + length;
    const std::uint64_t operation = length == 0 ? 0 : reader.fixed(1);
    Whereabouts found;
    if (operation == register_operation) {
        // The number spells the register's name.
        found.kind = in_register;
        for (std::uint64_t letters = reader.varying(); letters != 0; letters >>= 8)
            found.name.insert(found.name.begin(), static_cast<char>(letters));
    } else if (operation == dwarf::address_operation) {
        found = {in_variable, name_at(reader)};
        reader.fixed(8);
        if (reader.at < end && reader.fixed(1) == dwarf::add_operation)
            found.number = reader.varying();
    } else if (operation == unsigned_operation || operation == signed_operation) {
        found = {constant, "",
                 operation == signed_operation ? read_signed(reader) : reader.varying()};
    } else if (operation - first_literal_operation < 32) {
        found = {constant, "", operation - first_literal_operation};
    }
    if (reader.at < end && reader.section.bytes.at(reader.at) == value_operation) ++reader.at;
    return reader.at == end ? found : Whereabouts{};
}

void describe_base_type(Type& type, std::uint64_t encoding) {
    enum { boolean = 2, floating = 4, signed_integer = 5, signed_char = 6, unsigned_char = 8 };
    type.is_signed = encoding == signed_integer || encoding == signed_char;
    type.kind = encoding == boolean                                    ? Type::Kind::boolean
                : encoding == floating                                 ? Type::Kind::floating
                : encoding == signed_char || encoding == unsigned_char ? Type::Kind::character
                : type.own_size > 8                                    ? Type::Kind::nothing
                                                                       : Type::Kind::integer;
}

}  // namespace

bool is_lambda_name(const std::string& mangled) {
    // As in "k()::{lambda(int)#1}", which may go on with "::operator()(int) const".
    const std::string name = demangled(mangled);
    const std::size_t end = name.rfind('}');
    return name.find("{lambda(") != std::string::npos && end != std::string::npos &&
           (end + 1 == name.size() || name.find("}::operator()") != std::string::npos) &&
           mangled.find("_ZZ") != std::string::npos;
}

Unit::Unit(const ptx::DebugSections& sections) : sections_(sections) {
    try {
        read_entries();
    } catch (const std::out_of_range&) {
        // Its kernels can then be stepped, but have no variables.
        entries_.clear();
    }
    if (!entries_.empty()) add_to_index(entries_.begin()->second);
}

void Unit::read_entries() {
    const auto abbreviations = dwarf::read_abbreviations({section(".debug_abbrev")});
    std::vector<DebugEntry*> parents;
    for (dwarf::Reader reader{section(".debug_info"), dwarf::unit_header_size};
         reader.at < reader.section.bytes.size();) {
        const std::size_t start = reader.at;
        const std::uint64_t code = reader.varying();
        if (code == 0) {
            if (!parents.empty()) parents.pop_back();
            continue;
        }
        const dwarf::Abbreviation& abbreviation = abbreviations.at(code);
        DebugEntry& entry = entries_[start] = {abbreviation.tag};
        for (const auto& [attribute, form] : abbreviation.attributes)
            entry.attributes[attribute] = read_attribute(reader, form);
        if (!parents.empty()) parents.back()->children.push_back(&entry);
        if (abbreviation.has_children) parents.push_back(&entry);
    }
}

void Unit::add_to_index(const DebugEntry& parent) {
    const bool is_outermost = &parent == &entries_.begin()->second || parent.tag == namespace_tag;
    for (const DebugEntry* entry : parent.children) {
        if (entry->tag == dwarf::variable_tag && is_outermost) globals_.push_back(entry);
        if (entry->tag == dwarf::enumeration_tag) enumerations_.push_back(entry);
        if (entry->tag == dwarf::function_tag && entry->attributes.contains(dwarf::low_pc)) {
            const std::string mangled = text(*entry, dwarf::linkage_name);
            functions_[mangled.empty() ? text(*entry, dwarf::name) : mangled] = entry;
        }
        add_to_index(*entry);
    }
}

const DebugEntry* Unit::function_named(const std::string& mangled) const {
    const auto found = functions_.find(mangled);
    return found == functions_.end() ? nullptr : found->second;
}

std::string Unit::file(std::uint64_t number) const {
    const auto found = sections_.files.find(static_cast<std::uint32_t>(number));
    return found == sections_.files.end() ? "" : found->second;
}

const DebugEntry::Attribute* Unit::find(const DebugEntry& entry, dwarf::Attribute which) const {
    if (const auto own = entry.attributes.find(which); own != entry.attributes.end())
        return &own->second;
    for (const auto link : {dwarf::abstract_origin, dwarf::specification}) {
        const auto to = entry.attributes.find(link);
        if (to != entry.attributes.end() && entries_.contains(to->second.number))
            return find(entries_.at(to->second.number), which);
    }
    return nullptr;
}

std::uint64_t Unit::number(const DebugEntry& entry, dwarf::Attribute which) const {
    const DebugEntry::Attribute* found = find(entry, which);
    return found != nullptr ? found->number : 0;
}

std::string Unit::text(const DebugEntry& entry, dwarf::Attribute which) const {
    const DebugEntry::Attribute* found = find(entry, which);
    return found != nullptr ? found->text : "";
}

const Type& Unit::type_of(const DebugEntry& entry) {
    const std::uint64_t offset = number(entry, dwarf::type);
    return entries_.contains(offset) ? type_from(entries_.at(offset)) : *builtin_type("void");
}

const Type& Unit::type_from(const DebugEntry& entry) {
    if (types_.contains(&entry)) return *types_[&entry];
    // It is known before it is described, since it may point to itself.
    Type& type = new_type({});
    types_[&entry] = &type;
    describe(type, entry);
    return type;
}

void Unit::describe(Type& type, const DebugEntry& entry) {
    using enum Type::Kind;
    type.name = text(entry, dwarf::name);
    type.own_size = number(entry, dwarf::byte_size);
    switch (entry.tag) {
        case dwarf::base_type_tag: return describe_base_type(type, number(entry, dwarf::encoding));
        case dwarf::class_tag:
        case dwarf::structure_tag:
        case dwarf::union_tag: return add_members(type, entry);
        case dwarf::pointer_tag: type = {pointer, "", 8}; break;
        case dwarf::reference_tag:
        case dwarf::rvalue_reference_tag: type = {reference, "", 8}; break;
        case dwarf::typedef_tag: type.kind = alias; break;
        case dwarf::const_tag: type = {qualified, "const"}; break;
        case dwarf::volatile_tag: type = {qualified, "volatile"}; break;
        case dwarf::restrict_tag: type = {qualified, "__restrict__"}; break;
        case dwarf::enumeration_tag:
            type.kind = enumeration;
            type.is_signed = true;
            for (const DebugEntry* child : entry.children) {
                type.enumerators.emplace(number(*child, dwarf::const_value),
                                         demangled(text(*child, dwarf::name)));
            }
            return;
        case dwarf::array_tag: {
            const Type* whole = &type_of(entry);
            for (auto range = entry.children.rbegin(); range != entry.children.rend(); ++range) {
                const DebugEntry::Attribute* last = find(**range, dwarf::upper_bound);
                whole = &array_of(
                    *whole, last != nullptr ? last->number + 1 : number(**range, dwarf::count));
            }
            type = *whole;
            return;
        }
        default: return;
    }
    type.target = &type_of(entry);
}

void Unit::add_members(Type& type, const DebugEntry& entry) {
    if (type.name == "__half" || type.name == "__nv_bfloat16") {
        type.kind = Type::Kind::floating;
        return;
    }
    type.kind = Type::Kind::structure;
    type.is_lambda = is_lambda_name(type.name);
    if (type.name.starts_with("_Z")) type.name = type.is_lambda ? "lambda" : "struct";
    for (const DebugEntry* child : entry.children) {
        const DebugEntry::Attribute* place = find(*child, dwarf::member_location);
        if ((child->tag != dwarf::member_tag && child->tag != dwarf::inheritance_tag) ||
            (place == nullptr && entry.tag != dwarf::union_tag))
            continue;
        Type::Member member{text(*child, dwarf::name), &type_of(*child)};
        if (member.name == "__vptr") continue;
        // That is nvcc's name for a base class.
        if (member.name.starts_with("__b_")) member.name.clear();
        if (place != nullptr) {
            member.offset = place->block
                                ? dwarf::Reader{section(".debug_info"), *place->block + 1}.varying()
                                : place->number;
        }
        member.bits = number(*child, dwarf::bit_size);
        if (member.bits != 0) {
            member.lowest_bit = 8 * number(*child, dwarf::byte_size) -
                                number(*child, dwarf::bit_offset) - member.bits;
        }
        type.members.push_back(std::move(member));
    }
}

std::vector<Whereabouts> Unit::whereabouts_of(const DebugEntry& variable) const try {
    const DebugEntry::Attribute* location = find(variable, dwarf::location);
    if (location == nullptr) return {};
    if (location->block)
        return {read_expression({section(".debug_info"), *location->block}, location->number)};
    std::vector<Whereabouts> list;
    for (dwarf::Reader reader{section(".debug_loc"), location->number}; !name_at(reader).empty();) {
        const std::string label = name_at(reader);
        reader.at += 16;
        const std::uint64_t length = reader.fixed(2);
        list.push_back(read_expression(reader, length));
        list.back().from_label = label;
        reader.at += length;
    }
    return list;
} catch (const std::out_of_range&) {
    return {};
}

std::optional<Bytes> Unit::constant_of(const DebugEntry& variable) const {
    const DebugEntry::Attribute* constant = find(variable, dwarf::const_value);
    if (constant == nullptr) return std::nullopt;
    if (!constant->block) return value_from_bits(*builtin_type("long"), constant->number).bytes;
    Bytes bytes;
    for (dwarf::Reader reader{section(".debug_info"), *constant->block};
         bytes.size() < constant->number;)
        bytes.push_back(reader.fixed(1));
    return bytes;
}

}  // namespace cudalab::sim::variables
