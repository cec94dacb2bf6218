/// @file
/// Learns from the preprocessor and the linker which files a compile read, and where it looked.
#pragma once

#include <set>
#include <vector>

#include "base/process.hpp"
#include "base/stamps.hpp"

namespace cudalab {

/// Make g++ say what it reads. They start no further process, which nvcc's own -MD does.
std::vector<std::string> reporting_flags();
/// The same, for the linker itself.
inline constexpr const char* linker_reporting_flag = "--verbose";

/// Paths are as the tools gave them.
struct InputReport {
    /// The files that each run of the preprocessor read, in order.
    std::vector<std::vector<std::string>> passes;
    /// Where it looks for headers, whether or not the folders exist.
    std::vector<std::string> search_path;
    /// The files that the linker tried to open.
    std::vector<std::string> linked;
};

/// Takes what those flags added out of a compiler's output.
InputReport take_input_report(Finished& finished);

struct CompileInputs {
    Stamps stamps;
    /// Those that were read, and are no part of the toolchain.
    std::set<std::string> users_files;
};

/// @param report With absolute paths only.
/// @param named The files and folders that the user named, in flags or in the environment.
/// @param started When the compile did, by file_clock_now().
CompileInputs inputs_of(const InputReport& report, const std::set<std::string>& named,
                        std::chrono::nanoseconds started);

/// Whether what the text compiles to can change while the files in a report stay the same.
bool has_unreported_inputs(const std::string& source);

/// The headers that nvcc's pass for the device read, but its pass for the host read later or never.
std::vector<std::string> device_only_headers(const InputReport& report);

}  // namespace cudalab
