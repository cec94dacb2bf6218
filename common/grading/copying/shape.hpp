/// @file
/// Reduces source code to what is left once comments, layout and names are ignored.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cudalab::grading {

/// Tokens, in which each name that the author chose is `$` and a number. Names are numbered as
/// they first appear in a scope, so using the wrong variable still gives another shape.
using Shape = std::vector<std::string>;

/// Takes time in proportion to the text, whether or not it is valid C++.
Shape shape_of(std::string_view source);

/// How many of an answer's tokens cannot have come from the starter.
std::size_t tokens_added(const Shape& answer, const Shape& starter);

}  // namespace cudalab::grading
