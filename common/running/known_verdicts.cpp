#include "running/known_verdicts.hpp"

#include <fmt/format.h>

#include "base/cache.hpp"
#include "course/cases.hpp"
#include "running/judging.hpp"
#include "running/test_program.hpp"

namespace cudalab {
namespace {

using worker::TestResult;

std::string key_for(const Installation& installation, const Exercise& exercise, worker::Job job) {
    // An artifact's name stands for all that it was made from.
    job.source_folder.clear();
    std::string given;
    for (const std::string& name : exercise.given) given += stamp_of(exercise.starter / name);
    return fmt::format("verdict {} {}{}{}{}{}{}", exercise.points, given, stamp_of(job.worker),
                       stamp_of(job.runtime), stamp_of(installation.stand_ins()),
                       stamp_of(test_program(installation, exercise)), worker::to_bytes(job));
}

bool is_settled(const TestResult& result) {
    return result.status != worker::Status::not_judged && !result.machine_had_a_part;
}

}  // namespace

std::vector<TestOutcome> judge_unless_known(const Installation& installation,
                                            const Exercise& exercise, const worker::Job& job) {
    // An instructor's test may read any file.
    if (exercise.is_instructors || has_cases(exercise))
        return judge(installation, exercise, {}, job);
    const std::string key = key_for(installation, exercise, job);
    const Cache cache;
    std::vector<TestOutcome> outcomes;
    if (const auto entry = cache.find(key)) {
        for (TestResult& result : worker::parse_results(entry->notes))
            outcomes.push_back({.result = std::move(result)});
        return outcomes;
    }
    outcomes = judge(installation, exercise, {}, job);
    std::vector<TestResult> results(outcomes.size());
    std::ranges::transform(outcomes, results.begin(), &TestOutcome::result);
    if (std::ranges::all_of(results, is_settled)) cache.store(key, "", worker::to_bytes(results));
    return outcomes;
}

}  // namespace cudalab
