/// @file
/// An assert for kernels that records the first failing thread and leaves CUDA usable.
///
/// @code
/// __global__ void roots(float* x, cudalab::SoftAssertRecord* record) {
///     CUDA_SOFT_ASSERT(record, x[threadIdx.x] >= 0);
///     x[threadIdx.x] = sqrtf(x[threadIdx.x]);
/// }
///
/// cudalab::SoftAssert soft;
/// CUDA_CHECK_LAUNCH(roots<<<1, 128>>>(x, soft.record()));
/// soft.check();  // throws cudalab::SoftAssertError if any thread failed
/// @endcode
#pragma once

#include "check.hpp"

/// If the condition is false, records the failure and returns from the enclosing `void` function.
/// It evaluates the condition once and stays on under `NDEBUG`.
///
/// @warning Do not use it ahead of a `__syncthreads()`: a thread that returns never reaches the
/// barrier, and never writes what its neighbours wait for. Use #CUDA_SOFT_EXPECT there.
#define CUDA_SOFT_ASSERT(record, ...)                                      \
    do {                                                                   \
        if (!CUDALAB_SOFT_TEST(record, #__VA_ARGS__, __VA_ARGS__)) return; \
    } while (false)

/// Like #CUDA_SOFT_ASSERT, but the thread carries on.
/// @return Whether the condition held.
#define CUDA_SOFT_EXPECT(record, ...) CUDALAB_SOFT_TEST(record, #__VA_ARGS__, __VA_ARGS__)

/// @cond
#define CUDALAB_SOFT_TEST(record, text, ...) \
    ::cudalab::detail::soft_test(static_cast<bool>(__VA_ARGS__), record, text, __FILE__, __LINE__)
/// @endcond

namespace cudalab {

/// What failing threads leave for the host. All but `failures` describes the first one to fail.
struct SoftAssertRecord {
    unsigned long long failures;  ///< How many times a condition was false.
    uint3 block;                  ///< The thread's `blockIdx`.
    uint3 thread;                 ///< The thread's `threadIdx`.
    int line;                     ///< The line of the assert.
    char condition[128];          ///< The start of the condition, as written.
    char file[128];               ///< The end of the file's path.
};

/// One or more soft asserts failed. CUDA is still usable.
class SoftAssertError : public std::exception {
public:
    /// Describes a record that holds at least one failure.
    explicit SoftAssertError(const SoftAssertRecord& record) noexcept : record_(record) {
        std::snprintf(message_, sizeof message_,
                      "%s:%d: soft assert `%s` failed first in thread (%u, %u, %u) of block "
                      "(%u, %u, %u); failures in all: %llu",
                      record.file, record.line, record.condition, record.thread.x, record.thread.y,
                      record.thread.z, record.block.x, record.block.y, record.block.z,
                      record.failures);
    }

    /// The place, the condition, the first thread and the number of failures.
    const char* what() const noexcept override { return message_; }
    /// The same facts as values.
    const SoftAssertRecord& record() const noexcept { return record_; }

private:
    SoftAssertRecord record_;
    char message_[512] = {};
};

/// Owns a SoftAssertRecord in device memory.
class SoftAssert {
public:
    /// @throws CudaError if the record cannot be allocated.
    SoftAssert() : SoftAssert(allocate()) { clear(); }
    ~SoftAssert() { CUDA_CHECK_NOTHROW(cudaFree(record_)); }
    SoftAssert(const SoftAssert&) = delete;
    SoftAssert& operator=(const SoftAssert&) = delete;

    /// The device pointer to pass to kernels.
    SoftAssertRecord* record() const noexcept { return record_; }

    /// Waits for the GPU, then returns the record and clears it for the next launch.
    SoftAssertRecord take() {
        SoftAssertRecord taken{};
        CUDA_CHECK(cudaDeviceSynchronize());
        CUDA_CHECK(cudaMemcpy(&taken, record_, sizeof taken, cudaMemcpyDeviceToHost));
        if (taken.failures != 0) clear();
        return taken;
    }

    /// Like take(), but reports a failure by throwing.
    /// @throws SoftAssertError if any thread has failed since the last check.
    void check() {
        const SoftAssertRecord taken = take();
        if (taken.failures != 0) throw SoftAssertError(taken);
    }

private:
    // Delegating to this makes the destructor free the record if clear() throws.
    explicit SoftAssert(SoftAssertRecord* record) noexcept : record_(record) {}

    static SoftAssertRecord* allocate() {
        SoftAssertRecord* record = nullptr;
        CUDA_CHECK(cudaMalloc(&record, sizeof *record));
        return record;
    }

    void clear() {
        CUDA_CHECK(cudaMemset(record_, 0, sizeof *record_));
        // cudaMemset can return early, and the next kernel may be in a stream that does not wait.
        CUDA_CHECK(cudaDeviceSynchronize());
    }

    SoftAssertRecord* record_;
};

/// @cond
namespace detail {

// The host cannot follow a pointer to a device string, so the text itself is copied.
template <int Room>
__device__ void copy_text(char (&to)[Room], const char* from, int size) {
    for (int i = 0; i < size && i < Room - 1; ++i) to[i] = from[i];
}

template <int TextSize, int FileSize>
__device__ bool soft_test(bool holds, SoftAssertRecord* record, const char (&text)[TextSize],
                          const char (&file)[FileSize], int line) {
    // Exactly one thread sees the count at zero, so the details cannot be a mix of two threads'.
    if (!holds && atomicAdd(&record->failures, 1ULL) == 0) {
        constexpr int room = sizeof record->file;
        constexpr int skipped = FileSize > room ? FileSize - room : 0;
        record->block = blockIdx;
        record->thread = threadIdx;
        record->line = line;
        copy_text(record->condition, text, TextSize);
        copy_text(record->file, file + skipped, FileSize - skipped);
    }
    return holds;
}

}  // namespace detail
/// @endcond

}  // namespace cudalab
