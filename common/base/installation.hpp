/// @file
/// Where the workbook's own parts are. A build tree and an installed copy have the same layout.
#pragma once

#include <vector>

#include "base/files.hpp"

namespace cudalab {

class Installation {
public:
    /// @param prefix The folder that holds `bin`, `libexec` and `share`.
    explicit Installation(const fs::path& prefix)
        : prefix_(prefix),
          program_(prefix / "bin/cudalab"),
          programs_(prefix / "libexec/cudalab"),
          data_(prefix / "share/cudalab") {}

    /// The one that the running program belongs to.
    static Installation own() {
        return Installation(fs::canonical("/proc/self/exe").parent_path().parent_path());
    }

    fs::path labs() const { return fs::canonical(folder("labs")); }
    fs::path solutions() const { return fs::weakly_canonical(folder("solutions")); }
    /// The source checkout; empty for an installed copy.
    fs::path checkout() const;
    /// What an answer or its driver may include.
    std::vector<fs::path> include_folders() const { return {folder("check"), folder("driver")}; }
    /// The compilers that set-up chose, for a machine that has none on its PATH.
    fs::path toolchain() const;
    fs::path set_up_scripts() const { return folder("setup"); }
    /// The manual's pages.
    fs::path manual() const { return checkout().empty() ? data_ / "docs" : checkout() / "docs"; }

    const fs::path& prefix() const { return prefix_; }
    fs::path program() const { return program_; }
    fs::path worker() const { return programs_ / "cudalab-worker"; }
    fs::path confiner() const { return programs_ / "cudalab-confine"; }
    fs::path runner() const { return programs_ / "cudalab-runner"; }
    /// What stands in for the compilers of a project's build, and the library that puts it there.
    /// @{
    fs::path wrapper() const { return programs_ / "cudalab-wrapper"; }
    fs::path wrapper_hook() const { return programs_ / "libcudalab_wrapper_hook.so"; }
    /// @}
    /// What that build's ordinary programs are linked with, in place of the runner's functions.
    fs::path idle_probes() const { return programs_ / "libcudalab_idle_probes.so"; }
    fs::path simulator() const { return programs_ / "libcudalab_simulator.so"; }
    /// The simulator's cuBLAS and cuRAND.
    fs::path stand_ins() const { return programs_ / stand_ins_file; }
    static constexpr const char* stand_ins_file = "libcudalab_libraries.so";
    /// The words of a command that builds a test program, one to a line. In an installed copy,
    /// `{prefix}` stands for its folder and `{cuda}` for the toolkit's headers.
    fs::path kit_command() const { return data_ / "kit-command"; }
    /// What `cudalab new` copies by default.
    fs::path blank_lab() const { return labs() / "template/blank"; }
    fs::path tests_of(const std::string& lab) const { return programs_ / "tests" / lab; }
    /// The same, after building it if the first start of a checkout has left it out.
    /// @throws ToolError
    fs::path built_tests_of(const std::string& lab) const;
    /// The same for the runner, the wrapper and the stand-ins.
    fs::path built_runner() const;
    fs::path built_wrapper() const;
    fs::path built_stand_ins() const;

private:
    /// @param what The target, in words.
    void build_if_left_out(const std::string& target, const std::string& what) const;
    /// A folder in share/cudalab, or the one that a file of that name gives the path of.
    fs::path folder(const char* name) const;

    fs::path prefix_;
    fs::path program_;
    fs::path programs_;
    fs::path data_;
};

}  // namespace cudalab
