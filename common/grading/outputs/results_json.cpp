#include <nlohmann/json.hpp>

#include "grading/outputs/report.hpp"
#include "report/json.hpp"

namespace cudalab::grading {
namespace {

using OrderedJson = nlohmann::ordered_json;

constexpr int results_format = 1;

OrderedJson score_json(Score score) {
    return score ? OrderedJson(rounded(*score)) : OrderedJson();
}

OrderedJson time_json(const std::optional<Time>& time) {
    return time ? OrderedJson(time_text(*time)) : OrderedJson();
}

OrderedJson test_json(const TestMark& test) {
    OrderedJson json{{"name", test.name},         {"status", report::name_of(test.status)},
                     {"max_points", test.points}, {"hidden", test.hidden},
                     {"call", test.call},         {"message", test.message},
                     {"kind", test.kind},         {"line", test.line}};
    if (!test.file.empty()) json["file"] = test.file;
    if (test.is_about_speed) json["speed"] = true;
    if (test.times_budget) json["times_budget"] = *test.times_budget;
    return json;
}

OrderedJson part_json(const PartMark& part) {
    return {{"score", part.score}, {"max_score", part.max_score}, {"reason", part.reason}};
}

OrderedJson staff_json(const StaffMark& mark) {
    return {{"name", mark.name},
            {"state", mark.score ? "marked" : "pending"},
            {"score", score_json(mark.score)},
            {"max_score", mark.max_score},
            {"comment", mark.comment()}};
}

OrderedJson exercise_json(const ExerciseMark& mark) {
    OrderedJson json{{"name", mark.exercise},
                     {"state", name_of(mark.state)},
                     {"reason", mark.reason},
                     {"detail", mark.detail},
                     {"score", score_json(counted_score(mark))},
                     {"raw_score", score_json(mark.score)},
                     {"max_score", score_json(mark.max_score)},
                     {"file", mark.origin},
                     {"sha256", mark.sha256},
                     {"workbook", mark.made_with.workbook},
                     {"nvcc", mark.made_with.nvcc},
                     {"isolation", mark.made_with.isolation},
                     {"gpu_name", mark.made_with.gpu},
                     {"tests", OrderedJson::array()}};
    for (const TestMark& test : mark.tests) json["tests"].push_back(test_json(test));
    if (mark.parts) {
        json["correctness"] = part_json(mark.parts->correctness);
        json["speed"] = part_json(mark.parts->speed);
    }
    return json;
}

OrderedJson student_json(const ClassReport& report, std::size_t index) {
    const StudentMarks& marks = report.graded.students[index];
    OrderedJson json{{"student", marks.student.name},
                     {"id", marks.student.id},
                     {"score", score_json(marks.score)},
                     {"max_score", score_json(report.graded.assignment.max_score())},
                     {"raw_score", score_json(marks.raw)},
                     {"time", time_json(marks.time)},
                     {"late", marks.late},
                     {"days_late", marks.days_late},
                     {"used_grace", marks.used_grace},
                     {"penalty_percent", marks.penalty},
                     {"adjustments", marks.adjustments},
                     {"feedback", report.pages[index]},
                     {"staff", OrderedJson::array()},
                     {"exercises", OrderedJson::array()}};
    for (const StaffMark& mark : marks.staff) json["staff"].push_back(staff_json(mark));
    for (const ExerciseMark& mark : marks.exercises)
        json["exercises"].push_back(exercise_json(mark));
    return json;
}

/// All but the students.
OrderedJson class_json(const ClassReport& report) {
    const GradedClass& graded = report.graded;
    OrderedJson json{{"format", results_format},
                     {"title", graded.assignment.title},
                     {"max_score", score_json(graded.assignment.max_score())},
                     {"deadline", time_json(graded.assignment.deadline)},
                     {"time_zone", graded.assignment.clocks().name()},
                     {"grace_minutes", graded.assignment.late.grace.count()},
                     {"review", OrderedJson::array()},
                     {"changes", OrderedJson::array()},
                     {"copying", OrderedJson::array()},
                     {"too_short_for_copying", report.copying.skipped}};
    for (const auto& [id, subject, message] : report.notices)
        json["review"].push_back({{"id", id}, {"subject", subject}, {"message", message}});
    for (const auto& [student, before, after, cause] : graded.changes) {
        json["changes"].push_back({{"id", student.id},
                                   {"before", score_json(before)},
                                   {"after", score_json(after)},
                                   {"cause", cause}});
    }
    for (const auto& [exercise, is_solution, students] : report.copying.groups) {
        OrderedJson ids = OrderedJson::array();
        for (const std::size_t student : students)
            ids.push_back(graded.students[student].student.id);
        json["copying"].push_back(
            {{"exercise", exercise}, {"matches_solution", is_solution}, {"ids", ids}});
    }
    return json;
}

std::string dump(const OrderedJson& json, int indent) {
    return json.dump(indent, ' ', false, OrderedJson::error_handler_t::replace);
}

}  // namespace

std::string results_json(const ClassReport& report) {
    // A tree of the whole class would be many times the size of its text, so each student is
    // turned to text alone, and gets a line.
    std::string text = dump(class_json(report), 2);
    text.resize(text.rfind('\n'));
    text += ",\n  \"students\": [";
    for (std::size_t i = 0; i < report.graded.students.size(); ++i)
        text += (i == 0 ? "\n    " : ",\n    ") + dump(student_json(report, i), -1);
    text += "\n  ]\n}\n";
    return text;
}

}  // namespace cudalab::grading
