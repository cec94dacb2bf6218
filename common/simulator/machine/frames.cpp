#include "simulator/machine/frames.hpp"

#include <cstring>

namespace cudalab::sim {

Frame& FramePool::enter(const Routine& routine, LaneMask lanes) {
    std::vector<Frame*>& spare = spare_[&routine];
    if (spare.empty()) {
        Frame& fresh = *frames_.emplace_back(std::make_unique<Frame>());
        fresh.routine = &routine;
        fresh.registers.resize(routine.register_count);
        fresh.stride = routine.source->frame_size;
        fresh.bytes.resize(fresh.place(warp_size, 0));
        spare.push_back(&fresh);
    }
    Frame& frame = *spare.back();
    spare.pop_back();
    frame.lanes = lanes;
    frame.unset.assign(routine.register_count, {.lanes = all_lanes});
    frame.states.assign(frame.bytes.size(), never_written);
    return frame;
}

void FramePool::leave(Frame& frame, LaneMask lanes) {
    frame.lanes &= ~lanes;
    if (frame.lanes == 0) spare_[frame.routine].push_back(&frame);
}

void pass_value(const Frame& from, const ptx::Variable& source, Frame& to,
                const ptx::Variable& destination, LaneMask lanes) {
    const auto copy = [&](auto size) {
        for (const unsigned lane : LanesOf{lanes}) {
            const std::size_t read_at = from.place(lane, source.frame_offset);
            const std::size_t write_at = to.place(lane, destination.frame_offset);
            std::memcpy(to.bytes.data() + write_at, from.bytes.data() + read_at, size);
            std::memcpy(to.states.data() + write_at, from.states.data() + read_at, size);
        }
    };
    // With a constant size, the copies compile to single moves.
    switch (const std::size_t size = std::min(source.size, destination.size)) {
        case 4: return copy(std::integral_constant<std::size_t, 4>());
        case 8: return copy(std::integral_constant<std::size_t, 8>());
        default: return copy(size);
    }
}

}  // namespace cudalab::sim
