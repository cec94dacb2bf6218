#include "report/programs/program_report.hpp"

#include <fmt/format.h>

#include <cstring>
#include <utility>

#include "report/excerpts.hpp"
#include "simulator/wording.hpp"

namespace cudalab::report {
namespace {

constexpr std::size_t most_findings = 10;
constexpr std::size_t most_launches = 20;

std::string findings_of(const ProgramResult& result, const Style& style) {
    const std::vector<sim::Finding>& findings = result.trace.findings;
    std::string text;
    for (std::size_t at = 0; at < std::min(findings.size(), most_findings); ++at) {
        const sim::Finding& finding = findings[at];
        const bool is_unjudged = finding.kind == sim::Kind::unsupported;
        const bool is_error = finding.severity == sim::Severity::error && !is_unjudged;
        const char* label = is_unjudged ? "not judged" : is_error ? "error" : "warning";
        text +=
            fmt::format("\n{}\n{}",
                        style.paint(is_error ? Style::red : Style::yellow,
                                    fmt::format("{}: {}", label, name_of(finding.kind))),
                        with_excerpts(worker::failure_from(finding), result.source_lines, style));
    }
    if (findings.size() > most_findings)
        text += fmt::format("\n{} not shown.\n",
                            counted(findings.size() - most_findings, "later finding"));
    if (!findings.empty()) {
        const sim::Finding& first = findings.front();
        text += fmt::format("\nFor more: {} explain {}\n", style.command,
                            first.evidence.topic.value_or(std::string(name_of(first.kind))));
    }
    return text;
}

std::string traffic_row(const std::string& label, const sim::Traffic& traffic) {
    using namespace sim;
    return fmt::format("  {:<11}{:>9}{:>10}{:>9}{:>10}{:>10}{:>9}{:>10}\n", label,
                       traffic[global_load_requests], traffic[global_load_sectors],
                       traffic[global_store_requests], traffic[global_store_sectors],
                       traffic[shared_load_conflicts] + traffic[shared_store_conflicts],
                       traffic[atomics], traffic[divergent_branches]);
}

std::string traffic_of(const sim::Trace& trace, const Style& style) {
    std::string text = fmt::format(
        "\n{:13}{:>19}{:>19}{:>10}{:>19}\n{:13}{:>9}{:>10}{:>9}{:>10}{:>10}{:>9}{:>10}\n", "",
        "global loads", "global stores", "bank", "divergent", "", "requests", "sectors", "requests",
        "sectors", "conflicts", "atomics", "branches");
    for (std::size_t at = 0; at < std::min(trace.launches.size(), most_launches); ++at) {
        const sim::LaunchRecord& launch = trace.launches[at];
        text += style.paint(Style::bold, printable(launch.kernel) + launch.shape.text()) + "\n";
        std::multimap<std::pair<std::string, int>, sim::Traffic> by_line;
        for (const auto& [id, traffic] : launch.traffic_by_line)
            by_line.emplace(std::pair(trace.lines.at(id).file, trace.lines.at(id).line), traffic);
        // A line's file is named unless it is the one that holds the launch.
        std::string named = launch.location.file;
        for (const auto& [place, traffic] : by_line) {
            const auto& [file, line] = place;
            if (line != 0 && std::exchange(named, file) != file) text += "  " + shown(file) + "\n";
            text += traffic_row(line == 0 ? "libraries" : fmt::format("line {}", line), traffic);
        }
        if (by_line.size() != 1) text += traffic_row("in all", launch.traffic);
    }
    if (trace.launches.size() > most_launches)
        text += "Later launches are in the file that --report writes.\n";
    return text;
}

bool is_unchecked(const ProgramResult& result) {
    return sim::find_kind(result.trace.findings, sim::Kind::unsupported) != nullptr;
}

std::string last_line(const ProgramResult& result, const Style& style) {
    const std::string devices = result.gpu_name.empty()
                                    ? "simulator; GPU skipped"
                                    : "simulator + " + printable(result.gpu_name);
    const std::string mark = result.failed()        ? style.paint(Style::red, "✗")
                             : is_unchecked(result) ? style.paint(Style::yellow, "?")
                                                    : style.paint(Style::green, "✓");
    return fmt::format("\n{} {} {}\n", mark, verdict_of(result),
                       style.paint(Style::dim, "(" + devices + ")"));
}

}  // namespace

std::string verdict_of(const ProgramResult& result) {
    const auto& findings = result.trace.findings;
    const auto warnings = static_cast<std::size_t>(
        std::ranges::count(findings, sim::Severity::warning, &sim::Finding::severity));
    std::string verdict = is_unchecked(result) ? "not fully checked"
                                               : counted(findings.size() - warnings, "error") +
                                                     ", " + counted(warnings, "warning");
    if (result.exit_code.value_or(0) != 0)
        verdict += fmt::format("; the program exited with {}", result.exit_code.value_or(0));
    if (result.signal != 0) verdict += "; the program crashed";
    return verdict;
}

std::optional<worker::Failure> crash_of(const ProgramResult& result) {
    const sim::Location& crash = result.trace.crash;
    const auto explains_crash = [&](const sim::Finding& finding) {
        return finding.kind == sim::Kind::host_stack_overflow ||
               std::ranges::count(finding.locations, crash) != 0;
    };
    if (result.signal == 0 || std::ranges::any_of(result.trace.findings, explains_crash))
        return std::nullopt;
    worker::Failure failure{fmt::format("Host code crashed: {}.", strsignal(result.signal))};
    if (crash.line != 0) failure.locations = {crash};
    return failure;
}

std::string problems_of(const ProgramResult& result, const Style& style) {
    std::string text = findings_of(result, style);
    if (const std::optional<worker::Failure> crash = crash_of(result))
        text += "\n" + with_excerpts(*crash, result.source_lines, style);
    return text;
}

std::string program_report(const ProgramResult& result, const Style& style) {
    if (result.build_error) return with_excerpts(*result.build_error, result.source_lines, style);
    std::string text = problems_of(result, style);
    if (result.nan_origin) {
        text += fmt::format("\n{}\n{}", style.paint(Style::yellow, "note: a NaN or an infinity"),
                            with_excerpts(*result.nan_origin, result.source_lines, style));
        if (!result.nan_origin->locations.empty())
            text += fmt::format("  To stop there: {} debug, with `catch nan` and `run`.\n",
                                style.command);
    }
    if (result.compiler_warning)
        text += "\n" + with_excerpts(*result.compiler_warning, result.source_lines, style);
    if (result.counted_traffic) text += traffic_of(result.trace, style);
    if (result.gpu_is_too_old) text += note_on_old_gpu(result.why_no_gpu);
    return text + last_line(result, style);
}

}  // namespace cudalab::report
