#include "running/pipeline.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "simulator/card.hpp"
#include "simulator/limits.hpp"
#include "toolchain/compile_failures.hpp"
#include "toolchain/incremental.hpp"
#include "toolchain/linking.hpp"
#include "toolchain/project/project_build.hpp"
#include "toolchain/resource_usage.hpp"
#include "worker/covered_libraries.hpp"

namespace cudalab {
namespace {

/// The one rule for when a working GPU is not used.
std::optional<std::string> reason_to_spare_gpu(Plan::Subject subject,
                                               const Simulation& simulation) {
    const bool is_answer = subject == Plan::Subject::answer;
    if (simulation.failed_to_build)
        return is_answer ? "the answer does not compile" : "the program does not build";
    // An endless kernel can freeze a display.
    if (std::ranges::any_of(simulation.findings, sim::may_be_endless))
        return is_answer ? "the answer might never end" : "the program might never end";
    // A GPU cannot make up for a check, but a program's output is of use even so.
    if (is_answer && !simulation.is_fully_judged)
        return "the simulator could not vouch for the answer";
    return std::nullopt;
}

/// An exercise that names a card may need any of its limits, and not only its instructions.
bool is_made_for_newer(const Plan& plan, const worker::Gpu& gpu) {
    return plan.subject == Plan::Subject::answer && plan.card != &sim::default_card &&
           gpu.architecture < plan.card->architecture;
}

Flags flags_for(const Plan& plan, const std::string& build, const GpuTarget* gpu) {
    Flags flags;
    if (gpu == nullptr) {
        flags = build == worker::traffic_build ? Compiler::traffic_flags(*plan.card)
                                               : Compiler::simulator_flags(*plan.card);
    } else if (!plan.default_architecture) {
        flags = Compiler::gpu_flags(*gpu);
    }
    if (gpu == nullptr && build == worker::ordinary_build &&
        (plan.subject == Plan::Subject::program || plan.answer_has_main)) {
        // Without it, a huge local array jumps over the end of the stack into other memory.
        flags.insert(flags.end(), {"-Xcompiler", "-fstack-clash-protection"});
        std::ranges::copy(Compiler::host_watching_flags(plan.flags), std::back_inserter(flags));
    }
    const Flags own = gpu == nullptr ? worker::without_covered_libraries(plan.flags) : plan.flags;
    flags.insert(flags.end(), own.begin(), own.end());
    return flags;
}

/// The edited file, if the halves of the code can be compiled apart.
std::optional<std::string> separable_file(const Plan& plan) {
    return plan.sources.units.size() == 1 ? plan.edited_file : std::nullopt;
}

BuildResult result_of(const Compiled& compiled, const SourceMap& sources) {
    if (compiled.artifact) {
        return {.binary = {{*compiled.artifact}},
                .warnings = compile_warnings(compiled.diagnostics, sources),
                .diagnostics = compiled.diagnostics};
    }
    BuildResult result{
        .binary = {.error = first_compile_error(compiled.diagnostics, sources)},
        .obstacles = {missing_header(compiled.diagnostics), compiled.passed_a_limit}};
    if (compiled.why_not_judged) {
        result.unsupported = {.kind = sim::Kind::unsupported,
                              .summary = *compiled.why_not_judged,
                              .locations = result.binary.error.locations};
    }
    return result;
}

std::vector<worker::CoveredLibrary> libraries_called_by(const Builds& builds) {
    std::vector<worker::CoveredLibrary> libraries;
    for (const auto& [name, build] : builds) {
        for (const worker::Artifact& artifact : build.binary.artifacts) {
            if (!artifact.host) continue;
            std::ranges::move(worker::covered_libraries_called_by(read_file(*artifact.host)),
                              std::back_inserter(libraries));
        }
    }
    return libraries;
}

/// Set-up fetches only the libraries' headers. A program's own flags may still lead to one.
std::optional<std::string> missing_real_library(const std::vector<worker::CoveredLibrary>& called,
                                                const Plan& plan, const Builds& for_gpu,
                                                const fs::path& runtime) {
    const bool links_its_own =
        (plan.project || worker::without_covered_libraries(plan.flags) != plan.flags) &&
        for_gpu.at(worker::ordinary_build).binary.exists();
    for (const worker::CoveredLibrary& library : called) {
        if (links_its_own || runtime.is_relative() ||
            fs::exists(runtime.parent_path() / library.file))
            continue;
        return fmt::format("the real {} is not installed: there is no {} in {}", library.name,
                           library.file, runtime.parent_path().string());
    }
    return std::nullopt;
}

}  // namespace

std::optional<std::string> reason_gpu_is_too_old(const Plan& plan, const worker::Gpu& gpu,
                                                 const Builds& for_gpu) {
    const int wanted = plan.card->architecture;
    const auto was_refused = [](const auto& build) {
        return build.second.unsupported && !build.second.obstacles.compiler_passed_a_limit;
    };
    const bool lacks_instructions =
        gpu.architecture < wanted && std::ranges::any_of(for_gpu, was_refused);
    if (!is_made_for_newer(plan, gpu) && !lacks_instructions) return std::nullopt;
    const std::string needs = lacks_instructions ? "the code needs a newer card"
                                                 : fmt::format("the exercise is made for {}.{}",
                                                               wanted / 10, wanted % 10);
    return fmt::format("your {} has compute capability {}.{}, and {}", gpu.name,
                       gpu.architecture / 10, gpu.architecture % 10, needs);
}

Pipeline::Pipeline(const Installation& installation, Devices devices,
                   const Confinement* confinement)
    : installation_(installation),
      confinement_(confinement),
      toolchain_(installation, confinement),
      compiler_(installation, toolchain_) {
    if (devices == Devices::cpu) return;
    gpu_ = std::async(std::launch::async, [this] { return find_gpu(installation_, toolchain_); });
    if (devices == Devices::gpu) gpu_.get().require_usable();
}

const GpuTarget* Pipeline::gpu() const {
    return gpu_.valid() && gpu_.get().usable() ? &gpu_.get() : nullptr;
}

GpuUse Pipeline::run(const Plan& plan, Runner& runner) const {
    // The cache holds what was compiled with the solutions in reach, and a class would flood it.
    const ScratchFolder scratch;
    const auto folder = confinement_ != nullptr ? std::optional(scratch.path()) : std::nullopt;
    std::future<Builds> for_gpu = std::async(std::launch::async, [&] {
        return gpu() != nullptr && !is_made_for_newer(plan, gpu()->gpu) ? build(plan, gpu(), folder)
                                                                        : Builds{};
    });
    const Builds for_simulator = build(plan, nullptr, folder);
    const std::vector<worker::CoveredLibrary> libraries = libraries_called_by(for_simulator);
    // A project may call them from a shared library of its own.
    if (!libraries.empty() || plan.project) installation_.built_stand_ins();
    const Simulation simulation = runner.on_simulator(for_simulator, installation_.simulator());

    if (gpu() == nullptr) return {.why_not = gpu_.valid() ? gpu_.get().gpu.problem : ""};
    if (const auto reason = reason_to_spare_gpu(plan.subject, simulation))
        return {.why_not = *reason};
    const Builds builds = for_gpu.get();
    if (const auto reason = reason_gpu_is_too_old(plan, gpu()->gpu, builds))
        return {.why_not = *reason, .is_too_old = true};
    if (const auto reason = missing_real_library(libraries, plan, builds, gpu_runtime()))
        return {.why_not = *reason};
    const std::shared_lock sharing(gpu_use_);
    if (const auto reason = runner.on_gpu(builds, gpu_runtime())) return {.why_not = *reason};
    return {.name = gpu()->gpu.name};
}

Builds Pipeline::build(const Plan& plan, const GpuTarget* gpu,
                       const std::optional<fs::path>& private_folder) const {
    auto macros_by_build = plan.further_builds;
    if (plan.is_checked || gpu != nullptr) macros_by_build[worker::ordinary_build] = {};
    if (plan.counts_traffic && gpu == nullptr) macros_by_build[worker::traffic_build] = {};

    const std::optional<std::string> edited = separable_file(plan);
    std::map<std::string, std::shared_future<BuildResult>> pending;
    for (const auto& [name, macros] : macros_by_build) {
        Compilation job{plan.sources, "", flags_for(plan, name, gpu), private_folder};
        for (const std::string& macro : macros) job.flags.push_back("-D" + macro);
        const auto first = pending.find(worker::ordinary_build);
        // A program's ordinary host half is built to be watched, which this one's is not.
        if (name == worker::traffic_build && first != pending.end() && edited &&
            !plan.answer_has_main) {
            job.unit = plan.sources.units.front();
            pending[name] =
                std::async(std::launch::async, [&, job, file = *edited, first = first->second] {
                    return result_of(compile_beside(compiler_, job, file,
                                                    [&] { return first.get().binary.artifacts; }),
                                     plan.sources);
                });
            continue;
        }
        pending[name] = std::async(std::launch::async,
                                   [&, job] { return build_one(plan, job, gpu == nullptr); });
    }
    Builds builds;
    for (auto& [name, result] : pending) builds[name] = result.get();
    return builds;
}

sim::ResourceTable Pipeline::count_resources(const Plan& plan) const {
    const ScratchFolder scratch;
    Compilation job{plan.sources, "", Compiler::resource_flags(*plan.card)};
    if (confinement_ != nullptr) job.private_folder = scratch.path();
    std::ranges::copy(worker::without_covered_libraries(plan.flags), std::back_inserter(job.flags));
    if (const auto edited = separable_file(plan)) {
        const Compilation optimised{plan.sources, plan.sources.units.front(),
                                    flags_for(plan, worker::traffic_build, nullptr),
                                    job.private_folder};
        if (const auto code = assemble_device_half(compiler_, optimised, *edited, job.flags))
            return resource_usage_in(code->diagnostics, plan.card->architecture);
    }
    return resource_usage_in(build_one(plan, job, false).diagnostics, plan.card->architecture);
}

BuildResult Pipeline::build_one(const Plan& plan, Compilation job, bool is_for_simulator) const {
    if (plan.project) {
        const BuiltProject built =
            build_project(installation_, toolchain_, *plan.project, job.flags);
        BuildResult result = result_of(built.compiled, plan.sources);
        if (built.failure) result.binary.error = *built.failure;
        result.copy = built.copy;
        result.link_flags = built.link_flags;
        return result;
    }
    if (plan.sources.units.empty()) return {};
    if (const auto edited = separable_file(plan); edited && is_for_simulator) {
        job.unit = plan.sources.units.front();
        return result_of(compile_incrementally(compiler_, job, *edited), plan.sources);
    }
    return result_of(compile_and_link(compiler_, job), plan.sources);
}

}  // namespace cudalab
