/// @file
/// Holds the records of who has accessed each cell of a region during a launch.
#pragma once

#include "simulator/checkers/paged_array.hpp"
#include "simulator/checkers/races/detector.hpp"

namespace cudalab::sim {

/// One site's accesses to one cell, beyond those that the cell's two slots hold.
class Overflow {
public:
    explicit Overflow(const AccessRecord& first) : records{first}, site_(first.site) {}

    SiteId site() const { return site_; }
    /// Adds a record. Now and then, it drops all but each thread's latest.
    void add(const AccessRecord& record);

    std::vector<AccessRecord> records;

private:
    SiteId site_;
    std::uint32_t tidy_at_ = 64;
};

/// The reads, or the writes, of 32 neighbouring cells.
class ShadowLine {
public:
    static constexpr unsigned length = 32;

    /// Accesses to neighbouring cells by consecutive threads, and otherwise alike.
    struct Run {
        AccessRecord record;       ///< With the thread that cell 0 has, or would have.
        std::uint32_t cells = 0;   ///< A bit for each.
        unsigned width_shift = 0;  ///< Each thread has 2 to this power of cells.

        AccessRecord at(unsigned cell) const {
            AccessRecord one = record;
            one.thread += cell >> width_shift;
            return has_lane(cells, cell) ? one : AccessRecord{};
        }
    };

    /// A cell's two slots, either of which may be empty.
    /// @{
    AccessRecord first(unsigned cell) const { return first_ ? (*first_)[cell] : run_.at(cell); }
    AccessRecord second(unsigned cell) const {
        return rest_ ? rest_->second[cell] : AccessRecord{};
    }
    AccessRecord& first_to_change(unsigned cell) {
        if (!first_) [[unlikely]]
            spell_out();
        return (*first_)[cell];
    }
    AccessRecord& second_to_change(unsigned cell) {
        if (!rest_) [[unlikely]]
            add_rest();
        return rest_->second[cell];
    }
    /// @}

    std::span<Overflow> overflow(unsigned cell) const {
        return rest_ && rest_->overflow ? std::span((*rest_->overflow)[cell])
                                        : std::span<Overflow>{};
    }
    std::vector<Overflow>& overflow_to_change(unsigned cell);

    bool is_empty() const { return !first_ && run_.cells == 0; }
    /// Whether it is plain that no thread of a run shares its cells with another thread.
    bool is_private_to(const Run& run) const {
        const bool same_threads =
            run_.record.thread == run.record.thread && run_.width_shift == run.width_shift;
        return !first_ && ((run_.cells & run.cells) == 0 || same_threads);
    }
    /// Records a run to which the line is private.
    void add(const Run& run);

private:
    using Slots = std::array<AccessRecord, length>;

    struct Rest {
        Slots second;
        std::unique_ptr<std::array<std::vector<Overflow>, length>> overflow;
    };

    void spell_out();
    void add_rest();

    /// Most lines only ever hold one run, so it stands for the first slots while it can.
    Run run_;
    std::unique_ptr<Slots> first_;
    std::unique_ptr<Rest> rest_;
};

/// One region's.
struct ShadowMemory {
    struct Lines {
        ShadowLine reads;
        ShadowLine writes;
    };

    PagedArray<Lines, 16> lines;
    /// Cells are 4 bytes until something smaller is accessed, and single bytes from then on.
    unsigned cell_shift = 2;
    Time latest_write = 0;      ///< 0 if there has been none.
    bool only_atomics = true;   ///< Whether every access so far was atomic across the device.
    bool was_observed = false;  ///< Whether a thread has observed a flag here.

    Lines& around(std::uint64_t cell) { return lines[cell / ShadowLine::length]; }
    void split_into_bytes();
};

}  // namespace cudalab::sim
