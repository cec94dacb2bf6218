/// @file
/// Tells a program's device half from its host half, which takes two thirds of nvcc's time.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>

namespace cudalab {

/// Whether the source plainly holds nothing but kernels, device functions and constants, so that
/// its host half has nothing to run. When in doubt, false.
bool is_device_only(const std::string& source);

/// The source with only the line breaks left in the bodies of its kernels and device functions.
/// Two sources with the same outline have the same host half. When in doubt, nothing.
std::optional<std::string> host_outline(const std::string& source);

using Names = std::set<std::string>;

/// The names in the bodies that host_outline() leaves out, and in the macros that they use.
Names names_in_device_code(const std::string& source);

/// Every name that a header may declare.
Names names_in_header(const std::string& header);

/// Whether it is spelt like a macro of CUDA's headers, which can differ between the halves.
bool may_be_library_macro(const std::string& name);

/// The same code, without its comments, blank lines and indents.
std::string without_layout(std::string_view source);

/// The lines of PTX that declare the kernels and variables to which a host half is tied.
/// @param compiled PTX, or a library that holds it as text.
std::string device_interface(std::string_view compiled);

}  // namespace cudalab
