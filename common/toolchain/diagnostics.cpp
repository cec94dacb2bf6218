#include "toolchain/diagnostics.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <sstream>

#include "simulator/demangling.hpp"
#include "simulator/wording.hpp"
#include "toolchain/compile_advice.hpp"
#include "toolchain/messages.hpp"

namespace cudalab {
namespace {

Diagnostic::Severity severity_of(const Pattern::Match& heading) {
    using enum Diagnostic::Severity;
    if (heading[1] != "warning") return error;
    return messages::unused_name_numbers.is_all_of(heading[2]) ? unused_name : warning;
}

sim::Location place_named_in(const std::string& line, const SourceMap& sources) {
    const std::optional<Pattern::Match> match = messages::place.first_in(line);
    if (!match) return {};
    const std::string file = fmt::format("{}{}", match->at(1), match->at(4));
    if (!sources.path_of(file)) return {};
    return {file, std::stoi(fmt::format("{}{}", match->at(2), match->at(3)))};
}

bool is_in_driver(const Diagnostic& diagnostic) {
    return diagnostic.location.file.ends_with(".driver.cu");
}

bool is_learners(const Diagnostic& diagnostic) {
    return diagnostic.location.line != 0 && !is_in_driver(diagnostic);
}

worker::Failure explain_driver_error(const Diagnostic& error, const std::string& driver_line) {
    const auto exported =
        Pattern(R"(LABKIT_EXPORT\((\w+), *([^(]+)(\(.*\))\);)").first_in(driver_line);
    const bool missing = messages::no_such_function.is_in(error.text);
    if (!exported || !(missing || messages::function_of_other_type.is_in(error.text))) {
        return {"The test code that uses your answer does not compile: " +
                    error.text.substr(0, longest_quotation),
                {error.location}};
    }
    return {fmt::format(
        "The tests call `{} {}{}`, but {}.\nKeep the starter's name, parameters and return type.",
        exported->at(2), exported->at(1), exported->at(3),
        missing ? "your file has no function of that name" : "yours is declared differently")};
}

}  // namespace

std::vector<Diagnostic> diagnostics_in(const std::string& output, const SourceMap& sources) {
    std::vector<Diagnostic> found;
    std::istringstream stream(output);
    bool is_open = false;
    for (std::string line; std::getline(stream, line);) {
        if (!messages::continuation.is_in(line)) {
            const std::optional<Pattern::Match> heading = messages::heading.first_in(line);
            if (heading) found.push_back({severity_of(*heading), std::string(heading->at(3))});
            is_open = heading.has_value();
        }
        // An error inside a library's template names the learner's line further down.
        if (is_open && found.back().location.line == 0)
            found.back().location = place_named_in(line, sources);
    }
    return found;
}

std::vector<CompileWarning> compile_warnings(const std::string& output, const SourceMap& sources) {
    std::vector<CompileWarning> warnings;
    // nvcc reads a file for the host and for the device, and may warn both times.
    std::set<std::tuple<std::string, int, std::string>> seen;
    for (const Diagnostic& diagnostic : diagnostics_in(output, sources)) {
        const auto& [severity, text, place] = diagnostic;
        if (severity != Diagnostic::Severity::warning || !is_learners(diagnostic) ||
            !seen.emplace(place.file, place.line, text).second)
            continue;
        warnings.push_back({{"nvcc warns: " + text.substr(0, longest_quotation), {place}},
                            messages::device_variable_in_host_code.is_in(text)});
    }
    return warnings;
}

worker::Failure first_compile_error(const std::string& output, const SourceMap& sources) {
    std::vector<Diagnostic> errors = diagnostics_in(output, sources);
    std::erase_if(errors,
                  [](const auto& each) { return each.severity != Diagnostic::Severity::error; });
    if (errors.empty())
        return {"Your file does not compile: " + output.substr(0, longest_quotation)};

    const auto own = std::ranges::find_if(errors, is_learners);
    const Diagnostic& first = own != errors.end() ? *own : errors.front();
    const std::string line = sources.line_at(first.location);
    if (is_in_driver(first)) return explain_driver_error(first, line);
    if (const auto function = messages::unresolved_function.first_in(first.text)) {
        return {fmt::format("Your file declares `{}`, but never defines it.",
                            demangled(std::string((*function)[1])))};
    }
    worker::Failure failure{"Your file does not compile: " + with_advice(first.text, line)};
    if (first.location.line != 0) failure.locations = {first.location};
    if (errors.size() > 1) {
        failure.message += fmt::format("\nnvcc reported {}, but fix this one first.",
                                       counted(errors.size() - 1, "more error"));
    }
    return failure;
}

}  // namespace cudalab
