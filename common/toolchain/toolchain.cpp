#include "toolchain/toolchain.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <iterator>
#include <mutex>
#include <sstream>

#include "base/cache.hpp"
#include "base/errors.hpp"
#include "toolchain/flag_paths.hpp"

namespace cudalab {
namespace {

std::string variable(const char* name, const char* otherwise) {
    const char* value = std::getenv(name);
    return value != nullptr && *value != '\0' ? value : otherwise;
}

Finished run_with_time_limit(Command command) {
    command.words.insert(command.words.begin(), {"timeout", "--kill-after=2", "120"});
    return run(command);
}

/// The same after a new install of one release. A small program may be a script that adds flags.
std::string identity_of(const fs::path& program) {
    constexpr std::uintmax_t quick_to_read = 4 << 20;
    if (program.empty()) return "none";
    const std::uintmax_t size = fs::file_size(program);
    return fmt::format("{} {}", program.string(),
                       size < quick_to_read ? std::hash<std::string>()(read_file(program)) : size);
}

std::string with_absolute_folders(const std::string& search_path) {
    std::vector<std::string> folders;
    std::istringstream list(search_path);
    for (std::string folder; std::getline(list, folder, ':');) {
        if (!folder.empty()) folders.push_back(fs::absolute(folder));
    }
    return fmt::to_string(fmt::join(folders, ":"));
}

std::string with_absolute_paths(const std::string& flags) {
    std::istringstream text(flags);
    bool has_changed = false;
    const auto absolute = [&](const fs::path& folder) {
        const std::string path = fs::absolute(folder);
        // nvcc would hand these characters to a shell.
        const bool is_plain = path.find_first_of(" \t\n\"'`$\\,") == std::string::npos;
        has_changed |= is_plain;
        return is_plain ? path : folder.string();
    };
    const auto words =
        with_folders_renamed({std::istream_iterator<std::string>(text), {}}, absolute);
    const bool has_quotes = flags.find_first_of("\"'\\") != std::string::npos;
    return has_changed && !has_quotes ? fmt::to_string(fmt::join(words, " ")) : flags;
}

}  // namespace

Toolchain::Toolchain(const Installation& installation, const Confinement* confinement)
    : confinement_(confinement) {
    const std::string folders = with_absolute_folders(
        fmt::format("{}:{}/bin:{}", variable("PATH", "/usr/bin:/bin"),
                    variable("CUDA_HOME", "/usr/local/cuda"), installation.toolchain().string()));
    nvcc_ = find_program("nvcc", folders);
    if (nvcc_.empty()) throw ToolError("there is no nvcc on the PATH. Install the CUDA Toolkit.");
    // conda-forge's nvcc needs the host compiler beside it to come first.
    search_path_ = nvcc_.parent_path().string() + ":" + folders;

    // Several parts of one command want a toolchain, and nvcc need only be asked once.
    static std::mutex one_at_a_time;
    static std::map<std::string, Toolkit> known;
    const std::scoped_lock lock(one_at_a_time);
    const std::string key = stamp_of(nvcc_) + search_path_;
    if (!known.contains(key)) known.emplace(key, ask_for_toolkit());
    toolkit_ = known.at(key);
}

Toolkit Toolchain::ask_for_toolkit() const {
    // Grading needs no cache, and may run without a home.
    const auto cache = has_cache_folder() ? std::optional(Cache()) : std::nullopt;
    const std::string key =
        fmt::format("toolkit {} {} {} {} {}", CUDALAB_CUDA_MAJOR, stamp_of(nvcc_),
                    stamp_of(host_compiler()), search_path_, settings());
    if (const auto known = cache ? cache->find(key) : std::nullopt)
        return toolkit_described_by(known->notes);

    const Finished dry_run = nvcc({"--dryrun", "-E", "-x", "cu", "/dev/null"});
    Toolkit toolkit = toolkit_described_by(dry_run.errors);
    // One that cannot find its host compiler, or is too old for these options, still says this.
    if (toolkit.major == 0) toolkit = toolkit_named_by(nvcc({"--version"}).output);
    if (const auto reason = why_unsupported(toolkit, CUDALAB_CUDA_MAJOR);
        toolkit.major != 0 && reason)
        throw ToolError(
            fmt::format("{} is from CUDA {}, but {}.", nvcc_.string(), toolkit.version, *reason));
    if (toolkit.folder.empty()) {
        throw ToolError(fmt::format(
            "nvcc cannot compile even an empty file on this machine. It needs a g++ that it "
            "supports, on the PATH or named by NVCC_CCBIN. {} says:\n{:.2000}",
            nvcc_.string(), dry_run.errors));
    }
    // A script may start another nvcc each time.
    std::error_code missing;
    Stamps profile;
    if (cache && fs::equivalent(nvcc_, toolkit.folder / "bin/nvcc", missing) &&
        profile.add(toolkit.folder / "bin/nvcc.profile", file_clock_now()))
        cache->store(key, "", dry_run.errors, profile);
    return toolkit;
}

fs::path Toolchain::host_compiler() const {
    return find_program(variable("NVCC_CCBIN", "gcc"), search_path_);
}

Finished Toolchain::nvcc(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), nvcc_);
    return run_with_time_limit({arguments, {}, environment()});
}

