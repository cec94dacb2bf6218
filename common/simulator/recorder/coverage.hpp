/// @file
/// Remembers which blocks read and wrote each part of an array in one launch.
#pragma once

#include <set>

#include "simulator/checkers/paged_array.hpp"
#include "simulator/recorder/recording.hpp"

namespace cudalab::sim::picture {

class Coverage {
public:
    /// @param access_size Stands for the size of an element, if the region does not know it.
    Coverage(const Region& region, std::uint32_t access_size, const SourceLines& lines);
    /// For a place that has no elements, such as memory that was freed.
    explicit Coverage(Array place) : array_(std::move(place)) {}

    void add(const Access& access);
    void add_stray(std::int64_t offset);

    /// The element that holds a byte, which may lie outside the array.
    std::int64_t element_at(std::int64_t offset) const;
    std::uint32_t size_of_element() const { return array_.element_size; }
    std::uint64_t elements() const { return array_.elements; }

    /// The array, in at most a few thousand cells.
    /// @param row_length 0 unless it is used as a table. Declared dimensions count for more.
    Array summary(std::uint64_t row_length) const;

private:
    struct Grain {
        Cell cell;
        std::uint32_t writer = 0;  ///< The last thread to store here, plus one.
    };

    Array array_;
    std::uint64_t grain_size_ = 1;  ///< In elements: 1, unless the array is huge.
    PagedArray<Grain> grains_;
    std::set<std::int64_t> strays_;
};

}  // namespace cudalab::sim::picture
