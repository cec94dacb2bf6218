#include "examples.hpp"
#include "grading/pack/platforms.hpp"
#include "grading/sheets/dates.hpp"
#include "grading/sheets/gradebook.hpp"

using namespace cudalab;
using namespace cudalab::grading;
using namespace cudalab::testing;
using namespace std::chrono;

namespace {

using Table = std::vector<std::vector<std::string>>;

Table table_in(const std::string& bytes) {
    const Sheet sheet("sheet.csv", bytes);
    Table table;
    for (const Row& row : sheet.rows()) {
        table.emplace_back();
        for (const Cell& cell : row.cells) table.back().push_back(cell.text);
    }
    return table;
}

Gradebook gradebook_of(const std::string& bytes, const std::string& column = "") {
    const ScratchFolder scratch;
    replace_file(scratch.path() / "sheet.csv", bytes);
    return {scratch.path() / "sheet.csv", column, small_assignment()};
}

FilledSheet fill(const std::string& bytes, const std::vector<StudentMarks>& students,
                 const std::string& column = "") {
    return gradebook_of(bytes, column).filled({small_assignment(), students});
}

const std::string canvas =
    "Student,ID,SIS User ID,SIS Login ID,Section,Lab 1 (45),Lab 2 (46),Current Score\r\n"
    ",,,,,Manual Posting,,\r\n"
    "    Points Possible,,,,,30.00,10.00,(read only)\r\n"
    "\"A, Student\",101,s1,login-a,One,,9.50,95.00\r\n"
    "\"B, Student\",102,s2,login-b,One,EX,,\r\n"
    "\"C, Student\",103,s3,login-c,One,,,\r\n"
    "\"D, Student\",104,s4,login-d,One,12.00,,\r\n"
    "\"E, Student\",105,101,login-e,One,,,";

const std::string moodle =
    "\xEF\xBB\xBFIdentifier,\"Full name\",\"Email address\",Status,Grade,\"Maximum Grade\","
    "\"Grade can be changed\",\"Last modified (submission)\",\"Feedback comments\"\n"
    "\"Participant 201\",\"Student A\",a@example.test,\"Submitted for grading - 2 hours late\",,"
    "100.00,Yes,\"Saturday, 7 March 2026, 1:05 AM\",\"two\nlines\"\n"
    "\"Participant 202\",\"Student B\",b@example.test,\"No submission\",,100.00,No,-,\n";

}  // namespace

TEST_CASE("a sheet reads the same however it was saved") {
    const Table table{{"name", "mark"}, {"A, \"B\"", "7"}};
    for (const char* bytes :
         {"name,mark\n\"A, \"\"B\"\"\",7",
          "\xEF\xBB\xBFname,mark\r\n\r\n\"A, \"\"B\"\"\",7\r\n,\r\n", "name;mark\rA, \"B\";7\r;\r",
          "sep=|\nname|mark\nA, \"B\"|7\n", "name\tmark\nA, \"B\"\t7\n",
          " name , mark\n \"A, \"\"B\"\"\" ,7\u00A0\n"}) {
        CHECK(table_in(bytes) == table);
    }
    CHECK(table_in("").empty());
    CHECK_THROWS_WITH(table_in("a,b\n\"x\ny\",1\n\"open,2\n"),
                      ContainsSubstring("sheet.csv:4: a quotation mark"));
    CHECK_THROWS_WITH(table_in({"\xFF\xFEn\0", 4}), ContainsSubstring("CSV UTF-8"));
}

TEST_CASE("numbers have a decimal point or comma, and a doubtful one is refused") {
    const auto number = [](const std::string& cell) {
        const Sheet sheet("sheet.csv", "a;b\nx;" + cell);
        return sheet.number(sheet.rows()[1], 1);
    };
    CHECK(number("7,5") == 7.5);
    CHECK(number("7.5") == 7.5);
    CHECK(number("1.000,50") == 1000.5);
    CHECK(number("1,125") == 1.125);
    CHECK_FALSE(number(""));
    CHECK_THROWS_WITH(number("1.000"), ContainsSubstring("sheet.csv:2: 1.000 could have"));
    for (const char* cell : {"7 marks", "nan", "1,2,3"})
        CHECK_THROWS_WITH(number(cell), ContainsSubstring("is not a number"));
}

