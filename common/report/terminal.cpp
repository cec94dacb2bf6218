#include "report/terminal.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "report/element_map.hpp"
#include "report/excerpts.hpp"
#include "report/lines.hpp"
#include "report/timings.hpp"
#include "simulator/wording.hpp"

namespace cudalab::report {
namespace {

using worker::Status;

std::string devices_of(const CheckResult& result) {
    if (!result.compiled) return "";
    if (result.gpu_name.empty()) return "simulator; GPU skipped";
    const std::string maker = "NVIDIA ";
    return "simulator + " +
           printable(result.gpu_name.substr(result.gpu_name.starts_with(maker) ? maker.size() : 0));
}

std::string headline(const CheckResult& result, const Style& style, std::size_t name_width) {
    const auto [ink, mark] = result.passed()   ? std::pair(Style::green, "✓")
                             : result.failed() ? std::pair(Style::red, "✗")
                                               : std::pair(Style::yellow, "?");
    const std::string name = fmt::format("{} {:{}}", mark, result.exercise->name, name_width);
    const std::string verdict = "   " + verdict_of(result);
    const std::string devices = devices_of(result);
    const std::size_t used = columns_of(name + verdict + devices);
    const std::string gap(devices.empty() ? 0 : std::max(page_width, used + 2) - used, ' ');
    return style.paint(ink, name) + verdict + gap + style.paint(Style::dim, devices) + "\n";
}

std::string failure_in_full(const CheckResult& result, const TestOutcome& test,
                            const Style& style) {
    std::string text;
    if (result.compiled) {
        text +=
            wrapped(test.result.name, "  Test: ") + wrapped(test.result.call, "  Call: ") + "\n";
    }
    text += with_excerpts(test.result.failure, result.source_lines, style) +
            element_map(test.result.failure.map, style);
    if (test.result.status == Status::not_judged) {
        text += "\n" + wrapped(
                           "That is no verdict on your answer, which may well be right. The "
                           "exercise can be solved with only what its lesson shows.");
    } else if (test.on_simulator == Status::passed) {
        text += "\n" + wrapped("This happened on your GPU. The same test passed on the simulator.");
    } else if (test.gpu_was_lucky) {
        text += "\n" + wrapped(
                           "Your GPU passed this call anyway. That was luck: this kind of mistake "
                           "can hide until the input, the card or the compiler changes.");
    }
    return text;
}

std::string warnings(const CheckResult& result, const Style& style) {
    std::string text;
    for (const sim::Finding& finding : result.findings()) {
        text += "\n" + with_excerpts({"Warning: " + message_of(finding), finding.locations},
                                     result.source_lines, style);
    }
    return text;
}

std::string note_on_given_files(const CheckResult& result) {
    if (result.changed_given_files.empty()) return "";
    return "\n" + wrapped(fmt::format("Your copy of {} differs from the course's, and the course's "
                                      "was used. Delete your copy to get a new one.",
                                      fmt::join(result.changed_given_files, " and ")));
}

/// What a handout's exercises were set for.
std::string assignments_list(const std::vector<Standing>& standings, const Style& style) {
    std::vector<std::pair<std::string, std::string>> rows_by_heading;
    for (const Standing& standing : standings) {
        const std::optional<Exercise::Setting>& setting = standing.exercise->setting;
        if (!setting) continue;
        const std::string heading = fmt::format(
            "{}: marked out of {:g}{}{}", setting->assignment, setting->assignment_marks,
            setting->deadline.empty() ? "" : ", due ", setting->deadline);
        auto rows =
            std::ranges::find(rows_by_heading, heading, [](auto& each) { return each.first; });
        if (rows == rows_by_heading.end()) rows = rows_by_heading.emplace(rows, heading, "");
        rows->second += fmt::format("    {:18} {:g}\n", standing.exercise->name, setting->marks);
    }
    std::string text;
    for (const auto& [heading, rows] : rows_by_heading)
        text += fmt::format("\n{}\n{}", style.paint(Style::bold, printable(heading)), rows);
    return text;
}

}  // namespace

std::string verdict_of(const CheckResult& result) {
    const std::size_t failures = result.count(Status::failed);
    if (result.passed()) return fmt::format("passed, {}", counted(result.points(), "point"));
    if (!result.compiled && failures != 0) return "could not be built";
    if (failures == 0) return "not judged";
    return fmt::format("{} of {} fail{}", failures, counted(result.tests.size(), "test"),
                       failures == 1 ? "s" : "");
}

std::string full_report(const CheckResult& result, const Style& style) {
    const TestOutcome* problem = result.first_problem();
    return headline(result, style, 0) +
           (problem != nullptr ? "\n" + failure_in_full(result, *problem, style)
                               : warnings(result, style)) +
           (result.compiler_warning
                ? "\n" + with_excerpts(*result.compiler_warning, result.source_lines, style)
                : "") +
           (result.gpu_is_too_old ? note_on_old_gpu(result.why_no_gpu) : "") +
           note_on_given_files(result) + timing_table(result.timings, style);
}

std::string brief_report(const CheckResult& result, const Style& style) {
    constexpr std::size_t name_width = 17;
    const TestOutcome* problem = result.first_problem();
    if (problem == nullptr) return headline(result, style, name_width);
    const worker::Failure& failure = problem->result.failure;
    std::string place;
    if (!failure.locations.empty()) {
        const auto& [file, line] = failure.locations.front();
        place = fmt::format("{}:{}: ", fs::path(file).filename().string(), line);
    }
    return headline(result, style, name_width) +
           wrapped(place + opening_of(failure.message), "    ");
}

std::string totals(const std::vector<CheckResult>& results, const Style& style) {
    int points = 0;
    int possible = 0;
    for (const CheckResult& result : results) {
        points += result.points();
        possible += result.exercise->points;
    }
    const auto passed = std::ranges::count_if(results, &CheckResult::passed);
    return "\n" +
           style.paint(Style::bold,
                       fmt::format("{} of {} passed, {} of {} points.", passed,
                                   counted(results.size(), "exercise"), points, possible)) +
           "\n";
}

std::string files_to_edit(const Exercise& exercise, const fs::path& answer) {
    std::vector<std::string> files = exercise.own_files();
    files.front() = shown(exercise.file_in(answer, files.front()));
    return fmt::to_string(fmt::join(files, ", "));
}

std::string directions(const Exercise& exercise, const fs::path& answer, const Style& style) {
    return fmt::format("  Edit:   {}\n  Lesson: {}\n  Stuck?  {} hint {}\n",
                       style.paint(Style::bold, files_to_edit(exercise, answer)),
                       shown(exercise.lesson), style.command, exercise.name);
}

std::string course_list(const std::vector<Standing>& standings, const Style& style) {
    std::string text;
    std::string lab;
    int points = 0;
    int possible = 0;
    const auto next = std::ranges::find(standings, false, &Standing::done);
    for (auto standing = standings.begin(); standing != standings.end(); ++standing) {
        const Exercise& exercise = *standing->exercise;
        if (std::exchange(lab, exercise.lab) != exercise.lab) {
            text += (text.empty() ? "" : "\n") +
                    style.paint(Style::bold, printable(lab + ": " + exercise.lab_title)) + "\n";
        }
        const std::string mark = standing->done     ? style.paint(Style::green, "✓")
                                 : standing == next ? "→"
                                                    : "·";
        text += fmt::format("  {} {:18} {}\n", mark, exercise.name, printable(exercise.title));
        points += standing->done ? exercise.points : 0;
        possible += exercise.points;
    }
    return text + fmt::format("\n{} of {} done, {} of {} points.\n{}",
                              std::ranges::count(standings, true, &Standing::done),
                              standings.size(), points, possible,
                              assignments_list(standings, style));
}

}  // namespace cudalab::report
