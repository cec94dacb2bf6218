#include "grading/outputs/report.hpp"

namespace cudalab::grading {
namespace {

using worker::Status;

struct Counts {
    std::size_t tests = 0;
    std::size_t failures = 0;
    std::size_t errors = 0;

    Markup attributes() const {
        return markup(R"(tests="{}" failures="{}" errors="{}")", tests, failures, errors);
    }
};

/// What was not judged is an error, since most readers count a skipped test as fine.
Markup test_case(const std::string& group, const TestMark& test, Counts& counts) {
    ++counts.tests;
    const Markup opening = markup(R"(    <testcase classname="{}" name="{}")", group, test.name);
    if (test.status == Status::passed) return markup("{}/>\n", opening);
    const bool failed = test.status == Status::failed;
    ++(failed ? counts.failures : counts.errors);
    const std::string type = !test.kind.empty() ? test.kind : failed ? "failed" : "not-graded";
    return markup("{0}>\n      <{1} type=\"{2}\" message=\"{3}\">{4}</{1}>\n    </testcase>\n",
                  opening, failed ? "failure" : "error", type,
                  shortened(test.message.substr(0, test.message.find('\n')), 300), test.message);
}

Markup test_cases(const Student& student, const ExerciseMark& mark, Counts& counts) {
    const std::string group = student.id + "." + mark.exercise;
    Markup cases;
    for (const TestMark& test : mark.tests) cases += test_case(group, test, counts);
    if (mark.tests.empty()) {
        const TestMark whole{.name = mark.exercise,
                             .status = mark.score ? Status::failed : Status::not_judged,
                             .message = mark.reason,
                             .kind = std::string(name_of(mark.state))};
        cases += test_case(group, whole, counts);
    }
    return cases;
}

Markup property(const char* name, const std::string& value) {
    return markup("      <property name=\"{}\" value=\"{}\"/>\n", name, value);
}

}  // namespace

std::string junit_xml(const GradedClass& graded) {
    Counts all;
    Markup suites;
    for (const StudentMarks& marks : graded.students) {
        Counts counts;
        Markup cases;
        for (const ExerciseMark& mark : marks.exercises)
            cases += test_cases(marks.student, mark, counts);
        for (const StaffMark& mark : marks.staff) {
            cases += test_case(marks.student.id + "." + mark.name,
                               {.name = mark.name,
                                .status = mark.score ? Status::passed : Status::not_judged,
                                .message = "Staff have yet to mark it.",
                                .kind = "pending"},
                               counts);
        }
        suites += markup(
            "  <testsuite name=\"{}\" {}>\n    <properties>\n{}{}{}{}    </properties>\n{}"
            "  </testsuite>\n",
            marks.student.name, counts.attributes(), property("id", marks.student.id),
            property("score", to_text(marks.score)), property("raw_score", to_text(marks.raw)),
            property("max_score", to_text(graded.assignment.max_score())), cases);
        all = {all.tests + counts.tests, all.failures + counts.failures,
               all.errors + counts.errors};
    }
    suites.text.insert(0, markup("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                                 "<testsuites name=\"{}\" {}>\n",
                                 graded.assignment.title, all.attributes())
                              .text);
    suites.text += "</testsuites>\n";
    return std::move(suites.text);
}

}  // namespace cudalab::grading
