/// @file
/// Puts a request's arguments where the answer expects them, for the length of one call.
#pragma once

#include <span>

#include "worker/loader/runtime.hpp"
#include "worker/protocol.hpp"

namespace cudalab::worker {

class PlacedArguments {
public:
    /// @throws std::runtime_error if memory cannot be had.
    PlacedArguments(const Runtime& runtime, std::vector<Argument> arguments);
    ~PlacedArguments();
    PlacedArguments(const PlacedArguments&) = delete;
    PlacedArguments& operator=(const PlacedArguments&) = delete;

    /// A pointer to each argument, as `cudaLaunchKernel` takes them.
    void** pointers() { return pointers_.data(); }
    std::vector<sim::WatchedArray> arrays() const;
    /// Each argument's bytes now. A device array's are empty if it can no longer be read.
    std::vector<Bytes> read_back() const;

private:
    void* place_with_cuda(const Bytes& bytes, bool pinned) const;
    void* place_on_host(const Bytes& bytes);

    const Runtime& runtime_;
    std::vector<Argument> arguments_;
    std::vector<void*> addresses_;
    std::vector<void*> pointers_;
    std::vector<std::span<std::uint8_t>> mappings_;
};

}  // namespace cudalab::worker
