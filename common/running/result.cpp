#include "running/result.hpp"

#include "running/score.hpp"

namespace cudalab {

using worker::Status;

const TestOutcome* CheckResult::first_problem() const {
    const Status wanted = failed() ? Status::failed : Status::not_judged;
    // The simulator's account names the line and the thread, and is the same every time.
    const auto simulated = std::ranges::find(tests, wanted, &TestOutcome::on_simulator);
    if (simulated != tests.end()) return &*simulated;
    const auto found = std::ranges::find(
        tests, wanted, [](const TestOutcome& test) { return test.result.status; });
    return found == tests.end() ? nullptr : &*found;
}

int CheckResult::points() const {
    return score(tests, &TestOutcome::result).earned;
}

std::vector<sim::Finding> CheckResult::findings() const {
    std::vector<sim::Finding> all;
    for (const TestOutcome& test : tests) {
        for (const sim::Finding& finding : test.result.findings) {
            const auto is_same = [&](const sim::Finding& other) {
                return other.kind == finding.kind && other.severity == finding.severity &&
                       other.locations == finding.locations;
            };
            if (std::ranges::none_of(all, is_same)) all.push_back(finding);
        }
    }
    std::ranges::stable_sort(all, std::greater(), &sim::Finding::severity);
    return all;
}

std::string topic_for(const CheckResult& result) {
    const TestOutcome* problem = result.first_problem();
    if (problem == nullptr) return "";
    const std::vector<sim::Finding>& findings = problem->result.findings;
    const auto cause = std::ranges::find(findings, sim::Severity::error, &sim::Finding::severity);
    return cause == findings.end() ? "" : std::string(name_of(cause->kind));
}

}  // namespace cudalab
