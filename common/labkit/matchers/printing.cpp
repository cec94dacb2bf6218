#include "labkit/matchers/printing.hpp"

#include <fmt/format.h>

#include <unordered_map>

#include "simulator/error_text.hpp"
#include "simulator/wording.hpp"

namespace labkit {
namespace {

using cudalab::capitalised;
using cudalab::counted;
using cudalab::sim::PrintRecord;

std::string printer_of(const Run& run, const PrintRecord& print) {
    return capitalised(run.trace.launches.at(print.launch).shape.thread_name(print.thread));
}

/// Explains a printed line that should not be there, naming its thread if one printed it whole.
Failure explain_extra(const Run& run, const std::string& line, std::size_t times,
                      bool is_expected) {
    const auto print = std::ranges::find(run.trace.prints, line + "\n", &PrintRecord::text);
    const bool known = print != run.trace.prints.end();
    Failure failure;
    if (known) failure.locations = {run.trace.lines.at(print->line)};
    if (is_expected) {
        failure.message = fmt::format("The line {} was printed {} times, which is too often.",
                                      in_quotes(line), times);
    } else {
        failure.message =
            fmt::format("{} printed {}, which is not one of the expected lines.",
                        known ? printer_of(run, *print) : "Your code", in_quotes(line));
    }
    return failure;
}

Verdict judge_pieces(const Run& run) {
    const auto piece = std::ranges::find_if(
        run.trace.prints, [](const PrintRecord& print) { return !print.text.ends_with('\n'); });
    if (piece == run.trace.prints.end()) return std::nullopt;
    return Failure{
        fmt::format(
            "{} printed {}, which does not end its line.\nOnly one printf call stays in one "
            "piece, so other threads' text ran into it: {}.",
            printer_of(run, *piece), in_quotes(piece->text), in_quotes(run.output.substr(0, 60))),
        {run.trace.lines.at(piece->line)}};
}

Verdict judge_lines(const Run& run, const std::vector<std::string>& expected) {
    const std::vector<std::string> printed = lines_of(run.output);
    // Printed, then expected.
    std::unordered_map<std::string_view, std::pair<std::size_t, std::size_t>> counts(
        expected.size());
    for (const std::string& line : printed) ++counts[line].first;
    for (const std::string& line : expected) ++counts[line].second;
    const auto extra = std::ranges::find_if(
        printed, [&](const auto& line) { return counts[line].first > counts[line].second; });
    const auto missing = std::ranges::find_if(
        expected, [&](const auto& line) { return counts[line].first < counts[line].second; });

    if (extra == printed.end() && missing == expected.end()) {
        if (run.output.empty() || run.output.ends_with('\n')) return std::nullopt;
        return Failure{
            fmt::format("The line {} does not end with \\n.", in_quotes(printed.back()))};
    }
    if (Verdict in_pieces = run.trace.prints.size() > 1 ? judge_pieces(run) : std::nullopt)
        return in_pieces;

    Failure failure;
    if (extra != printed.end())
        failure = explain_extra(run, *extra, counts[*extra].first, counts[*extra].second != 0);
    if (missing != expected.end()) {
        failure.message += fmt::format("{}Nothing printed the line {}.",
                                       failure.message.empty() ? "" : "\n", in_quotes(*missing));
    }
    if (printed.size() != expected.size()) {
        failure.message += fmt::format("\nThe output has {}, and should have {}.",
                                       counted(printed.size(), "line"), expected.size());
    }
    return failure;
}

Verdict judge_printers(const Run& run, std::size_t calls, std::size_t share) {
    if (!run.simulated) return std::nullopt;
    std::unordered_map<std::uint64_t, std::size_t> counts;
    const auto count_for = [&](const PrintRecord& print) -> std::size_t& {
        return counts[std::uint64_t{print.launch} << 32 | print.thread];
    };
    for (const PrintRecord& print : run.trace.prints) ++count_for(print);
    for (const PrintRecord& print : run.trace.prints) {
        const std::size_t count = count_for(print);
        if (count <= share) continue;
        return Failure{fmt::format("{} called printf {} times, where its share is at most "
                                   "{}.\nEach thread should print its own line.",
                                   printer_of(run, print), count, share),
                       {run.trace.lines.at(print.line)}};
    }
    if (run.trace.prints.size() >= calls) return std::nullopt;
    return Failure{fmt::format("Kernels printed {} of the {}. The rest came from the host.",
                               run.trace.prints.size(), counted(calls, "line"))};
}

}  // namespace

std::vector<std::string> lines_of(std::string_view text) {
    std::vector<std::string> lines;
    while (!text.empty()) {
        lines.emplace_back(text.substr(0, text.find('\n')));
        text.remove_prefix(std::min(lines.back().size() + 1, text.size()));
    }
    return lines;
}

Expectation<Run> PrintsInAnyOrder(std::vector<std::string> lines) {
    return {"prints the expected lines",
            [lines = std::move(lines)](const Run& run) { return judge_lines(run, lines); }};
}

Expectation<Run> PrintsInParallel(std::size_t calls, std::size_t share) {
    return {"prints in parallel",
            [=](const Run& run) { return judge_printers(run, calls, share); }};
}

Expectation<Run> Reports(cudaError_t error) {
    return {"reports " + show(error), [error](const Run& run) -> Verdict {
                const auto& text = cudalab::sim::text_of(error);
                const auto mentions = [&](const std::string& stream) {
                    return stream.find(text.name) != std::string::npos ||
                           stream.find(text.description) != std::string::npos;
                };
                if (mentions(run.errors)) return std::nullopt;
                if (mentions(run.output))
                    return Failure{"The error was printed on stdout. It belongs on stderr."};
                return Failure{fmt::format(
                    "The cause was {}, but {}.", text.name,
                    run.errors.empty()
                        ? "nothing was printed on stderr"
                        : "stderr only says " + in_quotes(lines_of(run.errors).front()))};
            }};
}

}  // namespace labkit
