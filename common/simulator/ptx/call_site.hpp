/// @file
/// What an optimising compiler would have to keep across a call in unoptimised code.
#pragma once

#include "simulator/ptx/module.hpp"

namespace cudalab::sim::ptx {

struct CallSite {
    /// Whether it is a tail call, so that recursion through it becomes a loop and needs no stack.
    /// The compiler also counts `n + sum(n - 1)` as one, since whole numbers add up in any order.
    enum class Tail { yes, perhaps, no };

    Tail tail = Tail::yes;
    std::uint32_t live_words = 0;  ///< 32-bit values that are set before it and needed after it.
};

/// @param call One of the function's own instructions.
CallSite examine_call(const Function& function, const Instruction& call);

}  // namespace cudalab::sim::ptx
