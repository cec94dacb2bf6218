#include "toolchain/tokens.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <string>

namespace cudalab {
namespace {

constexpr std::size_t npos = std::string_view::npos;

bool is_in_word(unsigned char c) {
    return std::isalnum(c) != 0 || c == '_' || c == '$' || c >= 0x80;
}

bool is_in_number(unsigned char c) {
    return is_in_word(c) || c == '.' || c == '\'';
}

std::string_view while_it_fits(std::string_view text, bool (*fits)(unsigned char)) {
    return {text.begin(), std::ranges::find_if_not(text, fits)};
}

std::string_view through(std::string_view text, std::string_view closing, std::size_t from) {
    const std::size_t found = text.find(closing, from);
    return found == npos ? text : text.substr(0, found + closing.size());
}

std::string_view quoted_start(std::string_view text) {
    std::size_t end = 1;
    while (end < text.size() && text[end] != text[0] && text[end] != '\n')
        end += text[end] == '\\' ? 2 : 1;
    return text.substr(0, end + 1);
}

Token word_or_raw_string(std::string_view text) {
    constexpr std::size_t longest_delimiter = 16;
    constexpr std::array<std::string_view, 5> raw_prefixes{"R", "LR", "uR", "UR", "u8R"};
    const std::string_view word = while_it_fits(text, is_in_word);
    const std::string_view opening = text.substr(word.size(), longest_delimiter + 2);
    const std::size_t bracket = opening.find('(');
    if (!opening.starts_with('"') || bracket == npos || std::ranges::count(raw_prefixes, word) == 0)
        return {Token::word, word};
    const std::string closing = ")" + std::string(opening.substr(1, bracket - 1)) + '"';
    return {Token::literal, through(text, closing, word.size() + bracket)};
}

Token first_token(std::string_view text) {
    const auto first = static_cast<unsigned char>(text[0]);
    if (text.starts_with("//")) return {Token::comment, logical_line(text)};
    if (text.starts_with("/*")) return {Token::comment, through(text, "*/", 2)};
    if (first == '"' || first == '\'') return {Token::literal, quoted_start(text)};
    if (std::isdigit(first) != 0) return {Token::number, while_it_fits(text, is_in_number)};
    if (is_in_word(first)) return word_or_raw_string(text);
    return {std::isspace(first) != 0 ? Token::space : Token::sign, text.substr(0, 1)};
}

}  // namespace

std::string_view logical_line(std::string_view text) {
    for (std::size_t end = text.find('\n'); end != npos; end = text.find('\n', end + 1)) {
        // The compiler allows spaces after the backslash.
        const std::size_t last = text.substr(0, end).find_last_not_of(" \t\r");
        if (last == npos || text[last] != '\\') return text.substr(0, end);
    }
    return text;
}

Token take_token(std::string_view& text) {
    const Token token = first_token(text);
    text.remove_prefix(token.text.size());
    return token;
}

std::string code_only(std::string source) {
    for (std::string_view rest = source; !rest.empty();) {
        const auto [kind, text] = take_token(rest);
        if (kind != Token::comment && kind != Token::literal) continue;
        const auto end = source.end() - std::ssize(rest);
        std::replace_if(end - std::ssize(text), end, [](char c) { return c != '\n'; }, ' ');
    }
    return source;
}

}  // namespace cudalab
