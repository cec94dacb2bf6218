/// @file
/// nvcc spends most of its time on the headers that it puts before every source. Lean headers leave
/// out the large parts that a source does not name.
#pragma once

#include "toolchain/source_map.hpp"

namespace cudalab {

enum class Headers { lean, full };

/// Leaving names out can only make code fail to compile, unless it opens their namespace.
Headers leanest_headers(const SourceMap& sources);

/// Each defines the include guard of a header that the sources can do without.
/// @param options The compile's flags and settings, whose macros may hold names too.
std::vector<std::string> lean_flags(const SourceMap& sources, const std::string& options = "");

}  // namespace cudalab
