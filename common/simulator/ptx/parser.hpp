/// @file
/// Turns PTX text into a Module.
#pragma once

#include "simulator/ptx/lexer.hpp"

namespace cudalab::sim::ptx {

/// Instructions are not checked here: one that the machine lacks matters only if it runs.
/// @throws ParseError
Module parse(std::string_view text);

}  // namespace cudalab::sim::ptx
