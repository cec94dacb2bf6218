/// @file
/// The functions that PTX only declares, and that the driver provides on a GPU.
#pragma once

#include "simulator/machine/instructions/emitter.hpp"

namespace cudalab::sim {

/// Emits a call of such a function.
/// @param call Its arguments and results.
void emit_builtin(Emitter& emitter, const std::string& name, std::shared_ptr<OpDetail> call);

/// What the code before a `vprintf` call puts in its argument buffer, if that can be read off.
std::optional<std::vector<PassedArgument>> printf_arguments(const ptx::Function& function,
                                                            const ptx::Instruction& call,
                                                            const ptx::Variable& buffer_argument);

}  // namespace cudalab::sim
