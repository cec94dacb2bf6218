// Times three kernels on the simulator with every check on, and again with ten times the threads.
// If Oclgrind is installed, it runs them too, with its own checks on. That takes a few minutes.
//
//   simulator_benchmark [--simulator-only]
#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <sstream>

#include "base/errors.hpp"
#include "base/installation.hpp"
#include "base/process.hpp"

using namespace cudalab;

namespace {

constexpr unsigned elements = 1 << 20;
constexpr unsigned side = 256;
constexpr std::size_t repeats = 5;

struct Workload {
    std::string kernel;
    std::string title;
    /// The rest is in the words of Oclgrind's simulation files.
    std::string threads;
    std::string block;
    std::string arguments;
};

struct Cost {
    double seconds = 0;
    double mebibytes = 0;
};

fs::path kernels() {
    return Installation::own().checkout() / "tests/benchmarks/kernels";
}

std::vector<Workload> workloads() {
    const auto three_arrays = [](unsigned floats, unsigned last_argument) {
        return fmt::format(
            "<size={0} fill=1>\n<size={0} fill=2>\n<size={0} noinit>\n<size=4 fill={1}>\n",
            floats * sizeof(float), last_argument);
    };
    std::string values = fmt::format("<size={}>\n", elements);
    for (unsigned index = 0; index < elements; ++index)
        values += fmt::format("{}\n", index * 2654435761U >> 24);
    const std::string in_line = fmt::format("{} 1 1", elements);
    return {{"add", "vector add, 2^20", in_line, "256 1 1", three_arrays(elements, elements)},
            {"multiply", "tiled matmul, 256 x 256", fmt::format("{0} {0} 1", side), "16 16 1",
             three_arrays(side * side, side)},
            {"histogram", "histogram, 2^20", in_line, "256 1 1",
             fmt::format("{}<size=1024 fill=0>\n<size=4 fill={}>\n", values, elements)}};
}

/// The run with the median time.
Cost simulate(const Workload& workload, int scale) {
    std::vector<Cost> costs(repeats);
    for (Cost& cost : costs) {
        const Finished finished =
            run({{Installation::own().program(), "run", kernels() / "workloads.cu", "--device",
                  "cpu", "--", workload.kernel, std::to_string(scale)}});
        if (finished.status != 0) throw ToolError(workload.kernel + " failed: " + finished.errors);
        std::istringstream(finished.output) >> cost.seconds >> cost.mebibytes;
        cost.mebibytes /= 1024;
    }
    std::ranges::sort(costs, {}, &Cost::seconds);
    return costs[repeats / 2];
}

bool has_oclgrind() {
    try {
        return run({{"oclgrind-kernel", "--version"}}).status == 0;
    } catch (const ToolError&) {
        return false;
    }
}

double oclgrind_process_seconds(const Workload& workload, const std::string& threads) {
    const ScratchFolder scratch;
    const fs::path file = scratch.path() / "workload.sim";
    replace_file(file, fmt::format("workloads.cl\n{}\n{}\n{}\n{}", workload.kernel, threads,
                                   workload.block, workload.arguments));
    const auto start = std::chrono::steady_clock::now();
    const Finished finished =
        run({{"oclgrind-kernel", "--data-races", "--uninitialized", file}, kernels()});
    if (finished.status != 0 || !finished.errors.empty())
        throw ToolError("Oclgrind failed: " + finished.errors);
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// A run of one block stands for compiling the kernel and reading its input.
double oclgrind_seconds(const Workload& workload) {
    const double set_up = oclgrind_process_seconds(workload, workload.block);
    return oclgrind_process_seconds(workload, workload.threads) - set_up;
}

}  // namespace

int main(int argc, char** argv) try {
    const bool simulator_only = argc == 2 && std::string_view(argv[1]) == "--simulator-only";
    if (argc > 1 && !simulator_only)
        throw UsageError("usage: simulator_benchmark [--simulator-only]");
    const bool compares = !simulator_only && has_oclgrind();
    if (!simulator_only && !compares) fmt::print("Oclgrind is not installed, and is left out.\n");

    for (const Workload& workload : workloads()) {
        const Cost cost = simulate(workload, 1);
        const Cost tenfold = simulate(workload, 10);
        fmt::print("{}\n  simulator: {:.4f} s in the kernel, {:.0f} MiB at the peak\n",
                   workload.title, cost.seconds, cost.mebibytes);
        fmt::print("  ten times the threads: {:.1f}x the time, {:.1f}x the memory\n",
                   tenfold.seconds / cost.seconds, tenfold.mebibytes / cost.mebibytes);
        if (!compares) continue;
        const double peer = oclgrind_seconds(workload);
        fmt::print("  Oclgrind: {:.2f} s, {:.0f}x as long\n", peer, peer / cost.seconds);
    }
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
