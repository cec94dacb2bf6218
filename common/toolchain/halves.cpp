#include "toolchain/halves.hpp"

#include <algorithm>
#include <map>
#include <regex>
#include <sstream>
#include <utility>
#include <vector>

#include "toolchain/source_text.hpp"
#include "toolchain/tokens.hpp"

namespace cudalab {
namespace {

/// std::regex recurses on each character, so it is never given more than this.
constexpr std::size_t longest_piece = 1000;

bool matches(const std::string& text, const std::regex& pattern) {
    return text.size() <= longest_piece && std::regex_match(text, pattern);
}

bool mentions_any(const std::string& text, std::initializer_list<std::string_view> words) {
    return std::ranges::any_of(
        words, [&](std::string_view word) { return text.find(word) != std::string::npos; });
}

/// nvcc includes three headers by itself, but only for the device half. So a kernel that uses one
/// without including it fails in the host half alone.
bool leans_on_device_headers(std::string_view code) {
    static const std::multimap<std::string_view, std::string_view> names_by_header{
        {"stdio", "printf"}, {"stdio", "fprintf"}, {"stdio", "EOF"},
        {"stdio", "BUFSIZ"}, {"stdio", "FILE"},    {"stdio", "stdout"},
        {"stdio", "stderr"}, {"assert", "assert"}, {"new", "new"}};
    auto undeclared = names_by_header;
    for (int conditions = 0; !code.empty();) {
        const std::string_view word = take_token(code).text;
        conditions += word == "ifndef" ? 1 : word == "endif" ? -1 : 0;
        if (word == "include") {
            const std::string line(code.substr(0, code.find('\n')));
            code.remove_prefix(line.size());
            std::erase_if(undeclared, [&](const auto& entry) {
                const std::string header(entry.first);
                return conditions == 0 &&
                       mentions_any(
                           line, {"<" + header + ">", "<c" + header + ">", "<" + header + ".h>"});
            });
        } else if (std::ranges::any_of(undeclared,
                                       [&](const auto& entry) { return entry.second == word; })) {
            return true;
        }
    }
    return false;
}

/// The code with spaces for its directives, or nothing if its braces may not be what they seem, or
/// its halves may disagree.
std::optional<std::string> plain_code(const std::string& source) {
    static const std::regex plain(
        R"(\s*#\s*(include\s*<[\w./]+>|pragma\s+unroll[\s\w]*|ifndef\s+[A-Z]\w*|endif|)"
        R"(define\s+[A-Z]\w*\s[\s\w()*/+.-]*)\s*)");
    const std::string whole = code_only(source);
    if (leans_on_device_headers(whole) || mentions_any(source, {"R\"", "\\\n", "\\\r"}) ||
        mentions_any(
            whole, {"__CUDA_ARCH__", "__attribute__", "__COUNTER__", "_Pragma", "<%", "%>", "%:"}))
        return std::nullopt;
    std::string code;
    std::istringstream lines(whole);
    for (std::string line; std::getline(lines, line);) {
        if (line.find('#') != std::string::npos) {
            if (!matches(line, plain)) return std::nullopt;
            line.assign(line.size(), ' ');
        }
        code += line + "\n";
    }
    return code;
}

/// Something declared outside all braces.
struct Declaration {
    std::string heading;
    std::size_t body = 0;  ///< Just after its opening brace; 0 if it ends with a semicolon.
    std::size_t body_end = 0;

    bool is_device_function() const {
        static const std::regex function(
            R"((template\s*<[^<>]*>\s*)?((static|inline|__forceinline__)\s+)*__(global|device)__\s[^=]*\)\s*)");
        return body_end != 0 && matches(heading, function) && !mentions_any(heading, {"__host__"});
    }

