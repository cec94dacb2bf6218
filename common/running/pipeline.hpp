/// @file
/// The one way from sources to a run: build them, run them on the simulator, and then on a GPU if
/// that is safe. An exercise and a whole program differ only in their Runner.
#pragma once

#include <future>
#include <shared_mutex>

#include "running/result.hpp"
#include "simulator/kernel_resources.hpp"
#include "toolchain/compiler.hpp"
#include "toolchain/diagnostics.hpp"
#include "toolchain/project/project_copy.hpp"

namespace cudalab {

enum class Devices {
    automatic,  ///< The simulator, and a GPU if one works.
    gpu,        ///< The same, but there must be one.
    cpu,        ///< The simulator alone.
};

/// What to build.
struct Plan {
    enum class Subject { answer, program };

    Subject subject = Subject::answer;
    SourceMap sources;  ///< Several units are linked into one artifact.
    /// If set, its own command builds it, and `sources` has no units.
    std::optional<Project> project;
    Flags flags;
    /// Further builds by name, each with its `NAME` or `NAME=VALUE` macros.
    std::map<std::string, std::vector<std::string>> further_builds;
    bool counts_traffic = false;  ///< Whether the simulator also needs an optimised build.
    bool is_checked = true;       ///< If not, the simulator needs only that one.
    /// The file that a learner is editing, if its host half is worth keeping between runs.
    std::optional<std::string> edited_file;
    /// Compile for the GPU as a bare `nvcc` would, and not for the card that is there.
    bool default_architecture = false;
    const sim::Card* card = &sim::default_card;
    /// Whether an answer has its own `main`, and so is built for the runner as a program is.
    bool answer_has_main = false;
};

struct BuildResult {
    worker::Binary binary;
    std::vector<CompileWarning> warnings;
    /// Set if it failed with no evidence against the code.
    std::optional<sim::Finding> unsupported;
    BuildObstacles obstacles;
    /// For a project: where it was built and must run, and the flags that it was linked with.
    /// @{
    std::shared_ptr<const ProjectCopy> copy;
    std::string link_flags;
    /// @}
    std::string diagnostics;
};

using Builds = std::map<std::string, BuildResult>;

/// What the simulator's run means for a GPU's.
struct Simulation {
    bool failed_to_build = false;
    std::vector<sim::Finding> findings;
    bool is_fully_judged = true;
};

/// Runs what was built, in workers that load the given runtime.
class Runner {
public:
    virtual ~Runner() = default;

    virtual Simulation on_simulator(const Builds& builds, const std::string& runtime) = 0;
    /// @return Why it could not run there, if it could not.
    virtual std::optional<std::string> on_gpu(const Builds& builds, const std::string& runtime) = 0;
};

struct GpuUse {
    std::string name;     ///< Empty if no GPU ran the code.
    std::string why_not;  ///< Empty if one did, or none was wanted.
    bool is_too_old = false;
};

/// Why the simulator must judge alone, if a GPU that works is too old for a plan.
/// @param for_gpu What came of building for it, if that was tried.
std::optional<std::string> reason_gpu_is_too_old(const Plan& plan, const worker::Gpu& gpu,
                                                 const Builds& for_gpu);

/// Safe to use from several threads at once.
class Pipeline {
public:
    /// @param confinement For code that is not trusted. It must outlive this.
    /// @throws ToolError if there is no nvcc, or no GPU when one is required.
    Pipeline(const Installation& installation, Devices devices,
             const Confinement* confinement = nullptr);

    GpuUse run(const Plan& plan, Runner& runner) const;

    /// @param gpu What to compile for; null for the simulator.
    /// @param private_folder As in Compilation.
    Builds build(const Plan& plan, const GpuTarget* gpu,
                 const std::optional<fs::path>& private_folder = {}) const;

    /// What ptxas gives each kernel of an optimised build, for the simulated card. It lacks those
    /// that cannot be built so.
    sim::ResourceTable count_resources(const Plan& plan) const;

    /// Null unless one is wanted, and works.
    const GpuTarget* gpu() const;
    const std::string& gpu_runtime() const { return toolchain_.runtime_library(); }
    /// Keeps all other runs off the GPU.
    std::unique_lock<std::shared_mutex> reserve_gpu() const { return std::unique_lock(gpu_use_); }

    const Installation& installation() const { return installation_; }
    const Confinement* confinement() const { return confinement_; }

private:
    BuildResult build_one(const Plan& plan, Compilation job, bool is_for_simulator) const;

    Installation installation_;
    const Confinement* confinement_;
    Toolchain toolchain_;
    Compiler compiler_;
    std::shared_future<GpuTarget> gpu_;  ///< Not valid if no GPU is wanted.
    mutable std::shared_mutex gpu_use_;
};

}  // namespace cudalab
