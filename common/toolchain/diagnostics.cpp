#include "toolchain/diagnostics.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <sstream>

#include "simulator/control.hpp"
#include "simulator/demangling.hpp"
#include "simulator/wording.hpp"
#include "toolchain/compile_advice.hpp"
#include "toolchain/flag_paths.hpp"
#include "toolchain/messages.hpp"
#include "worker/device_variables.hpp"

namespace cudalab {
namespace {

Diagnostic::Severity severity_of(const Pattern::Match& heading) {
    using enum Diagnostic::Severity;
    if (heading[1] != "warning") return error;
    return messages::unused_name_numbers.is_all_of(heading[2]) ? unused_name : warning;
}

sim::Location place_named_in(const std::string& line, const SourceMap& sources) {
    if (const auto whole = messages::whole_place.first_in(line)) {
        std::string file = fmt::format("{}{}", whole->at(1), whole->at(5));
        // The linker takes a file's path from the debug information.
        const std::string folder = fmt::format("/{}/", sim::own_source_folder);
        if (const std::size_t at = file.find(folder); at != std::string::npos)
            file.erase(0, at + folder.size());
        if (sources.path_of(file))
            return {file,
                    std::stoi(fmt::format("{}{}{}", whole->at(2), whole->at(3), whole->at(4)))};
    }
    const std::optional<Pattern::Match> match = messages::place.first_in(line);
    if (!match) return {};
    const std::string file = fmt::format("{}{}", match->at(1), match->at(4));
    if (!sources.path_of(file)) return {};
    return {file, std::stoi(fmt::format("{}{}", match->at(2), match->at(3)))};
}

bool is_in_driver(const Diagnostic& diagnostic) {
    return diagnostic.location.file.ends_with(".driver.cu");
}

bool is_host_file(const fs::path& file) {
    return kind_of_file(file) == FileKind::source && file.extension() != ".cu";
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

/// The linker's own lines have no "error:", and the one that has says only that it failed.
std::optional<worker::Failure> first_link_error(const std::string& output,
                                                const SourceMap& sources) {
    std::istringstream lines(output);
    for (std::string line; std::getline(lines, line);) {
        worker::Failure failure;
        if (const auto twice = messages::multiple_definition.first_in(line)) {
            failure.message = fmt::format(
                "`{}` is defined in more than one file.\nA definition in a header is repeated in "
                "each file that includes it, unless it is inline or static.",
                demangled(std::string((*twice)[1])));
        } else if (const auto missing = messages::undefined_reference.first_in(line)) {
            const std::string name = demangled(std::string((*missing)[1]));
            failure.message = worker::device_variable_message(name).value_or(
                fmt::format("`{}` is used, but no file that is linked defines it.", name));
            if (name.starts_with("__cudaRegisterLinkedBinary")) {
                failure.message +=
                    "\nCode that is compiled with -rdc=true must be linked by nvcc, or have a step "
                    "with `nvcc -dlink`.";
            } else if (Pattern("^(?:__)?cuda[A-Z]").is_in(name)) {
                failure.message +=
                    "\nIt belongs to the CUDA runtime, which g++ links only with -lcudart, after "
                    "the objects.";
            }
        } else if (const auto library = messages::missing_library.first_in(line)) {
            failure.message = fmt::format("the linker {}.", library->front());
        } else {
            continue;
        }
        failure.message.insert(0, "The program does not link: ");
        if (const sim::Location place = place_named_in(line, sources); place.line != 0)
            failure.locations = {place};
        return failure;
    }
    return std::nullopt;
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
        if (messages::shared_constructor_not_run.is_in(text) &&
            Pattern("barrier|pipeline_shared_state").is_in(sources.line_at(place)))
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
    if (std::ranges::none_of(errors, is_learners)) {
        if (std::optional<worker::Failure> failure = first_link_error(output, sources))
            return *failure;
    }
    if (errors.empty())
        return {"Your file does not compile: " + output.substr(0, longest_quotation)};

    const auto own = std::ranges::find_if(errors, is_learners);
    const Diagnostic& first = own != errors.end() ? *own : errors.front();
    const std::string line = sources.line_at(first.location);
    if (is_in_driver(first)) return explain_driver_error(first, line);
    if (const auto function = messages::unresolved_function.first_in(first.text)) {
        return {fmt::format(
            "Your file declares `{}`, but never defines it.{}",
            demangled(std::string((*function)[1])),
            sources.units.empty()
                ? "\nDevice code reaches a function in another file only with -rdc=true."
            : sources.units.size() > 1
                ? "\nNone of the other files does. Is one missing from the command?"
                : "")};
    }
    worker::Failure failure{"Your file does not compile: " + with_advice(first.text, line)};
    if (first.location.line != 0) failure.locations = {first.location};
    if (errors.size() > 1) {
        failure.message += fmt::format("\n{} reported {}, but fix this one first.",
                                       is_host_file(first.location.file) ? "The compiler" : "nvcc",
                                       counted(errors.size() - 1, "more error"));
    }
    return failure;
}

}  // namespace cudalab
