/// @file
/// The debug information of one translation unit, as a tree of entries.
#pragma once

#include "simulator/ptx/dwarf.hpp"
#include "simulator/variables/types.hpp"

namespace cudalab::sim::variables {

struct DebugEntry {
    struct Attribute {
        std::uint64_t number = 0;          ///< For a block, its length.
        std::string text;                  ///< A string, or the label that it holds the address of.
        std::optional<std::size_t> block;  ///< Where that starts in the section.
    };

    std::uint64_t tag = 0;
    std::map<std::uint64_t, Attribute> attributes;
    std::vector<const DebugEntry*> children;
};

/// Where a variable is: what one of DWARF's expressions comes to.
struct Whereabouts {
    enum class Kind { unknown, in_register, in_variable, constant };

    Kind kind = Kind::unknown;
    std::string name;          ///< The PTX register or variable.
    std::uint64_t number = 0;  ///< The offset in that variable, or the constant.
    std::string from_label;    ///< In a list of several: the place in the code where it starts.
};

/// Whether a linker's name is that of a lambda's type, or of its code.
bool is_lambda_name(const std::string& mangled);

class Unit {
public:
    /// What cannot be read is passed over.
    explicit Unit(const ptx::DebugSections& sections);

    const DebugEntry* function_named(const std::string& mangled) const;
    /// The variables outside all functions.
    const std::vector<const DebugEntry*>& globals() const { return globals_; }
    const std::vector<const DebugEntry*>& enumerations() const { return enumerations_; }
    /// The type that an entry is.
    const Type& type_from(const DebugEntry& entry);
    /// Empty if there is no such file.
    std::string file(std::uint64_t number) const;

    /// These also look in the entry that this one is an instance of.
    /// @{
    const DebugEntry::Attribute* find(const DebugEntry& entry, ptx::dwarf::Attribute which) const;
    std::uint64_t number(const DebugEntry& entry, ptx::dwarf::Attribute which) const;
    std::string text(const DebugEntry& entry, ptx::dwarf::Attribute which) const;
    const Type& type_of(const DebugEntry& entry);
    /// @}

    std::vector<Whereabouts> whereabouts_of(const DebugEntry& variable) const;
    std::optional<Bytes> constant_of(const DebugEntry& variable) const;

private:
    void read_entries();
    void add_to_index(const DebugEntry& parent);
    void describe(Type& type, const DebugEntry& entry);
    void add_members(Type& type, const DebugEntry& entry);
    const ptx::Section& section(std::string_view name) const { return sections_.by_name.at(name); }

    const ptx::DebugSections& sections_;
    std::map<std::uint64_t, DebugEntry> entries_;  ///< By offset.
    std::map<std::string, const DebugEntry*> functions_;
    std::vector<const DebugEntry*> globals_;
    std::vector<const DebugEntry*> enumerations_;
    std::map<const DebugEntry*, const Type*> types_;
};

}  // namespace cudalab::sim::variables
