#include "report/json.hpp"

#include "report/json_parts.hpp"
#include "report/timings.hpp"

namespace cudalab::report {
namespace {

std::string document(const Json& exercises) {
    return dump({{"format", current_format}, {"exercises", exercises}});
}

Json test_json(const TestOutcome& test) {
    const worker::TestResult& result = test.result;
    return {{"name", result.name},
            {"status", name_of(result.status)},
            {"message", result.status == worker::Status::passed ? "" : result.failure.message},
            {"call", result.status == worker::Status::passed ? "" : result.call},
            {"locations", array_of(result.failure.locations, location_json)},
            {"max_points", result.points},
            {"cpu", name_of(test.on_simulator)},
            {"gpu", name_of(test.on_gpu)}};
}

Json timing_json(const Timing& timing) {
    if (!timing.why_not.empty()) return {{"of", timing.subject}, {"not_timed", timing.why_not}};
    return {{"of", timing.subject},
            {"size", timing.measurement.size},
            {"milliseconds", timing.measurement.milliseconds},
            {"rate", rate_of(timing.measurement)},
            {"unit", rate_unit_of(timing.measurement)}};
}

Json result_json(const CheckResult& result) {
    return {{"name", result.exercise->name},
            {"lab", result.exercise->lab},
            {"file", result.answer.path.string()},
            {"passed", result.passed()},
            {"points", result.points()},
            {"max_points", result.exercise->points},
            {"compiled", result.compiled},
            {"devices", devices_json(result.gpu_name)},
            {"gpu_name", result.gpu_name},
            {"why_no_gpu", result.why_no_gpu},
            {"tests", array_of(result.tests, test_json)},
            {"findings", array_of(result.findings(), finding_json)},
            {"timings", array_of(result.timings, timing_json)}};
}

Json standing_json(const Standing& standing) {
    const Exercise& exercise = *standing.exercise;
    Json json{{"name", exercise.name},
              {"lab", exercise.lab},
              {"title", exercise.title},
              {"state", standing.done ? "done" : "todo"},
              {"max_points", exercise.points},
              {"starter", exercise.starter.string()},
              {"solution", exercise.solution.string()},
              {"answer", standing.answer.string()}};
    if (const auto& setting = exercise.setting) {
        json["assignment"] = {{"title", setting->assignment},
                              {"due", setting->deadline.empty() ? Json() : Json(setting->deadline)},
                              {"marks", setting->marks},
                              {"total_marks", setting->assignment_marks}};
    }
    return json;
}

}  // namespace

const char* name_of(worker::Status status) {
    switch (status) {
        case worker::Status::passed: return "passed";
        case worker::Status::failed: return "failed";
        case worker::Status::skipped: return "skipped";
        default: return "not-judged";
    }
}

std::string results_as_json(const std::vector<CheckResult>& results) {
    return document(array_of(results, result_json));
}

std::string course_as_json(const std::vector<Standing>& standings) {
    return document(array_of(standings, standing_json));
}

}  // namespace cudalab::report
