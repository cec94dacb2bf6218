// The figures of lab 13: bandwidth against occupancy, the roofline, and each exercise's starter
// against its reference. The arrays are far beyond any card's cache.
#include <cstdint>

#include "against_a_copy.cuh"

namespace starter {
#include "labs/13-limits/block_size.cu"
#include "labs/13-limits/register_pressure.cu"
#include "labs/13-limits/struct_of_arrays.cu"
#include "labs/13-limits/vector_loads.cu"
}  // namespace starter
namespace reference {
#include "solutions/13-limits/block_size.cu"
#include "solutions/13-limits/fuse.cu"
#include "solutions/13-limits/register_pressure.cu"
#include "solutions/13-limits/struct_of_arrays.cu"
#include "solutions/13-limits/vector_loads.cu"
}  // namespace reference

using labkit::median_milliseconds;
using labkit::random_on_device;
using labkit::zeros_on_device;

constexpr int n = 1 << 28;
constexpr double bytes_of_n = 4.0 * n;

/// Each thread loads one T, and stores it.
template <typename T>
__global__ void copy_one(const T* in, T* out) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[i];
}

/// The lesson's example.
template <int steps>
__global__ void iterate(float* values, int count) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count) return;
    float x = values[i];
    for (int step = 0; step < steps; ++step) x = 0.5f * x + 1.0f;
    values[i] = x;
}

__global__ void apply_gain(const float* voice, float* loud, float gain) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    loud[i] = voice[i] * gain;
}

__global__ void clip(const float* loud, float* clipped, float limit) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    clipped[i] = fminf(fmaxf(loud[i], -limit), limit);
}

__global__ void add(const float* clipped, const float* music, float* out) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = clipped[i] + music[i];
}

/// Shared memory that the kernel never touches keeps further blocks off a multiprocessor.
template <typename T>
void sweep_occupancy(const CopyYardstick& copy, const float* in, float* out) {
    cudaDeviceProp card{};
    CUDA_CHECK(cudaGetDeviceProperties(&card, 0));
    CUDA_CHECK(cudaFuncSetAttribute(copy_one<T>, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                    card.sharedMemPerBlockOptin));
    const int most_blocks = card.maxThreadsPerMultiProcessor / 256;
    for (int wanted = 1; wanted <= most_blocks; wanted *= 2) {
        const size_t ballast =
            wanted == most_blocks ? 0 : card.sharedMemPerMultiprocessor / (wanted + 1);
        int blocks = 0;
        CUDA_CHECK(
            cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, copy_one<T>, 256, ballast));
        CUDA_CHECK(cudaMemset(out, 0xff, n * sizeof(float)));
        const double milliseconds = median_milliseconds([&] {
            copy_one<<<n * sizeof(float) / sizeof(T) / 256, 256, ballast>>>(
                reinterpret_cast<const T*>(in), reinterpret_cast<T*>(out));
        });
        char name[64];
        std::snprintf(name, sizeof name, "copy, %zu bytes for each thread, %d warps", sizeof(T),
                      blocks * 8);
        require_close(name, in, out, n);
        copy.report(name, milliseconds, 2 * bytes_of_n);
    }
}

template <int... steps>
void sweep_intensity(float* values) {
    for (const auto& entry : {std::pair{steps, &iterate<steps>}...}) {
        const double milliseconds =
            median_milliseconds([&] { entry.second<<<n / 256, 256>>>(values, n); });
        std::printf("iterate, %4d steps, %6.2f flops/B %17.3f ms %6.0f GB/s %6.2f TFLOP/s\n",
                    entry.first, entry.first / 4.0, milliseconds,
                    2 * bytes_of_n / milliseconds / 1e6,
                    2.0 * entry.first * n / milliseconds / 1e9);
    }
}

void time_block_size(const CopyYardstick& copy) {
    for (const int bins : {256, 2048}) {
        const auto values = random_on_device<int>(n, 0, bins - 1);
        const auto expected = zeros_on_device<int>(bins);
        const auto counts = zeros_on_device<int>(bins);
        const auto time = [&](auto histogram, int* into) {
            return median_milliseconds([&] {
                CUDA_CHECK(cudaMemsetAsync(into, 0, bins * sizeof(int)));
                histogram(values.get(), n, into, bins);
            });
        };
        std::printf("%d bins:\n", bins);
        copy.report("  block_size, starter", time(starter::histogram, expected.get()), bytes_of_n);
        const double milliseconds = time(reference::histogram, counts.get());
        require_close("block_size", expected.get(), counts.get(), bins);
        copy.report("  block_size, reference", milliseconds, bytes_of_n);
    }
}

