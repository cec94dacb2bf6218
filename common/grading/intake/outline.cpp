#include "grading/intake/outline.hpp"

#include <nlohmann/json.hpp>
#include <vector>

#include "base/files.hpp"
#include "grading/names.hpp"
#include "toolchain/tokens.hpp"

namespace cudalab::grading {
namespace {

std::string_view without_bom(std::string_view text) {
    for (const std::string_view bom : {"\xEF\xBB\xBF", "\xFF\xFE", "\xFE\xFF"})
        if (text.starts_with(bom)) return text.substr(bom.size());
    return text;
}

std::vector<Token> tokens_of(std::string_view text) {
    std::vector<Token> tokens;
    while (!text.empty())
        if (const Token token = take_token(text); !token.is_blank()) tokens.push_back(token);
    return tokens;
}

/// The cells of a notebook, one after another. Any other text is returned as it is.
std::string without_notebook(std::string_view text) try {
    std::string cells;
    const auto notebook = nlohmann::json::parse(text);
    for (const auto& cell : notebook.at("cells")) {
        for (const auto& line : cell.at("source")) cells += line.get<std::string>();
        cells += '\n';
    }
    return cells;
} catch (const nlohmann::json::exception&) {
    return std::string(text);
}

/// A function is a name, brackets, and then braces before any semicolon.
std::map<std::string, std::string> functions_in(const std::vector<Token>& tokens) {
    std::map<std::string, std::string> functions;
    std::string name;
    int brackets = 0;
    for (std::size_t at = 1; at < tokens.size(); ++at) {
        const std::string_view token = tokens[at].text;
        if (token == "(") {
            if (brackets++ == 0 && tokens[at - 1].kind == Token::word) name = tokens[at - 1].text;
        } else if (token == ")") {
            brackets = std::max(brackets - 1, 0);
        } else if (token == ";" || token == "}" || token == "__global__") {
            brackets = 0;
            name.clear();
        } else if (token == "{" && brackets == 0 && !name.empty()) {
            std::string body = functions[name];  // Overloads share one fingerprint.
            for (int braces = 1; braces > 0 && at + 1 < tokens.size();) {
                const std::string_view next = tokens[++at].text;
                braces += next == "{" ? 1 : next == "}" ? -1 : 0;
                body.append(next) += ' ';
            }
            functions[name] = fingerprint(body);
            name.clear();
        }
    }
    // Any program has one, so it says nothing about which exercise this is.
    functions.erase("main");
    return functions;
}

}  // namespace

Outline outline_of(std::string text) {
    std::erase(text, '\0');  // What is left of UTF-16 is its ASCII.
    text = without_notebook(without_bom(text));
    const std::vector<Token> tokens = tokens_of(text);
    Outline outline{.functions = functions_in(tokens)};
    std::string code;
    std::string_view previous;
    for (const auto& [kind, token] : tokens) {
        code.append(token) += ' ';
        outline.has_cuda_keywords |= token == "__global__" || token == "__device__";
        // The error-check library is always there, whether or not a copy was handed in.
        if (previous == "include" && token.starts_with('"') && !token.starts_with("\"cudalab/")) {
            const std::string_view name =
                token.substr(token.find_last_of("/\\\"", token.size() - 2) + 1);
            outline.includes.insert(folded(name.substr(0, name.size() - 1)));
        }
        previous = token;
    }
    if (!code.empty()) outline.code = fingerprint(code);
    return outline;
}

std::string why_not_source(std::string_view bytes) {
    if (bytes.find('\0') != std::string_view::npos)
        return "The file is UTF-16 or binary, which nvcc cannot read. Save it as UTF-8 text.";
    // C++ begins with none of these. RTF, JSON, HTML, Markdown and a notebook's cell do.
    const std::vector<Token> tokens = tokens_of(without_bom(bytes));
    if (tokens.empty() || tokens.front().text.find_first_of("{<`%!") != 0) return "";
    return "The file is not plain source code. It looks like a notebook, a web page or rich text. "
           "Save only the code, as UTF-8 text.";
}

}  // namespace cudalab::grading
