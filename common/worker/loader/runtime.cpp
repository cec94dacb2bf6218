#include "worker/loader/runtime.hpp"

#include <dlfcn.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/time.h>

#include <csignal>

#include "worker/loader/file_transfers.hpp"
#include "worker/loader/heap_blocks.hpp"

namespace cudalab::worker {

Runtime::Runtime(const std::string& library)
    : library_(dlopen(library.c_str(), RTLD_NOW | RTLD_GLOBAL)) {
    if (library_ == nullptr) throw std::runtime_error(dlerror());
    report_file_transfers_to(control());
}

sim::Control* Runtime::control() const {
    void* function = dlsym(library_, sim::control_symbol);
    return function == nullptr ? nullptr : reinterpret_cast<sim::Control* (*)()>(function)();
}

void Runtime::share_heap(sim::HostHooks hooks) const {
    if (control() == nullptr) return;
    track_heap_blocks();
    hooks.heap_block_at = heap_block_at;
    hooks.count_blocks_like = count_blocks_like;
    control()->use_hooks(hooks);
}

void Runtime::start() const {
    if (const cudaError_t error = LOADED_CUDA(*this, cudaFree)(nullptr); error != cudaSuccess) {
        throw std::runtime_error(std::string("CUDA failed to start with ") +
                                 LOADED_CUDA(*this, cudaGetErrorName)(error));
    }
}

void* Runtime::address_of(const char* name) const {
    void* address = dlsym(library_, name);
    if (address == nullptr) throw std::runtime_error(dlerror());
    return address;
}

void leave_nothing_behind() {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    const rlimit no_core_dumps{};
    setrlimit(RLIMIT_CORE, &no_core_dumps);
}

void limit_time_to_exit(double seconds) {
    constexpr suseconds_t million = 1'000'000;
    const auto microseconds = static_cast<suseconds_t>(seconds * million);
    const itimerval limit{{}, {microseconds / million, microseconds % million}};
    std::signal(SIGPROF, SIG_DFL);
    setitimer(ITIMER_PROF, &limit, nullptr);
}

}  // namespace cudalab::worker
