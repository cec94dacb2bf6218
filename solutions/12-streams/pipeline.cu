#include <cudalab/check.hpp>

__global__ void transform(int* data, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) {
        data[i] = 3 * data[i] + 1;
    }
}

void transform_in_chunks(const int* input, int* output, int n, int* buffer_a, int* buffer_b,
                         int chunk) {
    int* buffers[2] = {buffer_a, buffer_b};
    cudaStream_t streams[2];
    CUDA_CHECK(cudaStreamCreateWithFlags(&streams[0], cudaStreamNonBlocking));
    CUDA_CHECK(cudaStreamCreateWithFlags(&streams[1], cudaStreamNonBlocking));

    for (int start = 0; start < n; start += chunk) {
        // A buffer always goes with the same stream. So its next copy in queues behind its last
        // copy out, and no event is needed to protect it.
        int turn = start / chunk % 2;
        int* buffer = buffers[turn];
        cudaStream_t stream = streams[turn];

        int count = min(chunk, n - start);
        size_t bytes = count * sizeof(int);
        CUDA_CHECK(cudaMemcpyAsync(buffer, input + start, bytes, cudaMemcpyHostToDevice, stream));
        CUDA_CHECK_LAUNCH(transform<<<(count + 255) / 256, 256, 0, stream>>>(buffer, count));
        CUDA_CHECK(cudaMemcpyAsync(output + start, buffer, bytes, cudaMemcpyDeviceToHost, stream));
    }

    // The host waits once, when everything is queued. Destroying a stream does not wait for it.
    for (cudaStream_t stream : streams) {
        CUDA_CHECK(cudaStreamSynchronize(stream));
        CUDA_CHECK(cudaStreamDestroy(stream));
    }
}
