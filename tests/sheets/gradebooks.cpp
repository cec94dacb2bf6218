#include <fmt/format.h>

#include "examples.hpp"
#include "grading/adjusting/class_list.hpp"
#include "grading/adjustments.hpp"
#include "grading/names.hpp"
#include "grading/sheets/comments.hpp"
#include "grading/sheets/dates.hpp"
#include "grading/sheets/gradebook.hpp"
#include "packaging/platforms.hpp"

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

/// What is imported again: who the students are, and one assignment.
const std::string canvas_for_lab_1 =
    "Student,ID,SIS User ID,SIS Login ID,Section,Lab 1 (45)\r\n"
    ",,,,,Manual Posting\r\n"
    "    Points Possible,,,,,30.00\r\n"
    "\"A, Student\",101,s1,login-a,One,\r\n"
    "\"B, Student\",102,s2,login-b,One,EX\r\n"
    "\"C, Student\",103,s3,login-c,One,\r\n"
    "\"D, Student\",104,s4,login-d,One,12.00\r\n"
    "\"E, Student\",105,101,login-e,One,";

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

TEST_CASE("a Canvas gradebook gets scaled marks, and loses its other assignments and totals") {
    const FilledSheet filled =
        fill(canvas, {student_with("a", "101", 7.5), student_with("b", "102", 10),
                      student_with("c", "103", {}), student_with("d", "104", 0),
                      student_with("z", "999", 5)});
    CHECK(filled.bytes ==
          replaced(replaced(canvas_for_lab_1, "login-a,One,", "login-a,One,22.5"), "12.00", "0"));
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
    CHECK(fill(sheet("", ""), {student_with("müllera", "101", 3.34), student_with("b", "102", 1)})
              .bytes == sheet("8,35", ";2,5"));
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

TEST_CASE("a lone column with another name is taken only if it has no marks") {
    const std::string week_3 =
        "Student,ID,Notes,Week 3 (7),Override Score\nPoints Possible,,,10,\nA,101,ill,,90\n";
    CHECK(fill(week_3, {student_with("a", "101", 5)}).bytes ==
          "Student,ID,Week 3 (7)\nPoints Possible,,10\nA,101,5\n");
    const std::string marked = replaced(week_3, "ill,", "ill,8");
    CHECK_THROWS_WITH(gradebook_of(marked), ContainsSubstring("\"Week 3 (7)\", already has marks"));
    CHECK(gradebook_of(marked, "Week 3").column() == "Week 3 (7)");
}

TEST_CASE("a mark never goes into a row with another name") {
    for (const char* name : {"doejane", "Jane Doe", "jdoe Jane Zoë Doe", "doejanezoe"})
        CHECK(names_agree(name, "Doe, Jane Zoë"));
    for (const char* name : {"John Doe", "doejan", "Team 1", ""})
        CHECK_FALSE(names_agree(name, "Doe, Jane"));
    CHECK_FALSE(names_agree("Student 12", "Student 21"));

    const FilledSheet filled = fill(canvas, {student_with("dstudent", "101", 5)});
    CHECK(filled.bytes == canvas_for_lab_1);
    CHECK_THAT(listed(filled.notices),
               ContainsSubstring("different name in the sheet, where id 101 is A, Student"));
    CHECK(fill(moodle, {student_with("Student B", "201", 5)}).bytes == moodle);
    CHECK(fill(moodle, {student_with("Participant", "201", 5)}).marks == 1);
    CHECK(fill("LastName,FirstName,ID,Lab (1)\nDoe,Jane,1,\n", {student_with("doejohn", "1", 5)})
              .marks == 0);
}

TEST_CASE("every member of a Moodle team gets its mark, whatever its number") {
    const auto rows = [](const std::string& red, const std::string& blue, const std::string& rest) {
        return fmt::format(
            "Participant 1,Ann,a@example.test,,R&D_red,{0},10\nParticipant "
            "2,Bo,b@example.test,,Blue,{1},10\n"
            "Participant 3,Cy,c@example.test,,R&D_red,{0},10\nParticipant "
            "4,Di,d@example.test,,Default group,{2},10\n",
            red, blue, rest);
    };
    for (const std::string header :
         {"Identifier,Full name,Email address,Status,Group,Grade,Maximum Grade\n",
          "ID,Name,E-Mail,Status,Gruppe,Grade,Bestwertung\n"}) {
        Download download{{{{"Blue", "1"}},
                           {{"Ramp;D red", "2"}},
                           {{"Renamed", "3"}},
                           {{"Default group", "Default group"}}},
                          {{"2", "Unmatched files", "x"}}};
        const Gradebook gradebook = gradebook_of(header + rows("", "", ""));
        gradebook.check_and_add_times(download, small_assignment());
        CHECK(listed(download.notices) == "1|Unmatched files|x\n3|Unmatched files|x\n");
        CHECK(ClassList(download, nullptr).find("ramp;d red").students.size() == 2);

        const std::map<std::string, double> scores{
            {"Ramp;D red", 9}, {"Blue", 4}, {"Default group", 2}, {"", 7}};
        GradedClass graded{small_assignment()};
        for (const Submission& each : download.submissions) {
            graded.students.push_back(
                student_with(each.student.name, each.student.id, scores.at(each.team)));
            graded.students.back().team = each.team;
        }
        const FilledSheet filled = gradebook.filled(graded);
        CHECK(filled.bytes == header + rows("9", "4", "2"));
        CHECK(listed(filled.notices) ==
              "group-3|Gradebook|This student is not in the sheet, so no mark was entered.\n");
    }
}

TEST_CASE("Moodle's own due dates count, and a disagreement with the deadline is listed") {
    Assignment assignment = small_assignment();
    assignment.deadline = sys_days(2026y / March / 6) + 17h;
    assignment.late.per_day = 10;
    // The work came almost four days after the deadline.
    const auto outcome = [&](const std::string& status, const std::string& due,
                             const std::string& classmate = "") {
        Download download{{{{"A", "1"}}}};
        gradebook_of(
            fmt::format("Identifier,Full name,Status,Due date,Grade,Last modified (submission)\n"
                        "Participant 1,A,\"{}\",\"{}\",,\"Tuesday, 10 March 2026, 3:00 PM\"\n"
                        "Participant 2,B,{},,,-\n",
                        status, due, classmate))
            .check_and_add_times(download, assignment);
        StudentMarks marks = student_with("A", "1", 0);
        const bool is_listed = !add_up(marks, download.submissions[0], assignment, {}).empty() ||
                               !download.notices.empty();
        return to_text(marks.penalty) + (is_listed ? ", listed" : "");
    };
    const std::string submitted = "Submitted for grading";
    const std::string extension = " - Extension granted until: ";
    CHECK(outcome(submitted + " - 3 days 22 hours late", "") == "40");
    CHECK(outcome(submitted + extension + "Wednesday, 11 March 2026, 5:00 PM -  - ", "") == "0");
    CHECK(outcome(
              submitted + " - 22 hours late - Graded" + extension + "Monday, 9 March 2026, 5:00 PM",
              "") == "10");
    CHECK(outcome(submitted + extension + "11/03/26, 17:00", "") == "0, listed");
    CHECK(outcome(submitted, "Tuesday, 10 March 2026, 5:00 PM") == "0");
    CHECK(outcome(submitted + " - 1 day 22 hours late", "Sunday, 8 March 2026, 5:00 PM") == "20");
    // The due date was moved for the whole class.
    CHECK(outcome(submitted + " - 5 mins 3 secs late", "") == "10, listed");
    CHECK(outcome(submitted, "", "No submission - Assignment is overdue by: 2 days") ==
          "0, listed");
    CHECK(outcome(submitted, "") == "40, listed");
    CHECK(outcome("Draft (not submitted)", "Tuesday, 10 March 2026, 5:00 PM") == "0, listed");
}

TEST_CASE("a folder is matched by login or name, unless that is in doubt") {
    const FilledSheet filled =
        fill(canvas, {student_with("LOGIN-C", "LOGIN-C", 1), student_with("101", "101", 2),
                      student_with("Student D", "Student D", 3), student_with("s4", "s4", 4)});
    CHECK(filled.bytes == replaced(canvas_for_lab_1, "login-c,One,", "login-c,One,3"));
    CHECK_THAT(listed(filled.notices),
               ContainsSubstring("101|Gradebook|This student fits more than one row") &&
                   ContainsSubstring("s4|Gradebook|This student fits the same row"));
    const FilledSheet mirrored = fill("Student,ID,Lab (1)\n\"Lee, Kim\",4,\n\"Kim, Lee\",5,\n",
                                      {student_with("Lee Kim", "Lee Kim", 1)});
    CHECK(mirrored.marks == 0);
    CHECK_THAT(listed(mirrored.notices), ContainsSubstring("fits more than one row"));
}

TEST_CASE("a Moodle worksheet is filled, in any language") {
    const std::vector students{student_with("Student A", "201", 6.67),
                               student_with("Student B", "202", 5)};
    const FilledSheet filled = fill(moodle, students);
    CHECK(filled.bytes == replaced(replaced(moodle, "late\",,", "late\",66.7,"), "two\n",
                                   with_comment("two\n", students[0], 10)));
    CHECK_THAT(listed(filled.notices),
               ContainsSubstring("202|Gradebook|The sheet says that the mark"));

    const std::string german =
        "ID,Name,E-Mail,Status,Bewertung,Bestwertung\nTeilnehmer/"
        "in201,A,a@example.test,,,\"20,00\"\n";
    CHECK_THROWS_WITH(gradebook_of(german), ContainsSubstring("\"Bewertung\""));
    CHECK(fill(german, students, "Bewertung").bytes == replaced(german, ",,,", ",,\"13,34\","));
    const std::string changeable =
        replaced(replaced(german, "Bestwertung", "Bestwertung,Änderbar"), "00\"", "00\",Ja");
    CHECK(fill(changeable, students, "Bewertung").marks == 1);
    const std::string locked = replaced(changeable, "Ja", "Nein");
    CHECK(fill(locked, students, "Bewertung").bytes == locked);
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
        CHECK(times_in(text, TimeZone()) == std::vector<Time>{day + 23h + 58min});
    }
    CHECK(times_in("6 March 2026, 12:10 AM", TimeZone()).at(0) == day + 10min);
    CHECK(times_in("6 March 2026, 12:10 PM", TimeZone()).at(0) == day + 12h + 10min);
    for (const char* text : {"06/03/2026 23:58", "6 March 2026", "30 February 2026, 1:00 PM",
                             "2026-03-06 23:58+02:00", "6 März 2026, 23:58", "06-03-26 23:58"}) {
        CAPTURE(text);
        CHECK(times_in(text, TimeZone()).empty());
    }
}