TEST_CASE("no cell that is written can be run as a formula") {
    CHECK(csv_line({"=1+1", " @x", "-2+3", "-2", "a;=1", "say \"hi\"", "\xFF\x1B"}) ==
          "'=1+1,' @x,'-2+3,-2,\"a;=1\",\"say \"\"hi\"\"\",\uFFFD\uFFFD\n");
}

TEST_CASE("a Canvas gradebook gets scaled marks and no other change") {
    const FilledSheet filled =
        fill(canvas, {student_with("a", "101", 7.5), student_with("b", "102", 10),
                      student_with("c", "103", {}), student_with("d", "104", 0),
                      student_with("z", "999", 5)});
    CHECK(filled.bytes ==
          replaced(replaced(canvas, "login-a,One,", "login-a,One,22.5"), "12.00", "0"));
    CHECK(filled.marks == 2);
    CHECK(listed(filled.notices) ==
          "102|Gradebook|The sheet has EX for excused, which was kept.\n"
          "104|Gradebook|The sheet's 12.00 was replaced by 0.\n"
          "999|Gradebook|This student is not in the sheet, so no mark was entered.\n"
          "|Gradebook|No submission was matched to E, Student (id 105, line 8). The row is as it "
          "was.\n");
}

TEST_CASE("a sheet keeps its separator, decimal mark, quotes, title and other bytes") {
    const auto sheet = [](const std::string& first, const std::string& second) {
        return "\xEF\xBB\xBFMarks, week 1;;\r\n\r\nStudent;ID;Lab (1)\r\nPoints Possible;;25,00\r\n"
               "M\xFCller, A;101;\"" +
               first + "\"\r\n;;\r\nB, B;102" + second + "\r\n";
    };
    CHECK(
        fill(sheet("", ""), {student_with("a", "101", 3.34), student_with("b", "102", 1)}).bytes ==
        sheet("8,35", ";2,5"));
    CHECK_THAT(fill("Student,ID,Lab (1)\nPoints Possible,,\"25,00\"\nA,101,\n",
                    {student_with("a", "101", 1)})
                   .bytes,
               ContainsSubstring("A,101,\"2,5\"\n"));
}

TEST_CASE("marks are scaled whatever the maximum's label, and a missing maximum is listed") {
    const std::vector students{student_with("a", "101", 5)};
    CHECK(fill("Student,ID,Lab (1)\nPunkte,,30\nA,101.0,\n", students).bytes.ends_with(",15\n"));
    const FilledSheet unscaled = fill("Student,ID,Lab (1)\nA,101,\n", students);
    CHECK(unscaled.bytes.ends_with(",5\n"));
    CHECK_THAT(listed(unscaled.notices), ContainsSubstring("no maximum, so marks are out of 10"));
}

TEST_CASE("the column is inferred only when one alone fits") {
    CHECK(gradebook_of(canvas).column() == "Lab 1 (45)");
    CHECK(gradebook_of(canvas, "lab 2").column() == "Lab 2 (46)");
    CHECK_THROWS_WITH(
        gradebook_of(replaced(canvas, "Lab 1", "Quiz")),
        ContainsSubstring("--column. The sheet has \"Quiz (45)\" and \"Lab 2 (46)\""));
    const std::string twins = replaced(canvas, "Lab 2", "Lab 1");
    CHECK_THROWS_WITH(gradebook_of(twins, "Lab 1"), ContainsSubstring("more than one"));
    CHECK(gradebook_of(twins, "Lab 1 (46)").column() == "Lab 1 (46)");
    CHECK_THROWS_WITH(gradebook_of(canvas, "Current Score"), ContainsSubstring("no column"));
    CHECK_THROWS_WITH(gradebook_of("name,mark\nA,1\n"), ContainsSubstring("neither"));
}

