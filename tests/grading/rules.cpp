// The arithmetic and the input files of grading. Nothing here is compiled by nvcc.
#include "grading/adjustments.hpp"
#include "grading/assignment_file.hpp"
#include "grading/changes.hpp"
#include "grading/identity.hpp"
#include "grading/marker.hpp"
#include "grading/store.hpp"
#include "support/support.hpp"

using namespace cudalab;
using namespace cudalab::grading;
using namespace cudalab::testing;
using namespace std::chrono_literals;
using worker::Status;

namespace {

const std::string squares_for_ten = "[[exercise]]\nname = 'squares'\nweight = 10\n";

Assignment assignment_from(const std::string& text) {
    const ScratchFolder scratch;
    replace_file(scratch.path() / "week.toml", text);
    return read_assignment(scratch.path() / "week.toml", catalogue());
}

/// A student who earned 8 of 10, under 10% and 5% a day, up to 30%.
struct LateStudent {
    Assignment assignment = assignment_from(
        "format = 1\ndeadline = 2027-01-15T17:00:00+01:00\n"
        "late = {flat = 10, per_day = 5, most = 30}\n" +
        squares_for_ten);
    Download download{{{{"Student A", "1"}}, {{"Twin", "2"}}, {{"Twin", "3"}}}};
    Score earned = 8;
    double weight = 10;
    std::string file_hash = "first";
    std::optional<StudentMarks> previous;
    std::vector<Notice> notices;

    void hands_in(std::chrono::seconds after) {
        download.submissions[0].time = std::chrono::sys_days(2027y / 1 / 15) + 16h + after;
    }

    StudentMarks marks(const std::string& rows = "", std::string_view header = no_adjustments) {
        const ScratchFolder scratch;
        replace_file(scratch.path() / "adjustments.csv", std::string(header) + rows);
        Adjustments adjustments =
            read_adjustments(scratch.path() / "adjustments.csv", assignment, download);
        StudentMarks marks{
            download.submissions[0].student,
            {{.exercise = "squares", .score = earned, .max_score = weight, .sha256 = file_hash}}};
        notices = add_up(marks, download.submissions[0], assignment, adjustments["1"],
                         previous ? &*previous : nullptr);
        return marks;
    }
};

}  // namespace

TEST_CASE("a lab's weight is shared among its exercises, and the parts add up") {
    const Assignment assignment =
        assignment_from("format = 1\n[[exercise]]\nname = '01'\nweight = 10\n");
    REQUIRE(assignment.tasks.size() == catalogue().select("01").size());
    CHECK(assignment.title == "week");
    CHECK(assignment.tasks[0].weight == 1);
    CHECK(assignment.tasks[1].weight == 1.33);
    CHECK(rounded(assignment.max_score()) == 10);
}

TEST_CASE("an assignment can name the instructor's own labs") {
    const ScratchFolder scratch;
    const fs::path lab = scratch.path() / "course/20-extra";
    replace_file(
        lab / "lab.toml",
        "format = 1\ntitle = 'Extra'\n[[exercise]]\nname = 'cubes'\ntitle = 'Cubes'\npoints = 2\n");
    replace_file(lab / "cubes.cu", "");
    replace_file(scratch.path() / "week.toml",
                 "format = 1\nlabs = 'course'\n[[exercise]]\nname = 'cubes'\n" + squares_for_ten);
    CHECK(read_assignment(scratch.path() / "week.toml", catalogue()).max_score() == 12);
}

TEST_CASE("a mistake in an assignment file is named with its line") {
    const std::map<std::string, std::string> mistakes{
        {"format = 2\n", ":1: format 2 needs another release"},
        {"format = 1\n", "at least one [[exercise]]"},
        {"format = 1\ndedline = 3\n", ":2: unknown key 'dedline'. Did you mean deadline?"},
        {"format = 1\ndeadline = 2027-01-15T17:00:00\n",
         ":2: 'deadline' must be a date and time with its offset"},
        {"format = 1\n[late]\nper_day = 5\n", "needs a 'deadline'"},
        {"format = 1\n[late]\nflat = 150\n", ":3: 'flat' must be from 0 to 100"},
        {"format = 1\n[[exercise]]\nname = 'sqares'\n", "Did you mean squares?"},
        {"format = 1\n[[exercise]]\nname = 'squares'\nweight = nan\n",
         ":4: 'weight' must be from 0"},
        {"format = 1\n[[exercise]]\nname = 'squares'\nweight = 0\n", "worth no marks"},
        {"format = 1\n[[exercise]]\nname = '01'\nhidden = ['x']\n", "names a whole lab"},
        {"format = 1\n[[exercise]]\nname = '01'\n" + squares_for_ten,
         ":4: squares is in the assignment twice"},
        {"format = 1\n" + squares_for_ten + "hidden_files = ['none.cpp']\n",
         ":5: there is no file"}};
    for (const auto& [text, message] : mistakes)
        CHECK_THROWS_WITH(assignment_from(text), ContainsSubstring(message));
}

