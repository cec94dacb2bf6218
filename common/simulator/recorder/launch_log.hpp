/// @file
/// All that is known of one launch while it runs, and the parts of a picture that come from it.
#pragma once

#include "simulator/checkers/finding_log.hpp"
#include "simulator/recorder/coverage.hpp"
#include "simulator/recorder/step_log.hpp"

namespace cudalab::sim::picture {

struct LaunchLog {
    explicit LaunchLog(const Shape& shape) : shape(shape), steps(shape) {}

    Shape shape;
    StepLog steps;
    std::vector<Coverage> arrays;
    std::map<Address, int> array_numbers;  ///< By the region's base.
    /// The other places that threads strayed to, by their address and name.
    std::map<std::pair<Address, std::string>, int> place_numbers;
};

/// Whether a picture tries to show all its blocks, and not a sample.
inline bool is_small_grid(const Shape& shape) {
    constexpr std::uint64_t most_blocks = 128;
    constexpr std::uint64_t most_threads = 1 << 15;
    return shape.grid.count() <= most_blocks && shape.threads() <= most_threads;
}

/// A thread a little way in shows how the indices add up, where thread 0 of block 0 would not.
inline ThreadId typical_thread_of(const Shape& shape) {
    const std::uint64_t size = shape.block.count();
    const std::uint64_t in_block = shape.block.y > 1 ? shape.block.x + 2 : 5;
    return (shape.grid.count() > 1 ? size : 0) + std::min(in_block, size - 1);
}

/// The length of an array's rows, if neighbouring threads use it as a table; otherwise 0.
std::uint64_t row_length_of(const LaunchLog& log, int array);

/// The steps of the two threads around their clash.
std::array<Racer, 2> racers_of(const LaunchLog& log, const ThreadRace& clash, int array,
                               const SourceLines& lines);

/// Fills in a launch's blocks, with their sites and patterns.
/// @param culprits Blocks to keep before any others.
/// @param budget In steps.
/// @return How much of the budget was used.
std::int64_t add_blocks(Launch& launch, const LaunchLog& log,
                        const std::vector<std::uint64_t>& culprits, std::int64_t budget);

}  // namespace cudalab::sim::picture
