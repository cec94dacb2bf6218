#include "sandbox/sandbox.hpp"

#include <fmt/format.h>

#include "base/errors.hpp"
#include "base/exit_status.hpp"
#include "base/text.hpp"
#include "sandbox/paths.hpp"
#include "toolchain/messages.hpp"
#include "worker/program_request.hpp"
#include "worker/worker_process.hpp"

namespace cudalab {
namespace {

/// A test limits each call. This is for threads that an answer leaves running between calls.
constexpr unsigned worker_seconds = 600;
constexpr std::uintmax_t least_free_disk = 16 << 20;

/// The grader's variables that choose a compiler or a card. No other is passed on.
constexpr std::array inherited{"LD_LIBRARY_PATH",   "NVCC_CCBIN",           "NVCC_PREPEND_FLAGS",
                               "NVCC_APPEND_FLAGS", "CUDA_VISIBLE_DEVICES", "CUDA_DEVICE_ORDER"};

template <typename Items>
void append(Items& to, const Items& more) {
    to.insert(to.end(), more.begin(), more.end());
}

bool ran_out_of_memory(const Finished& finished) {
    // The second is what the confiner says.
    return messages::crash_or_lack_of_memory.is_in(finished.errors) ||
           finished.errors.find("MiB of memory") != std::string::npos;
}

/// Copies the worker and what it loads to where any user can run them.
void copy_worker(const Installation& installation, const fs::path& prefix) {
    const fs::path folder = Installation(prefix).worker().parent_path();
    fs::create_directories(folder);
    Paths files{installation.worker(), installation.built_runner(), installation.simulator(),
                installation.stand_ins()};
    append(files, libraries_of(files));
    for (const fs::path& file : files)
        fs::copy_file(file, folder / file.filename(), fs::copy_options::skip_existing);
    using enum fs::perms;
    for (const fs::path& path : fs::recursive_directory_iterator(prefix))
        fs::permissions(path, owner_all | others_read | others_exec);
    fs::permissions(prefix, owner_all | others_exec);
}

/// Whether the sandbox did not start, or the machine ended one of the compiler's programs.
bool machine_is_to_blame(const Finished& finished) {
    return was_ended_from_outside(finished.status) || Pattern("^bwrap: ").is_in(finished.errors) ||
           messages::killed_from_outside.is_in(finished.errors);
}

}  // namespace

const std::map<std::string, Isolation>& isolation_names() {
    using enum Isolation;
    static const std::map<std::string, Isolation> names{{"auto", automatic},
                                                        {"bubblewrap", bubblewrap},
                                                        {"landlock", landlock},
                                                        {"user", user},
                                                        {"none", none}};
    return names;
}

Sandbox::Sandbox(const Installation& installation, const SandboxOptions& options)
    : installation_(installation), options_(options), toolchain_(installation, this) {
    append(options_.secrets, workbook_secrets(installation));
    std::erase(options_.secrets, fs::path());
    for (fs::path& secret : options_.secrets) {
        std::error_code closed_to_us;
        const fs::path real = fs::weakly_canonical(fs::absolute(secret), closed_to_us);
        if (!closed_to_us) secret = real;
    }
    // The driver makes its devices when it is first used, which it cannot do confined.
    if (options.gpu) find_gpu(installation, toolchain_).require_usable();

    Paths shared = toolchain_paths(installation, toolchain_);
    append(shared, options.readable);
    append(shared, libraries_of({installation.confiner()}));
    for_compiler_ = without_secrets(shared, options_.secrets);
    const Paths programs{installation.worker(), installation.built_runner(),
                         installation.simulator(), installation.built_stand_ins()};
    append(shared, programs);
    append(shared, libraries_of(programs));
    for_worker_ = without_secrets(shared, options_.secrets);

    using enum Isolation;
    std::string reasons;
    for (const Isolation candidate : {bubblewrap, landlock, user, none}) {
        if (options.isolation == automatic ? candidate == none : candidate != options.isolation)
            continue;
        try {
            adopt(candidate);
            return;
        } catch (const std::runtime_error& error) {
            reasons += fmt::format("\n  {}: {:.2000}", name(), trimmed(error.what()));
        }
    }
    throw ToolError(fmt::format(
        "submissions cannot be isolated on this machine.{}\nIf you trust every one of them with "
        "your account, add --isolation none.",
        reasons));
}

std::string Sandbox::name() const {
    return std::ranges::find(isolation_names(), isolation_,
                             [](const auto& entry) { return entry.second; })
        ->first;
}

void Sandbox::adopt(Isolation isolation) {
    isolation_ = isolation;
    if (isolation == Isolation::bubblewrap) {
        // The system's comes first, because some systems let only that one make namespaces.
        bubblewrap_ = find_program("bwrap", "/usr/bin:" + toolchain_.search_path());
        if (bubblewrap_.empty()) throw ToolError("bwrap is not installed");
    }
    if (isolation == Isolation::user) copy_worker(installation_, copies_.emplace().path());
    try_compiling();
    try_worker(true);
    if (options_.gpu) try_worker(false);
}

void Sandbox::try_compiling() const {
    const ScratchFolder scratch;
    replace_file(scratch.path() / "probe.cu", "#include <cstdio>\n");
    const Finished finished = toolchain_.compile(
        {{toolchain_.path(), "-E", "probe.cu", "-o", "probe.ii"}, scratch.path()}, scratch.path());
    if (finished.status != 0) throw ToolError("nvcc fails there: " + finished.errors);
}

void Sandbox::try_worker(bool simulated) const {
    const ScratchFolder scratch;
    fs::create_directory(scratch.path() / "source");
    worker::Job job{
        .simulated = simulated,
        .worker = installation_.worker(),
        .runtime = simulated ? installation_.simulator().string() : toolchain_.runtime_library(),
        .source_folder = scratch.path() / "source"};
    confine(job);
    const worker::WorkerProcess started(job, {});
}

Finished Sandbox::compile(const Command& command, const fs::path& scratch) const {
    Cell cell{"compiler",    scratch, command.folder,     options_.compile_seconds,
              for_compiler_, {},      command.environment};
    cell.environment["TMPDIR"] = scratch;
    for (const fs::path& entry : Paths(fs::directory_iterator(scratch), {})) {
        if (!fs::is_symlink(entry)) continue;
        const fs::path target = fs::canonical(entry);
        fs::remove(entry);
        if (isolation_ == Isolation::user) {
            fs::copy(target, entry, fs::copy_options::recursive);
        } else {
            // Links on the way to it would be missing inside.
            fs::create_symlink(target, entry);
            cell.readable.push_back(target);
        }
    }

    Command confined{launcher(cell), command.folder};
    append(confined.words, command.words);
    std::unique_lock turn(turn_to_compile_, std::defer_lock);
    if (options_.memory_is_scarce) turn.lock();
    Finished finished = run(confined);
    if (finished.status == 0) return finished;
    if (options_.memory_is_scarce && ran_out_of_memory(finished)) {
        throw ToolError(fmt::format("nvcc needs more than the {} MiB that this machine can give it",
                                    options_.memory_mib));
    }
    if (finished.status == over_limit_status) {
        const std::string errors = finished.errors.substr(0, finished.errors.size() - 1);
        return {
            finished.status, "",
            fmt::format("nvcc was stopped, because it {}.", errors.substr(errors.rfind('\n') + 1))};
    }
    if (fs::space(scratch).available < least_free_disk)
        throw ToolError("there is no room to compile in " + scratch.parent_path().string());
    if (machine_is_to_blame(finished)) {
        throw ToolError(finished.errors.empty() ? "something outside ended nvcc"
                                                : trimmed(finished.errors));
    }
    return finished;
}

void Sandbox::confine(worker::Job& job) const {
    Cell cell{job.simulated ? "simulator" : "gpu", worker::worker_folder, worker::worker_folder,
              worker_seconds, for_worker_};
    cell.writes_files = worker::runs_programs(job);
    if (!job.simulated) {
        append(cell.readable, without_secrets(driver_paths(), {}));
        cell.devices = driver_devices();
        cell.environment["CUDA_CACHE_DISABLE"] = "1";
    }
    if (isolation_ == Isolation::user && copies_) {
        const Installation copy(copies_->path());
        job.worker = cell.writes_files ? copy.runner() : copy.worker();
        if (job.simulated) job.runtime = copy.simulator();
    }
    job.launcher = launcher(cell);
}

std::vector<std::string> Sandbox::launcher(const Cell& cell) const {
    std::vector<std::string> words;
    if (isolation_ == Isolation::bubblewrap) words = bubblewrap_words(cell);
    append(words, {installation_.confiner(), "--mechanism", name(), "--role", cell.role,
                   "--scratch", cell.scratch, "--memory", std::to_string(options_.memory_mib),
                   "--seconds", std::to_string(cell.seconds)});
    if (cell.writes_files) append(words, {"--files", "written"});
    const auto add_each = [&](const char* option, const Paths& paths) {
        for (const fs::path& path : paths) append(words, {option, path});
    };
    if (isolation_ == Isolation::landlock) {
        add_each("--read", cell.readable);
        add_each("--device", plain_devices());
        add_each("--device", cell.devices);
    }
    if (isolation_ == Isolation::user) add_each("--secret", options_.secrets);

    auto environment = cell.environment;
    environment.insert({{"HOME", "."}, {"TMPDIR", "."}});
    for (const char* name : inherited) {
        if (const char* value = std::getenv(name)) environment.emplace(name, value);
    }
    for (const auto& [name, value] : environment)
        append(words, {"--set", fmt::format("{}={}", name, value)});
    words.emplace_back("--");
    return words;
}

std::vector<std::string> Sandbox::bubblewrap_words(const Cell& cell) const {
    // The confiner is the first process, so that no unfiltered one shares the namespaces.
    std::vector<std::string> words{
        bubblewrap_,  "--unshare-all", "--unshare-user", "--as-pid-1", "--die-with-parent",
        "--cap-drop", "ALL",           "--proc",         "/proc"};
    const auto bind_each = [&](const char* option, const Paths& paths) {
        for (const fs::path& path : paths) {
            if (!path.string().starts_with("/proc/")) append(words, {option, path, path});
        }
    };
    bind_each("--ro-bind", cell.readable);
    bind_each("--ro-bind", {installation_.confiner()});
    bind_each("--dev-bind", plain_devices());
    bind_each("--dev-bind", cell.devices);
    bind_each("--bind", {cell.scratch});
    append(words, {"--remount-ro", "/", "--chdir", cell.folder, "--"});
    return words;
}

}  // namespace cudalab
