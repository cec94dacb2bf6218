// The simulator benchmark's program: `workloads add|multiply|histogram SCALE`. It prints the
// kernel's seconds and the process's peak memory in KiB, and fails if the result is wrong.
// workloads.cl has the same kernels for Oclgrind.
#include <sys/resource.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

constexpr int elements = 1 << 20;
constexpr int block_size = 256;
constexpr int side = 256;
constexpr int tile = 16;
constexpr int bin_count = 256;

__global__ void add(const float* left, const float* right, float* sums, int count) {
    int index = blockIdx.x * blockDim.x + threadIdx.x;
    if (index < count) sums[index] = left[index] + right[index];
}

// `right` is square, and `left` has as many rows as the grid covers.
__global__ void multiply(const float* left, const float* right, float* product, int width) {
    __shared__ float left_tile[tile][tile];
    __shared__ float right_tile[tile][tile];
    int across = threadIdx.x;
    int down = threadIdx.y;
    int column = blockIdx.x * tile + across;
    int row = blockIdx.y * tile + down;
    float sum = 0;
    for (int start = 0; start < width; start += tile) {
        left_tile[down][across] = left[row * width + start + across];
        right_tile[down][across] = right[(start + down) * width + column];
        __syncthreads();
        for (int step = 0; step < tile; ++step)
            sum += left_tile[down][step] * right_tile[step][across];
        __syncthreads();
    }
    product[row * width + column] = sum;
}

__global__ void histogram(const unsigned char* values, unsigned* bins, int count) {
    int index = blockIdx.x * blockDim.x + threadIdx.x;
    if (index < count) atomicAdd(&bins[values[index]], 1U);
}

template <typename T>
struct DeviceArray {
    explicit DeviceArray(std::size_t count) : count(count) { cudaMalloc(&data, count * sizeof(T)); }
    explicit DeviceArray(const std::vector<T>& values) : DeviceArray(values.size()) {
        cudaMemcpy(data, values.data(), count * sizeof(T), cudaMemcpyHostToDevice);
    }
    DeviceArray(const DeviceArray&) = delete;
    ~DeviceArray() { cudaFree(data); }

    bool equals(const std::vector<T>& expected) const {
        std::vector<T> values(count);
        cudaMemcpy(values.data(), data, count * sizeof(T), cudaMemcpyDeviceToHost);
        return values == expected;
    }

    std::size_t count;
    T* data = nullptr;
};

template <typename Launch>
void print_seconds(Launch launch) {
    const auto start = std::chrono::steady_clock::now();
    launch();
    cudaDeviceSynchronize();
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    std::printf("%f\n", taken.count());
}

bool run_add(int scale) {
    const int count = elements * scale;
    const DeviceArray<float> left(std::vector<float>(count, 1));
    const DeviceArray<float> right(std::vector<float>(count, 2));
    const DeviceArray<float> sums(count);
    print_seconds(
        [&] { add<<<count / block_size, block_size>>>(left.data, right.data, sums.data, count); });
    return sums.equals(std::vector<float>(count, 3));
}

bool run_multiply(int scale) {
    const int rows = side * scale;
    const DeviceArray<float> left(std::vector<float>(rows * side, 1));
    const DeviceArray<float> right(std::vector<float>(side * side, 2));
    const DeviceArray<float> product(rows * side);
    const dim3 grid(side / tile, rows / tile);
    print_seconds(
        [&] { multiply<<<grid, dim3(tile, tile)>>>(left.data, right.data, product.data, side); });
    return product.equals(std::vector<float>(rows * side, 2 * side));
}

bool run_histogram(int scale) {
    const int count = elements * scale;
    std::vector<unsigned char> scattered(count);
    std::vector<unsigned> expected(bin_count);
    for (int index = 0; index < count; ++index)
        ++expected[scattered[index] = index * 2654435761U >> 24];
    const DeviceArray<unsigned char> values(scattered);
    const DeviceArray<unsigned> bins(std::vector<unsigned>(bin_count, 0));
    print_seconds(
        [&] { histogram<<<count / block_size, block_size>>>(values.data, bins.data, count); });
    return bins.equals(expected);
}

int main(int argc, char** argv) {
    if (argc != 3) return EXIT_FAILURE;
    const std::string name = argv[1];
    const auto run = name == "add" ? run_add : name == "multiply" ? run_multiply : run_histogram;
    const bool is_right = run(std::atoi(argv[2]));
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    std::printf("%ld\n", usage.ru_maxrss);
    return is_right ? EXIT_SUCCESS : EXIT_FAILURE;
}
