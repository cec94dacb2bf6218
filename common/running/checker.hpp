/// @file
/// Checks answers: sends each through the pipeline with its exercise's tests, and merges the
/// verdicts of the simulator and the GPU.
#pragma once

#include <functional>

#include "running/judging.hpp"
#include "running/pipeline.hpp"

namespace cudalab {

struct CheckSettings {
    HiddenTests hidden;
    /// Record one call on the simulator: the first that fails, or a telling one.
    bool draws = false;
    bool prefers_large_call = false;  ///< For that recording, since it is to be profiled.
    /// Time the answer, if a GPU ran it, its results are right and its exercise is about speed.
    bool times = false;
    bool measures_overruns = false;  ///< See worker::Job.
};

class Checker {
public:
    /// @param seed Decides the tests' inputs.
    /// @param confinement For answers that are not trusted. It must outlive this.
    /// @throws ToolError if there is no nvcc, or no GPU when one is required.
    Checker(const Installation& installation, Devices devices, std::uint64_t seed = 1,
            const Confinement* confinement = nullptr)
        : pipeline_(installation, devices, confinement), seed_(seed) {}

    /// @param file The answer: a file, or a folder.
    CheckResult check(const Exercise& exercise, const fs::path& file,
                      const CheckSettings& settings = {}) const;

    using Task = std::pair<const Exercise*, fs::path>;
    /// Checks several side by side. `on_result` is called on this thread, in the tasks' order.
    void check_all(const std::vector<Task>& tasks, const CheckSettings& settings,
                   const std::function<void(CheckResult)>& on_result) const;

private:
    Pipeline pipeline_;
    std::uint64_t seed_;
};

}  // namespace cudalab
