#include "simulator/ptx/lexer.hpp"

#include <algorithm>
#include <bit>
#include <charconv>

namespace cudalab::sim::ptx {
namespace {

bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

bool is_name_character(char c) {
    return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$';
}

template <typename Number, typename... Base>
std::optional<Number> whole_token_as(std::string_view digits, Base... base) {
    Number number{};
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number, base...);
    return error == std::errc() && end == digits.end() ? std::optional(number) : std::nullopt;
}

std::optional<Operand> literal(std::string_view token) {
    using enum Operand::Kind;
    const auto from_digits = [](Operand::Kind kind, std::string_view digits, int base) {
        const auto bits = whole_token_as<std::uint64_t>(digits, base);
        return bits ? std::optional(Operand{.kind = kind, .value = std::bit_cast<int64_t>(*bits)})
                    : std::nullopt;
    };
    if (token.ends_with('U')) token.remove_suffix(1);
    if (token.size() > 2 && token[0] == '0') {
        switch (token[1] | 0x20) {
            case 'x': return from_digits(integer, token.substr(2), 16);
            case 'b': return from_digits(integer, token.substr(2), 2);
            case 'f': return from_digits(single, token.substr(2), 16);
            case 'd': return from_digits(double_precision, token.substr(2), 16);
            default: break;
        }
    }
    if (token.find_first_of(".eE") == std::string_view::npos) {
        return from_digits(integer, token, token.starts_with('0') ? 8 : 10);
    }
    const auto real = whole_token_as<double>(token);
    if (!real) return std::nullopt;
    return Operand{.kind = double_precision, .value = std::bit_cast<std::int64_t>(*real)};
}

}  // namespace

Lexer::Lexer(std::string_view text) : text_(text) {
    advance();
}

bool Lexer::at_number() const {
    return !at_end() && (is_digit(token_[0]) || token_ == "-");
}

void Lexer::skip_blanks() {
    while (next_ < text_.size()) {
        if (static_cast<unsigned char>(text_[next_]) <= ' ') {
            ++next_;
            continue;
        }
        if (text_[next_] != '/') return;
        const std::string_view rest = text_.substr(next_);
        if (rest.starts_with("//")) {
            next_ += std::min(rest.find('\n'), rest.size());
        } else if (rest.starts_with("/*")) {
            next_ += std::min(rest.find("*/", 2), rest.size() - 2) + 2;
        } else {
            return;
        }
    }
}

void Lexer::advance() {
    skip_blanks();
    const std::string_view rest = text_.substr(next_);
    std::size_t length = rest.empty() ? 0 : 1;
    if (rest.starts_with('"')) {
        length = std::min(rest.find('"', 1), rest.size() - 1) + 1;
    } else if (length != 0 && (is_name_character(rest[0]) || rest[0] == '.' || rest[0] == '%')) {
        const bool number = is_digit(rest[0]);
        while (length < rest.size()) {
            const char c = rest[length];
            const bool exponent_sign = number && (c == '-' || c == '+') && rest[length - 1] == 'e';
            if (c == ':' && rest.substr(length).starts_with("::")) {
                length += 2;
            } else if (is_name_character(c) || (number && c == '.') || exponent_sign) {
                ++length;
            } else {
                break;
            }
        }
    }
    token_ = rest.substr(0, length);
    next_ += length;
}

std::string_view Lexer::take() {
    if (at_end()) fail("the text ends early");
    const std::string_view taken = token_;
    advance();
    return taken;
}

bool Lexer::accept(std::string_view token) {
    if (token_ != token) return false;
    advance();
    return true;
}

void Lexer::expect(std::string_view token) {
    if (!accept(token)) fail("expected '" + std::string(token) + "'");
}

std::string Lexer::take_name() {
    if (at_end() || is_digit(token_[0]) || (!is_name_character(token_[0]) && token_[0] != '%')) {
        fail("expected a name");
    }
    return std::string(take());
}

Operand Lexer::take_literal() {
    const bool negative = accept("-");
    std::optional<Operand> number = literal(token_);
    if (!number) fail("expected a number");
    advance();
    if (negative) {
        auto bits = static_cast<std::uint64_t>(number->value);
        const int sign_bit = number->kind == Operand::Kind::single ? 31 : 63;
        bits = number->kind == Operand::Kind::integer ? -bits : bits ^ (1ULL << sign_bit);
        number->value = static_cast<std::int64_t>(bits);
    }
    return *number;
}

std::uint64_t Lexer::take_count(std::uint64_t most) {
    const Operand number = take_literal();
    const auto count = static_cast<std::uint64_t>(number.value);
    if (number.kind != Operand::Kind::integer || count > most) {
        fail("expected a whole number up to " + std::to_string(most));
    }
    return count;
}

void Lexer::skip_past(std::string_view token) {
    while (take() != token) {
    }
}

void Lexer::fail(std::string_view problem) const {
    const auto line = std::ranges::count(text_.substr(0, next_), '\n') + 1;
    throw ParseError("PTX line " + std::to_string(line) + ": " + std::string(problem) + " near '" +
                     std::string(token_.substr(0, 40)) + "'");
}

}  // namespace cudalab::sim::ptx
