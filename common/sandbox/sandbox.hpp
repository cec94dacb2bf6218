/// @file
/// Isolation: what a submission may touch while it compiles and runs, and what enforces that here.
#pragma once

#include <mutex>
#include <optional>

#include "toolchain/toolchain.hpp"

namespace cudalab {

enum class Isolation {
    automatic,  ///< The first of the next three that works.
    bubblewrap,
    landlock,
    user,  ///< Another uid, for root in a container that allows neither of those.
    none,  ///< Limits alone.
};

/// By the names that users give them.
const std::map<std::string, Isolation>& isolation_names();

struct SandboxOptions {
    Isolation isolation = Isolation::automatic;
    bool gpu = false;
    /// What must be out of reach, besides the workbook's own labs, solutions, tests and cache.
    std::vector<fs::path> secrets;
    /// What an unusual toolchain needs to read.
    std::vector<fs::path> readable;
    unsigned memory_mib = 2048;
    unsigned compile_seconds = 60;
    /// The memory limit is all that the machine has, and not the instructor's choice. Compiles then
    /// take turns, and one that runs out is the machine's fault: CUB alone can need more.
    bool memory_is_scarce = false;
};

/// Safe to use from several threads at once.
class Sandbox : public Confinement {
public:
    /// Tries out the mechanisms, by running nvcc and a worker under each until one works.
    /// @throws ToolError with the reasons, if none does.
    Sandbox(const Installation& installation, const SandboxOptions& options);

    /// The mechanism in use, as isolation_names() has it.
    std::string name() const;

    Finished compile(const Command& command, const fs::path& scratch) const override;
    void confine(worker::Job& job) const override;

private:
    /// One run of the confiner.
    struct Cell {
        std::string role;
        fs::path scratch;
        fs::path folder;
        unsigned seconds = 0;
        std::vector<fs::path> readable;
        std::vector<fs::path> devices;
        std::map<std::string, std::string> environment;
        bool writes_files = false;  ///< It is a program, whose files are among its results.
    };

    void adopt(Isolation isolation);
    void try_compiling() const;
    void try_worker(bool simulated) const;
    std::vector<std::string> launcher(const Cell& cell) const;
    std::vector<std::string> bubblewrap_words(const Cell& cell) const;

    Installation installation_;
    SandboxOptions options_;
    Toolchain toolchain_;
    mutable std::mutex turn_to_compile_;
    Isolation isolation_ = Isolation::none;
    fs::path bubblewrap_;
    std::vector<fs::path> for_compiler_;
    std::vector<fs::path> for_worker_;
    /// Copies of the worker and its libraries, since another user may not reach the originals.
    std::optional<ScratchFolder> copies_;
};

}  // namespace cudalab
