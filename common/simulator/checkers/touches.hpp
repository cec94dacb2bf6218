/// @file
/// Remembers who has accessed each cell of a region during a launch.
#pragma once

#include "simulator/checkers/ordering.hpp"
#include "simulator/checkers/paged_array.hpp"

namespace cudalab::sim {

/// One thread's access to one cell.
struct Touch {
    std::uint32_t thread = 0;
    Time time = 0;  ///< 0 if there has been no such access.
    LineId line : 26 = 0;
    bool writes : 1 = false;
    bool is_volatile : 1 = false;
    bool is_atomic : 1 = false;
    bool block_scope : 1 = false;
    bool swaps : 1 = false;
    bool fills_tile : 1 = false;  ///< A volatile store that cannot be the setting of a flag.

    explicit operator bool() const { return time != 0; }
    bool operator==(const Touch&) const = default;
};

/// Two reads, or two writes, for each of 32 neighbouring cells. Two are enough to hold one by
/// another thread, which is all that it takes to show a race.
class Strip {
public:
    static constexpr unsigned length = 32;

    /// Touches of neighbouring cells by consecutive threads, and otherwise alike.
    struct Run {
        Touch touch;               ///< With the thread that cell 0 has, or would have.
        std::uint32_t cells = 0;   ///< A bit for each.
        unsigned width_shift = 0;  ///< Each thread has 2 to this power of cells.

        Touch at(unsigned cell) const {
            Touch one = touch;
            one.thread += cell >> width_shift;
            return has_lane(cells, cell) ? one : Touch{};
        }
    };

    Touch first(unsigned cell) const { return first_ ? (*first_)[cell] : run_.at(cell); }
    Touch second(unsigned cell) const { return second_ ? (*second_)[cell] : Touch{}; }
    bool is_empty() const { return !first_ && run_.cells == 0; }

    /// Calls `visit` with a cell's first touch and its second, either of which may be empty.
    template <typename Visit>
    void for_each_touch(unsigned cell, Visit visit) const {
        if (first_) {
            visit((*first_)[cell]);
            if (second_) visit((*second_)[cell]);
        } else if (has_lane(run_.cells, cell)) {
            visit(run_.at(cell));
        }
    }

    Touch& first_to_change(unsigned cell) {
        if (!first_) [[unlikely]]
            spell_out();
        return (*first_)[cell];
    }
    /// Only after first_to_change().
    Touch& second_to_change(unsigned cell) {
        if (!second_) [[unlikely]]
            add_seconds();
        return (*second_)[cell];
    }

    /// Whether it is plain that no thread of a run shares its cells with another thread.
    bool is_private_to(const Run& run) const {
        const bool same_threads =
            run_.touch.thread == run.touch.thread && run_.width_shift == run.width_shift;
        return !first_ && ((run_.cells & run.cells) == 0 || same_threads);
    }
    /// Records a run to which the strip is private.
    void add(const Run& run);

private:
    using Cells = std::array<Touch, length>;

    void spell_out();
    void add_seconds();

    /// Most strips only ever hold one run, so it stands for the first touches while it can.
    Run run_;
    std::unique_ptr<Cells> first_;
    std::unique_ptr<Cells> second_;
};

struct Touches {
    struct Strips {
        Strip reads;
        Strip writes;
    };

    PagedArray<Strips, 16> strips;
    /// Cells are 4 bytes until something smaller is accessed, and single bytes from then on.
    unsigned cell_shift = 2;
    Time latest_write = 0;     ///< 0 if there has been none.
    bool only_atomics = true;  ///< Whether every access so far was atomic across the device.

    Strips& around(std::uint64_t cell) { return strips[cell / Strip::length]; }
    void split_into_bytes();
};

}  // namespace cudalab::sim
