// Times `./cudalab check`, launcher included, against plain nvcc building the smallest program.
//
//   verdict_benchmark [EXERCISE...]
#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <map>

#include "base/errors.hpp"
#include "course/catalogue.hpp"
#include "toolchain/toolchain.hpp"

using namespace cudalab;

namespace {

using Clock = std::chrono::steady_clock;

constexpr const char* smallest_program = R"(#include <cstdio>
__global__ void number(int* cells) { cells[threadIdx.x] = threadIdx.x; }
int main() { int* cells; cudaMalloc(&cells, 256); number<<<1, 64>>>(cells); cudaFree(cells); }
)";

double seconds_for(const Command& command, int status = 0) {
    const Clock::time_point start = Clock::now();
    const Finished finished = run(command);
    if (finished.status != status) throw ToolError(finished.output + finished.errors);
    return std::chrono::duration<double>(Clock::now() - start).count();
}

/// A change inside the first kernel, or at the end of a file that has none.
std::string with_kernel_edit(std::string source) {
    const std::size_t kernel = source.find("\n__global__");
    if (kernel == std::string::npos && !source.starts_with("__global__"))
        return source + "int edited;\n";
    const std::size_t body = source.find('{', kernel == std::string::npos ? 0 : kernel) + 1;
    return source.insert(body, R"( asm volatile("// edited");)");
}

/// By what is timed, in the order of printing, and then by exercise.
using Ratios = std::vector<std::pair<const char*, std::multimap<double, std::string>>>;

Ratios measure(const Installation& installation, const std::vector<const Exercise*>& exercises) {
    const Toolchain toolchain(installation);
    const ScratchFolder scratch;
    const fs::path answer = scratch.path() / "answer.cu";
    replace_file(scratch.path() / "smallest.cu", smallest_program);

    Ratios ratios{{"A right answer again", {}},
                  {"An edit inside a kernel", {}},
                  {"An edit that moves every line", {}},
                  {"A wrong answer again", {}}};
    for (const Exercise* exercise : exercises) {
        // No earlier run has left this text in the cache.
        const std::string mark =
            fmt::format("// {}\n", std::chrono::system_clock::now().time_since_epoch().count());
        const auto check = [&](const std::string& text, int status = 0) {
            replace_file(answer, text + mark);
            return seconds_for({{installation.checkout() / "cudalab", "check", exercise->name,
                                 "--file", answer, "--device", "cpu"}},
                               status);
        };
        const std::string solution = read_file(exercise->solution);
        const std::string starter = read_file(exercise->starter);
        const auto check_again = [&](const std::string& text, int status) {
            check(text, status);
            return check(text, status);
        };
        const std::array seconds{check_again(solution, 0), check(with_kernel_edit(solution)),
                                 check("\n" + solution), check_again(starter, 1)};
        const double baseline = seconds_for({{toolchain.path(), "smallest.cu"},
                                             scratch.path(),
                                             {{"PATH", toolchain.search_path()}}});
        for (std::size_t at = 0; at < seconds.size(); ++at)
            ratios[at].second.emplace(seconds.at(at) / baseline, exercise->name);
        fmt::print(stderr, "{:20} nvcc {:.2f} s; {:.2f} {:.2f} {:.2f} {:.2f} s\n", exercise->name,
                   baseline, seconds[0], seconds[1], seconds[2], seconds[3]);
    }
    return ratios;
}

}  // namespace

int main(int argc, char** argv) try {
    const Installation installation = Installation::own();
    const Catalogue catalogue(installation.labs(), installation.solutions());
    std::vector<const Exercise*> exercises;
    for (int at = 1; at < argc; ++at) exercises.push_back(&catalogue.exercise(argv[at]));
    if (argc == 1) {
        for (const Exercise& exercise : catalogue.exercises()) {
            if (!exercise.is_folder()) exercises.push_back(&exercise);
        }
    }
    for (const auto& [what, sorted] : measure(installation, exercises)) {
        const auto median = std::next(sorted.begin(), std::ssize(sorted) / 2);
        fmt::print("{:30} median {:.2f}x, slowest {:.2f}x ({})\n", what, median->first,
                   sorted.rbegin()->first, sorted.rbegin()->second);
    }
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
