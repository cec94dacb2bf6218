// The claims of lab 12: what a host clock sees, what pinning buys, and when work overlaps.
#include <chrono>
#include <cstdio>
#include <labkit_timing.cuh>

namespace timed {
#include "solutions/12-streams/event_timing.cu"
}
namespace in_turn {
#include "labs/12-streams/pipeline.cu"
}
namespace overlapped {
#include "solutions/12-streams/pipeline.cu"
}

constexpr int n = 1 << 26;
constexpr size_t bytes = n * sizeof(int);

struct HostTimes {
    double returned;
    double finished;
};

/// By the host's clock: when `queue` returned, and when the GPU had finished. Medians of 9 runs.
template <typename Queue>
HostTimes host_times(Queue queue) {
    using Clock = std::chrono::steady_clock;
    std::vector<double> returned, finished;
    for (int run = 0; run < 9; ++run) {
        const auto start = Clock::now();
        const auto elapsed = [&] {
            return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
        };
        queue();
        returned.push_back(elapsed());
        CUDA_CHECK(cudaDeviceSynchronize());
        finished.push_back(elapsed());
    }
    std::sort(returned.begin(), returned.end());
    std::sort(finished.begin(), finished.end());
    return {returned[4], finished[4]};
}

void compare_clocks(int* in, int* out, cudaStream_t stream) {
    std::printf("first launch, by events: %.3f ms\n", timed::time_cube(in, out, 1 << 16, stream));
    for (const int size : {1 << 16, n}) {
        const HostTimes host =
            host_times([&] { timed::cube<<<size / 256, 256, 0, stream>>>(in, out, size); });
        std::printf("cube of %8d: host clock %.3f ms, events %.3f ms\n", size, host.returned,
                    timed::time_cube(in, out, size, stream));
    }
}

void compare_copies(int* device, int* pinned, cudaStream_t stream) {
    std::vector<int> pageable(n, 1);
    for (int* host : {pageable.data(), pinned}) {
        for (const bool up : {true, false}) {
            const HostTimes times = host_times([&] {
                CUDA_CHECK(cudaMemcpyAsync(up ? device : host, up ? host : device, bytes,
                                           cudaMemcpyDefault, stream));
            });
            std::printf("256 MiB %s, %s: returns after %.3f ms, done after %.3f ms, %.1f GB/s\n",
                        host == pinned ? "pinned" : "pageable", up ? "in" : "out", times.returned,
                        times.finished, bytes / times.finished / 1e6);
        }
    }
    const HostTimes pinning = host_times([] {
        void* memory = nullptr;
        CUDA_CHECK(cudaMallocHost(&memory, bytes));
        CUDA_CHECK(cudaFreeHost(memory));
    });
    std::printf("pinning and freeing 256 MiB: %.1f ms\n", pinning.finished);
}

__global__ void churn(int* data, int rounds) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned value = data[i];
    for (int round = 0; round < rounds; ++round) value = value * value + round;
    data[i] = value;
}

void compare_kernels(int* one, int* other, cudaStream_t first, cudaStream_t second) {
    for (const auto& [blocks, rounds] : {std::pair(16, 200'000), std::pair(65536, 2000)}) {
        const auto time_with = [&, blocks = blocks, rounds = rounds](cudaStream_t stream) {
            const auto queue = [&] {
                churn<<<blocks, 256, 0, first>>>(one, rounds);
                churn<<<blocks, 256, 0, stream>>>(other, rounds);
            };
            return host_times(queue).finished;
        };
        std::printf("two kernels of %5d blocks: one stream %.3f ms, two streams %.3f ms\n", blocks,
                    time_with(first), time_with(second));
    }
}

void compare_pipelines(int* input, int* output, int* buffer_a, int* buffer_b) {
    for (int i = 0; i < n; ++i) input[i] = i % 1000;
    for (const int chunks : {1, 2, 16, 64, 4096}) {
        const auto time_of = [&](auto* transform) {
            std::fill_n(output, n, 0);
            const auto run = [&] { transform(input, output, n, buffer_a, buffer_b, n / chunks); };
            const double milliseconds = host_times(run).finished;
            const auto is_right = [](int in, int out) { return out == 3 * in + 1; };
            if (!std::equal(input, input + n, output, is_right)) std::abort();
            return milliseconds;
        };
        const double starter = time_of(in_turn::transform_in_chunks);
        const double solution = time_of(overlapped::transform_in_chunks);
        std::printf("pipeline of %4d chunks: starter %.2f ms, solution %.2f ms, %.2fx\n", chunks,
                    starter, solution, starter / solution);
    }
}

int main() {
    const auto one = labkit::random_on_device<int>(n, -1000, 1000);
    const auto other = labkit::zeros_on_device<int>(n);
    int* pinned = nullptr;
    CUDA_CHECK(cudaMallocHost(&pinned, 2 * bytes));
    cudaStream_t first, second;
    CUDA_CHECK(cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking));
    CUDA_CHECK(cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking));
    CUDA_CHECK(cudaDeviceSynchronize());

    compare_clocks(one.get(), other.get(), first);
    compare_copies(one.get(), pinned, first);
    compare_kernels(one.get(), other.get(), first, second);
    compare_pipelines(pinned, pinned + n, one.get(), other.get());

    CUDA_CHECK(cudaStreamDestroy(first));
    CUDA_CHECK(cudaStreamDestroy(second));
    CUDA_CHECK(cudaFreeHost(pinned));
}
