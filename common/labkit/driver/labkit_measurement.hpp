/// @file
/// What an exercise's timing file hands back from the GPU.
#pragma once

namespace labkit {

struct Measurement {
    /// What `amount` counts, which decides the unit of the rate.
    enum class Unit { bytes, flops, elements };

    char size[64];  ///< The problem, in words: "a 4096 by 4096 matrix".
    double milliseconds;
    double amount;  ///< The useful work of one run.
    Unit unit;
};

}  // namespace labkit
