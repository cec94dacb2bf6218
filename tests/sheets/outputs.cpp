#include "grading/outputs/outputs.hpp"

#include <nlohmann/json.hpp>

#include "examples.hpp"
#include "grading/outputs/statistics.hpp"

using namespace cudalab;
using namespace cudalab::grading;
using namespace cudalab::testing;
using worker::Status;

namespace {

struct Written {
    std::string file(const fs::path& name) const { return read_file(out.path() / name); }
    std::size_t pages() const {
        return std::distance(fs::directory_iterator(out.path() / "feedback"), {});
    }
    void write() const { write_outputs(graded, out.path(), nullptr); }

    /// Adds a student whose first exercise was tested.
    StudentMarks& add(const std::string& name, const std::string& id, Score score,
                      const std::vector<TestMark>& tests = {}) {
        StudentMarks& marks = graded.students.emplace_back(student_with(name, id, score));
        marks.exercises[0].state = score ? State::tested : State::not_graded;
        marks.exercises[0].score = score;
        marks.exercises[0].tests = tests;
        return marks;
    }

    ScratchFolder out;
    GradedClass graded{small_assignment()};
};

}  // namespace

TEST_CASE_METHOD(Written, "exports show raw and adjusted marks, and not graded is never a zero") {
    StudentMarks& late =
        add("A", "1", 4, {{"first", Status::passed, 2}, {"second", Status::failed, 1}});
    late.score = 3.6;
    late.late = true;
    late.penalty = 10;
    add("B", "2", {}).exercises[0].reason = "The machine failed.";
    graded.notices = {{"1", "Unmatched files", "x.cu"},
                      {"2", "squares", "Not graded."},
                      {"2", "round_trip", "Not graded."}};
    graded.changes = {{{"A", "1"}, {}, 3.6, "A new answer."}};
    write();

    CHECK(file("grades.csv") ==
          "student,id,score,max_score,raw_score,status,late,days_late,penalty_percent,adjustments,"
          "feedback,squares,round_trip\n"
          "A,1,3.6,10,4,graded,yes,,10,,feedback/A-1.html,4,0\n"
          "B,2,,10,,not graded,no,,0,,feedback/B-2.html,,0\n");
    CHECK(file("review.csv") ==
          "student,id,subject,message\nB,2,\"squares, round_trip\",Not graded.\nA,1,Unmatched "
          "files,x.cu\n");
    CHECK(file("changes.csv") == "student,id,before,after,cause\nA,1,,3.6,A new answer.\n");
    const auto json = nlohmann::json::parse(file("results.json"));
    CHECK(json["students"][0]["raw_score"] == 4);
    CHECK(json["students"][0]["exercises"][0]["tests"][1]["status"] == "failed");
    CHECK(json["students"][1].at("score").is_null());
    CHECK(json["review"][0]["id"] == "2");
    CHECK_THAT(file("junit.xml"),
               ContainsSubstring(R"(<testsuites name="Lab 1" tests="5" failures="3" errors="1">)"));
    CHECK_THAT(file("feedback/A-1.html"),
               ContainsSubstring("3.6 / 10") && ContainsSubstring("10%"));
    CHECK_THAT(file("feedback/B-2.html"), ContainsSubstring("That is not a zero"));
    CHECK_THAT(file("summary.html"),
               ContainsSubstring("To review (2)") && ContainsSubstring("A new answer."));
}

