// What the rows of adjustments.csv do to a class's marks, and whom they name.
#include "handed_in.hpp"

using namespace cudalab;
using namespace cudalab::grading;
using namespace cudalab::testing;

namespace {

/// From Canvas. 1003 earns 2 of 4 and 3 of 6, and 1004 earns 2 of 4 and is late.
struct AdjustedClass : HandedInClass {
    AdjustedClass() {
        hand_in({{"astudent_1003_91_squares.cu", squares},
                 {"astudent_1003_92_round_trip.cu", round_trip},
                 {"bstudent_LATE_1004_93_squares.cu", squares}});
        assignment.late.flat = 50;
    }

    const std::string header = "student,exercise,mark,add,subtract,scale,extra_credit,reason\n";
    const std::string canvas_export =
        "Student,ID,SIS User ID,SIS Login ID,Lab 1 (45)\n"
        "Points Possible,,,,10\n"
        "\"A, Student\",1003,77,login-a@example.test,\n"
        "\"B, Student\",1004,1003,login-b,\n"
        "\"C, Student\",1005,79,login-c,\n"
        "\"D, Twin\",1006,80,login-d,\n"
        "\"D, Twin\",1007,81,login-e,\n";
};

}  // namespace

TEST_CASE_METHOD(AdjustedClass, "adjustments add, subtract, scale and give extra credit") {
    const std::map<std::string, std::string> cases{
        {"", "1003=5 1004=1"},
        {"1003,,,+1.5\n1004,,,1.5", "1003=6.5 1004=2.5"},
        {"1003,,,-2\n1004,,,,2", "1003=3 1004=0"},
        {"1003,,,9\n1004,,,,,150 %", "1003=10 1004=1.5"},
        {"1003,,,9,,,2", "1003=12 1004=1"},
        // Scaling comes first, and the limits last, in whatever order the rows are.
        {"1003,,,1\n1003,,,,,0.5", "1003=3.5 1004=1"},
        {"1003,,,9\n1003,,,,6", "1003=8 1004=1"},
        {"1003,,,1,,,,style\n1003,,,1,,,,report", "1003=7 1004=1"},
        // The penalty applies to an exercise's mark.
        {"1003,squares,,3\n1004,squares,,3", "1003=7 1004=2"},
        {"1003,squares,4,,,,3\n1003,round_trip,6\n1003,,,,1", "1003=12 1004=1"},
        {"1004,,8,,1", "1003=5 1004=7"},
        {"*,,,,,1.1\n1004,,,1", "1003=5.5 1004=2.1"}};
    for (const auto& [rows, expected] : cases) {
        CAPTURE(rows);
        CHECK(marks(header + rows) == expected);
        CHECK(graded.students[0].raw == 5);
    }
    marks(header + "1003,squares,,,0.5,80%,1,style");
    CHECK(graded.students[0].adjustments.at(0) ==
          "squares scaled to 80%, lowered by 0.5 and given extra credit of 1: style");
}

TEST_CASE_METHOD(AdjustedClass, "a row does not stand in for a part that staff mark") {
    assignment.staff_parts = {{"report", "Report", 5}};
    CHECK(marks(header + "1003,,,1\n1004,,14,3") == "1003= 1004=15");
    CHECK_THROWS_WITH(marks(header + "1003,report,,1"), ContainsSubstring("staff-marks.csv"));
}

TEST_CASE_METHOD(AdjustedClass, "a blank stays blank whatever is added to it") {
    hand_in({{"a/squares.cu", squares}, {"a/old/squares.cu", other_squares}, {"b/notes", ""}});
    CHECK(marks(header + "a,squares,,1\na,,,1,,,1\n*,,,2") == "a= b=2");
    CHECK_THAT(review(), ContainsSubstring("Not graded"));
}

TEST_CASE_METHOD(AdjustedClass, "a change to a mark is withheld once its files or maximum change") {
    remembers = true;
    const std::string rows = header + "1003,,,,1,,,style\n*,,,,,2";
    CHECK(marks(rows) == "1003=9 1004=2");
    replace_file(source / "astudent_1003_91_squares.cu", other_squares);
    replace_file(source / "bstudent_LATE_1004_93_squares.cu", other_squares);
    CHECK(marks(rows) == "1003= 1004=2");
    const std::string confirmed = replaced(rows, "style", "style again");
    CHECK(marks(confirmed) == "1003=9 1004=2");
    assignment.tasks[0].weight = 8;
    CHECK(marks(confirmed) == "1003= 1004=4");
}

TEST_CASE_METHOD(AdjustedClass, "a student can be named in any way that fits only them") {
    const auto with_nine_for = [&](const std::string& who) {
        return marks("student,mark\n\"" + who + "\",9\n");
    };
    for (const char* who : {"1003.0", "1003,00", "Participant 1003", "A, Student"})
        CHECK(with_nine_for(who) == "1003=9 1004=1");
    for (const char* who : {"1003.5", "1003.000", "login-a"}) {
        CHECK(with_nine_for(who) == "1003=5 1004=1");
        CHECK_THAT(review(), ContainsSubstring("Nobody in the download is"));
    }
    use_gradebook(canvas_export);
    // An id comes before another student's SIS id.
    for (const char* who :
         {"1003", "1003.0", "77.0", "LOGIN-A", "login-a@example.test", "Student A", "a, student"})
        CHECK(with_nine_for(who) == "1003=9 1004=1");
    CHECK_THROWS_WITH(with_nine_for("D, Twin"), ContainsSubstring(":2: several students"));
    CHECK_THROWS_WITH(marks("student,mark\n1003,1\nlogin-a,2\n"),
                      ContainsSubstring("already sets"));
}

