/// @file
/// Finds what a source includes. It goes by the text alone, so it counts both sides of an `#if`.
#pragma once

#include <string_view>
#include <vector>

namespace cudalab {

struct Include {
    std::string_view name;  ///< Without its quotes or angle brackets. It is a view of the source.
    bool is_quoted = false;
};

/// Leaves out those in comments and literals, and those that a macro names.
std::vector<Include> includes_in(std::string_view source);

}  // namespace cudalab