TEST_CASE_METHOD(Written, "a student's text stays text in every file") {
    const std::string text = "=\"><script>]]>&\x01\xFF/../{}";
    StudentMarks& marks =
        add(text, text + "id", 1, {{text, Status::failed, 1, false, text, text, text, 3, text}});
    marks.adjustments = {text};
    marks.exercises[1].reason = marks.exercises[1].origin = marks.exercises[1].sha256 = text;
    graded.notices = {{text + "id", text, text}};
    graded.changes = {{marks.student, 1, 2, text}};
    write();

    for (const char* name : {"junit.xml", "summary.html", "feedback/script-script-id.html"}) {
        CHECK_THAT(file(name),
                   ContainsSubstring("=&quot;&gt;&lt;script&gt;]]&gt;&amp;\uFFFD\uFFFD/../{}") &&
                       !ContainsSubstring("<script"));
        CHECK(file(name).find_first_of("\x01\xFF") == std::string::npos);
    }
    for (const char* name : {"grades.csv", "review.csv", "changes.csv"}) {
        const Sheet sheet(out.path() / name);
        REQUIRE(sheet.rows().size() == 2);
        for (const Cell& cell : sheet.rows()[1].cells) CHECK_FALSE(cell.text.starts_with('='));
    }
    CHECK(nlohmann::json::accept(file("results.json")));
}

TEST_CASE_METHOD(Written, "a feedback page shows nothing of a hidden test") {
    StudentMarks& marks =
        add("A", "1", 2,
            {{"open test", Status::failed, 1, false, "open call", "open message"},
             {"SECRET", Status::failed, 1, true, "SECRET", "SECRET", "SECRET", 7, "SECRET"},
             {"SECRET", Status::passed, 2, true}});
    marks.exercises[1].detail = "SECRET";
    write();
    CHECK_THAT(file("feedback/A-1.html"), ContainsSubstring("open message") &&
                                              ContainsSubstring("2 of their 3 points") &&
                                              !ContainsSubstring("SECRET"));
}

TEST_CASE_METHOD(Written, "each student has a page of their own, and stale files go") {
    for (const std::string& name : {std::string("a b"), std::string("A-B"), std::string(".."),
                                    std::string("?"), std::string(300, 'x')}) {
        add(name, name, 0);
    }
    write();
    CHECK(pages() == 5);

    replace_file(out.path() / "feedback/notes.html", "the instructor's");
    replace_file(out.path() / "gradebook-filled.csv", "old marks");
    graded.students.resize(1);
    write();
    CHECK(pages() == 2);
    CHECK(file("feedback/notes.html") == "the instructor's");
    CHECK_THAT(file("feedback/a-b.html"), ContainsSubstring("<bdi>a b</bdi>"));
    CHECK_FALSE(fs::exists(out.path() / "gradebook-filled.csv"));
}

TEST_CASE_METHOD(Written, "the summary counts scores and each answer's first mistake") {
    const Distribution spread = distribution_of({0, 0.9, 2.99, 3, {}}, 3);
    CHECK(spread.graded == 4);
    CHECK(to_text(spread.mean) == "1.72");
    CHECK(spread.median == (0.9 + 2.99) / 2);
    CHECK(spread.tenths == std::array<std::size_t, 11>{1, 0, 0, 1, 0, 0, 0, 0, 0, 1, 1});

    const TestMark wrong{.name = "values"};
    const TestMark race{.name = "values", .kind = "global-race"};
    add("A", "1", 0, {wrong, race});
    add("B", "2", 0, {race, wrong});
    add("C", "3", 1, {{"small", Status::passed}, race});
    add("D", "4", 0).exercises[0].state = State::untouched;
    const std::vector<Mistake> mistakes = mistakes_in(graded, 0);
    REQUIRE(mistakes.size() == 2);
    CHECK(mistakes[0].students == std::vector<std::size_t>{1, 2});
    write();
    CHECK_THAT(file("summary.html"), ContainsSubstring("<b>2 students</b>: global-race") &&
                                         ContainsSubstring("Untouched: 1."));
}

TEST_CASE_METHOD(Written, "days late that the instructor gave are exported without a time") {
    StudentMarks& marks = add("A", "1", 4);
    marks.late = true;
    marks.days_late = 2;
    write();
    CHECK_THAT(file("grades.csv"), ContainsSubstring(",graded,yes,2,"));
}
