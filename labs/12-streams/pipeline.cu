// The data is too large for the GPU, so it goes through a chunk at a time. The results are right,
// but the GPU computes nothing while it copies, and copies nothing while it computes.

#include <cudalab/check.hpp>

__global__ void transform(int* data, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) {
        data[i] = 3 * data[i] + 1;
    }
}

// input and output are pinned host arrays of n elements, and n may be 0. The two buffers hold
// `chunk` elements each, and are all the device memory that you may use.
//
// Each chunk gets one copy in, one launch and one copy out. While a chunk is in the kernel, the
// next must be free to come in, and the one before to go out. When this returns, output is
// complete.
void transform_in_chunks(const int* input, int* output, int n, int* buffer_a, int* buffer_b,
                         int chunk) {
    // TODO: use both buffers, and streams of your own. Destroy what you create.
    for (int start = 0; start < n; start += chunk) {
        int count = min(chunk, n - start);
        size_t bytes = count * sizeof(int);
        CUDA_CHECK(cudaMemcpy(buffer_a, input + start, bytes, cudaMemcpyHostToDevice));
        CUDA_CHECK_LAUNCH(transform<<<(count + 255) / 256, 256>>>(buffer_a, count));
        CUDA_CHECK(cudaMemcpy(output + start, buffer_a, bytes, cudaMemcpyDeviceToHost));
    }
}
