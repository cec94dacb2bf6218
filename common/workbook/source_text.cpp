#include "workbook/source_text.hpp"

#include <algorithm>
#include <optional>
#include <regex>
#include <sstream>
#include <utility>

#include "workbook/tokens.hpp"

namespace cudalab {
namespace {

/// std::regex recurses on each character, so it is never given more than this.
constexpr std::size_t longest_piece = 1000;

bool matches(const std::string& text, const std::regex& pattern) {
    return text.size() <= longest_piece && std::regex_match(text, pattern);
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
    for (std::string_view rest = source; !rest.empty();) {
        const auto [kind, text] = take_token(rest);
        if (kind != Token::comment && kind != Token::literal) continue;
        const auto end = source.end() - std::ssize(rest);
        std::replace_if(end - std::ssize(text), end, [](char c) { return c != '\n'; }, ' ');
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
