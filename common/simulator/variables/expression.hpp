/// @file
/// Expressions of C++ that change nothing, and gdb's `ELEMENT@COUNT`.
#pragma once

#include "simulator/variables/thread_view.hpp"

namespace cudalab::sim::variables {

struct Expression {
    enum class Kind { literal, name, member, index, cast, call, unary, binary, choice };

    Kind kind = Kind::literal;
    std::string word;  ///< The name, or the operator.
    std::vector<Expression> operands;
    Value value;  ///< A literal. For a cast, only its type is set.
};

/// @throws Problem
/// @{
Expression parse_expression(const std::string& text);
/// What is computed from an unset value is unset.
Value evaluate(const Expression& expression, const ThreadView& thread);
/// False if it is unset.
bool holds(const Expression& condition, const ThreadView& thread);
/// @}

}  // namespace cudalab::sim::variables
