#include "toolchain/source_text.hpp"

#include <algorithm>

#include "toolchain/tokens.hpp"

namespace cudalab {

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
