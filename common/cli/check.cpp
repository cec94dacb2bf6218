#include <fmt/format.h>

#include "cli/commands.hpp"
#include "report/json.hpp"
#include "workbook/errors.hpp"
#include "workbook/explanations.hpp"

namespace cudalab::cli {
namespace {

bool uses_workspace(const Options& options) {
    return options.file.empty() && options.answers.empty();
}

std::vector<const Exercise*> chosen_exercises(Context& context) {
    const Options& options = context.options;
    if (!options.file.empty())
        return {&context.catalogue.exercise(options.name.empty() ? options.file : options.name)};
    if (!options.name.empty()) return context.catalogue.select(options.name);

    std::vector<const Exercise*> exercises;
    if (options.all || !uses_workspace(options)) {
        for (const Exercise& exercise : context.catalogue.exercises())
            exercises.push_back(&exercise);
    } else if (const Exercise* next = context.workspace().next_to_do()) {
        exercises.push_back(next);
    }
    return exercises;
}

fs::path answer_for(Context& context, const Exercise& exercise) {
    const Options& options = context.options;
    if (uses_workspace(options)) return context.workspace().answer(exercise);
    if (!options.file.empty()) {
        if (!fs::is_regular_file(options.file))
            throw UsageError(fmt::format("there is no file {:?}.", options.file));
        return options.file;
    }
    if (fs::is_directory(options.answers)) return answer_in(options.answers, exercise);
    if (options.answers == "solutions") return exercise.solution;
    if (options.answers == "labs") return exercise.starter;
    throw UsageError(fmt::format("there is no folder {:?}.", options.answers));
}

std::string next_step(Context& context, const std::vector<CheckResult>& results) {
    const report::Style& style = context.style;
    const auto problem = std::ranges::find_if_not(results, &CheckResult::passed);
    if (!uses_workspace(context.options)) return "";
    if (problem != results.end()) {
        if (results.size() > 1)
            return fmt::format("For the whole story: {} check {}\n", style.command,
                               problem->exercise->name);
        const std::string topic = topic_for(*problem);
        return "\n" + report::directions(*problem->exercise, problem->answer.path, style) +
               (problem->compiled
                    ? fmt::format("  See it: {} view {}\n", style.command, problem->exercise->name)
                    : "") +
               (topic.empty() ? ""
                              : fmt::format("  Why?    {} explain {}\n", style.command, topic));
    }
    const Exercise* next = context.workspace().next_to_do();
    if (next == nullptr)
        return fmt::format("{}Every exercise is done. Well done!\n", results.empty() ? "" : "\n");
    return fmt::format("\nNext is {}: {}\n{}", next->name, report::printable(next->title),
                       report::directions(*next, context.workspace().answer(*next), style));
}

ExitStatus status_of(const std::vector<CheckResult>& results) {
    if (std::ranges::all_of(results, &CheckResult::passed)) return success;
    return std::ranges::any_of(results, &CheckResult::failed) ? wrong_code : tool_fault;
}

}  // namespace

ExitStatus check(Context& context) {
    std::vector<Checker::Task> tasks;
    for (const Exercise* exercise : chosen_exercises(context))
        tasks.emplace_back(exercise, answer_for(context, *exercise));

    std::vector<CheckResult> results;
    const auto describe = tasks.size() == 1 ? report::full_report : report::brief_report;
    const Checker checker(context.installation, context.options.devices);
    checker.check_all(tasks, [&](CheckResult result) {
        checker.add_timings(result);
        if (uses_workspace(context.options) && (result.passed() || result.failed())) {
            context.workspace().record_verdict(*result.exercise, result.answer.text,
                                               result.passed());
        }
        if (!context.options.json) fmt::print("{}", describe(result, context.style));
        std::fflush(stdout);
        results.push_back(std::move(result));
    });

    if (context.options.json) {
        fmt::print("{}", report::results_as_json(results));
    } else {
        fmt::print("{}{}", results.size() > 1 ? report::totals(results, context.style) : "",
                   next_step(context, results));
    }
    return status_of(results);
}

}  // namespace cudalab::cli
