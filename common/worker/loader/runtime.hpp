/// @file
/// The CUDA runtime that a worker has loaded: the real one, or the simulator.
#pragma once

#include <cuda_runtime_api.h>

#include <stdexcept>

#include "simulator/control.hpp"
#include "worker/job.hpp"

namespace cudalab::worker {

/// Loads a runtime for the life of the process. An answer loaded later binds its calls to it.
class Runtime {
public:
    /// @throws std::runtime_error
    explicit Runtime(const std::string& library);

    /// Null unless this is the simulator.
    sim::Control* control() const;
    /// Lets the simulator, if this is it, see the heap blocks of the code that is loaded next.
    void share_heap(sim::HostHooks hooks = {}) const;

    /// Starting a GPU can take seconds, which must not count against an answer.
    /// @throws std::runtime_error
    void start() const;

    template <typename Function>
    Function* find(const char* name) const {
        return reinterpret_cast<Function*>(address_of(name));
    }

private:
    void* address_of(const char* name) const;

    void* library_;
};

/// Makes this process end with its parent, and leave no core dump.
void leave_nothing_behind();

/// Ends the process by SIGPROF after this much more processor time. It is for the destructors and
/// exit handlers that run after the last reply.
void limit_time_to_exit(double seconds);

/// Calls a runtime function by name, with the type that CUDA's header gives it.
#define LOADED_CUDA(runtime, function) (runtime).find<decltype(::function)>(#function)

/// Finds out whether there is a GPU that this runtime can use.
Gpu probe_gpu(const std::string& runtime_library);

}  // namespace cudalab::worker
