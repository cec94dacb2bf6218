// The claims of lab 06: what fresh memory holds, and what constant and managed memory cost.
#include <cstdio>
#include <labkit_timing.cuh>

using labkit::median_milliseconds;

constexpr int n = 1 << 26;
constexpr size_t bytes = n * sizeof(int);
constexpr int table_size = 256;

__constant__ int table[table_size];

/// With a spread of 0 all lanes of a warp read the same entry, and with 1 they all differ.
__global__ void sum_table(int* out, int spread) {
    const int start = threadIdx.x * spread;
    int sum = 0;
    for (int step = 0; step < table_size; ++step) sum += table[(start + step) % table_size];
    out[blockIdx.x * blockDim.x + threadIdx.x] = sum;
}

__global__ void add_one(int* data) {
    ++data[blockIdx.x * blockDim.x + threadIdx.x];
}

/// Another allocation stays alive, as in any real program, so the memory stays with the process.
void show_fresh_memory() {
    const auto neighbour = labkit::zeros_on_device<int>(1);
    for (const char* which : {"first", "second"}) {
        int* fresh = nullptr;
        int found = 0;
        const int left_behind = 1000;
        CUDA_CHECK(cudaMalloc(&fresh, sizeof(int)));
        CUDA_CHECK(cudaMemcpy(&found, fresh, sizeof(int), cudaMemcpyDeviceToHost));
        CUDA_CHECK(cudaMemcpy(fresh, &left_behind, sizeof(int), cudaMemcpyHostToDevice));
        CUDA_CHECK(cudaFree(fresh));
        std::printf("the %s allocation held %d\n", which, found);
    }
}

void compare_constant_reads() {
    const auto out = labkit::zeros_on_device<int>(1 << 20);
    const auto time_with = [&](int spread) {
        return median_milliseconds([&] { sum_table<<<4096, 256>>>(out.get(), spread); });
    };
    const double same = time_with(0);
    const double different = time_with(1);
    std::printf("constant memory: one entry a warp %.3f ms, 32 entries %.3f ms, %.1fx\n", same,
                different, different / same);
}

void compare_managed_memory() {
    int* managed = nullptr;
    CUDA_CHECK(cudaMallocManaged(&managed, bytes));
    const auto device = labkit::zeros_on_device<int>(n);
    const auto kernel_on = [](int* data) { add_one<<<n / 256, 256>>>(data); };
    // The host takes the pages back before each run, and that must not be timed.
    const auto start = labkit::timing::new_event();
    const auto stop = labkit::timing::new_event();
    std::vector<float> first_touches(5);
    for (float& milliseconds : first_touches) {
        std::fill_n(managed, n, 1);
        CUDA_CHECK(cudaEventRecord(start.get()));
        CUDA_CHECK_LAUNCH(kernel_on(managed));
        CUDA_CHECK(cudaEventRecord(stop.get()));
        CUDA_CHECK(cudaEventSynchronize(stop.get()));
        CUDA_CHECK(cudaEventElapsedTime(&milliseconds, start.get(), stop.get()));
    }
    std::sort(first_touches.begin(), first_touches.end());
    std::printf("256 MiB, managed, after the host wrote it: %.3f ms\n", first_touches[2]);
    std::printf("256 MiB, managed, again: %.3f ms\n",
                median_milliseconds([&] { kernel_on(managed); }));
    std::printf("256 MiB from cudaMalloc: %.3f ms\n",
                median_milliseconds([&] { kernel_on(device.get()); }));
    const std::vector<int> host(n, 1);
    std::printf("the same, with its cudaMemcpy: %.3f ms\n", median_milliseconds([&] {
                    CUDA_CHECK(cudaMemcpy(device.get(), host.data(), bytes, cudaMemcpyDefault));
                    kernel_on(device.get());
                }));
    CUDA_CHECK(cudaFree(managed));
}

int main() {
    show_fresh_memory();
    compare_constant_reads();
    compare_managed_memory();
}