TEST_CASE_METHOD(AdjustedClass, "someone who handed nothing in can be given a mark") {
    CHECK(marks("student,mark,file\n1005.0,7,none\n") == "1005=7 1003=5 1004=1");
    CHECK_THROWS_WITH(marks("student,file\n1003,none\n"), ContainsSubstring("has their work"));

    use_gradebook(canvas_export);
    CHECK(marks("student,extension\nlogin-c,2\n") == "1003=5 1004=1");
    CHECK(marks(header + "login-c,,,,1\n1005,squares,4\n1007,,0\n") ==
          "1003=5 1004=1 1005=3 1007=0");
    CHECK_THAT(gradebook->filled(graded).bytes, ContainsSubstring("login-c,3\n") &&
                                                    ContainsSubstring("login-d,\n") &&
                                                    ContainsSubstring("login-e,0\n"));
}

TEST_CASE_METHOD(AdjustedClass, "the instructor's own columns are left alone, and typos are not") {
    CHECK(marks("Name,Student,Date,Add,Section,#Marker\nA,1003,2027-01-02,1,2,x\nB,1004,,,3,y\n") ==
          "1003=6 1004=1");
    CHECK_THAT(review(), ContainsSubstring("change no mark: Name, Date and Section."));
    const std::map<std::string, std::string> mistakes{
        {"student,marks\n", "Is \"marks\" meant to be mark?"},
        {"student,mark,extra-credit\n", "meant to be extra_credit?"},
        {"student,mark,Mark\n", "'mark' twice"},
        {"student,mark,note\n1003,7,5,\n", "7,5 is in two cells"},
        {"student,add,reason\n1003,-1,5\n", "-1,5 is in two cells"},
        {header + "1003,,,,,80", "write 0.8 or 80%"},
        {header + "1003,,,,,+10%", "write 0.8 or 80%"},
        {header + "1003,,,,-2", "subtract must be from 0 to 10"},
        {header + "1003,squares,,5", "add must be from -4 to 4"},
        {header + "1003,,,1\n1003,,,1", ":3: line 2 already sets this"},
        {header + "*,,5", "a row for everyone"}};
    for (const auto& [text, message] : mistakes)
        CHECK_THROWS_WITH(marks(text), ContainsSubstring(message));
}

TEST_CASE_METHOD(HandedInClass, "a row can say which file is the answer") {
    const std::string header = "student,exercise,file,extension,reason\n";
    hand_in({{"a/old/squares.cu", squares},
             {"a/new/squares.cu", other_squares},
             {"a/final.txt", squares + "int last;\n"},
             {"a/round_trip.cu", round_trip}});
    for (const char* file : {"a/new/squares.cu", "new\\squares.cu", "new/"}) {
        CHECK(marks(header + "a,squares," + file) == "a=5");
        CHECK(first_answer().at("squares.cu") == other_squares);
    }
    const std::map<std::string, std::string> mistakes{
        {"a,squares,squares.cu", ":2: \"squares.cu\" cannot be the answer to squares: it may be"},
        {"a,squares,lost.cu", "They have a/new/squares.cu"},
        {"a,squares,old\na,squares,new", ":3: \"new\" cannot be the answer to squares: another"},
        {"a,,final.txt", "name the exercise"}};
    for (const auto& [rows, message] : mistakes)
        CHECK_THROWS_WITH(marks(header + rows), ContainsSubstring(message));

    // The choice does not make other rows stale, but new work makes the choice so.
    const std::string rows = header + "a,,,2\na,squares,final.txt";
    CHECK(marks(header + "a,,,2") == "a=");
    remembers = true;
    CHECK(marks(rows) == "a=5");
    CHECK(marks(rows) == "a=5");
    CHECK_THAT(review(), !ContainsSubstring("final.txt") && !ContainsSubstring("changed"));
    replace_file(source / "a/new/squares.cu", squares);
    CHECK(marks(rows) == "a=");
    CHECK(marks(rows + ",,read again") == "a=5");
}

TEST_CASE_METHOD(HandedInClass, "a file that is chosen for one partner is the answer of all") {
    hand_in({{"Red_7_assignsubmission_file/week4.cu", squares},
             {"Red_7_assignsubmission_file/round_trip.cu", round_trip}});
    use_gradebook(
        "Identifier,Full name,Status,Group,Grade,Maximum Grade\n"
        "Participant 1,Student A,,Red,,10\nParticipant 2,Student B,,Red,,10\n");
    CHECK(marks() == "1= 2=");
    CHECK(marks("student,exercise,file,add\n2,squares,week4.cu,1\n") == "1=5 2=6");
    CHECK(marks("student,exercise,file,add\nRed,squares,week4.cu,1\n") == "1=6 2=6");
}

TEST_CASE_METHOD(HandedInClass, "one of a program's files can be chosen") {
    assignment = assignment_for(catalogue(), "ray_tracer");
    hand_in(
        {{"a/render.cu", "int one;"}, {"a/render_v2.cu", "int two;"}, {"a/shapes.cuh", "int s;"}});
    CHECK(marks("student,exercise,file\na,ray_tracer,render_v2.cu\n") != "a=");
    CHECK(first_answer() == Texts{{"render.cu", "int two;"}, {"shapes.cuh", "int s;"}});
}
