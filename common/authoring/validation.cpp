#include "authoring/validation.hpp"

#include <fmt/format.h>

#include "authoring/damage.hpp"
#include "authoring/known_answers.hpp"
#include "base/errors.hpp"

namespace cudalab {
namespace {

using worker::Status;
using Role = Trial::Role;

struct Candidate {
    Role role;
    std::string name;
    Texts files;
    std::function<std::string(const CheckResult&)> object;
};

std::string object_to_starter(const CheckResult& result) {
    if (!result.compiled) return "A starter must compile.";
    if (!result.failed()) return "A starter must fail.";
    for (const TestOutcome& outcome : result.tests) {
        const worker::TestResult& test = outcome.result;
        if (test.points > 0 && test.status != Status::failed)
            return fmt::format("It does not fail {:?}, so that test must carry no points.",
                               test.name);
        if (test.points == 0 && test.status != Status::passed)
            return fmt::format("It does not pass {:?}, so that test must carry points.", test.name);
    }
    return "";
}

std::string object_to_right(const CheckResult& result) {
    if (!result.passed()) return "It must pass.";
    return result.findings().empty() ? "" : "It must pass with no warning.";
}

std::string object_to_solution(const CheckResult& result) {
    if (!result.passed()) return object_to_right(result);
    for (const TestOutcome& test : result.tests) {
        // The kit leaves a remark on a test that passed for want of assertions.
        if (!test.result.failure.message.empty())
            return fmt::format("{:?}: {}", test.result.name, test.result.failure.message);
    }
    return object_to_right(result);
}

/// Kernels that do nothing cause no traffic, so a budget by itself lets them pass.
std::string object_to_idle(const Checker& checker, const CheckResult& result) {
    if (result.count(Status::passed) == 0) return "";
    // Without its optimised build, the solution passes just the tests that count no traffic.
    Exercise uncounted = *result.exercise;
    uncounted.counts_traffic = false;
    const CheckResult without_budgets = checker.check(uncounted, uncounted.solution);
    for (std::size_t at = 0; at < result.tests.size(); ++at) {
        if (result.tests[at].result.status != Status::passed ||
            without_budgets.tests.at(at).result.status != Status::not_judged)
            continue;
        return fmt::format(
            "It passes {:?}, so that test's budget can be met with no work. Check the results of "
            "the call whose traffic is counted.",
            result.tests[at].result.name);
    }
    return "";
}

/// The intended reason must be the one that the learner is shown.
std::string object_to_wrong(const CheckResult& result, const KnownAnswer& answer) {
    if (!result.compiled) return "It must compile, or it proves nothing about the tests.";
    if (!result.failed()) return "It must fail.";
    const worker::TestResult& shown = result.first_problem()->result;
    if (shown.failure.message.find(answer.says) == std::string::npos)
        return fmt::format("Its message must say {:?}.", answer.says);
    if (!answer.test.empty() && shown.name != answer.test)
        return fmt::format("It must fail first in the test {:?}.", answer.test);
    const std::optional<worker::Failure::Cause>& cause = shown.failure.cause;
    if (!answer.finding.empty() && (!cause || name_of(cause->kind) != answer.finding))
        return fmt::format("Its message must come from a finding of the kind {}.", answer.finding);
    return "";
}

std::string object_to_damaged(const CheckResult& result) {
    return result.failed() ? ""
                           : "No test catches it. Add one, or if the answer is still right, list "
                             "this damage as [[harmless]].";
}

std::string object_to_harmless(const CheckResult& result) {
    return result.passed() ? "" : "It is listed as harmless, so it must pass.";
}

void try_all(const Checker& checker, const Exercise& exercise,
             const std::vector<Candidate>& candidates,
             const std::function<void(const Trial&)>& on_trial) {
    const ScratchFolder scratch;
    std::vector<Checker::Task> tasks;
    for (const Candidate& candidate : candidates) {
        fs::path file = candidate.role == Role::starter ? exercise.starter : exercise.solution;
        if (!candidate.files.empty()) {
            file =
                write_answer(exercise, candidate.files,
                             scratch.path() / std::to_string(tasks.size()) / exercise.file_name());
        }
        tasks.emplace_back(&exercise, file);
    }
    auto candidate = candidates.begin();
    checker.check_all(tasks, {}, [&](CheckResult result) {
        std::string objection = candidate->object(result);
        on_trial({candidate->role, candidate->name, std::move(result), std::move(objection)});
        ++candidate;
    });
}

}  // namespace

void try_known_answers(const Checker& checker, const Exercise& exercise,
                       const std::function<void(const Trial&)>& on_trial) {
    const KnownAnswers known = read_known_answers(exercise);
    std::vector<Candidate> candidates{{Role::starter, "", {}, object_to_starter},
                                      {Role::solution, "", {}, object_to_solution}};
    const Texts solution = read_answer(exercise, exercise.solution).texts();
    Texts idle = solution;
    for (const auto& [name, text] : files_to_damage(solution, known))
        idle[name] = with_idle_kernels(text);
    if (exercise.counts_traffic && idle != solution) {
        candidates.push_back({Role::damaged, "kernels that do nothing", idle,
                              [&](const auto& result) { return object_to_idle(checker, result); }});
    }
    for (const KnownAnswer& answer : known.right)
        candidates.push_back({Role::right, answer.name, answer.files, object_to_right});
    for (const KnownAnswer& answer : known.wrong) {
        candidates.push_back({Role::wrong, answer.name, answer.files,
                              [&](const auto& result) { return object_to_wrong(result, answer); }});
    }
    try_all(checker, exercise, candidates, on_trial);
}

void try_damage(const Checker& checker, const Exercise& exercise,
                const std::function<void(const Trial&)>& on_trial) {
    const KnownAnswers known = read_known_answers(exercise);
    std::vector<std::string> harmless = known.harmless;
    const CheckResult undamaged = checker.check(exercise, exercise.solution);
    std::vector<std::string> calls(undamaged.tests.size());
    std::ranges::transform(undamaged.tests, calls.begin(),
                           [](const TestOutcome& test) { return test.result.call; });
    std::vector<Candidate> candidates;
    for (const Damage& damage :
         damaged_files(files_to_damage(undamaged.answer.texts(), known), calls)) {
        Texts files = undamaged.answer.texts();
        files[damage.file] = damage.text;
        const bool is_harmless = std::erase(harmless, damage.name) != 0;
        candidates.push_back({Role::damaged, damage.name, std::move(files),
                              is_harmless ? object_to_harmless : object_to_damaged});
    }
    if (!harmless.empty()) {
        throw UsageError(fmt::format("{}: the solution cannot suffer the damage {:?}.",
                                     exercise.known_answers.string(), harmless.front()));
    }
    try_all(checker, exercise, candidates, on_trial);
}

}  // namespace cudalab
