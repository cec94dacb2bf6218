// The parts of an assignment that staff mark.
#include "grading/staff_marks.hpp"

#include "grading/adjustments.hpp"
#include "grading/changes.hpp"
#include "grading/outputs/outputs.hpp"
#include "grading/store.hpp"
#include "packaging/platforms.hpp"
#include "sheets/examples.hpp"

using namespace cudalab;
using namespace cudalab::grading;
using namespace cudalab::testing;

namespace {

const std::string with_report = "[[exercise]]\nname = 'squares'\nweight = 10\n[[staff]]\n";

/// Two students who earned 8 of 10 from the tests, and owe a report worth 5. The second is late.
struct ReportClass {
    Assignment assignment = assignment_of("late.flat = 10\n" + with_report +
                                          "name = 'report'\ntitle = 'A <report>'\nweight = 5\n");
    Download handed_in{
        {{{"Student A", "1"}}, {.student = {"=Student B", "-2"}, .flagged_late = true}}};
    std::string file_hash = "first";
    GradedClass graded;
    ScratchFolder scratch;

    /// Returns the totals. What one grading leaves for the next goes through the store.
    std::string grade(const std::string& sheet) {
        const Store store(scratch.path() / "store");
        const std::vector<StudentMarks> before = store.last_marks();
        Download download = handed_in;
        replace_file(scratch.path() / staff_sheet_name, sheet);
        read_staff_sheet(scratch.path() / staff_sheet_name, assignment, download);
        graded = {.assignment = assignment, .notices = download.notices};
        for (std::size_t at = 0; at < download.submissions.size(); ++at) {
            StudentMarks marks{
                download.submissions[at].student,
                {{.exercise = "squares", .score = 8, .max_score = 10, .sha256 = file_hash}}};
            std::ranges::move(add_up(marks, download.submissions[at], assignment, {},
                                     before.empty() ? nullptr : &before[at]),
                              std::back_inserter(graded.notices));
            graded.students.push_back(marks);
        }
        std::ranges::move(pending_notices(graded), std::back_inserter(graded.notices));
        graded.changes = changes_between(before, graded.students);
        store.save_marks(graded.students);
        return to_text(graded.students[0].score) + "|" + to_text(graded.students[1].score);
    }

    std::string written(const std::string& file) const {
        write_outputs(graded, scratch.path() / "out", nullptr);
        return read_file(scratch.path() / "out" / file);
    }

    const std::string header = "student,id,report,report_comment\n";
};

}  // namespace

TEST_CASE_METHOD(ReportClass, "an unmarked part is pending in every output, and never 0") {
    const std::string blank = blank_staff_sheet(assignment, handed_in);
    CHECK(grade(blank) == "|");
    CHECK_THAT(listed(graded.notices), ContainsSubstring("no total for Student A and =Student B"));
    CHECK_THAT(written("grades.csv"), ContainsSubstring("Student A,1,,15,8,pending,"));
    CHECK_THAT(written("results.json"), ContainsSubstring(R"("state":"pending","score":null)"));
    CHECK_THAT(written("summary.html"), ContainsSubstring("report: pending"));
    CHECK_THAT(written("junit.xml"), ContainsSubstring(R"(<error type="pending")"));
    CHECK_THAT(written("feedback/Student-A-1.html"),
               ContainsSubstring("Pending") && !ContainsSubstring("Not graded"));
    for (const auto results : {gradescope_results, prairielearn_results})
        CHECK_THAT(results(graded.students[0], {}),
                   ContainsSubstring("PENDING: staff mark report"));

    // The late penalty applies to the report too, and 0 is a mark.
    CHECK(grade(replaced(replaced(blank, "1,,", "1,0,<b>thin</b>"), "2,,", "2,4.5,")) == "8|11.25");
    CHECK(graded.notices.empty());
    CHECK(graded.changes.at(0).cause == "report: marked by staff");
    CHECK_THAT(written("feedback/Student-A-1.html"),
               ContainsSubstring("&lt;b&gt;thin") && ContainsSubstring("A &lt;report&gt;") &&
                   ContainsSubstring("8 / 15") && !ContainsSubstring("Pending"));
}

