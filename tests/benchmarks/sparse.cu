// The starters and solutions of lab 18, for the tables in its lesson. Every result is checked.
#include <cooperative_groups.h>

#include <random>
#include <utility>

#include "comparing.cuh"

namespace by_thread {
#include "solutions/18-sparse-and-graphs/spmv_csr.cu"
}
namespace by_warp {
#include "solutions/18-sparse-and-graphs/spmv_warp.cu"
}
namespace searching {
#include "solutions/18-sparse-and-graphs/bfs_frontier.cu"
}
namespace many_launches {
#include "labs/18-sparse-and-graphs/grid_sync.cu"
}
namespace one_launch {
#include "solutions/18-sparse-and-graphs/grid_sync.cu"
}
namespace launched {
#include "labs/18-sparse-and-graphs/cuda_graph.cu"
}
namespace replayed {
#include "solutions/18-sparse-and-graphs/cuda_graph.cu"
}

using labkit::median_milliseconds;
using labkit::random_on_device;
using labkit::zeros_on_device;

/// Each row's entries are neighbours, from the diagonal on. The values are small whole numbers, so
/// the sums are exact in any order.
template <typename Length>
void compare_products(const char* name, int rows, Length length_of) {
    std::vector<int> starts{0};
    std::vector<int> places;
    for (int row = 0; row < rows; ++row) {
        for (int k = 0; k < length_of(row); ++k) places.push_back((row + k) % rows);
        starts.push_back(static_cast<int>(places.size()));
    }
    const auto row_starts = uploaded(starts);
    const auto columns = uploaded(places);
    const auto values = random_on_device<float>(places.size(), -3, 3);
    const auto x = random_on_device<float>(rows, -3, 3);
    const auto expected = zeros_on_device<float>(rows);
    const auto y = zeros_on_device<float>(rows);
    const auto time = [&](auto kernel, int threads, float* out) {
        return median_milliseconds([&] {
            kernel<<<threads / 256, 256>>>(row_starts.get(), columns.get(), values.get(), rows,
                                           x.get(), out);
        });
    };
    const double thread = time(by_thread::spmv, rows, expected.get());
    const double warp = time(by_warp::spmv, 32 * rows, y.get());
    require(downloaded(y.get(), rows) == downloaded(expected.get(), rows), "spmv_warp");
    std::printf("%8d rows of %-28s thread %6.3f ms, warp %6.3f ms, %.2f times as fast\n", rows,
                name, thread, warp, thread / warp);
}

/// Each vertex has four edges.
template <typename Neighbour>
void time_search(const char* name, int vertices, Neighbour neighbour_of) {
    std::vector<int> starts{0};
    std::vector<int> ends;
    for (int vertex = 0; vertex < vertices; ++vertex) {
        for (int k = 0; k < 4; ++k) ends.push_back(neighbour_of(vertex, k));
        starts.push_back(static_cast<int>(ends.size()));
    }
    std::vector<int> expected(vertices, -1);
    std::vector<int> queue{0};
    expected[0] = 0;
    for (size_t at = 0; at < queue.size(); ++at) {
        for (int edge = starts[queue[at]]; edge < starts[queue[at] + 1]; ++edge) {
            if (expected[ends[edge]] != -1) continue;
            expected[ends[edge]] = expected[queue[at]] + 1;
            queue.push_back(ends[edge]);
        }
    }
    const auto row_starts = uploaded(starts);
    const auto neighbours = uploaded(ends);
    const auto levels = zeros_on_device<int>(vertices);
    const double milliseconds = median_milliseconds(
        [&] { searching::bfs(row_starts.get(), neighbours.get(), vertices, 0, levels.get()); });
    require(downloaded(levels.get(), vertices) == expected, "bfs_frontier");
    std::printf("bfs of %d vertices, %-13s %5d levels %7.3f ms\n", vertices, name,
                expected[queue.back()] + 1, milliseconds);
}

constexpr int steps = 1000;

void report_steps(const char* name, int n, double before, double after) {
    std::printf("%-10s n = %8d  starter %7.2f us a step, solution %7.2f us, %.2f times as fast\n",
                name, n, 1000 * before / steps, 1000 * after / steps, before / after);
}

void compare_barriers(int n) {
    const auto measure = [&](auto diffuse) {
        const auto even = random_on_device<float>(n, 0, 100);
        const auto odd = zeros_on_device<float>(n);
        const auto run = [&] { diffuse(even.get(), odd.get(), n, steps); };
        run();
        const std::vector<float> result = downloaded(even.get(), n);
        return std::pair(median_milliseconds(run), result);
    };
    const auto [before, expected] = measure(many_launches::diffuse);
    const auto [after, result] = measure(one_launch::diffuse);
    require(result == expected, "grid_sync");
    report_steps("grid_sync", n, before, after);
}

void compare_graphs(int n) {
    // A blocking stream, so the events in the default stream wait for it.
    cudaStream_t stream = nullptr;
    CUDA_CHECK(cudaStreamCreate(&stream));
    const auto measure = [&](auto simulate) {
        const auto rabbits = random_on_device<float>(n, 8, 12);
        const auto foxes = random_on_device<float>(n, 4, 6);
        const auto changes = zeros_on_device<float>(2 * n);
        const auto run = [&](int days) {
            simulate(rabbits.get(), foxes.get(), changes.get(), changes.get() + n, n, days, stream);
        };
        run(50);
        const std::vector<float> result = downloaded(rabbits.get(), n);
        const double one = median_milliseconds([&] { run(1); });
        std::printf("  a call for a single day takes %.1f us\n", 1000 * one);
        return std::pair(median_milliseconds([&] { run(steps); }), result);
    };
    const auto [before, expected] = measure(launched::simulate);
    const auto [after, result] = measure(replayed::simulate);
    require(result == expected, "cuda_graph");
    report_steps("cuda_graph", n, before, after);
    CUDA_CHECK(cudaStreamDestroy(stream));
}

int main() {
    print_card();
    compare_products("4", 1 << 23, [](int) { return 4; });
    compare_products("256", 1 << 17, [](int) { return 256; });
    compare_products("16, and 65,536 in every 4096th", 1 << 20,
                     [](int row) { return row % 4096 == 0 ? 65'536 : 16; });

    constexpr int side = 2048;
    std::mt19937 random(1);
    time_search("random edges", side * side,
                [&](int, int) { return static_cast<int>(random() % (side * side)); });
    time_search("a square grid", side * side, [](int vertex, int k) {
        const int x = std::clamp(vertex % side + (k == 0) - (k == 1), 0, side - 1);
        const int y = std::clamp(vertex / side + (k == 2) - (k == 3), 0, side - 1);
        return y * side + x;
    });

    for (const int n : {1 << 14, 1 << 24}) compare_barriers(n);
    for (const int n : {1 << 14, 1 << 22}) compare_graphs(n);
}
