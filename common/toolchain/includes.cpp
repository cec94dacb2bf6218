#include "toolchain/includes.hpp"

#include "toolchain/pattern.hpp"
#include "toolchain/tokens.hpp"

namespace cudalab {

std::vector<Include> includes_in(std::string_view source) {
    constexpr Pattern header_name{R"(\A(?:"[^"\n]+"|<[^>\n]+>))"};
    std::vector<Include> found;
    std::string_view before_last;
    std::string_view last;
    // Most sources are done with their includes after a few lines.
    const std::size_t last_include = source.rfind("include");
    if (last_include == std::string_view::npos) return found;
    const char* const end = source.data() + last_include;
    while (!source.empty() && (source.data() <= end || last == "include")) {
        const std::string_view rest = source;
        const Token token = take_token(source);
        if (token.is_blank()) continue;
        if (before_last == "#" && last == "include") {
            if (const auto match = header_name.first_in(rest)) {
                const std::string_view name = match->front();
                found.push_back({name.substr(1, name.size() - 2), name.starts_with('"')});
                source = rest.substr(name.size());
            }
        }
        before_last = last;
        last = token.text;
    }
    return found;
}

}  // namespace cudalab
