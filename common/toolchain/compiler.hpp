/// @file
/// Compiles one translation unit into what a worker can load, and remembers the result.
#pragma once

#include "base/cache.hpp"
#include "base/stamps.hpp"
#include "simulator/card.hpp"
#include "toolchain/lean_headers.hpp"
#include "toolchain/source_map.hpp"
#include "toolchain/toolchain.hpp"

namespace cudalab {

using Flags = std::vector<std::string>;

struct Compilation {
    SourceMap sources;
    std::string unit;  ///< The one of them to compile.
    Flags flags;
    /// If given, the artifact goes there, and the cache is left alone.
    std::optional<fs::path> private_folder;

    Cache cache() const { return private_folder ? Cache(*private_folder) : Cache(); }
};

struct Compiled {
    std::optional<worker::Artifact> artifact;
    std::string diagnostics;
    /// Set if the lack of an artifact is no evidence against the code.
    std::optional<std::string> why_not_judged;
    Stamps inputs;  ///< The files that nvcc says it read or looked for, besides the sources.
    /// The system's headers that only the device half saw. Known only just after a whole compile
    /// that took no code from the user, other than the sources.
    std::optional<std::vector<std::string>> device_only_headers;
    bool passed_a_limit = false;  ///< If so, `why_not_judged` names the limit.

    /// Whether it failed, and the code may be to blame.
    bool was_refused() const { return !artifact && !why_not_judged; }
};

/// An object is given as an artifact's host half, but only Compiler::link can use it. So is machine
/// code, which is compiled only for what ptxas says of it.
enum class Stage { ptx, machine_code, object, library };

/// For the linker. As in a program, a library's own names then come before those of the libraries
/// that are loaded, such as the C library's `error`. Only `new` and `delete` must be the same in
/// all.
inline constexpr const char* own_names_first = "--dynamic-list-cpp-new";

/// Whether they hold `-rdc=true`, in any of its spellings.
bool asks_for_relocatable_code(const Flags& flags);
/// With machine code beside the PTX of each `-gencode` that asks for PTX alone.
Flags with_machine_code(Flags flags);

/// Safe to use from several threads and processes at once.
class Compiler {
public:
    Compiler(const Installation& installation, const Toolchain& toolchain);

    /// Unoptimised PTX with line numbers: the optimiser erases some bugs before they can be seen.
    static Flags simulator_flags(const sim::Card& card);
    /// Optimised PTX with line numbers, since traffic depends on what the optimiser leaves.
    static Flags traffic_flags(const sim::Card& card);
    /// Optimised machine code, with a report of what each kernel uses. See resource_usage.hpp.
    static Flags resource_flags(const sim::Card& card);
    /// To add to simulator_flags() for a whole program. Its host code then tells the runner of each
    /// access. None if the user's flags rule that out.
    static Flags host_watching_flags(const Flags& users);
    static Flags gpu_flags(const GpuTarget& target);

    /// Compiles both halves.
    /// @param leanest Headers::full saves a try, where lean ones are known to fail.
    /// @throws ToolError if the machine is to blame, or nvcc cannot compile anything at all.
    Compiled compile(const Compilation& job, Headers leanest = Headers::lean,
                     Stage stage = Stage::library) const;
    /// Links objects that were compiled with the job's flags into a library.
    Compiled link(Compilation job, const std::vector<fs::path>& objects) const;
    /// One run of nvcc, up to a stage. A failure with lean headers proves nothing.
    Compiled attempt(Compilation job, Headers headers, Stage stage = Stage::library) const;
    /// All that a compile's result depends on, besides its Compiled::inputs.
    std::string key_for(const Compilation& job) const;

private:
    Finished run_nvcc(const Compilation& job, const fs::path& scratch) const;

    Installation installation_;
    const Toolchain& toolchain_;
    std::vector<fs::path> include_folders_;
    std::string environment_key_;  ///< All that a result depends on, besides sources and flags.
};

}  // namespace cudalab
