#include "grading/copying/shape.hpp"

#include <algorithm>
#include <cctype>
#include <map>
#include <set>

#include "toolchain/tokens.hpp"

namespace cudalab::grading {
namespace {

/// Whether a name belongs to C++ or CUDA, so that the author could not have chosen another.
bool is_given(std::string_view name) {
    static const std::set<std::string_view> words{
        "assert",      "auto",   "blockDim", "blockIdx", "bool",      "break",     "case",
        "catch",       "char",   "class",    "const",    "constexpr", "continue",  "default",
        "define",      "delete", "dim3",     "do",       "double",    "else",      "enum",
        "extern",      "false",  "float",    "for",      "gridDim",   "if",        "inline",
        "int",         "long",   "max",      "min",      "namespace", "new",       "nullptr",
        "printf",      "return", "short",    "size_t",   "sizeof",    "static",    "static_assert",
        "static_cast", "std",    "struct",   "switch",   "template",  "threadIdx", "throw",
        "true",        "try",    "typename", "unsigned", "using",     "void",      "volatile",
        "warpSize",    "while"};
    const auto continues = [&](std::string_view prefix) {
        return name.size() > prefix.size() && name.starts_with(prefix) &&
               std::isupper(static_cast<unsigned char>(name[prefix.size()])) != 0;
    };
    return words.contains(name) || name.starts_with("__") || continues("cuda") ||
           continues("atomic") || continues("CUDA_");
}

/// Source without a BOM or carriage returns, and with continued lines joined.
std::string joined_lines(std::string_view source) {
    if (source.starts_with("\xEF\xBB\xBF")) source.remove_prefix(3);
    std::string text;
    for (const char c : source) {
        if (c == '\n' && text.ends_with('\\')) {
            text.pop_back();
        } else if (c != '\r') {
            text += c;
        }
    }
    return text;
}

/// Numbers names, and forgets each at the end of the block or declaration that first used it.
class Scopes {
public:
    std::size_t number_of(std::string_view name) {
        const auto [entry, is_new] = numbers_.try_emplace(name, names_.size());
        if (is_new) names_.push_back(name);
        return entry->second;
    }

    void open() { starts_.push_back(names_.size()); }

    void close() {
        const std::size_t kept = starts_.size() > 1 ? starts_.back() : 0;
        if (!starts_.empty()) starts_.pop_back();
        for (; names_.size() > kept; names_.pop_back()) numbers_.erase(names_.back());
    }

private:
    std::map<std::string_view, std::size_t> numbers_;
    std::vector<std::string_view> names_;
    std::vector<std::size_t> starts_;
};

}  // namespace

Shape shape_of(std::string_view source) {
    const std::string joined = joined_lines(source);
    Shape shape;
    Scopes scopes;
    for (std::string_view text = joined; !text.empty();) {
        if (text.starts_with("#include")) {
            text.remove_prefix(std::min(text.find('\n'), text.size()));
            continue;
        }
        const Token next = take_token(text);
        if (next.is_blank()) continue;
        const std::string_view token = next.text;
        const bool is_axis = token.size() == 1 && !shape.empty() && shape.back() == ".";
        if (next.kind == Token::word && !is_axis && !is_given(token)) {
            shape.push_back("$" + std::to_string(scopes.number_of(token)));
        } else {
            shape.emplace_back(token);
        }
        if (token == "{") scopes.open();
        if (token == "}") scopes.close();
    }
    return shape;
}

std::size_t tokens_added(const Shape& answer, const Shape& starter) {
    const auto kind = [](std::string_view token) { return token[0] == '$' ? "$" : token; };
    std::map<std::string_view, std::ptrdiff_t> spare;
    for (const std::string& token : starter) ++spare[kind(token)];
    std::size_t added = 0;
    for (const std::string& token : answer) added += --spare[kind(token)] < 0 ? 1 : 0;
    return added;
}

}  // namespace cudalab::grading
