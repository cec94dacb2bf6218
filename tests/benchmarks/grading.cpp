// Grades generated classes, checks every mark, and compares the time with that of `nvcc -c`.
//
//   grading_benchmark [STUDENTS...] [--marks-only | --sample] [OPTIONS OF cudalab grade...]
//
// --marks-only leaves out `nvcc -c`. --sample gives it about 200 files at most, and scales the
// time.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <atomic>
#include <fstream>
#include <future>
#include <reproc++/reproc.hpp>
#include <thread>

#include "base/errors.hpp"
#include "grading/generated_class.hpp"
#include "toolchain/toolchain.hpp"

using namespace cudalab;
using namespace cudalab::testing;

namespace {

using Clock = std::chrono::steady_clock;

const Installation installation = Installation::own();
const unsigned jobs = std::max(std::thread::hardware_concurrency(), 1U);

enum class Baseline { none, sample, all };

struct Cost {
    double seconds = 0;
    double own_mib = 0;  ///< The most that the grader itself held.
    double all_mib = 0;  ///< The same with all that it started, sampled four times a second.
};

double seconds_since(Clock::time_point start) {
    return std::chrono::duration<double>(Clock::now() - start).count();
}

void sample_memory(int grader, Cost& cost) {
    std::map<int, int> parents;
    std::map<int, double> mib;
    for (const fs::path& folder : fs::directory_iterator("/proc")) {
        const int process = std::atoi(folder.filename().c_str());  // NOLINT: 0 is no process.
        std::ifstream status(folder / "status");
        for (std::string line; process != 0 && std::getline(status, line);) {
            if (line.starts_with("PPid:")) parents[process] = std::stoi(line.substr(5));
            if (line.starts_with("VmRSS:")) mib[process] = std::stod(line.substr(6)) / 1024;
        }
    }
    double all = 0;
    for (auto [process, held] : mib) {
        int ancestor = process;
        while (ancestor > 1 && ancestor != grader) ancestor = parents[ancestor];
        if (ancestor == grader) all += held;
    }
    cost.own_mib = std::max(cost.own_mib, mib[grader]);
    cost.all_mib = std::max(cost.all_mib, all);
}

Cost grade(const fs::path& folder, const std::vector<std::string>& options) {
    static const fs::path program =
        fs::canonical("/proc/self/exe").parent_path() / "../bin/cudalab";
    std::vector<std::string> words{program, "grade",          folder / "class",
                                   "--out", folder / "marks", "--lab",
                                   "01",    "--jobs",         std::to_string(jobs)};
    words.insert(words.end(), options.begin(), options.end());
    if (std::ranges::count(words, "--device") == 0) words.insert(words.end(), {"--device", "cpu"});
    const std::string log = folder / "log";
    reproc::options logged;
    logged.redirect.out.path = log.c_str();
    logged.redirect.err.type = reproc::redirect::parent;

    Cost cost;
    const Clock::time_point start = Clock::now();
    reproc::process grader;
    if (const auto error = grader.start(words, logged)) throw std::system_error(error);
    while (grader.wait(reproc::milliseconds(250)).second) sample_memory(grader.pid().first, cost);
    cost.seconds = seconds_since(start);
    if (grader.wait(reproc::infinite).first != 0) throw ToolError(read_file(log));
    return cost;
}

/// Leaves out the files that the grader does not compile either.
/// @param step 1 for every file, 2 for every other one, and so on.
/// @return The seconds that all the files took, or would take.
double compile_all(std::vector<InventedAnswer> answers, const fs::path& folder, std::size_t step) {
    std::erase_if(answers, [](const InventedAnswer& each) { return !each.is_compiled; });
    const std::size_t count = answers.size() / step;
    const Toolchain toolchain(installation);
    const std::string headers = "-I" + installation.include_folders().front().string();
    std::atomic<std::size_t> next = 0;
    const auto compile = [&] {
        for (std::size_t at = next++; at < count; at = next++) {
            if (at % 100 == 0) fmt::print(stderr, "{} of {} files, with nvcc -c\n", at, count);
            const InventedAnswer& answer = answers[at * step];
            const Finished finished = run(
                {{toolchain.path(), "-c", headers, answer.file(), "-o", fmt::format("../{}.o", at)},
                 folder / "class"});
            if (finished.status != 0 && answer.sort != Sort::uncompilable)
                fmt::print("  nvcc -c failed on {}: {}\n", answer.file().string(), finished.errors);
        }
    };
    const Clock::time_point start = Clock::now();
    std::vector<std::future<void>> threads(jobs);
    for (auto& thread : threads) thread = std::async(std::launch::async, compile);
    for (auto& thread : threads) thread.get();
    return seconds_since(start) * static_cast<double>(answers.size()) / static_cast<double>(count);
}

/// Returns whether every mark was right.
bool measure(int students, Baseline baseline, const std::vector<std::string>& options) {
    const std::vector<InventedAnswer> answers =
        invent_class(Catalogue(installation.labs(), installation.solutions()), students);
    std::vector<InventedAnswer> that_end = answers;
    std::erase_if(that_end, [](const InventedAnswer& each) { return each.sort == Sort::looping; });
    const ScratchFolder scratch;
    const fs::path& folder = scratch.path();
    fmt::print("{} students, {} files to compile, {} jobs\n", students,
               std::ranges::count_if(that_end, &InventedAnswer::is_compiled), jobs);

    hand_in(that_end, folder / "class");
    const Cost cost = grade(folder, options);
    fmt::print("  grading               {:7.1f} s, {:.3f} s a student\n", cost.seconds,
               cost.seconds / students);
    fmt::print("  peak memory           {:7.1f} MiB, and {:.0f} MiB with compilers and workers\n",
               cost.own_mib, cost.all_mib);
    hand_in(answers, folder / "class");
    fmt::print("  {:3} endless answers   {:7.1f} s more\n", answers.size() - that_end.size(),
               grade(folder, options).seconds);
    fmt::print("  regrading, unchanged  {:7.1f} s\n", grade(folder, options).seconds);

    const std::vector<std::string> faults = wrong_marks(answers, folder / "marks/grades.csv");
    if (faults.empty()) {
        fmt::print("  all {} marks are as expected\n", answers.size());
    } else {
        fmt::print("  WRONG: {}\n{}", fmt::join(faults, "\n  WRONG: "),
                   read_file(folder / "marks/review.csv"));
    }
    if (baseline != Baseline::none) {
        const std::size_t step = baseline == Baseline::sample ? that_end.size() / 250 + 1 : 1;
        const double plain = compile_all(that_end, folder, step);
        fmt::print("  nvcc -c               {:7.1f} s{}, so grading takes {:.2f} times as long\n",
                   plain, step == 1 ? "" : fmt::format(" (scaled from 1 file in {})", step),
                   cost.seconds / plain);
    }
    return faults.empty();
}

}  // namespace

int main(int argc, char** argv) try {
    std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
    std::vector<std::string> options(argv + 1, argv + argc);
    Baseline baseline = std::erase(options, "--sample") != 0 ? Baseline::sample : Baseline::all;
    if (std::erase(options, "--marks-only") != 0) baseline = Baseline::none;
    std::vector<int> sizes;
    for (; !options.empty() && !options.front().starts_with('-'); options.erase(options.begin()))
        sizes.push_back(std::stoi(options.front()));
    if (sizes.empty()) sizes = {30, 300};
    bool all_right = true;
    for (const int students : sizes) all_right &= measure(students, baseline, options);
    return all_right ? 0 : 1;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 3;
}
