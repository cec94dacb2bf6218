// Correctness and speed marked apart, from results that are written out here.
#include <nlohmann/json.hpp>

#include "grading/marker.hpp"
#include "grading/outputs/report.hpp"
#include "grading/rubric.hpp"
#include "packaging/platforms.hpp"
#include "sheets/examples.hpp"

using namespace cudalab;
using namespace cudalab::grading;
using namespace cudalab::testing;
using worker::Status;

namespace {

const std::string matmul_for_ten = "[[exercise]]\nname = 'tiled_matmul'\nweight = 10\n";
const std::string forty_for_speed =
    matmul_for_ten +
    "speed_percent = 40\n"
    "thresholds = [{times_budget = 4, percent = 25}, {times_budget = 2, percent = 50}]\n";

TestMark of_results(bool passes, int points = 0) {
    return {"right", passes ? Status::passed : Status::failed, points};
}

/// @param times_budget Nothing if the test went wrong in another way.
TestMark of_speed(std::optional<double> times_budget, int points = 8) {
    const bool passes = times_budget && *times_budget <= 1;
    return {.name = "fast",
            .status = passes ? Status::passed : Status::failed,
            .points = points,
            .is_about_speed = true,
            .times_budget = passes ? std::nullopt : times_budget};
}

/// Three guards, of which the first few pass, and then the rest.
std::vector<TestMark> with_guards(int passing, std::vector<TestMark> rest) {
    for (int guard = 3; guard > 0; --guard) rest.insert(rest.begin(), of_results(guard <= passing));
    return rest;
}

ExerciseMark marked(const std::vector<TestMark>& tests, const std::string& text = forty_for_speed) {
    static std::map<std::string, Task> tasks;
    if (!tasks.contains(text)) tasks[text] = assignment_of(text).tasks.at(0);
    ExerciseMark mark = at_a_glance(tasks[text], {});
    mark.state = State::tested;
    mark.tests = tests;
    set_score(mark);
    return mark;
}

/// "CORRECTNESS + SPEED".
std::string parts_of(const std::vector<TestMark>& tests,
                     const std::string& text = forty_for_speed) {
    const ExerciseMark mark = marked(tests, text);
    const auto& [correctness, speed] = mark.parts.value_or(PartMarks{{-1}, {-1}});
    CHECK(mark.score == rounded(correctness.score + speed.score));
    CHECK(correctness.max_score + speed.max_score == 10);
    return to_text(correctness.score) + " + " + to_text(speed.score);
}

}  // namespace

TEST_CASE("a fast answer with one slip keeps most of its marks, but only by a rubric") {
    CHECK(parts_of(with_guards(3, {of_speed(1)})) == "6 + 4");
    CHECK(parts_of(with_guards(2, {of_speed(1)})) == "4 + 4");
    CHECK(marked(with_guards(2, {of_speed(1)}), matmul_for_ten).score == 0);
}

TEST_CASE("by a rubric, the starter's results and a fast wrong answer earn nothing extra") {
    CHECK(parts_of(with_guards(3, {of_speed(8)})) == "0 + 0");
    CHECK(parts_of(with_guards(3, {of_speed({})})) == "0 + 0");
    CHECK(parts_of(with_guards(1, {of_speed(1)})) == "2 + 0");
    CHECK(parts_of(with_guards(0, {of_speed(1)})) == "0 + 0");
    // An empty kernel can pass a test that looks for leaks or races.
    CHECK(parts_of(with_guards(0, {of_results(true, 2), of_speed(1)})) == "0 + 0");
    CHECK(parts_of(with_guards(2, {of_speed(1)}), forty_for_speed + "speed_needs_percent = 100") ==
          "4 + 0");
}

TEST_CASE("a count earns the best threshold that it meets") {
    CHECK(parts_of(with_guards(3, {of_speed(1.001)})) == "6 + 2");
    CHECK(parts_of(with_guards(3, {of_speed(2)})) == "6 + 2");
    CHECK(parts_of(with_guards(3, {of_speed(2.001)})) == "6 + 1");
    CHECK(parts_of(with_guards(3, {of_speed(4.001)})) == "0 + 0");
    CHECK(parts_of(with_guards(3, {of_speed(1, 6), of_speed(2, 2)})) == "6 + 3.5");
    // A cost that the starter already kept low must stay low.
    CHECK(parts_of(with_guards(3, {of_speed(3, 0), of_speed(1)})) == "6 + 1");
    CHECK(parts_of(with_guards(3, {of_speed(9, 0), of_speed(1)})) == "0 + 0");

    CHECK_NOTHROW(require_starter_misses_thresholds(marked(with_guards(3, {of_speed(8)}))));
    CHECK_THROWS_WITH(require_starter_misses_thresholds(marked(with_guards(3, {of_speed(4)}))),
                      ContainsSubstring("would earn marks") && ContainsSubstring("4 times"));
}

