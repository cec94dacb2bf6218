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
};

/// Two reads and two writes for each cell. Two are enough to hold one by another thread, which is
/// all that it takes to show a race.
struct Touches {
    struct Pair {
        PagedArray<Touch> first;
        PagedArray<Touch> second;
    };

    Pair reads;
    Pair writes;
    /// Cells are 4 bytes until something smaller is accessed, and single bytes from then on.
    unsigned cell_shift = 2;

    void split_into_bytes() {
        for (PagedArray<Touch>* cells :
             {&reads.first, &reads.second, &writes.first, &writes.second}) {
            PagedArray<Touch> bytes;
            cells->for_each([&](std::uint64_t cell, Touch touch) {
                for (unsigned byte = 0; touch && byte < 4; ++byte) bytes[cell * 4 + byte] = touch;
            });
            *cells = std::move(bytes);
        }
        cell_shift = 0;
    }
};

}  // namespace cudalab::sim