Finished Toolchain::compile(Command command, const fs::path& scratch) const {
    command.environment.merge(environment());
    if (confinement_ != nullptr) return confinement_->compile(command, scratch);
    command.environment.merge(settings());
    command.environment.emplace("TMPDIR", scratch);
    // A quarter of a compile is spent on page faults, and a heap of huge pages has fewer.
    command.environment.emplace("GLIBC_TUNABLES",
                                "glibc.malloc.hugetlb=1:glibc.malloc.top_pad=16777216");
    return run_with_time_limit(command);
}

std::map<std::string, std::string> Toolchain::environment() const {
    return {{"PATH", search_path_}, {"LC_ALL", "C"}};
}

std::string Toolchain::identity() const {
    return fmt::format("{} {} {} {} {}", identity_of(nvcc_), identity_of(host_compiler()),
                       toolkit_.folder.string(), toolkit_.version, settings());
}

std::map<std::string, std::string> Toolchain::settings() {
    std::map<std::string, std::string> found;
    for (const char* name : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH",
                             "COMPILER_PATH", "LD_RUN_PATH"})
        found[name] = with_absolute_folders(variable(name, ""));
    for (const char* name : {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS"})
        found[name] = with_absolute_paths(variable(name, ""));
    // nvcc.profile adds to the last five.
    for (const char* name : {"NVCC_CCBIN", "GCC_EXEC_PREFIX", "INCLUDES", "SYSTEM_INCLUDES",
                             "LIBRARIES", "CUDAFE_FLAGS", "PTXAS_FLAGS"})
        found[name] = variable(name, "");
    std::erase_if(found, [](const auto& setting) { return setting.second.empty(); });
    return found;
}

GpuTarget target_for(worker::Gpu gpu, const std::string& architectures) {
    int best = 0;
    for (const int architecture : architectures_in(architectures)) {
        if (architecture <= gpu.architecture) best = std::max(best, architecture);
    }
    if (best == 0) {
        gpu.problem = fmt::format("this nvcc is too new for the {}; install CUDA 12", gpu.name);
        return {gpu};
    }
    // Machine code suits later cards of its generation. For a newer one, the driver compiles PTX.
    const bool same_generation = best / 10 == gpu.architecture / 10;
    return {gpu,
            fmt::format("arch=compute_{0},code={1}_{0}", best, same_generation ? "sm" : "compute")};
}

void GpuTarget::require_usable() const {
    if (!usable()) throw ToolError("no usable GPU: " + gpu.problem + ".");
}

GpuTarget find_gpu(const Installation& installation, const Toolchain& toolchain) {
    const Finished probe = run(
        {{"timeout", "--kill-after=2", "60", installation.worker(), toolchain.runtime_library()}});
    if (probe.status != 0) return {{.problem = "the NVIDIA driver crashed or hung while starting"}};
    const worker::Gpu gpu = worker::parse_gpu(probe.output);
    return gpu.problem.empty() ? target_for(gpu, toolchain.nvcc({"--list-gpu-code"}).output)
                               : GpuTarget{gpu};
}

}  // namespace cudalab
