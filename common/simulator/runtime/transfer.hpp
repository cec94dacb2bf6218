/// @file
/// Checks and carries out copies and fills, in one, two or three dimensions.
#pragma once

#include "simulator/runtime/call.hpp"

namespace cudalab::sim {

/// Where a box of bytes starts, and how far apart its rows and slices lie.
struct Layout {
    const void* start = nullptr;
    std::size_t row_pitch = 0;
    std::size_t slice_pitch = 0;
    std::size_t x = 0;  ///< How far `start` lies into its row, in bytes.
    std::size_t y = 0;  ///< How many rows it lies into its slice.
};

struct Box {
    std::size_t width = 0;  ///< In bytes.
    std::size_t height = 1;
    std::size_t depth = 1;
};

/// @param stream Nothing for the blocking form.
cudaError_t copy(const char* name, Layout to, Layout from, Box box, cudaMemcpyKind kind,
                 std::optional<cudaStream_t> stream = {});

cudaError_t fill(const char* name, Layout to, int value, Box box, cudaStream_t stream = nullptr);

}  // namespace cudalab::sim
