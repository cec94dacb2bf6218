#include "workbook/source_text.hpp"

#include <algorithm>
#include <optional>
#include <regex>
#include <sstream>
#include <utility>

namespace cudalab {
namespace {

/// std::regex recurses on each character, so it is never given more than this.
constexpr std::size_t longest_piece = 1000;

bool matches(const std::string& text, const std::regex& pattern) {
    return text.size() <= longest_piece && std::regex_match(text, pattern);
}

/// Where a comment or literal that starts at `at` ends; `at` if none starts there.
std::size_t end_of_prose(const std::string& source, std::size_t at) {
    if (source.compare(at, 2, "//") == 0) return std::min(source.find('\n', at), source.size());
    if (source.compare(at, 2, "/*") == 0)
        return std::min(source.find("*/", at + 2), source.size() - 2) + 2;
    const bool separates_digits =
        at > 0 && std::isalnum(static_cast<unsigned char>(source[at - 1]));
    if (source[at] != '"' && (source[at] != '\'' || separates_digits)) return at;
    std::size_t end = at + 1;
    while (end < source.size() && source[end] != source[at] && source[end] != '\n')
        end += source[end] == '\\' ? 2 : 1;
    return std::min(end + 1, source.size());
}

/// The code without its directives, or nothing if one of them could hide host code.
std::optional<std::string> without_directives(const std::string& code) {
    static const std::regex plain(
        R"(\s*#\s*(include\s*<[\w./]+>|pragma\s+unroll[\s\w]*|define\s+[A-Z]\w*\s[\s\w()*/+.-]*)\s*)");
    std::string rest;
    std::istringstream lines(code);
    for (std::string line; std::getline(lines, line);) {
        if (line.find('#') == std::string::npos) {
            rest += line + "\n";
        } else if (!matches(line, plain)) {
            return std::nullopt;
        }
    }
    return rest;
}

}  // namespace

std::string code_only(std::string source) {
    for (std::size_t at = 0; at < source.size();) {
        const std::size_t end = end_of_prose(source, at);
        for (std::size_t inside = at; inside < end; ++inside) {
            if (source[inside] != '\n') source[inside] = ' ';
        }
        at = std::max(end, at + 1);
    }
    return source;
}

bool is_device_only(const std::string& source) {
    static const std::regex function(
        R"(\s*(template\s*<[^<>]*>\s*)?((static|inline|__forceinline__)\s+)*__(global|device)__\s[^=]*\)\s*)");
    static const std::regex constant(
        R"(\s*((static\s+)?(constexpr\s[^()]*=[^]*|const\s[\w\s]*=[\w\s*/+.-]*)|(using|namespace)\s[^]*)?)");
    const std::optional<std::string> code = without_directives(code_only(source));
    if (!code || source.find("R\"") != std::string::npos) return false;
    for (const char* word : {"__host__", "__CUDA_ARCH__", "__attribute__"}) {
        if (code->find(word) != std::string::npos) return false;
    }

    std::string declaration;
    int depth = 0;
    for (const char letter : *code) {
        if (depth == 0 && (letter == '{' || letter == ';')) {
            if (!matches(std::exchange(declaration, ""), letter == '{' ? function : constant))
                return false;
        } else if (depth == 0) {
            if (!declaration.empty() || std::isspace(static_cast<unsigned char>(letter)) == 0)
                declaration += letter;
        }
        depth += letter == '{' ? 1 : letter == '}' ? -1 : 0;
    }
    return true;
}

}  // namespace cudalab
