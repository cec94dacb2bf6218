/// @file
/// Splits PTX text into tokens.
#pragma once

#include <stdexcept>

#include "simulator/ptx/module.hpp"

namespace cudalab::sim::ptx {

/// The text is not PTX, or not PTX that this parser knows.
class ParseError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// A cursor over tokens. A dot starts a new token, so `ld.u32` is `ld` and then `.u32`.
class Lexer {
public:
    explicit Lexer(std::string_view text);

    std::string_view peek() const { return token_; }
    bool at_end() const { return token_.empty(); }
    bool at_directive() const { return token_.starts_with('.'); }
    bool at_number() const;

    std::string_view take();
    /// Takes the next token if it is this one.
    bool accept(std::string_view token);
    void expect(std::string_view token);
    std::string take_name();
    /// An integer or floating-point literal, with its sign.
    Operand take_literal();
    /// A whole number from 0 to `most`.
    std::uint64_t take_count(std::uint64_t most);
    /// Takes everything up to and including the next such token.
    void skip_past(std::string_view token);

    [[noreturn]] void fail(std::string_view problem) const;

private:
    void skip_blanks();
    void advance();

    std::string_view text_;
    std::size_t next_ = 0;
    std::string_view token_;
};

}  // namespace cudalab::sim::ptx