TEST_CASE_METHOD(ReportClass, "a staff mark for other files or another maximum is pending again") {
    CHECK(grade(header + "Student A,1,4,good\n") == "12|");
    file_hash = "second";
    for (int regrade = 0; regrade < 2; ++regrade) {
        CHECK(grade(header + "Student A,1,4,good\n") == "|");
        CHECK_THAT(listed(graded.notices), ContainsSubstring("the files for squares have changed"));
    }
    CHECK(grade(header + "Student A,1,4,still good\n") == "12|");
    assignment.staff_parts[0].weight = 20;
    CHECK(grade(header + "Student A,1,4,still good\n") == "|");
    CHECK(grade(header + "Student A,1,16,still good\n") == "24|");
}

TEST_CASE_METHOD(ReportClass, "the staff sheet may be rearranged, and its mistakes are named") {
    CHECK(grade("Lab 1\nMarker;Report;ID\nme;3,5;1\n") == "11.5|");
    CHECK(grade(header + "student a,,2,\n") == "10|");
    CHECK(grade(header + "Student A,1.0,1,\n") == "9|");
    CHECK(grade("id,reprot\n1,3\n") == "|");
    CHECK_THAT(listed(graded.notices), ContainsSubstring("Add a column named report"));
    CHECK(grade(header + "Student C,3,2,\n") == "|");
    CHECK_THAT(listed(graded.notices), ContainsSubstring("Nobody in the download is \"3\""));

    for (const auto& [rows, says] : std::map<std::string, std::string>{
             {"Student A,1,6,", "staff-marks.csv:2: report must be from 0 to 5"},
             {"Student A,1,-1,", "from 0 to 5"},
             {"Student A,1,B+,", "staff-marks.csv:2"},
             {"Student A,1,3,5", "in two cells"},
             {"Student A,1,3,5,good", "under no heading"},
             {"Someone Else,1,3,", "the id 1 is \"Student A\""},
             {",,3,", "names no student"},
             {"Student A,1,3,\nStudent A,1,4,", "line 2 already sets this"}}) {
        CHECK_THROWS_WITH(grade(header + rows), ContainsSubstring(says));
    }
    CHECK_THROWS_WITH(grade("student,report\n"), ContainsSubstring("no column 'id'"));
}

TEST_CASE_METHOD(ReportClass, "a staff mark never goes by guess to a student or a group") {
    handed_in.submissions = {{{"Student A", "1"}}, {{"Student B", "2"}}};
    handed_in.submissions[1].team = "1";
    CHECK_THROWS_WITH(grade(header + ",1,3,\n"), ContainsSubstring("a student or a group"));
    CHECK_THROWS_WITH(grade(header + "Student B,1,3,\n"),
                      ContainsSubstring("a student or a group"));
    CHECK(grade(header + "Student A,1,3,\n") == "11|");
    CHECK(grade(header + ",student 1,2,\n") == "10|");
    CHECK(grade(header + ",group 1,4,\n") == "|12");
}

TEST_CASE("a part that staff mark needs a weight and a name of its own") {
    for (const auto& [text, says] : std::map<std::string, std::string>{
             {"name = 'report'", "needs a 'weight'"},
             {"name = '=my report'\nweight = 1", "letters, digits and _"},
             {"name = 'Squares'\nweight = 1", "already named"},
             {"name = 'score'\nweight = 1", "already named"},
             {"name = 'a'\nweight = 1\n[[staff]]\nname = 'a_comment'\nweight = 1",
              "already named"}}) {
        CHECK_THROWS_WITH(assignment_of(with_report + text), ContainsSubstring(says));
    }
}
