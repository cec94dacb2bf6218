/// @file
/// Checks CUDA calls and kernel launches, and says what a failure probably means.
///
/// Every macro evaluates its argument exactly once, is a single statement (so it is safe in an
/// `if`/`else` without braces), and stays on under `NDEBUG`.
///
/// @code
/// CUDA_CHECK(cudaMalloc(&data, bytes));
/// CUDA_CHECK_LAUNCH(scale<<<blocks, 256>>>(data, n));
/// CUDA_CHECK(cudaMemcpy(host, data, bytes, cudaMemcpyDeviceToHost));
/// CUDA_CHECK_NOTHROW(cudaFree(data));
/// @endcode
#pragma once

#include "check/error.hpp"

/// Checks a call that returns `cudaError_t`.
/// @throws cudalab::CudaError if the call fails.
#define CUDA_CHECK(...) ::cudalab::detail::check((__VA_ARGS__), CUDALAB_SITE(#__VA_ARGS__))

/// Checks a call without ever throwing, for destructors and clean-up.
/// A failure is printed on stderr.
/// @return The call's own `cudaError_t`.
#define CUDA_CHECK_NOTHROW(...) \
    ::cudalab::detail::check_nothrow((__VA_ARGS__), CUDALAB_SITE(#__VA_ARGS__))

/// Launches a kernel and checks that the launch was accepted. It does not wait for the kernel.
///
/// An error that was already waiting is reported before the launch, and not blamed on it.
/// Define `CUDALAB_SYNC_LAUNCHES` to make this behave as #CUDA_CHECK_LAUNCH_SYNC everywhere.
/// @throws cudalab::CudaError if the launch is refused.
#ifdef CUDALAB_SYNC_LAUNCHES
#define CUDA_CHECK_LAUNCH(...) CUDALAB_LAUNCH(true, #__VA_ARGS__, __VA_ARGS__)
#else
#define CUDA_CHECK_LAUNCH(...) CUDALAB_LAUNCH(false, #__VA_ARGS__, __VA_ARGS__)
#endif

/// Launches a kernel, waits for it, and checks both the launch and the execution.
///
/// It also waits for earlier work first, so a fault is pinned on the kernel that caused it.
/// @throws cudalab::CudaError if the launch is refused or the kernel faults.
#define CUDA_CHECK_LAUNCH_SYNC(...) CUDALAB_LAUNCH(true, #__VA_ARGS__, __VA_ARGS__)

/// @cond
#define CUDALAB_SITE(text) (::cudalab::CallSite{text, __FILE__, __LINE__})

#define CUDALAB_LAUNCH(wait, text, ...)                             \
    do {                                                            \
        ::cudalab::detail::before_launch(CUDALAB_SITE(text), wait); \
        __VA_ARGS__;                                                \
        ::cudalab::detail::after_launch(CUDALAB_SITE(text), wait);  \
    } while (false)

namespace cudalab::detail {

/// Per host thread, like CUDA's own last error.
inline thread_local CallSite last_checked_launch{};

inline CudaError take_error(cudaError_t code, Stage stage, CallSite site) noexcept {
    // Now that it is reported, the error must not be found again by the next launch check.
    cudaGetLastError();
    return {code, stage, site, last_checked_launch};
}

inline void check(cudaError_t code, CallSite site, Stage stage = Stage::call) {
    if (code != cudaSuccess) throw take_error(code, stage, site);
}

inline cudaError_t check_nothrow(cudaError_t code, CallSite site) noexcept {
    // Destructors of globals can run after CUDA has shut down and released everything itself.
    if (code != cudaSuccess && code != cudaErrorCudartUnloading) {
        std::fprintf(stderr, "%s\n", take_error(code, Stage::call, site).what());
    }
    return code;
}

inline void before_launch(CallSite site, bool wait) {
    if (wait) check(cudaDeviceSynchronize(), site, Stage::before_launch);
    check(cudaGetLastError(), site, Stage::before_launch);
}

inline void after_launch(CallSite site, bool wait) {
    check(cudaGetLastError(), site, Stage::launch);
    last_checked_launch = site;
    if (wait) check(cudaDeviceSynchronize(), site, Stage::execution);
}

}  // namespace cudalab::detail
/// @endcond
