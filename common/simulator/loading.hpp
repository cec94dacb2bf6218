/// @file
/// How a process gives the simulator device code that was compiled apart from any host code.
#pragma once

#include <string>
#include <string_view>

/// Takes PTX text, which must outlive the simulator, where `__cudaRegisterFatBinary` takes what
/// nvcc embeds. It returns the same kind of handle.
extern "C" void** cudalab_simulator_register_ptx(const char* text);

/// Makes the library that is loaded next use this PTX, in place of what nvcc embedded in it.
extern "C" void cudalab_simulator_replace_ptx(const char* text);

namespace cudalab::sim {

inline constexpr std::string_view other_ptx_mark{"\0cudalab other ptx\n", 19};

/// A library file that brings its replacement. The loader ignores what follows a library's end.
inline std::string with_other_ptx(const std::string& library, const std::string& ptx) {
    return library + std::string(other_ptx_mark) + ptx;
}

/// The replacement that a library file brings, or "".
inline std::string_view other_ptx_in(std::string_view file) {
    // PTX holds no zero byte, so the mark starts at the file's last.
    const std::size_t last_zero = file.rfind('\0');
    if (last_zero == std::string_view::npos || !file.substr(last_zero).starts_with(other_ptx_mark))
        return {};
    return file.substr(last_zero + other_ptx_mark.size());
}

}  // namespace cudalab::sim
