#include "equalise_image.cu"

#include <labkit_driver.cuh>
#include <labkit_errors.cuh>

// Returns the error that was thrown, if any.
cudaError_t equalise_image(const unsigned char* input, unsigned char* output, int n) {
    cudaStream_t stream;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    cudaError_t thrown = labkit::error_thrown_by([&] { equalise_image(input, output, n, stream); });
    cudaStreamDestroy(stream);
    return thrown;
}
LABKIT_EXPORT(equalise_image, cudaError_t(const unsigned char*, unsigned char*, int));
