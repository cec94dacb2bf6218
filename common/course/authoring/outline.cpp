#include "course/authoring/outline.hpp"

#include <algorithm>

#include "toolchain/tokens.hpp"

namespace cudalab {
namespace {

bool is_long_operator(std::string_view text) {
    return is_one_of(text, {"==", "!=", "<=", ">=", "+=", "-=",  "*=",  "/=",  "%=",  "&=", "|=",
                            "^=", "&&", "||", "<<", ">>", "<<<", ">>>", "<<=", ">>=", "->", "::"});
}

bool opens(std::string_view word) {
    return is_one_of(word, {"(", "[", "{"});
}

}  // namespace

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> choices) {
    return std::ranges::find(choices, word) != choices.end();
}

std::vector<std::string_view> words_of(std::string_view source) {
    std::vector<std::string_view> words;
    while (!source.empty()) {
        const Token token = take_token(source);
        if (token.is_blank()) continue;
        const std::string_view joined =
            words.empty() ? "" : std::string_view(words.back().begin(), token.text.end());
        if (is_long_operator(joined)) {
            words.back() = joined;
        } else {
            words.push_back(token.text);
        }
    }
    return words;
}

std::string_view text_of(Words words) {
    return words.empty() ? "" : std::string_view(words.front().begin(), words.back().end());
}

std::size_t closing_bracket(Words words, std::size_t open) {
    int depth = 0;
    for (std::size_t at = open; at < words.size(); ++at) {
        if (opens(words[at])) ++depth;
        if (is_one_of(words[at], {")", "]", "}"}) && --depth == 0) return at;
    }
    return words.size();
}

std::vector<Words> split_at_commas(Words words) {
    std::vector<Words> parts;
    std::size_t start = 0;
    for (std::size_t at = 0; at < words.size(); ++at) {
        if (opens(words[at])) {
            at = closing_bracket(words, at);
        } else if (words[at] == ",") {
            parts.push_back(words.subspan(start, at - start));
            start = at + 1;
        }
    }
    if (start < words.size()) parts.push_back(words.subspan(start));
    return parts;
}

std::vector<FunctionOutline> functions_in(Words words) {
    std::vector<FunctionOutline> functions;
    bool is_kernel = false;
    for (std::size_t at = 1; at < words.size(); ++at) {
        is_kernel = words[at - 1] == "__global__" || (is_kernel && words[at - 1] != ";");
        // A statement can stand outside all functions, in a macro.
        if (words[at] != "(" || is_one_of(words[at - 1], {"if", "for", "while", "switch"}))
            continue;
        const std::size_t close = closing_bracket(words, at);
        std::size_t brace = close + 1;
        while (brace < words.size() && is_one_of(words[brace], {"const", "noexcept"})) ++brace;
        if (brace >= words.size() || words[brace] != "{") continue;
        const std::size_t end = closing_bracket(words, brace);
        if (end == words.size()) break;
        functions.push_back({words[at - 1], is_kernel,
                             split_at_commas(words.subspan(at + 1, close - at - 1)),
                             words.subspan(brace, end + 1 - brace)});
        is_kernel = false;
        at = end;
    }
    return functions;
}

}  // namespace cudalab
