/// @file
/// Tells a source's device half from its host half, which takes two thirds of nvcc's time.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>

namespace cudalab {

using Names = std::set<std::string>;

struct Halves {
    /// The source with only the line breaks left in the bodies of its kernels and device functions.
    /// Two sources for which this is the same have the same host half.
    std::string host_text;
    /// The names in those bodies, and in the macros that they use.
    Names device_names;
    /// Whether it plainly holds nothing but kernels, device functions and constants, so that its
    /// host half has nothing to run.
    bool is_device_only = false;
};

/// When in doubt, nothing.
std::optional<Halves> split_into_halves(std::string_view source);

/// Whether it is spelt like a macro of CUDA's headers, which can differ between the halves.
bool may_be_library_macro(const std::string& name);

/// Every name that a header may declare.
Names names_in_header(std::string_view header);

/// The same code, without its comments, blank lines and indents.
std::string without_layout(std::string_view source);

}  // namespace cudalab
