#include "workbook/diagnostics.hpp"

#include <fmt/format.h>

#include <regex>
#include <sstream>

#include "simulator/wording.hpp"

namespace cudalab {
namespace {

/// std::regex recurses on each character, so it is only given this much of a line.
constexpr std::size_t longest_line = 500;

struct Diagnostic {
    labkit::Location location;
    std::string text;
};

/// The errors in nvcc's two styles: `file(7): error: text` and the host's `file:7:3: error: text`.
std::vector<Diagnostic> errors_in(const std::string& diagnostics, const Sources& sources) {
    static const std::regex error(R"(^.*?(?:error|fatal)(?: #[\w-]+)? *: (.*))");
    static const std::regex place(
        R"((?:^|[ /])(\w+(?:\.driver)?\.cu)[(:](\d{1,9})|line (\d{1,9}) of (\w+\.cu))");
    std::vector<Diagnostic> errors;
    std::istringstream stream(diagnostics);
    for (std::string line; std::getline(stream, line);) {
        line.resize(std::min(line.size(), longest_line));
        std::smatch match;
        if (!line.starts_with(' ') && std::regex_match(line, match, error))
            errors.push_back({{}, match[1]});
        // An error inside a library's template names the learner's line further down.
        if (errors.empty() || errors.back().location.line != 0 ||
            !std::regex_search(line, match, place))
            continue;
        const std::string file = match.str(1) + match.str(4);
        if (sources.files.contains(file))
            errors.back().location = {file, std::stoi(match.str(2) + match.str(3))};
    }
    return errors;
}

labkit::Failure explain_driver_error(const Diagnostic& error, const std::string& driver_line) {
    static const std::regex exported(R"(LABKIT_EXPORT\((\w+), *([^(]+)(\(.*\))\);)");
    std::smatch match;
    const auto says = [&](const char* words) {
        return error.text.find(words) != std::string::npos;
    };
    const bool missing = says("global scope has no");
    const bool differs = says("cannot be used to initialize") || says("matches the required type");
    if (!(missing || differs) || !std::regex_search(driver_line, match, exported)) {
        return {"The test code that uses your answer does not compile: " + error.text,
                {error.location}};
    }

    return {fmt::format(
        "The tests call `{} {}{}`, but {}.\nKeep the starter's name, parameters and return type.",
        match.str(2), match.str(1), match.str(3),
        missing ? "your file has no function of that name" : "yours is declared differently")};
}

}  // namespace

std::string line_of(const std::string& text, int number) {
    std::istringstream stream(text);
    std::string line;
    for (int at = 0; at < number; ++at) {
        if (!std::getline(stream, line)) return "";
    }
    if (line.ends_with('\r')) line.pop_back();
    return line;
}

labkit::Failure first_compile_error(const std::string& diagnostics, const Sources& sources,
                                    const std::string& answer_file) {
    const std::vector<Diagnostic> errors = errors_in(diagnostics, sources);
    if (errors.empty())
        return {"Your file does not compile: " + diagnostics.substr(0, longest_line)};

    const Diagnostic& first = errors.front();
    if (first.location.line != 0 && first.location.file != answer_file) {
        return explain_driver_error(
            first, line_of(sources.files.at(first.location.file), first.location.line));
    }
    labkit::Failure failure{"Your file does not compile: " + first.text};
    if (first.location.line != 0) failure.locations = {first.location};
    if (errors.size() > 1) {
        failure.message += fmt::format("\nnvcc reported {}, but fix this one first.",
                                       counted(errors.size() - 1, "more error"));
    }
    return failure;
}

}  // namespace cudalab