TEST_CASE("results that the starter lacks earn marks at any speed") {
    CHECK(parts_of({of_results(true, 2), of_results(true, 2), of_speed(9)}) == "6 + 0");
    CHECK(parts_of({of_results(true, 3), of_results(false, 1), of_speed(1)}) == "4.5 + 4");
    CHECK(parts_of({of_results(true), of_results(false, 1), of_speed(1)}) == "3 + 4");

    const std::vector<TestMark> no_speed_test{of_results(true, 3), of_results(false, 1)};
    CHECK(parts_of(no_speed_test) == "7.5 + 0");
    CHECK_THAT(listed(rubric_notices({{.exercises = {marked(no_speed_test)}}})),
               ContainsSubstring("no test of speed"));
}

TEST_CASE("by a rubric, a test that could not judge leaves the mark blank") {
    std::vector<TestMark> tests = with_guards(2, {of_speed({})});
    tests.back().status = Status::not_judged;
    CHECK(marked(tests, matmul_for_ten).score == 0);
    CHECK(marked(tests).state == State::not_graded);
    CHECK_FALSE(marked(tests).score);
}

TEST_CASE("a student is told the parts and the threshold, unless the test is hidden") {
    const Assignment assignment = assignment_of(forty_for_speed);
    std::vector<TestMark> tests = with_guards(2, {of_speed(2.501)});
    const auto views = [&] {
        const StudentMarks marks{.exercises = {marked(tests)}, .score = 5};
        return std::array{feedback_page(marks, assignment), gradescope_results(marks, {}),
                          prairielearn_results(marks, {})};
    };
    for (const std::string& view : views()) {
        CHECK_THAT(view, ContainsSubstring("gave 2 of their 3 points") &&
                             ContainsSubstring("2.51 times the budget, which earns 25%"));
    }
    const auto scores_in = [](const std::string& results, const char* field) {
        const auto json = nlohmann::json::parse(results);
        std::vector<double> scores{json.at("score")};
        for (const auto& test : json.at("tests")) scores.push_back(test.at(field));
        return scores;
    };
    CHECK(scores_in(views()[1], "score") == std::vector<double>{5, 4, 1, 0, 0, 0, 0});
    CHECK(scores_in(views()[2], "points") == std::vector<double>{0.5, 4, 1, 0, 0, 0, 0});

    tests.back().hidden = true;
    for (const std::string& view : views())
        CHECK_THAT(view, !ContainsSubstring("times the budget"));
    CHECK(nlohmann::json::parse(views()[1])["tests"][1]["visibility"] == "after_published");
}

TEST_CASE("a mistake in a rubric is refused, with its line") {
    const std::string rubric = "speed_percent = 40\nthresholds = ";
    for (const auto& [text, says] : std::map<std::string, std::string>{
             {"speed_percent = 101", "week.toml:5: 'speed_percent' must be from 0 to 100"},
             {"speed_percent = 0.4", "write 40"},
             {"speed_percent = '40%'", "must be a number"},
             {"thresholds = []", "needs 'speed_percent'"},
             {rubric + "[2, 50]", "must be a list like"},
             {rubric + "[{times_budget = 2}]", "'percent' must be a number"},
             {rubric + "[{times_budget = 1, percent = 50}]", "above 1"},
             {rubric + "[{times_budget = inf, percent = 50}]", "above 1"},
             {rubric + "[{times_budget = 2, percent = 0.5}]", "from 1 to 100"},
             {rubric + "[{times_budget = 2, percent = 5}, {times_budget = 3, percent = 9}]",
              "earn less"}}) {
        CHECK_THROWS_WITH(assignment_of(matmul_for_ten + text), ContainsSubstring(says));
    }
}
