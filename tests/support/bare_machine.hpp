/// @file
/// A machine that has nvcc and the system, but not the workbook or its libraries.
#pragma once

#include "support/support.hpp"

namespace cudalab::testing {

/// The start of a bubblewrap command, which sees `disk` at `mount_point`.
inline std::vector<std::string> bare_machine(const fs::path& disk, const std::string& mount_point) {
    const Toolchain toolchain(installation());
    std::vector<std::string> words{"env", "PATH=" + toolchain.search_path(), "bwrap"};
    if (run({{words[0], words[1], words[2], "--bind", "/", "/", "true"}}).status != 0)
        SKIP("bubblewrap cannot make a mount namespace here.");
    const fs::path& toolkit = toolchain.toolkit().folder;
    // Otherwise the folders on the way to it are closed to an ordinary user.
    words.insert(words.end(),
                 {"--perms", "1777", "--tmpfs", "/tmp", "--dir", "/opt", "--dir", toolkit});
    for (const char* folder : {"/usr", "/etc", "/bin", "/lib", "/lib64", toolkit.c_str()})
        words.insert(words.end(), {"--ro-bind-try", folder, folder});
    words.insert(words.end(), {"--dev", "/dev", "--bind", "/proc", "/proc", "--bind", disk,
                               mount_point, "--chdir", "/", "--clearenv", "--setenv", "PATH",
                               (toolkit / "bin:/usr/bin:/bin").string()});
    return words;
}

}  // namespace cudalab::testing
