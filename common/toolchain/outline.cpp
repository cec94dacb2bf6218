#include "toolchain/outline.hpp"

#include <algorithm>
#include <optional>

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

Words braced_block(Words words) {
    std::size_t end = 1;
    for (int depth = 1; depth > 0 && end < words.size(); ++end)
        depth += words[end] == "{" ? 1 : words[end] == "}" ? -1 : 0;
    return words.first(end);
}

}  // namespace

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> choices) {
    return std::ranges::find(choices, word) != choices.end();
}

bool has_any(Words words, std::initializer_list<std::string_view> choices) {
    return std::ranges::find_first_of(words, choices) != words.end();
}

bool is_identifier(std::string_view word) {
    return take_token(word).kind == Token::word;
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
    std::vector<std::size_t> open_brackets;
    std::optional<Words> signature;  // A name and its brackets, if a body may follow.
    std::size_t start = 0;
    int depth = 0;
    int unnamed_namespaces = 0;
    for (std::size_t at = 0; at < words.size(); ++at) {
        const std::string_view word = words[at];
        if (word == "(" && at > 0) {
            open_brackets.push_back(at);
        } else if (word == ")" && !open_brackets.empty() && at + 1 < words.size()) {
            const std::size_t name = open_brackets.back() - 1;
            open_brackets.pop_back();
            // A statement can stand outside all functions, in a macro.
            if (is_one_of(words[at + 1], {"{", "const", "noexcept", "override", "->"}) &&
                !is_one_of(words[name], {"if", "for", "while", "switch"}))
                signature = words.subspan(name, at + 1 - name);
        } else if (word == "{" && signature) {
            const Words heading = words.subspan(start, at - start);
            const Words body = braced_block(words.subspan(at));
            functions.push_back({signature->front(), has_any(heading, {"__global__"}),
                                 split_at_commas(signature->subspan(2, signature->size() - 3)),
                                 body, heading, depth != 0 || !open_brackets.empty()});
            signature.reset();
            at += body.size() - 1;
            start = at + 1;
        } else if (is_one_of(word, {";", "{", "}"})) {
            if (word == "{" && depth == 0 && at > 0 && words[at - 1] == "namespace") {
                ++unnamed_namespaces;
            } else if (word == "}" && depth == 0 && unnamed_namespaces > 0) {
                --unnamed_namespaces;
            } else {
                depth += word == "{" ? 1 : word == "}" ? -1 : 0;
            }
            signature.reset();
            if (word == ";") open_brackets.clear();
            if (open_brackets.empty()) start = at + 1;
        }
    }
    return functions;
}

}  // namespace cudalab
