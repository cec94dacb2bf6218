#include "toolchain/diagnostics.hpp"

#include <fmt/format.h>

#include <regex>
#include <set>
#include <sstream>

#include "simulator/wording.hpp"
#include "toolchain/compile_advice.hpp"

namespace cudalab {
namespace {

/// std::regex recurses on each character, so it is only given this much of a line.
constexpr std::size_t longest_line = 500;

struct Diagnostic {
    labkit::Location location;
    std::string text;
};

/// The diagnostics that open with a heading, in nvcc's style, `file(7): error: text`, or the host
/// compiler's, `file:7:3: error: text`.
std::vector<Diagnostic> diagnostics_in(const std::string& output, const std::regex& heading,
                                       const Sources& sources) {
    static const std::regex place(
        R"((?:^|\./| )(\w[\w./-]*)[(:](\d{1,9})|line (\d{1,9}) of ([\w./-]+))");
    std::vector<Diagnostic> found;
    std::istringstream stream(output);
    bool is_open = false;
    for (std::string line; std::getline(stream, line);) {
        line.resize(std::min(line.size(), longest_line));
        std::smatch match;
        // A note belongs to the diagnostic above it, and may be all that names the learner's file.
        if (!line.empty() && !line.starts_with(' ') && line.find("): note") == std::string::npos) {
            is_open = std::regex_match(line, match, heading);
            if (is_open) found.push_back({{}, match[1]});
        }
        // An error inside a library's template names the learner's line further down.
        if (!is_open || found.back().location.line != 0 || !std::regex_search(line, match, place))
            continue;
        const std::string file = match.str(1) + match.str(4);
        if (sources.files.contains(file) ||
            sources.folders.contains(file.substr(0, file.find('/')))) {
            found.back().location = {file, std::stoi(match.str(2) + match.str(3))};
        }
    }
    return found;
}

bool is_in_driver(const Diagnostic& diagnostic) {
    return diagnostic.location.file.ends_with(".driver.cu");
}

bool is_learners(const Diagnostic& diagnostic) {
    return diagnostic.location.line != 0 && !is_in_driver(diagnostic);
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

std::vector<labkit::Failure> compile_warnings(const std::string& diagnostics,
                                              const Sources& sources) {
    // 177 and 550 are unused names, which every unfinished starter has.
    static const std::regex heading(R"(^.*?warning(?! #177| #550)(?: #[\w-]+)? *: (.*))");
    std::vector<labkit::Failure> warnings;
    // nvcc reads a file for the host and for the device, and may warn both times.
    std::set<std::tuple<std::string, int, std::string>> seen;
    for (const Diagnostic& warning : diagnostics_in(diagnostics, heading, sources)) {
        const auto& [file, line] = warning.location;
        if (is_learners(warning) && seen.emplace(file, line, warning.text).second)
            warnings.push_back({"nvcc warns: " + warning.text, {warning.location}});
    }
    return warnings;
}

std::optional<labkit::Failure> first_compile_warning(const std::string& diagnostics,
                                                     const Sources& sources) {
    const std::vector<labkit::Failure> warnings = compile_warnings(diagnostics, sources);
    return warnings.empty() ? std::nullopt : std::optional(warnings.front());
}

labkit::Failure first_compile_error(const std::string& diagnostics, const Sources& sources) {
    static const std::regex heading(R"(^.*?(?:error|fatal)(?: #[\w-]+)? *: (.*))");
    const std::vector<Diagnostic> errors = diagnostics_in(diagnostics, heading, sources);
    if (errors.empty())
        return {"Your file does not compile: " + diagnostics.substr(0, longest_line)};

    const auto own = std::ranges::find_if(errors, is_learners);
    const Diagnostic& first = own != errors.end() ? *own : errors.front();
    const auto file = sources.files.find(first.location.file);
    const std::string line =
        file == sources.files.end() ? "" : line_of(file->second, first.location.line);
    if (is_in_driver(first)) return explain_driver_error(first, line.substr(0, longest_line));
    labkit::Failure failure{"Your file does not compile: " +
                            with_advice(first.text, line.substr(0, longest_line))};
    if (first.location.line != 0) failure.locations = {first.location};
    if (errors.size() > 1) {
        failure.message += fmt::format("\nnvcc reported {}, but fix this one first.",
                                       counted(errors.size() - 1, "more error"));
    }
    return failure;
}

std::optional<labkit::Finding> as_unsupported(const Compiled& compiled, const Sources& sources) {
    if (compiled.why_not_judged.empty()) return std::nullopt;
    return labkit::Finding{
        .kind = sim::Kind::unsupported,
        .summary = compiled.why_not_judged,
        .locations = first_compile_error(compiled.diagnostics, sources).locations};
}

}  // namespace cudalab
