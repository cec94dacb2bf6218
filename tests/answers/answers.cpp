// Proves that each exercise's tests tell right from wrong, and for the right reasons.
// docs/writing-exercises.md describes the files in the folders beside this one.
#include <toml++/toml.h>

#include "report/terminal.hpp"
#include "support/support.hpp"

using namespace cudalab;
using namespace cudalab::testing;
using labkit::Status;

namespace {

fs::path answers_file(const Exercise& exercise) {
    return tests_folder() / "answers" / exercise.lab / (exercise.name + ".toml");
}

std::vector<toml::table> answers_of(const Exercise& exercise, std::string_view verdict) {
    const toml::table file = toml::parse_file(answers_file(exercise).string());
    std::vector<toml::table> answers;
    if (const toml::array* entries = file[verdict].as_array()) {
        for (const toml::node& entry : *entries) answers.push_back(*entry.as_table());
    }
    return answers;
}

std::string text_of(const toml::table& answer, const Exercise& exercise) {
    if (answer.contains("source")) return answer["source"].ref<std::string>();
    REQUIRE(answer["replace"].is_array());
    std::string text = read_file(exercise.solution);
    for (const toml::node& edit : *answer["replace"].as_array()) {
        const toml::node_view pair(edit);
        text = replaced(text, pair[0].ref<std::string>(), pair[1].ref<std::string>());
    }
    return text;
}

void check_starter(const Checker& checker, const Exercise& exercise) {
    const CheckResult result = checker.check(exercise, exercise.starter);
    INFO("the starter\n" << report::full_report(result, {}));
    CHECK(result.compiled);
    CHECK(result.failed());
    for (const TestOutcome& test : result.tests) {
        INFO("Points go to exactly the tests that the starter fails: "
             << test.result.name << "\n"
             << test.result.failure.message);
        CHECK(test.result.status == (test.result.points > 0 ? Status::failed : Status::passed));
    }
}

void check_right(const CheckResult& result) {
    INFO(report::full_report(result, {}));
    CHECK(result.passed());
    CHECK(result.points() == result.exercise->points);
    CHECK(result.findings().empty());
}

/// The intended reason must be the one that the learner is shown.
void check_wrong(const CheckResult& result, const toml::table& answer) {
    INFO(report::full_report(result, {}));
    CHECK(result.compiled);
    CHECK(result.points() < result.exercise->points);
    CHECK(result.failed());
    if (!result.failed()) return;

    const labkit::TestResult& shown = result.first_problem()->result;
    CHECK_THAT(shown.failure.message, ContainsSubstring(answer["says"].ref<std::string>()));
    const std::string lesson = read_file(result.exercise->lesson);
    const std::size_t quote = lesson.find("<!-- wrong answer to " + result.exercise->name + ": " +
                                          answer["name"].ref<std::string>() + " -->");
    if (quote != std::string::npos)
        CHECK(single_spaced(fenced_block(lesson, quote, "text")) ==
              single_spaced(shown.failure.message));
    if (answer.contains("test")) CHECK(shown.name == answer["test"].ref<std::string>());
    if (answer.contains("finding")) {
        CHECK(std::ranges::any_of(shown.findings, [&](const labkit::Finding& finding) {
            return name_of(finding.kind) == answer["finding"].ref<std::string>() &&
                   shown.failure.message.ends_with(finding.message);
        }));
    }
}

void check_every_exercise(Devices devices) {
    const Checker checker(installation(), devices);
    for (const Exercise& exercise : catalogue().exercises()) {
        DYNAMIC_SECTION(exercise.lab << "/" << exercise.name) {
            check_starter(checker, exercise);
            check_right(checker.check(exercise, exercise.solution));
            for (const toml::table& answer : answers_of(exercise, "right")) {
                INFO("right: " << answer["name"]);
                check_right(check_text(checker, exercise, text_of(answer, exercise)));
            }
            for (const toml::table& answer : answers_of(exercise, "wrong")) {
                INFO("wrong: " << answer["name"]);
                check_wrong(check_text(checker, exercise, text_of(answer, exercise)), answer);
            }
        }
    }
}

}  // namespace

TEST_CASE("on the simulator, each answer gets its verdict", "[cpu]") {
    check_every_exercise(Devices::cpu);
}

TEST_CASE("with a GPU as well, each answer gets the same verdict", "[gpu]") {
    require_gpu();
    check_every_exercise(Devices::gpu);
}

TEST_CASE("every exercise has hints, and right and wrong answers to prove it", "[coverage]") {
    for (const Exercise& exercise : catalogue().exercises()) {
        INFO(exercise.name);
        CHECK((exercise.hints.size() == 2 || exercise.hints.size() == 3));
        REQUIRE(fs::exists(answers_file(exercise)));
        CHECK(!answers_of(exercise, "right").empty());
        CHECK(answers_of(exercise, "wrong").size() >= 2);
    }
}
