// The figures of lab 20. From this folder:
//
//   nvcc -O2 -arch=native -I../../common/check -I../../labs/20-projects/game_of_life \
//        -I../../labs/20-projects/ray_tracer projects.cu && ./a.out
#include <algorithm>
#include <chrono>
#include <random>
#include <vector>

#define main life_main
#include "../../solutions/20-projects/game_of_life/life.cu"
#undef main
#include "../../solutions/20-projects/ray_tracer/shapes.cuh"

// The reference ray tracer, and the same with its spheres in global memory.
namespace in_constant {
#include "../../solutions/20-projects/ray_tracer/render.cu"
}
#pragma push_macro("__constant__")
#undef __constant__
#define __constant__ __device__
namespace in_global {
#include "../../solutions/20-projects/ray_tracer/render.cu"
}
#pragma pop_macro("__constant__")

// The median of seven runs, after one to warm up.
template <typename Work>
double milliseconds(Work work) {
    std::vector<double> times;
    for (int run = 0; run < 8; ++run) {
        const auto start = std::chrono::steady_clock::now();
        work();
        CUDA_CHECK(cudaDeviceSynchronize());
        const std::chrono::duration<double, std::milli> time =
            std::chrono::steady_clock::now() - start;
        if (run > 0) times.push_back(time.count());
    }
    std::sort(times.begin(), times.end());
    return times[times.size() / 2];
}

bool measure_life(std::mt19937& random) {
    constexpr int side = 4096;
    constexpr int generations = 100;
    std::vector<unsigned char> first(side * side);
    for (unsigned char& cell : first) cell = random() % 3 == 0;
    unsigned char* boards[2];
    for (unsigned char*& board : boards) CUDA_CHECK(cudaMalloc(&board, first.size()));

    const char* names[] = {"copied once each way", "copied back every generation",
                           "copied both ways every generation"};
    std::vector<unsigned char> last[3] = {first, first, first};
    for (int way = 0; way < 3; ++way) {
        unsigned char* host = last[way].data();
        const double time = milliseconds([&] {
            for (int done = 0; done < generations; ++done) {
                unsigned char* now = boards[done % 2];
                unsigned char* next = boards[1 - done % 2];
                if (done == 0 || way == 2)
                    CUDA_CHECK(cudaMemcpy(now, done == 0 ? first.data() : host, first.size(),
                                          cudaMemcpyHostToDevice));
                next_generation<<<dim3(side / 32, side / 8), dim3(32, 8)>>>(now, next, side, side);
                if (done == generations - 1 || way > 0)
                    CUDA_CHECK(cudaMemcpy(host, next, first.size(), cudaMemcpyDeviceToHost));
            }
        });
        printf("life, %d generations of %d x %d, %s: %.1f ms\n", generations, side, side,
               names[way], time);
    }
    for (unsigned char* board : boards) CUDA_CHECK(cudaFree(board));
    return last[0] == last[1] && last[0] == last[2] && last[0] != first;
}

bool measure_tracing(std::mt19937& random) {
    constexpr int width = 3840;
    constexpr int height = 2160;
    const auto between = [&](float low, float high) {
        return std::uniform_real_distribution<float>(low, high)(random);
    };
    Sphere spheres[most_spheres];
    for (Sphere& sphere : spheres)
        sphere = {{between(-4, 4), between(0.2f, 2.5f), between(-2, 4)},
                  between(0.25f, 0.5f),
                  {1, 0.5f, 0.2f}};
    CUDA_CHECK(cudaMemcpyToSymbol(in_constant::spheres, spheres, sizeof spheres));
    CUDA_CHECK(cudaMemcpyToSymbol(in_global::spheres, spheres, sizeof spheres));
    Pixel* pixels = nullptr;
    CUDA_CHECK(cudaMalloc(&pixels, sizeof(Pixel) * width * height));

    const auto measure = [&](const char* name, auto kernel) {
        const double time = milliseconds([&] {
            kernel<<<dim3(width / 8, height / 16), dim3(8, 16)>>>(pixels, width, height,
                                                                  Vec3{4, 9, -7}, most_spheres);
        });
        printf("64 spheres in %s memory, %d x %d: %.3f ms\n", name, width, height, time);
        std::vector<unsigned> image(width * height);
        CUDA_CHECK(
            cudaMemcpy(image.data(), pixels, sizeof(Pixel) * image.size(), cudaMemcpyDeviceToHost));
        CUDA_CHECK(cudaMemset(pixels, 0, sizeof(Pixel) * image.size()));
        return image;
    };
    const std::vector<unsigned> image = measure("constant", in_constant::trace);
    const bool agree = measure("global", in_global::trace) == image;
    CUDA_CHECK(cudaFree(pixels));
    return agree && image.front() != image.back();
}

int main() {
    cudaDeviceProp card{};
    CUDA_CHECK(cudaGetDeviceProperties(&card, 0));
    printf("%s\n", card.name);
    std::mt19937 random(1);
    const bool life_agrees = measure_life(random);
    const bool all_agree = measure_tracing(random) && life_agrees;
    puts(all_agree ? "The results agree." : "THE RESULTS DIFFER.");
    return all_agree ? 0 : 1;
}