TEST_CASE("work is late on Gradescope only after the latest of its due dates") {
    const ScratchFolder scratch;
    const fs::path metadata = scratch.path() / "metadata.json";
    Assignment assignment = small_assignment();
    // Each is a day of one month.
    const auto is_late = [&](int handed_in, int class_due, int own_due) {
        replace_file(metadata, fmt::format(R"({{"created_at": "2027-01-{}T12:00:00Z",
            "assignment": {{"due_date": "2027-01-{}T17:00:00Z"}},
            "users": [{{}}, {{"assignment": {{"due_date": "2027-01-{}T17:00:00Z"}}}}]}})",
                                           handed_in, class_due, own_due));
        Submission submission;
        read_gradescope_times(metadata, assignment, submission);
        StudentMarks marks = student_with("A", "1", 0);
        add_up(marks, submission, assignment, {});
        return marks.late;
    };
    for (const std::optional<Time> deadline :
         {std::optional<Time>(), {sys_days(2027y / 1 / 10) + 17h}}) {
        assignment.deadline = deadline;
        CHECK(!is_late(12, 10, 12));
        CHECK(is_late(13, 10, 12));
        CHECK(!is_late(14, 14, 14));
        CHECK(is_late(15, 14, 14));
        CHECK(!is_late(16, 14, 16));
        CHECK(!is_late(99, 10, 10));
    }
}
