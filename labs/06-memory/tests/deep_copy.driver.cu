#include "deep_copy.cu"

#include <labkit_driver.cuh>
#include <labkit_errors.cuh>

// Returns whether the caller's struct is still as it was.
bool copy_and_amplify(int* samples, int length, int gain, int* out) {
    Signal signal{length, gain, samples};
    Signal* copy = copy_to_device(signal);
    bool untouched = signal.length == length && signal.gain == gain && signal.samples == samples;

    // The first copy must outlive the host's values, and a second copy.
    for (int i = 0; i < length; ++i) samples[i] = 0;
    free_on_device(copy_to_device({1, 0, samples}));

    CUDA_CHECK_LAUNCH_SYNC(amplify<<<length / 256 + 1, 256>>>(copy, out));
    free_on_device(copy);
    return untouched;
}
LABKIT_EXPORT(copy_and_amplify, bool(int*, int, int, int*));

// Returns the error that was thrown, if any.
cudaError_t copy_to_device(int* samples, int length) {
    return labkit::error_thrown_by([&] { copy_to_device(Signal{length, 2, samples}); });
}
LABKIT_EXPORT(copy_to_device, cudaError_t(int*, int));
