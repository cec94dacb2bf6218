/// @file
/// Checks answers: compiles each, runs its tests on the simulator and then on a GPU, and merges
/// the verdicts.
#pragma once

#include <functional>
#include <future>
#include <shared_mutex>

#include "running/judging.hpp"
#include "toolchain/compiler.hpp"

namespace cudalab {

enum class Devices {
    automatic,  ///< The simulator, and a GPU if one works.
    gpu,        ///< The same, but there must be one.
    cpu,        ///< The simulator alone.
};

/// With drawing on, one call on the simulator is recorded: the first that fails, or a telling one.
enum class Drawing { off, on };

class Checker {
public:
    /// @param seed Decides the tests' inputs.
    /// @param confinement For answers that are not trusted. It must outlive this.
    /// @throws ToolError if there is no nvcc, or no GPU when one is required.
    Checker(const Installation& installation, Devices devices, std::uint64_t seed = 1,
            const Confinement* confinement = nullptr);
    Checker(const Checker&) = delete;
    Checker& operator=(const Checker&) = delete;

    CheckResult check(const Exercise& exercise, const fs::path& answer,
                      const HiddenTests& hidden = {}, Drawing drawing = Drawing::off) const;

    /// Times the answer, if a GPU ran it, its results are right and its exercise is about speed.
    void add_timings(CheckResult& result) const;

    using Task = std::pair<const Exercise*, fs::path>;
    /// Checks several side by side. `on_result` is called on this thread, in the tasks' order.
    void check_all(const std::vector<Task>& tasks,
                   const std::function<void(CheckResult)>& on_result) const;

private:
    std::vector<TestOutcome> run_tests(const Exercise& exercise, const HiddenTests& hidden,
                                       labkit::Job job) const;

    Installation installation_;
    const Confinement* confinement_;
    Toolchain toolchain_;
    Compiler compiler_;
    std::uint64_t seed_;
    std::shared_future<GpuTarget> gpu_;  ///< Not valid if no GPU is wanted.
    /// Tests share the GPU, and timing has it to itself.
    mutable std::shared_mutex gpu_use_;
};

}  // namespace cudalab
