/// @file
/// Turns a linker's name back into C++.
#pragma once

#include <cxxabi.h>

#include <cstdlib>
#include <memory>
#include <string>

namespace cudalab {

/// The full C++ name of a mangled function or variable. Any other name stays as it is.
inline std::string demangled(const std::string& mangled) {
    if (!mangled.starts_with("_Z")) return mangled;
    const std::unique_ptr<char, decltype(&std::free)> name(
        abi::__cxa_demangle(mangled.c_str(), nullptr, nullptr, nullptr), &std::free);
    return name ? name.get() : mangled;
}

}  // namespace cudalab