    bool is_constant() const {
        static const std::regex constant(
            R"(((static\s+)?(constexpr\s[^()]*=[^]*|const\s[\w\s]*=[\w\s*/+.-]*)|(using|namespace)\s[^]*)?)");
        return body == 0 && matches(heading, constant);
    }
};

std::vector<Declaration> declarations_in(const std::string& code) {
    std::vector<Declaration> found;
    std::string heading;
    int depth = 0;
    for (std::size_t at = 0; at < code.size(); ++at) {
        const char letter = code[at];
        if (depth == 0 && (letter == '{' || letter == ';')) {
            found.push_back({std::exchange(heading, ""), letter == '{' ? at + 1 : 0});
        } else if (depth == 1 && letter == '}') {
            found.back().body_end = at;
        } else if (depth == 0 &&
                   (!heading.empty() || std::isspace(static_cast<unsigned char>(letter)) == 0)) {
            heading += letter;
        }
        depth = std::max(0, depth + (letter == '{' ? 1 : letter == '}' ? -1 : 0));
    }
    return found;
}

Names words_in(std::string_view code) {
    Names words;
    while (!code.empty()) {
        if (const Token token = take_token(code); token.kind == Token::word)
            words.emplace(token.text);
    }
    return words;
}

/// The words in each macro that the code defines.
std::map<std::string, Names> macros_in(const std::string& code) {
    static const std::regex definition(R"(\s*#\s*define\s+(\w+)([^]*))");
    std::map<std::string, Names> macros;
    std::istringstream lines(code);
    for (std::string line; std::getline(lines, line);) {
        std::smatch match;
        if (mentions_any(line, {"#"}) && std::regex_match(line, match, definition))
            macros[match[1]].merge(words_in(match.str(2)));
    }
    return macros;
}

/// With the words of each macro in its place.
Names expanded(Names words, std::map<std::string, Names> macros) {
    const auto is_macro = [&](const std::string& word) { return macros.contains(word); };
    for (auto word = std::ranges::find_if(words, is_macro); word != words.end();
         word = std::ranges::find_if(words, is_macro)) {
        Names replacement = std::move(macros.extract(*word).mapped());
        words.erase(word);
        words.merge(replacement);
    }
    return words;
}

/// Whether host code may run the body of a function with this word in its heading, or use a type or
/// a constant that the body decides.
bool may_concern_host(const std::string& word) {
    static const Names harmless{"__global__",   "__device__",   "__forceinline__",
                                "__noinline__", "__restrict__", "__restrict",
                                "__half",       "__half2",      "__launch_bounds__"};
    return word == "auto" || word == "constexpr" || may_be_library_macro(word) ||
           (word.starts_with('_') && !harmless.contains(word));
}

/// The functions whose bodies cannot change the host half.
std::vector<Declaration> device_only_functions(const std::string& source,
                                               const std::string& plain) {
    const std::string code = code_only(source);
    const std::map<std::string, Names> macros = macros_in(code);
    // A kernel is never a host function, so a constant in its heading hides nothing.
    const auto concerns_host = [&](const std::string& heading) {
        const Names words = expanded(words_in(heading), macros);
        return words.contains("__global__") ? words.contains("auto")
                                            : std::ranges::any_of(words, may_concern_host);
    };
    std::vector<Declaration> functions = declarations_in(plain);
    std::erase_if(functions, [&](const Declaration& function) {
        if (!function.is_device_function() || concerns_host(function.heading)) return true;
        const std::string before = code.substr(0, function.body);
        const std::string body = code.substr(function.body, function.body_end - function.body);
        const std::size_t condition = before.rfind("ifndef");
        const bool may_be_skipped =
            condition != std::string::npos && !mentions_any(before.substr(condition), {"endif"});
        // A body must see the same headers as every other, and set no macro for host code.
        return may_be_skipped || mentions_any(body, {"define", "ifndef", "endif"}) ||
               words_in(code.substr(function.body)).contains("include");
    });
    return functions;
}

}  // namespace

bool is_device_only(const std::string& source) {
    const std::optional<std::string> code = plain_code(source);
    return code && !mentions_any(*code, {"__host__"}) &&
           std::ranges::all_of(declarations_in(*code), [](const Declaration& declaration) {
               return declaration.is_device_function() || declaration.is_constant();
           });
}

std::optional<std::string> host_outline(const std::string& source) {
    const std::optional<std::string> code = plain_code(source);
    if (!code) return std::nullopt;
    std::string outline;
    std::size_t done = 0;
    for (const Declaration& function : device_only_functions(source, *code)) {
        const std::string body = source.substr(function.body, function.body_end - function.body);
        outline += source.substr(done, function.body - done);
        outline.append(std::ranges::count(body, '\n'), '\n');
        done = function.body_end;
    }
    return outline + source.substr(done);
}

Names names_in_device_code(const std::string& source) {
    const std::optional<std::string> code = plain_code(source);
    if (!code) return {};
    Names names;
    for (const Declaration& function : device_only_functions(source, *code))
        names.merge(words_in(code->substr(function.body, function.body_end - function.body)));
    return expanded(names, macros_in(code_only(source)));
}

Names names_in_header(const std::string& header) {
    Names names;
    std::istringstream lines(code_only(header));
    for (std::string line; std::getline(lines, line);) {
        if (!mentions_any(line, {"include"})) names.merge(words_in(line));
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

std::string device_interface(std::string_view compiled) {
    compiled.remove_prefix(std::min(compiled.find("\n.version "), compiled.size()));
    std::istringstream lines(std::string(compiled.substr(0, compiled.find('\0'))));
    std::string interface;
    for (std::string line; std::getline(lines, line);) {
        // Strings for printf and assert are the device half's own.
        if (line.starts_with('.') && mentions_any(line, {".entry ", ".global ", ".const "}) &&
            !mentions_any(line, {" $str", " __unnamed_"}))
            interface += line.substr(0, line.find_first_of("=(;")) + "\n";
    }
    return interface;
}

}  // namespace cudalab
