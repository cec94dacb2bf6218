/// @file
/// Creates, recycles and passes values between call frames.
#pragma once

#include <unordered_map>

#include "simulator/machine/warp.hpp"

namespace cudalab::sim {

/// Owns a launch's frames. Nearly every call reuses one, so that calls do not allocate.
class FramePool {
public:
    /// A frame in which nothing is set yet.
    Frame& enter(const Routine& routine, LaneMask lanes);
    /// Takes lanes out of a frame, and recycles it when none is left.
    void leave(Frame& frame, LaneMask lanes);

private:
    std::vector<std::unique_ptr<Frame>> frames_;
    std::unordered_map<const Routine*, std::vector<Frame*>> spare_;
};

/// Copies an argument or result between frames, along with whether each byte is set.
void pass_value(const Frame& from, const ptx::Variable& source, Frame& to,
                const ptx::Variable& destination, LaneMask lanes);

}  // namespace cudalab::sim
