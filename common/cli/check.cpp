#include <fmt/format.h>

#include "base/errors.hpp"
#include "cli/command.hpp"
#include "course/explanations.hpp"
#include "report/json.hpp"

namespace cudalab::cli {
namespace {

/// An empty string was not given.
struct CheckOptions {
    std::string name;
    std::string file;
    std::string answers;
    bool all = false;
    bool json = false;

    bool uses_workspace() const { return file.empty() && answers.empty(); }
};

std::vector<const Exercise*> chosen_exercises(Context& context, const CheckOptions& options) {
    if (!options.file.empty())
        return {&context.catalogue.exercise(options.name.empty() ? options.file : options.name)};
    if (!options.name.empty()) return context.catalogue.select(options.name);

    std::vector<const Exercise*> exercises;
    if (options.all || !options.uses_workspace()) {
        for (const Exercise& exercise : context.catalogue.exercises())
            exercises.push_back(&exercise);
    } else if (const Exercise* next = context.workspace().next_to_do()) {
        exercises.push_back(next);
    }
    return exercises;
}

fs::path answer_for(Context& context, const CheckOptions& options, const Exercise& exercise) {
    if (options.uses_workspace()) return context.workspace().answer(exercise);
    if (!options.file.empty()) {
        if (!fs::is_regular_file(options.file) &&
            !(exercise.is_folder() && fs::is_directory(options.file)))
            throw UsageError(fmt::format("there is no file {:?}.", options.file));
        return options.file;
    }
    if (fs::is_directory(options.answers)) return answer_in(options.answers, exercise);
    if (options.answers == "solutions") return exercise.solution;
    if (options.answers == "labs") return exercise.starter;
    throw UsageError(fmt::format("there is no folder {:?}.", options.answers));
}

std::string next_step(Context& context, const CheckOptions& options,
                      const std::vector<CheckResult>& results) {
    const report::Style& style = context.style;
    const auto problem = std::ranges::find_if_not(results, &CheckResult::passed);
    if (!options.uses_workspace()) return "";
    const Exercise* alone = results.size() == 1 ? results.front().exercise : nullptr;
    const std::string by_hand =
        alone != nullptr && alone->is_program && results.front().compiled
            ? fmt::format("  Run it: {} run {}\n", style.command, alone->name)
            : "";
    if (problem != results.end()) {
        if (results.size() > 1)
            return fmt::format("For the whole story: {} check {}\n", style.command,
                               problem->exercise->name);
        const std::string topic = topic_for(*problem);
        return "\n" + report::directions(*problem->exercise, problem->answer.path, style) +
               by_hand +
               (problem->compiled ? fmt::format("  See it: {0} view {1}\n  Debug:  {0} debug {1}\n",
                                                style.command, problem->exercise->name)
                                  : "") +
               (topic.empty() ? ""
                              : fmt::format("  Why?    {} explain {}\n", style.command, topic));
    }
    const Exercise* next = context.workspace().next_to_do(alone);
    if (next == nullptr)
        return fmt::format("{}{}Every exercise is done. Well done!\n", by_hand,
                           results.empty() ? "" : "\n");
    return fmt::format("{}\nNext is {}: {}\n{}", by_hand, next->name,
                       report::printable(next->title),
                       report::directions(*next, context.workspace().answer(*next), style));
}

ExitStatus status_of(const std::vector<CheckResult>& results) {
    if (std::ranges::all_of(results, &CheckResult::passed)) return success;
    return std::ranges::any_of(results, &CheckResult::failed) ? wrong_code : tool_fault;
}

ExitStatus check(Context& context, const CheckOptions& options) {
    std::vector<Checker::Task> tasks;
    for (const Exercise* exercise : chosen_exercises(context, options))
        tasks.emplace_back(exercise, answer_for(context, options, *exercise));

    std::vector<CheckResult> results;
    const auto report_on = tasks.size() == 1 ? report::full_report : report::brief_report;
    const Checker checker(context.installation, context.options.devices);
    checker.check_all(tasks, {.times = true}, [&](CheckResult result) {
        if (options.uses_workspace() && (result.passed() || result.failed())) {
            context.workspace().record_verdict(*result.exercise, result.answer.text,
                                               result.passed());
        }
        if (!options.json) fmt::print("{}", report_on(result, context.style));
        std::fflush(stdout);
        results.push_back(std::move(result));
    });

    if (options.json) {
        fmt::print("{}", report::results_as_json(results));
    } else {
        fmt::print("{}{}", results.size() > 1 ? report::totals(results, context.style) : "",
                   next_step(context, options, results));
    }
    return status_of(results);
}

std::vector<Option> describe(CheckOptions& options) {
    return {
        {"name", &options.name,
         "An exercise or lab; by default, the first exercise that is not done"},
        {.name = "--all", .target = &options.all, .help = "Every exercise", .excludes = "name"},
        {.name = "--file",
         .target = &options.file,
         .help = "Grade this file or folder, and leave progress alone",
         .value = Value::not_empty,
         .excludes = "--all"},
        {.name = "--answers",
         .target = &options.answers,
         .help = "Grade the answers in this folder, and leave progress alone",
         .value = Value::not_empty,
         .excludes = "--file"},
        {"--json", &options.json, "Print the result as JSON"},
    };
}

const Command check_command("check", "Grade answers", Group::learning, describe, check);

}  // namespace

ExitStatus check_next(Context& context) {
    return check(context, {});
}

}  // namespace cudalab::cli