TEST_CASE("an empty file or the starter scores 0, however an editor saved it") {
    const Task task = assignment_for(catalogue(), "squares").tasks[0];
    std::string from_windows = "\xEF\xBB\xBF";
    for (const char letter : read_file(task.exercise.starter))
        from_windows += letter == '\n' ? "\r\n" : std::string(1, letter);
    const std::map<std::string, State> states{
        {"", State::empty}, {"\xEF\xBB\xBF \r\n", State::empty}, {from_windows, State::untouched}};
    const ScratchFolder scratch;
    for (const auto& [text, state] : states) {
        replace_file(scratch.path() / "a.cu", text);
        const ExerciseMark mark = at_a_glance(task, {scratch.path() / "a.cu"});
        CHECK(mark.state == state);
        CHECK(mark.score == 0);
    }
    CHECK(at_a_glance(task, {}).score == 0);
    CHECK(!at_a_glance(task, {.problem = "Two files fit."}).score);
    CHECK(sha256("abc") == "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}

TEST_CASE("tests share the weight by their points, unless a guard breaks") {
    ExerciseMark mark{
        .state = State::tested,
        .max_score = 10,
        .tests = {
            {"guard", Status::passed, 0}, {"a", Status::passed, 2}, {"b", Status::failed, 1}}};
    set_score(mark);
    CHECK(mark.score == 6.67);
    CHECK(rounded(3.33 * 25 / 10) == 8.33);
    mark.tests[0].status = Status::failed;
    set_score(mark);
    CHECK(mark.score == 0);
}

TEST_CASE_METHOD(LateStudent, "each day begun costs more, up to the most") {
    const std::map<std::chrono::seconds, double> scores{{-24h, 8},  {0s, 8},         {1s, 6.8},
                                                        {24h, 6.8}, {24h + 1s, 6.4}, {2400h, 5.6}};
    for (const auto& [after, score] : scores) {
        hands_in(after);
        CHECK(marks().score == score);
        CHECK(marks().raw == 8);
    }
}

TEST_CASE_METHOD(LateStudent, "an extension moves the deadline") {
    hands_in(36h);
    CHECK(marks("1,1,,,,ill\n").score == 6.8);
    const StudentMarks excused = marks(";;\r\nstudent a;1,5;ill\r\n",
                                       "\xEF\xBB\xBFWeek 1;;\r\nStudent;Extension;Reason\r\n");
    CHECK(excused.score == 8);
    CHECK(excused.adjustments == std::vector<std::string>{"Extension of 1.5 days: ill"});
}

TEST_CASE_METHOD(LateStudent, "work that is only flagged late costs one day, and is listed") {
    download.submissions[0].flagged_late = true;
    CHECK(marks().score == 6.8);
    CHECK(notices.size() == 1);
    CHECK(marks("1,,3,,,from the log\n").score == 6);
    CHECK(notices.empty());
    CHECK(marks("1,2,,,,ill\n").score == 8);
}

TEST_CASE_METHOD(LateStudent, "what is not graded stays blank until the instructor marks it") {
    earned.reset();
    hands_in(1h);
    CHECK(!marks().score);
    CHECK(notices.size() == 1);
    const StudentMarks by_exercise = marks("1,,,squares,10,read\n");
    CHECK(by_exercise.score == 8.5);
    CHECK(!by_exercise.raw);
    CHECK(notices.empty());
    CHECK(marks("1,,,,9,appeal\n").score == 9);
}

TEST_CASE_METHOD(
    LateStudent,
    "a mark that was set for another file or weight is withheld until it is confirmed") {
    const ScratchFolder scratch;
    const Store store(scratch.path());
    const auto regrade = [&](const std::string& rows) {
        store.save_marks({marks(rows)});
        previous = store.last_marks().at(0);
        return to_text(previous->score) + (notices.empty() ? "" : ", listed");
    };
    for (const std::string row : {"1,,,,5,read", "1,,,squares,5,read"}) {
        CHECK(regrade(row) == "5");
        file_hash += "+";
        CHECK(regrade(row) == ", listed");
        CHECK(regrade(row) == ", listed");
        CHECK(regrade(row + " again") == "5");
        weight *= 10;
        CHECK(regrade(row + " again") == ", listed");
        CHECK(regrade(row + " again") == ", listed");
        CHECK(regrade(row + " once more") == "5");
    }
    CHECK(regrade("1,,0,,,") == "8");
    weight = 10;
    CHECK(regrade("1,,0,,,") == "8");
    file_hash += "+";
    CHECK(regrade("1,,0,,,") == "8, listed");
    file_hash += "+";
    CHECK(regrade("1,,,,6,new") == "6, listed");
}

TEST_CASE_METHOD(LateStudent,
                 "stored marks that give only the answer's hash still notice a new file") {
    const ScratchFolder scratch;
    replace_file(scratch.path() / "marks.json",
                 R"({"format": 1, "students": [{"name": "Student A", "id": "1",
        "score": 5, "penalty": 0, "adjustments": ["Mark set to 5."], "exercises": [{"name": "squares", "score": 8,
        "max_score": 10, "sha256": "first", "made_with": {"workbook": "", "nvcc": "", "isolation": "", "gpu": ""}}]}]})");
    previous = Store(scratch.path()).last_marks().at(0);
    CHECK(marks("1,,,,5,").score == 5);
    weight = 100;
    CHECK(!marks("1,,,,5,").score);
    weight = 10;
    file_hash = "second";
    CHECK(!marks("1,,,,5,").score);
}

