#include "grading/copying/shape.hpp"

#include <algorithm>
#include <cctype>
#include <map>
#include <set>

namespace cudalab::grading {
namespace {

constexpr std::size_t npos = std::string_view::npos;

bool is_letter(char c) {
    const auto byte = static_cast<unsigned char>(c);
    return std::isalpha(byte) != 0 || c == '_' || c == '$' || byte >= 0x80;
}

bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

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

std::size_t through(std::string_view text, std::string_view closing, std::size_t from) {
    const std::size_t found = text.find(closing, from);
    return found == npos ? text.size() : found + closing.size();
}

/// The length of the white space, comment or `#include` that text starts with.
std::size_t ignored_length(std::string_view text) {
    if (text.starts_with("//") || text.starts_with("#include")) return through(text, "\n", 0);
    if (text.starts_with("/*")) return through(text, "*/", 2);
    return std::isspace(static_cast<unsigned char>(text[0])) != 0 ? 1 : 0;
}

std::size_t token_length(std::string_view text) {
    constexpr std::size_t longest_delimiter = 16;
    if (const std::size_t bracket = text.substr(0, longest_delimiter + 3).find('(');
        text.starts_with("R\"") && bracket != npos) {
        return through(text, ")" + std::string(text.substr(2, bracket - 2)) + '"', bracket);
    }
    const char first = text[0];
    std::size_t end = 1;
    if (first == '"' || first == '\'') {
        while (end < text.size() && text[end] != first && text[end] != '\n')
            end += text[end] == '\\' ? 2 : 1;
        return std::min(end + 1, text.size());
    }
    const auto goes_on = [&](char c) {
        return is_letter(c) || is_digit(c) || (is_digit(first) && (c == '.' || c == '\''));
    };
    while (goes_on(first) && end < text.size() && goes_on(text[end])) ++end;
    return end;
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
        if (const std::size_t ignored = ignored_length(text); ignored != 0) {
            text.remove_prefix(ignored);
            continue;
        }
        const std::string_view token = text.substr(0, token_length(text));
        text.remove_prefix(token.size());
        const bool is_axis = token.size() == 1 && !shape.empty() && shape.back() == ".";
        const bool is_name = is_letter(token[0]) && !token.starts_with("R\"");
        if (is_name && !is_axis && !is_given(token)) {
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
