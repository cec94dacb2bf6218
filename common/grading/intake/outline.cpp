#include "grading/intake/outline.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <vector>

#include "base/files.hpp"
#include "grading/names.hpp"
#include "toolchain/outline.hpp"
#include "toolchain/pattern.hpp"
#include "toolchain/tokens.hpp"

namespace cudalab::grading {
namespace {

std::string_view without_bom(std::string_view text) {
    for (const std::string_view bom : {"\xEF\xBB\xBF", "\xFF\xFE", "\xFE\xFF"})
        if (text.starts_with(bom)) return text.substr(bom.size());
    return text;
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

std::string fingerprint_of(Words words, std::string text = "") {
    const char* last_end = nullptr;
    for (const std::string_view word : words) {
        // `--x` is not `- -x`.
        const bool doubles_sign =
            word.data() == last_end && is_one_of(word, {"+", "-"}) && text.ends_with(word);
        text.append(doubles_sign ? "" : " ").append(word);
        last_end = word.data() + word.size();
    }
    return fingerprint(text);
}

/// Those at the start of `words` that stand on the same line as `first`.
Words on_line_of(std::string_view first, Words words, std::string_view text) {
    const std::string_view line = logical_line(text.substr(first.data() - text.data()));
    const auto is_after = [&](std::string_view word) { return word.data() > &line.back(); };
    return {words.begin(), std::ranges::find_if(words, is_after)};
}

/// The layout that matters: where each directive ends, and whether a macro has parameters.
std::string layout_of_directives(std::string_view text, Words words) {
    std::string layout;
    for (std::size_t at = 0; at < words.size(); ++at) {
        if (words[at] != "#") continue;
        const Words line = on_line_of(words[at], words.subspan(at + 1), text);
        const bool has_parameters = line.size() > 2 && line[0] == "define" && line[2] == "(" &&
                                    line[2].data() == &line[1].back() + 1;
        layout += std::to_string(line.size()) + (has_parameters ? "(" : " ");
        at += line.size();
    }
    return layout;
}

void add_functions(Words words, Outline& outline) {
    const auto functions = functions_in(words);
    for (const FunctionOutline& function : functions) {
        outline.has_main |= function.name == "main";
        // Any program has a main, so it says nothing about which exercise this is.
        if (!is_identifier(function.name) || function.name == "main") continue;
        std::string& shared_by_overloads = outline.functions[std::string(function.name)];
        shared_by_overloads = fingerprint_of(function.body, shared_by_overloads);
        std::string& whole = outline.definitions[std::string(function.name)];
        if (function.is_kernel) whole += "kernel";
        whole = fingerprint_of(function.body, whole);
        for (const Words parameter : function.parameters) whole = fingerprint_of(parameter, whole);
    }
    for (const FunctionOutline& function : functions) {
        for (const std::string_view word : function.body) {
            if (outline.definitions.contains(std::string(word)))
                outline.uses[std::string(function.name)].emplace(word);
        }
    }
}

/// Macros with a value, and the constants and classes outside functions.
void add_definitions(std::string_view text, Words words, Outline& outline) {
    const auto define = [&](std::string_view name, Words value) {
        if (!is_identifier(name) || value.empty()) return;
        std::string& known = outline.definitions[std::string(name)];
        known = fingerprint_of(value, known);
    };
    bool is_constant = false;
    for (std::size_t at = 0; at + 2 < words.size(); ++at) {
        const std::string_view word = words[at];
        const Words rest = words.subspan(at + 1);
        if (word == "#" && rest[0] == "define") {
            const Words value = on_line_of(word, rest.subspan(2), text);
            define(rest[1], value);
            at += 2 + value.size();
        } else if (word == "{" && at >= 2 &&
                   !has_any(words.subspan(at - 2, 2), {"namespace", "extern"})) {
            const std::size_t end = closing_bracket(words, at);
            if (is_one_of(words[at - 2], {"struct", "class"}))
                define(words[at - 1], words.subspan(at, end - at));
            at = end;
            is_constant = false;
        } else if (word == "=" && is_constant) {
            define(words[at - 1], {rest.begin(), std::ranges::find(rest, ";")});
            is_constant = false;
        } else if (is_one_of(word, {"const", "constexpr", "__constant__", ";", "(", ")"})) {
            is_constant = is_identifier(word);
        }
    }
}

}  // namespace

std::set<std::string> Outline::reached_from(std::set<std::string> names) const {
    for (std::vector<std::string> waiting(names.begin(), names.end()); !waiting.empty();) {
        const auto used = uses.find(waiting.back());
        waiting.pop_back();
        if (used == uses.end()) continue;
        for (const std::string& name : used->second) {
            if (names.insert(name).second) waiting.push_back(name);
        }
    }
    return names;
}

Outline outline_of(std::string text) {
    std::erase(text, '\0');  // What is left of UTF-16 is its ASCII.
    // To the compiler, a carriage return alone also ends a line.
    text = Pattern("\r\n?").replaced_in(without_notebook(without_bom(text)), "\n");
    const std::vector<std::string_view> words = words_of(text);
    Outline outline{
        .code = words.empty() ? "" : fingerprint_of(words, layout_of_directives(text, words))};
    add_definitions(text, words, outline);
    add_functions(words, outline);
    std::string_view previous;
    for (const std::string_view token : words) {
        // The error-check library is always there, whether or not a copy was handed in.
        if (previous == "include" && token.starts_with('"') && !token.starts_with("\"cudalab/")) {
            const std::string_view name =
                token.substr(token.find_last_of("/\\\"", token.size() - 2) + 1);
            outline.includes.insert(folded(name.substr(0, name.size() - 1)));
        }
        previous = token;
    }
    return outline;
}

std::string why_not_source(std::string_view bytes) {
    if (bytes.find('\0') != std::string_view::npos)
        return "The file is UTF-16 or binary, which nvcc cannot read. Save it as UTF-8 text.";
    // C++ begins with none of these. RTF, JSON, HTML, Markdown and a notebook's cell do.
    const std::vector<std::string_view> words = words_of(without_bom(bytes));
    if (words.empty() || words.front().find_first_of("{<`%!") != 0) return "";
    return "The file is not plain source code. It looks like a notebook, a web page or rich text. "
           "Save only the code, as UTF-8 text.";
}

}  // namespace cudalab::grading
