/// @file
/// Parses variable declarations, and keeps the names that a whole module can see.
#pragma once

#include <unordered_map>

#include "simulator/ptx/lexer.hpp"

namespace cudalab::sim::ptx {

using Names = std::unordered_map<std::string, Operand>;

/// Parses from a state space to the end of the initial value, leaving the `;` or `,`.
/// @param names What the initial value may take the address of.
Variable parse_variable(Lexer& lexer, const Names& names);

/// Parses `+4` or `-4` if that comes next, and returns 0 otherwise.
std::int64_t parse_offset(Lexer& lexer);

/// A literal's bits as a value of the given type.
std::uint64_t literal_bits(const Operand& literal, Type type);

}  // namespace cudalab::sim::ptx
