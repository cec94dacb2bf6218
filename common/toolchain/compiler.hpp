/// @file
/// Compiles an answer into a library that a worker can load, and remembers the result.
#pragma once

#include "base/stamps.hpp"
#include "toolchain/toolchain.hpp"

namespace cudalab {

/// Text to compile, by the plain file names that nvcc will see. nvcc hands file names to a shell,
/// so a user's own name for a file never reaches it.
struct Sources {
    std::map<std::string, std::string> files;
    std::string main;
    /// The user's folders of headers, by the names that they are linked under.
    std::map<std::string, fs::path> folders;

    /// Writes them to a new folder inside `parent`, and returns that folder.
    fs::path write_into(const fs::path& parent) const;
};

struct Compiled {
    fs::path library;  ///< Empty if it did not compile.
    std::string diagnostics;
    /// Why the lack of a library is no evidence against the code. Empty if it is.
    std::string why_not_judged;
    Stamps inputs;  ///< The files that it depends on, besides the sources.
    /// The system's headers that only the device half saw. Known only just after a whole compile
    /// that took no code from the user, other than the sources.
    std::optional<std::vector<std::string>> device_only_headers;
};

/// Bessel functions and their kin, which <cmath> brings into every CUDA file, take a third of
/// nvcc's time. Lean headers leave them out.
enum class Headers { lean, full };

/// Leaving names out can only make code fail to compile, unless it opens their namespace.
Headers leanest_headers(const Sources& sources);

class Compiler {
public:
    Compiler(const Installation& installation, const Toolchain& toolchain);

    /// Unoptimised PTX with line numbers: the optimiser erases some bugs before they can be seen.
    static std::vector<std::string> simulator_flags();
    /// Optimised PTX with line numbers, since traffic depends on what the optimiser leaves.
    static std::vector<std::string> traffic_flags();
    static std::vector<std::string> gpu_flags(const GpuTarget& target);

    /// Safe to call from several threads and processes at once.
    /// @param private_folder If given, the library goes there, and the cache is left alone.
    /// @param leanest Headers::full saves a try, where lean ones are known to fail.
    /// @throws ToolError if the machine is to blame, or nvcc cannot compile anything at all.
    Compiled compile(const Sources& sources, const std::vector<std::string>& flags,
                     const fs::path& private_folder = {}, Headers leanest = Headers::lean) const;
    /// One of the tries that compile() makes. A failure with lean headers proves nothing.
    Compiled attempt(const Sources& sources, std::vector<std::string> flags, Headers headers,
                     const fs::path& private_folder = {}) const;
    /// All that a compile's result depends on, besides its Compiled::inputs.
    std::string key_for(const Sources& sources, const std::vector<std::string>& flags) const;

private:
    Finished run_nvcc(const Sources& sources, std::vector<std::string> flags,
                      const fs::path& scratch) const;

    const Toolchain& toolchain_;
    std::vector<fs::path> include_folders_;
    std::string environment_key_;  ///< All that a result depends on, besides sources and flags.
};

}  // namespace cudalab
