#include "running/judging.hpp"

#include <fmt/format.h>
#include <utf8proc.h>

#include "base/errors.hpp"
#include "base/process.hpp"
#include "base/spelling.hpp"
#include "course/cases.hpp"
#include "running/score.hpp"
#include "running/test_program.hpp"

namespace cudalab {
namespace {

/// An answer's output ends up in messages, and may hold any bytes.
std::string as_valid_utf8(std::string_view text) {
    std::string valid;
    while (!text.empty()) {
        utf8proc_int32_t code = 0;
        const auto size = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                           std::ssize(text), &code);
        valid += size > 0 ? text.substr(0, size) : "\uFFFD";
        text.remove_prefix(size > 0 ? size : 1);
    }
    return valid;
}

void require_points_add_up(const Exercise& exercise, const std::vector<TestOutcome>& outcomes) {
    const int points = score(outcomes, &TestOutcome::result).possible;
    if (!outcomes.empty() && points == exercise.points) return;
    const std::string problem =
        fmt::format("lab.toml gives {} {} points, but its {} tests carry {}", exercise.name,
                    exercise.points, outcomes.size(), points);
    if (exercise.is_instructors) throw UsageError(problem);
    throw ToolError(problem);
}

void require_names_exist(const Exercise& exercise, const std::vector<std::string>& wanted,
                         const std::vector<TestOutcome>& outcomes) {
    std::vector<std::string> names(outcomes.size());
    std::ranges::transform(outcomes, names.begin(),
                           [](const TestOutcome& outcome) { return outcome.result.name; });
    for (const std::string& name : wanted) {
        if (std::ranges::count(names, name) != 0) continue;
        throw UsageError(fmt::format("{} has no test named {:?} to hide.{}", exercise.name, name,
                                     suggestion(name, names)));
    }
}

}  // namespace

std::vector<TestOutcome> judge(const Installation& installation, const Exercise& exercise,
                               const HiddenTests& hidden, worker::Job job) {
    std::vector<std::string> hidden_names = hidden.names;
    std::map<std::string, std::string> environment = test_environment(exercise);
    if (has_cases(exercise)) {
        for (const Case& one : read_cases(exercise.tests)) {
            if (one.hidden) hidden_names.push_back(one.title);
        }
    }
    std::vector<TestOutcome> outcomes;
    const auto run_batch = [&](const fs::path& program, const char* choice,
                               std::vector<std::string> words, bool is_hidden) {
        words.insert(words.begin(), {program, choice});
        const Finished finished =
            run({.words = words, .environment = environment, .input = worker::to_bytes(job)});
        if (finished.status != 0) {
            throw ToolError(fmt::format("the tests of {} crashed (status {}): {}", exercise.name,
                                        finished.status, finished.errors));
        }
        for (worker::TestResult& result : worker::parse_results(finished.output, as_valid_utf8))
            outcomes.push_back({.result = std::move(result), .hidden = is_hidden});
    };
    const fs::path program = test_program(installation, exercise);
    run_batch(program, "except", hidden_names, false);
    if (!hidden_names.empty()) run_batch(program, "only", hidden_names, true);
    require_names_exist(exercise, hidden.names, outcomes);
    require_points_add_up(exercise, outcomes);

    job.exercise.reset();
    environment.clear();
    for (const fs::path& file : hidden.files) {
        const std::size_t count_before = outcomes.size();
        run_batch(test_program(installation, file), "except", {}, true);
        if (outcomes.size() == count_before) throw UsageError(file.string() + " holds no test.");
    }
    return outcomes;
}

}  // namespace cudalab
