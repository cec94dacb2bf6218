#include "toolchain/halves.hpp"

#include <algorithm>
#include <cctype>
#include <map>
#include <vector>

#include "toolchain/outline.hpp"
#include "toolchain/tokens.hpp"

namespace cudalab {
namespace {

/// A line break inside a comment does not end a line.
std::string_view take_line(std::string_view& text) {
    const std::string_view start = text;
    while (!text.empty() && take_token(text).text != "\n") {
    }
    return start.substr(0, start.size() - text.size());
}

bool holds_any(std::string_view text, std::initializer_list<std::string_view> pieces) {
    return std::ranges::any_of(
        pieces, [&](std::string_view piece) { return text.find(piece) != std::string::npos; });
}

/// Whether there are only names, numbers, literals and some signs.
bool is_made_of(Words words, std::string_view signs) {
    return std::ranges::all_of(words, [&](std::string_view word) {
        std::string_view rest = word;
        return take_token(rest).kind != Token::sign || signs.find(word) != std::string::npos;
    });
}

/// Whether a directive cannot move a brace, bring in the user's code or treat the halves unalike.
bool is_plain_directive(Words line) {
    if (line.size() < 3) return line.size() == 2 && line[1] == "endif";
    const bool names_macro = std::isupper(static_cast<unsigned char>(line[2].front())) != 0;
    if (line[1] == "include") return line[2] == "<" && is_made_of(line.subspan(3), "./>");
    if (line[1] == "pragma") return line[2] == "unroll" && is_made_of(line.subspan(3), "");
    if (line[1] == "ifndef") return names_macro && line.size() == 3;
    const bool has_parameters =
        line.size() > 3 && line[3] == "(" && line[3].begin() == line[2].end();
    return line[1] == "define" && names_macro && !has_parameters &&
           is_made_of(line.subspan(3), "()*/+.-");
}

/// A source that the preprocessor hardly changes, so that its words mean what they seem to.
struct PlainSource {
    std::vector<std::string_view> code;        ///< The words outside directives.
    std::vector<std::string_view> directives;  ///< The name of each, apart from pragmas.
    std::multimap<std::string_view, std::string_view> macro_words;

