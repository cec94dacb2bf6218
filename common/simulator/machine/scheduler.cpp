#include "simulator/machine/scheduler.hpp"

#include <numeric>
#include <random>

#include "simulator/machine/collectives.hpp"
#include "simulator/machine/interpreter.hpp"
#include "simulator/machine/parameters.hpp"
#include "simulator/machine/stack.hpp"

namespace cudalab::sim {
namespace {

// Blocks are shuffled only within a window that can be resident all at once, because a block may
// spin until an earlier one has run.
constexpr std::uint64_t shuffle_window = 32;
constexpr std::uint64_t most_resident_threads = 1 << 16;
constexpr std::uint64_t warp_start_steps = 16;

class Scheduler {
public:
    Scheduler(ExecutionState& execution, const ptx::Function& kernel, void** arguments)
        : execution_(execution),
          shape_(execution.launch.shape),
          routine_(execution.program.routine(kernel)),
          arguments_(arguments),
          random_(execution.hardware.seed) {}

    void run() {
        std::deque<std::unique_ptr<Block>> yielded;
        bool prefer_new = true;
        while (blocks_started_ < shape_.grid.count() || !yielded.empty()) {
            const bool can_start = blocks_started_ < shape_.grid.count() &&
                                   yielded.size() * shape_.block.count() < most_resident_threads;
            std::unique_ptr<Block> block;
            if (can_start && (prefer_new || yielded.empty())) {
                block = start_block();
            } else {
                block = std::move(yielded.front());
                yielded.pop_front();
            }
            prefer_new = !prefer_new || execution_.hardware.stall_after != 0;
            if (run_block(*block)) {
                retire(std::move(block));
            } else {
                yielded.push_back(std::move(block));
            }
        }
    }

private:
    // Written out because std::shuffle differs between standard libraries, and marks must not.
    std::vector<std::uint64_t> shuffled(std::uint64_t first, std::uint64_t count) {
        std::vector<std::uint64_t> order(count);
        std::iota(order.begin(), order.end(), first);
        for (std::uint64_t left = count; left > 1; --left) {
            std::swap(order[left - 1], order[random_() % left]);
        }
        if (std::ranges::is_sorted(order)) std::ranges::reverse(order);
        return order;
    }

    std::unique_ptr<Block> start_block() {
        if (blocks_started_ % shuffle_window == 0) {
            const std::uint64_t left = shape_.grid.count() - blocks_started_;
            window_ = shuffled(blocks_started_, std::min(shuffle_window, left));
        }
        std::unique_ptr<Block> block = spare_ ? std::move(spare_) : new_block();
        block->index = window_[blocks_started_++ % shuffle_window];
        block->shared.clear();
        block->shared.resize(execution_.program.shared_slots().size());

        const auto position = shape_.grid.position(block->index);
        for (Warp& warp : block->warps) {
            const std::uint64_t first = warp.specials[warp_index][0] * warp_size;
            const std::uint64_t lanes = shape_.block.count() - first;
            warp.first_thread = block->index * shape_.block.count() + first;
            warp.live = lanes >= warp_size ? all_lanes : lane_bit(lanes) - 1;
            warp.started = false;
            warp.global_accesses = 0;
            for (unsigned axis = 0; axis < 3; ++axis) {
                fill_lanes(warp.specials[block_index + axis], position[axis]);
            }
        }
        return block;
    }

    std::unique_ptr<Block> new_block() {
        auto block = std::make_unique<Block>();
        const std::array block_extent{shape_.block.x, shape_.block.y, shape_.block.z};
        const std::array grid_extent{shape_.grid.x, shape_.grid.y, shape_.grid.z};
        const std::uint64_t warps = (shape_.block.count() + warp_size - 1) / warp_size;
        for (const std::uint64_t index : shuffled(0, warps)) {
            Warp& warp = block->warps.emplace_back();
            warp.block = block.get();
            warp.specials[warp_index].fill(index);
            warp.specials[dynamic_shared_size].fill(shape_.shared_bytes);
            for (unsigned axis = 0; axis < 3; ++axis) {
                warp.specials[block_size + axis].fill(block_extent[axis]);
                warp.specials[grid_size + axis].fill(grid_extent[axis]);
                for (unsigned lane = 0; lane < warp_size; ++lane) {
                    warp.specials[thread_index + axis][lane] =
                        shape_.block.position(index * warp_size + lane)[axis];
                }
            }
        }
        return block;
    }

    // Done when the warp first runs, so that warps that never wait can all reuse one frame.
    void start_warp(Warp& warp) {
        Frame& frame = execution_.frames.enter(routine_, warp.live);
        const ptx::Function& kernel = *routine_.source;
        for (std::size_t at = 0; at < kernel.parameters.size(); ++at)
            set_parameter(frame, kernel.variables[kernel.parameters[at]], arguments_[at],
                          warp.live);
        warp.splits.push_back({&frame, 0, warp.live});
        warp.started = true;

        execution_.hardware.steps += warp_start_steps;
        if (execution_.hardware.steps > execution_.hardware.step_limit) {
            abandon_at(warp, Stop::Reason::step_limit);
        }
    }

    [[noreturn]] void abandon_at(Warp& warp, Stop::Reason reason) {
        execution_.focus(warp, warp.splits.front());
        execution_.abandon(warp.splits.front().op(), reason);
    }

    /// Returns true when the block has finished, and false when it yields.
    bool run_block(Block& block) {
        do {
            for (Warp& warp : block.warps) {
                if (!warp.started) start_warp(warp);
                run_warp(execution_, warp);
            }
        } while (release_barriers(execution_, block));

        Warp* stuck = nullptr;
        for (Warp& warp : block.warps) {
            if (std::ranges::count(warp.splits, WarpSplit::State::yielded, &WarpSplit::state) !=
                0) {
                return false;
            }
            if (warp.live != 0) stuck = &warp;
        }
        if (stuck == nullptr) return true;
        // A warp that waits for its own lanes is the cause, and those that wait for it are not.
        for (Warp& warp : block.warps) report_stuck_collective(execution_, warp);
        abandon_at(*stuck, Stop::Reason::deadlock);
    }

    void retire(std::unique_ptr<Block> block) {
        execution_.announce(&Observer::block_finished, block->index,
                            std::span<const Region>(block->shared));
        execution_.forget_regions(block->shared);
        spare_ = std::move(block);
    }

    ExecutionState& execution_;
    const Shape& shape_;
    const Routine& routine_;
    void** arguments_;
    std::mt19937_64 random_;
    std::vector<std::uint64_t> window_;
    std::uint64_t blocks_started_ = 0;
    std::unique_ptr<Block> spare_;
};

}  // namespace

Outcome run_launch(Hardware& hardware, Program& program, const ptx::Function& kernel, Launch launch,
                   void** arguments) {
    launch.program = &program;
    launch.function = &kernel;
    program.is_reference = hardware.is_reference;
    ExecutionState execution(hardware, program, launch);
    if (program.shared_slots()[Program::dynamic_shared_slot] != nullptr) {
        execution.extern_arrays = program.shared_variables(kernel);
        std::erase_if(execution.extern_arrays,
                      [](const ptx::Variable* variable) { return !variable->is_extern; });
    }
    execution.announce(&Observer::launch_started, launch);
    try {
        Scheduler(execution, kernel, arguments).run();
    } catch (const Abandoned&) {
        execution.outcome = Outcome::abandoned;
    }
    report_doubtful_stack(execution);
    execution.announce(&Observer::launch_finished);
    return execution.outcome;
}

}  // namespace cudalab::sim
