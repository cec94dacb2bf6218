/// @file
/// Where a GPU build puts `__shared__` and `__constant__` variables, which decides how well each is
/// aligned.
#pragma once

#include "simulator/ptx/module.hpp"

namespace cudalab::sim {

struct Packing {
    /// Empty if the order of the variables cannot be told from unoptimised code.
    std::map<const ptx::Variable*, std::uint64_t> offsets;
    std::uint64_t bytes = 0;
};

/// Lays variables out as an optimised build does: in the order of their declarations, with only the
/// padding that each asks for. `extern` arrays are left out.
Packing pack(std::vector<const ptx::Variable*> variables);

}  // namespace cudalab::sim
