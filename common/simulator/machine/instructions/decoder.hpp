/// @file
/// Turns a parsed function into Ops.
#pragma once

#include "simulator/machine/op.hpp"

namespace cudalab::sim {

class Program;

/// An instruction that the machine lacks becomes an Op that says so if it is ever reached.
Routine decode(const ptx::Function& function, const Program& program);

}  // namespace cudalab::sim