TEST_CASE("a folder is matched by login or name, unless that is in doubt") {
    const FilledSheet filled =
        fill(canvas, {student_with("LOGIN-C", "LOGIN-C", 1), student_with("101", "101", 2),
                      student_with("Student D", "Student D", 3), student_with("s4", "s4", 4)});
    CHECK(filled.bytes == replaced(canvas, "login-c,One,", "login-c,One,3"));
    CHECK_THAT(listed(filled.notices),
               ContainsSubstring("101|Gradebook|This student fits more than one row") &&
                   ContainsSubstring("s4|Gradebook|This student fits the same row"));
}

TEST_CASE("a Moodle worksheet is filled, in any language") {
    const std::vector students{student_with("Student A", "201", 6.67),
                               student_with("Student B", "202", 5)};
    const FilledSheet filled = fill(moodle, students);
    CHECK(filled.bytes == replaced(moodle, "late\",,", "late\",66.7,"));
    CHECK_THAT(listed(filled.notices),
               ContainsSubstring("202|Gradebook|The sheet says that the mark"));

    const std::string german =
        "ID,Name,E-Mail,Status,Bewertung,Bestwertung\nTeilnehmer/"
        "in201,A,a@example.test,,,\"20,00\"\n";
    CHECK_THROWS_WITH(gradebook_of(german), ContainsSubstring("\"Bewertung\""));
    CHECK(fill(german, students, "Bewertung").bytes == replaced(german, ",,,", ",,\"13,34\","));
}

TEST_CASE("a worksheet gives times, and is checked against the download") {
    Assignment assignment = small_assignment();
    assignment.utc_offset = hours(2);
    Download download{{{{"Student A", "201"}}, {{"Student B", "202"}}}};
    gradebook_of(moodle).check_and_add_times(download, assignment);
    CHECK(download.submissions[0].time == sys_days(2026y / March / 6) + 23h + 5min);
    CHECK(download.submissions[0].flagged_late);
    CHECK_FALSE(download.submissions[1].time);
    CHECK_FALSE(download.submissions[1].flagged_late);

    CHECK_THROWS_WITH(gradebook_of(canvas).check_and_add_times(download, assignment),
                      ContainsSubstring("none of the download's students"));
    assignment.deadline = Time();
    CHECK_THROWS_WITH(gradebook_of(replaced(moodle, "Saturday, 7 March 2026", "07/03/2026"))
                          .check_and_add_times(download, assignment),
                      ContainsSubstring("sheet.csv:2: the deadline needs the time"));
}

TEST_CASE("times are read in the forms that cannot be mistaken") {
    const Time day = sys_days(2026y / March / 6);
    for (const char* text :
         {"Friday, 6 March 2026, 11:58 PM", "Friday, March 6, 2026, 11:58\u202Fpm",
          "6 Mar 2026 23:58", "2026-03-06 23:58:00", "2026-03-06T23:58"}) {
        CAPTURE(text);
        CHECK(time_in(text, {}) == day + 23h + 58min);
    }
    CHECK(time_in("6 March 2026, 12:10 AM", {}) == day + 10min);
    CHECK(time_in("6 March 2026, 12:10 PM", {}) == day + 12h + 10min);
    for (const char* text : {"06/03/2026 23:58", "6 March 2026", "30 February 2026, 1:00 PM",
                             "2026-03-06 23:58+02:00", "6 März 2026, 23:58", "06-03-26 23:58"}) {
        CAPTURE(text);
        CHECK_FALSE(time_in(text, {}));
    }
}

TEST_CASE("work after a Gradescope extension is late, even if the assignment has no deadline") {
    const ScratchFolder scratch;
    const fs::path metadata = scratch.path() / "metadata.json";
    const Assignment assignment = small_assignment();
    const auto is_late_on = [&](const std::string& day) {
        replace_file(metadata, R"({"created_at": ")" + day + R"(T12:00:00Z",
            "assignment": {"due_date": "2027-01-10T17:00:00Z"},
            "users": [{"assignment": {"due_date": "2027-01-12T17:00:00Z"}}]})");
        Submission submission;
        const auto extensions = read_gradescope_times(metadata, assignment, submission);
        StudentMarks marks = student_with("A", "1", 0);
        add_up(marks, submission, assignment, extensions);
        return marks.late;
    };
    CHECK(!is_late_on("2027-01-12"));
    CHECK(is_late_on("2027-01-13"));
}
