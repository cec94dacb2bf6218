/// @file
/// Small random kernels, in PTX, whose threads share a few words in every way that they can.
#pragma once

#include <cstdint>
#include <string>

#include "simulator/shape.hpp"

namespace cudalab::testing {

struct RandomKernel {
    /// The size of its shared array, and of the buffer that is its one parameter.
    static constexpr std::uint64_t bytes = 1024;

    std::string ptx;  ///< The entry is `test`, and each statement has a source line of its own.
    sim::Shape shape;
    std::uint32_t stall_after = 0;
};

RandomKernel random_kernel(std::uint32_t seed);

}  // namespace cudalab::testing
