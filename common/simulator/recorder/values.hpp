/// @file
/// Values as the page shows them, and the types that memory is read as.
#pragma once

#include "simulator/recorder/recording.hpp"
#include "simulator/variables/symbols.hpp"

namespace cudalab::sim::picture {

inline constexpr const char* unset_text = "unset";

/// A float has the fewest digits that tell it from its neighbours, and a char is a number.
std::string number_text(const variables::Type& type, std::uint64_t bits);

/// Gives each different list of values in a launch a number.
class ValueTable {
public:
    ValuesId add(const std::vector<std::string>& texts);

    const std::vector<std::string>& lists() const { return lists_; }
    /// What they add to the page.
    std::int64_t bytes() const { return bytes_; }

private:
    std::vector<std::string> lists_{1};
    std::unordered_map<std::string, ValuesId> ids_;
    std::int64_t bytes_ = 0;
};

/// Some bytes of a region as they were at one moment.
struct Snapshot {
    Snapshot(const Region& region, std::uint64_t offset, std::uint64_t size);

    std::uint64_t offset = 0;
    variables::Bytes bytes;
    std::vector<bool> is_set;
};

/// Turns the bytes of one array into text. An instruction does not say whether a number is signed,
/// and a copy not even whether it is a float, so the source's type counts where it is known.
struct ArrayReader {
    const variables::Type* declared = nullptr;  ///< Of an element.
    ptx::Type accessed_as;

    /// A number, or several in braces.
    std::string text_of(const Snapshot& memory, std::uint64_t start, std::uint64_t size) const;
    /// One text for each element.
    std::vector<std::string> elements_of(const Snapshot& memory, std::uint64_t element_size) const;
};

}  // namespace cudalab::sim::picture