TEST_CASE_METHOD(LateStudent, "an adjustment that cannot be applied is refused or listed") {
    const std::map<std::string, std::string> mistakes{
        {"1,,,,11,\n", ":2: the mark must be from 0 to 10"},
        {"1,-1,,,,\n", "the extension, in days, must be from 0"},
        {"1,Friday,,,,\n", "Friday"},
        {"1,,,,,why\n", "needs an extension"},
        {"1,,,,7,5\n", "7,5 is in two cells"},
        {"1,1,5,,,,ill\n", "\"ill\" is under no heading"},
        {",,,,3,\n", "names no student"},
        {"1,,,cubes,1,\n", "no exercise \"cubes\""},
        {"Twin,,,,1,\n", "several students have that name"},
        {"1,,,,1,\nStudent A,,,,2,\n", ":3: line 2 already sets this"}};
    for (const auto& [rows, message] : mistakes)
        CHECK_THROWS_WITH(marks(rows), ContainsSubstring(message));
    CHECK_THROWS_WITH(marks("1,2\n", "student,extention\n"),
                      ContainsSubstring("the header must name"));
    CHECK_THROWS_WITH(marks("1,7,5\n", "student,mark\n"), ContainsSubstring(":2: the cell \"5\""));
    CHECK(marks("1,,,,7,ill, then away\n").adjustments.at(0) == "Mark set to 7: ill, then away");
    CHECK(marks("99,,,,1,\n").score == 8);
    CHECK(download.notices.size() == 1);
}

TEST_CASE("students who come or go are among the changes") {
    const StudentMarks stays{.student = {"A", "1"}, .score = 3};
    const std::vector<Change> changes = changes_between(
        {stays, {.student = {"B", "2"}, .score = 2}}, {stays, {.student = {"C", "3"}, .score = 1}});
    REQUIRE(changes.size() == 2);
    CHECK(changes[0].cause == "new in the download");
    CHECK(changes[1].before == 2);
    CHECK(!changes[1].after);
}

TEST_CASE("a change is listed even where the total or the id hides it") {
    const StudentMarks before{.student = {"Team A", "1"},
                              .exercises = {{.exercise = "squares", .score = 0}}};
    StudentMarks after = before;
    after.exercises[0].score.reset();
    CHECK(changes_between({before}, {after}).at(0).cause == "squares: now not graded");
    after = before;
    after.student.name = "Student B";
    CHECK(changes_between({before}, {after}).size() == 2);

    const std::vector<Change> changes =
        changes_between({{.student = {"Red", "1"}, .score = 3}},
                        {{.student = {"Ann", "1"}, .score = 2, .team = "Blue"},
                         {.student = {"Bo", "2"}, .score = 3, .team = "Red"}});
    REQUIRE(changes.size() == 2);
    CHECK(changes[0].before == 3);
    CHECK_THAT(changes[0].cause, ContainsSubstring("was that of Red"));
}
