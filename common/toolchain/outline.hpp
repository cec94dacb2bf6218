/// @file
/// Finds the functions in CUDA source, and their parameters. It goes by the text alone, which need
/// not be valid.
#pragma once

#include <span>
#include <string_view>
#include <vector>

namespace cudalab {

/// Consecutive words, numbers and operators. Each is a view of the source, so it knows its place.
using Words = std::span<const std::string_view>;

/// Leaves out spaces and comments. An operator such as `+=` or `<<<` is one word.
std::vector<std::string_view> words_of(std::string_view source);

/// The source from the first word to the last, or nothing if there are none.
std::string_view text_of(Words words);

/// The index of the bracket that closes the one at `open`, or else the size.
std::size_t closing_bracket(Words words, std::size_t open);

/// The parts between the commas that are outside all brackets.
std::vector<Words> split_at_commas(Words words);

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> choices);

bool has_any(Words words, std::initializer_list<std::string_view> choices);

/// Whether a word is a name or a keyword.
bool is_identifier(std::string_view word);

struct FunctionOutline {
    std::string_view name;
    bool is_kernel = false;
    std::vector<Words> parameters;  ///< Each ends with its name.
    Words body;                     ///< With its braces. One that is never closed runs to the end.
    Words heading;                  ///< All from the end of the declaration before, up to the body.
    bool is_nested = false;         ///< In a named namespace, a class or an expression.
};

/// Those that are defined, and not inside another.
std::vector<FunctionOutline> functions_in(Words words);

}  // namespace cudalab
