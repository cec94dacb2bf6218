/// @file
/// Keeps the values that accesses moved, and what the small arrays of a launch held.
#pragma once

#include "simulator/recorder/line_log.hpp"

namespace cudalab::sim::picture {

class MemoryLog {
public:
    /// @param budget In bytes of the page, for the contents of arrays.
    MemoryLog(const sim::Launch& launch, std::int64_t budget, variables::Symbols& symbols,
              const LineLog& lines, ValueTable& table)
        : launch_(launch), budget_(budget), symbols_(symbols), lines_(lines), table_(table) {}

    /// Call it for every access to an array of the picture.
    /// @param is_planned Whether the launch will be kept even if nothing goes wrong.
    void note(const Access& access, int array, std::uint32_t element_size, bool is_planned);
    /// What an access read or wrote in each lane. For an atomic, that is what it found.
    /// @param unset The lanes that store no value.
    ValuesId values_of(const Access& access, int array, LaneMask unset);
    /// Keeps what a block leaves in its shared arrays.
    void block_finished(std::uint64_t block, std::span<const Region> shared);
    /// Fills in the contents of a launch's arrays, and of its blocks' shared ones.
    void add_to(Launch& launch);

private:
    struct Known {
        /// Null for shared memory, of which each block has its own.
        const Region* region = nullptr;
        Address base = 0;
        std::uint32_t element_size = 0;
        bool is_written = false;
        ArrayReader reader;
        std::optional<Snapshot> before;
        bool is_variable = false;
    };

    const ArrayReader& reader_of(Known& array, const Region& region) const;
    ValuesId contents_of(Known& array, const Region& region, const Snapshot& memory);

    const sim::Launch& launch_;
    std::int64_t budget_;
    std::int64_t shared_bytes_ = 0;  ///< What has been spent on shared arrays.
    variables::Symbols& symbols_;
    const LineLog& lines_;
    ValueTable& table_;
    std::map<int, Known> arrays_;
    std::map<std::uint64_t, std::map<int, ValuesId>> shared_;
};

}  // namespace cudalab::sim::picture