void time_register_pressure(const CopyYardstick& copy) {
    constexpr int players = 1 << 20;
    const auto scores = random_on_device<int>(n, 0, 60'000'000);
    const auto expected = zeros_on_device<int>(players);
    const auto ratings = zeros_on_device<int>(players);
    const auto time = [&](auto kernel, int* into) {
        return median_milliseconds(
            [&] { kernel<<<players / 256, 256>>>(scores.get(), into, players, n / players); });
    };
    copy.report("register_pressure, starter", time(starter::rate, expected.get()), bytes_of_n);
    const double milliseconds = time(reference::rate, ratings.get());
    require_close("register_pressure", expected.get(), ratings.get(), players);
    copy.report("register_pressure, reference", milliseconds, bytes_of_n);
}

/// Leaves in `out` the particles of `in` after one step.
template <typename Particle>
double time_fall(void (*pack)(const Particle*, float*, int),
                 void (*fall)(float*, int, float, float), void (*unpack)(float*, Particle*, int),
                 int count, const float* in, float* out) {
    const auto storage = zeros_on_device<float>(6 * count);
    const auto step = [&] { fall<<<count / 256, 256>>>(storage.get(), count, 8, 0.5f); };
    CUDA_CHECK_LAUNCH(
        pack<<<count / 256, 256>>>(reinterpret_cast<const Particle*>(in), storage.get(), count));
    CUDA_CHECK_LAUNCH(step());
    CUDA_CHECK_LAUNCH(
        unpack<<<count / 256, 256>>>(storage.get(), reinterpret_cast<Particle*>(out), count));
    return median_milliseconds(step);
}

int main() {
    const auto input = random_on_device<float>(n, -30, 30);
    const auto first_output = zeros_on_device<float>(n);
    const auto second_output = zeros_on_device<float>(n);
    const float* in = input.get();
    float* expected = first_output.get();
    float* out = second_output.get();

    const CopyYardstick copy(out, in, n);
    sweep_occupancy<float>(copy, in, out);
    sweep_occupancy<float4>(copy, in, out);
    sweep_intensity<1, 4, 16, 64, 256, 1024>(out);
    time_block_size(copy);
    time_register_pressure(copy);

    constexpr int particles = n / 8;
    copy.report("struct_of_arrays, starter",
                time_fall(starter::pack, starter::fall, starter::unpack, particles, in, expected),
                16.0 * particles);
    const double arrays =
        time_fall(reference::pack, reference::fall, reference::unpack, particles, in, out);
    require_close("struct_of_arrays", expected, out, 6 * particles);
    copy.report("struct_of_arrays, reference", arrays, 16.0 * particles);

    const auto time_amplify = [&](auto amplify, float* samples) {
        const double milliseconds = median_milliseconds([&] { amplify(samples + 1, n - 2, 1); });
        CUDA_CHECK(cudaMemcpy(samples, in, n * sizeof(float), cudaMemcpyDeviceToDevice));
        amplify(samples + 1, n - 2, 3);
        return milliseconds;
    };
    copy.report("vector_loads, starter", time_amplify(starter::amplify, expected), 2 * bytes_of_n);
    const double vectors = time_amplify(reference::amplify, out);
    require_close("vector_loads", expected, out, n);
    copy.report("vector_loads, reference", vectors, 2 * bytes_of_n);

    const auto music = random_on_device<float>(n, -9, 9);
    const auto loud = zeros_on_device<float>(n);
    const auto clipped = zeros_on_device<float>(n);
    const double passes = median_milliseconds([&] {
        apply_gain<<<n / 256, 256>>>(in, loud.get(), 3);
        clip<<<n / 256, 256>>>(loud.get(), clipped.get(), 50);
        add<<<n / 256, 256>>>(clipped.get(), music.get(), expected);
    });
    copy.report("fuse, three kernels", passes, 3 * bytes_of_n);
    const double fused =
        median_milliseconds([&] { reference::mix(in, music.get(), out, n, 3, 50); });
    require_close("fuse", expected, out, n);
    copy.report("fuse, reference", fused, 3 * bytes_of_n);
}