    /// The names among the words, with those of each macro in its place.
    Names names_in(Words words) const {
        Names names;
        std::set<std::string_view> seen;
        for (std::vector<std::string_view> left(words.begin(), words.end()); !left.empty();) {
            const std::string_view word = left.back();
            left.pop_back();
            if (!is_identifier(word) || !seen.insert(word).second) continue;
            const auto [first, last] = macro_words.equal_range(word);
            if (first == last) names.emplace(word);
            for (auto entry = first; entry != last; ++entry) left.push_back(entry->second);
        }
        return names;
    }
};

std::optional<PlainSource> read_plain(std::string_view source) {
    if (holds_any(source, {"R\"", "\\\n", "\\\r"}) ||
        holds_any(code_only(std::string(source)),
                  {"__CUDA_ARCH__", "__attribute__", "__COUNTER__", "_Pragma", "<%", "%>", "%:"}))
        return std::nullopt;
    // nvcc includes three headers by itself, but only for the device half. So a kernel that uses
    // one without including it fails in the host half alone.
    std::map<std::string_view, std::string> header_needed{
        {"printf", "stdio"}, {"fprintf", "stdio"}, {"EOF", "stdio"},
        {"BUFSIZ", "stdio"}, {"FILE", "stdio"},    {"stdout", "stdio"},
        {"stderr", "stdio"}, {"assert", "assert"}, {"new", "new"}};
    const auto needs_header = [&](std::string_view word) { return header_needed.contains(word); };

    PlainSource plain;
    for (int conditions = 0; !source.empty();) {
        const std::vector<std::string_view> line = words_of(take_line(source));
        const bool is_directive = has_any(line, {"#"});
        if (is_directive ? line[0] != "#" || !is_plain_directive(line)
                         : conditions != 0 && !line.empty())
            return std::nullopt;
        const std::string_view directive = is_directive ? line[1] : "";
        if (directive != "include" && std::ranges::any_of(line, needs_header)) return std::nullopt;

        if (!is_directive) plain.code.insert(plain.code.end(), line.begin(), line.end());
        if (is_directive && directive != "pragma") plain.directives.push_back(directive);
        conditions += directive == "ifndef" ? 1 : directive == "endif" ? -1 : 0;
        for (std::size_t at = 3; directive == "define" && at < line.size(); ++at)
            plain.macro_words.emplace(line[2], line[at]);
        if (directive == "include" && conditions == 0) {
            std::erase_if(header_needed, [&](const auto& entry) {
                const std::string& name = entry.second;
                return is_one_of(text_of(Words(line).subspan(2)),
                                 {"<" + name + ">", "<c" + name + ">", "<" + name + ".h>"});
            });
        }
    }
    return plain;
}

Words after_any(Words words, std::initializer_list<std::string_view> skipped) {
    while (!words.empty() && is_one_of(words.front(), skipped)) words = words.subspan(1);
    return words;
}

bool is_device_function(const FunctionOutline& function) {
    Words heading = function.heading;
    if (function.is_nested || heading.back() != ")" || function.body.back() != "}") return false;
    if (heading.front() == "template")
        heading = after_any({std::ranges::find(heading, ">"), heading.end()}, {">"});
    heading = after_any(heading, {"static", "inline", "__forceinline__"});
    return !heading.empty() && is_one_of(heading.front(), {"__global__", "__device__"}) &&
           !has_any(heading, {"=", "__host__"});
}

/// Whether host code may run the body of a function with this name in its heading, or use a type or
/// a constant that the body decides.
bool may_concern_host(const std::string& name) {
    return name == "auto" || name == "constexpr" || may_be_library_macro(name) ||
           (name.starts_with('_') &&
            !is_one_of(name, {"__device__", "__forceinline__", "__noinline__", "__restrict__",
                              "__restrict", "__half", "__half2", "__launch_bounds__"}));
}

/// Whether a device function's body can change the host half.
bool body_concerns_host(const FunctionOutline& function, const PlainSource& plain) {
    // A body must see the same headers as every other, and set no macro for host code.
    const auto interferes = [&](std::string_view directive) {
        return directive.data() > function.heading.front().data() &&
               (directive == "include" || directive.data() < function.body.back().data());
    };
    if (std::ranges::any_of(plain.directives, interferes)) return true;
    // A kernel is never a host function, so a constant in its heading hides nothing.
    const Names names = plain.names_in(function.heading);
    return function.is_kernel ? names.contains("auto")
                              : std::ranges::any_of(names, may_concern_host);
}

/// @param declaration Without its semicolon.
bool is_constant(Words declaration) {
    if (declaration.empty()) return true;
    if (has_any(declaration, {"{", "__host__"})) return false;
    if (is_one_of(declaration.front(), {"using", "namespace"})) return true;
    const auto equals = std::ranges::find(declaration, "=");
    const Words name = after_any({declaration.begin(), equals}, {"static"});
    if (equals == declaration.end() || name.empty()) return false;
    if (name.front() == "constexpr") return !has_any(name, {"("});
    return name.front() == "const" && is_made_of(name, "") &&
           is_made_of({equals + 1, declaration.end()}, "*/+.-");
}

bool has_only_constants(Words words) {
    while (!words.empty()) {
        const auto end = std::ranges::find(words, ";");
        if (end == words.end() || !is_constant({words.begin(), end})) return false;
        words = {end + 1, words.end()};
    }
    return true;
}

}  // namespace

std::optional<Halves> split_into_halves(std::string_view source) {
    const std::optional<PlainSource> plain = read_plain(source);
    if (!plain) return std::nullopt;
    const Words code = plain->code;
    Halves halves{.is_device_only = true};
    auto next_word = code.begin();
    const char* next_letter = source.data();
    for (const FunctionOutline& function : functions_in(code)) {
        if (!is_device_function(function)) continue;
        halves.is_device_only &= has_only_constants({next_word, function.heading.begin()});
        next_word = function.body.end();
        if (body_concerns_host(function, *plain)) continue;

        const std::string_view body = text_of(function.body);
        halves.host_text.append(next_letter, body.data() + 1);
        halves.host_text.append(std::ranges::count(body, '\n'), '\n');
        next_letter = &body.back();
        halves.device_names.merge(plain->names_in(function.body));
    }
    halves.is_device_only &= has_only_constants({next_word, code.end()});
    halves.host_text += source.substr(next_letter - source.data());
    return halves;
}

Names names_in_header(std::string_view header) {
    Names names;
    while (!header.empty()) {
        const std::vector<std::string_view> line = words_of(take_line(header));
        if (has_any(line, {"include", "include_next"})) continue;
        for (const std::string_view word : line) {
            if (is_identifier(word)) names.emplace(word);
        }
    }
    for (const char* everywhere :
         {"bool",   "char",   "const",    "constexpr", "do",          "double",
          "else",   "enum",   "extern",   "false",     "float",       "for",
          "if",     "int",    "long",     "nullptr",   "return",      "short",
          "signed", "size_t", "sizeof",   "static",    "static_cast", "std",
          "struct", "true",   "unsigned", "void",      "volatile",    "while"})
        names.erase(everywhere);
    return names;
}

bool may_be_library_macro(const std::string& name) {
    const std::size_t first = name.find_first_not_of('_');
    return first != std::string::npos && name.find('_') != std::string::npos &&
           std::isupper(static_cast<unsigned char>(name[first])) != 0;
}

std::string without_layout(std::string_view source) {
    std::string code = "\n";
    while (!source.empty()) {
        const Token token = take_token(source);
        if (!token.is_blank()) {
            code += token.text;
        } else if (code.back() != '\n') {
            // A line break can end a directive, and a space can part two words.
            if (code.back() == ' ') code.pop_back();
            code += token.text == "\n" ? '\n' : ' ';
        }
    }
    return code;
}

}  // namespace cudalab
