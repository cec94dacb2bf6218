/// @file
/// Cuts C++ text into comments, literals, words and signs, whether or not it is valid.
#pragma once

#include <string>
#include <string_view>

namespace cudalab {

struct Token {
    enum Kind { space, comment, literal, word, number, sign };

    Kind kind = sign;
    std::string_view text;

    /// Whether a compiler would skip it.
    bool is_blank() const { return kind == space || kind == comment; }
};

/// Takes the first token off a text, which must not be empty. A space or a sign is one character.
/// A quote that is never closed ends with its line, and a comment or raw string with the text.
Token take_token(std::string_view& text);

/// The source with spaces in place of its comments and literals.
std::string code_only(std::string source);

/// The first line of a text, with the lines that backslashes join to it.
std::string_view logical_line(std::string_view text);

}  // namespace cudalab
