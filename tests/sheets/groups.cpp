#include "grading/adjustments.hpp"
#include "grading/copying/copying.hpp"
#include "grading/staff_marks.hpp"
#include "platform_class.hpp"

using namespace cudalab;
using namespace cudalab::grading;
using namespace cudalab::testing;

TEST_CASE_METHOD(PlatformClass, "every member of a Canvas group gets its mark") {
    has_file("team1_LATE_102_900_squares.cu", "int ours;");
    has_file("team1_LATE_102_901_notes.pdf");
    has_file("studentc_103_902_squares.cu", "// mine");
    const ById expected{
        {"101", "Team #1|int ours;|late"}, {"102", "Team #1|int ours;|late"}, {"103", "|// mine"}};
    settle(canvas_groups);
    CHECK(work() == expected);
    settle("Group;Student\nteam #1;101.0\nTEAM #1;login-b\n", canvas_sheet);
    CHECK(work().at("102") == "team #1|int ours;|late");

    settle(canvas_groups, canvas_sheet);
    CHECK(work() == expected);
    CHECK_THAT(listed(download.notices), ContainsSubstring("101|Unmatched files") &&
                                             ContainsSubstring("102|Unmatched files") &&
                                             ContainsSubstring("No work was found for Team 2"));
    CHECK_THAT(gradebook->filled(graded()).bytes,
               ContainsSubstring("login-a,5\n") && ContainsSubstring("login-b,5\n") &&
                   ContainsSubstring("login-c,5\n") && ContainsSubstring("login-d,\n"));
}

TEST_CASE_METHOD(PlatformClass, "a plain folder may be named for a group or for any member") {
    has_file("Red/squares.cu", "// red");
    has_file("login-d/squares.cu", "// blue");
    settle("Pairs for lab 1\n\ngroup,student 1,student 2\nred,login-a,login-b\n,login-d,login-c\n");
    CHECK(work() == ById{{"login-a", "red|// red"},
                         {"login-b", "red|// red"},
                         {"login-c", "login-c + login-d|// blue"},
                         {"login-d", "login-c + login-d|// blue"}});
    settle("student,partner\nStudent C,104\n104,103\n", canvas_sheet);
    CHECK(work() ==
          ById{{"Red", "|// red"}, {"103", "103 + 104|// blue"}, {"login-d", "103 + 104|// blue"}});
    CHECK(gradebook->filled(graded()).marks == 2);
}

TEST_CASE_METHOD(PlatformClass, "where partners' work differs, nobody is given a guess") {
    has_file("a/squares.cu", "// first");
    has_file("b/squares.cu", "// first");
    const std::string groups = "group,student,work_of\ng,a\ng,b\ng,c\n";
    settle(groups);
    CHECK(work() == ById{{"a", "g|// first"}, {"b", "g|// first"}, {"c", "g|// first"}});
    CHECK(download.notices.empty());

    has_file("b/squares.cu", "// second");
    has_file("b/round_trip.cu");
    settle(groups);
    CHECK(work() == ById{{"a", "g|// first"}, {"b", "g|// second"}, {"c", "g|?"}});
    CHECK_FALSE(download.submissions[0].answers.at("round_trip").problem.empty());
    CHECK_THAT(listed(download.notices), ContainsSubstring("a|squares|A partner handed in"));

    settle(replaced(groups, "g,a\n", "g,a,b\n"));
    CHECK(work() == ById{{"a", "g|// second"}, {"b", "g|// second"}, {"c", "g|// second"}});
    CHECK(download.notices.empty());
}

TEST_CASE_METHOD(PlatformClass, "partners whose files differ only in line ends have one work") {
    has_file("a/squares.cu", "// first\n");
    has_file("b/squares.cu", "// first\r\n");
    settle("group,student\ng,a\ng,b\ng,c\n");
    CHECK(work().at("c") == "g|// first\n");
    CHECK(download.notices.empty());
}

TEST_CASE_METHOD(PlatformClass, "a partner's work on Moodle is as late as it was handed in") {
    has_file("Student A_201_assignsubmission_file/squares.cu");
    settle("student,partner\n201,b@example.test\n",
           "Identifier,Full name,Email address,Status,Grade,Maximum Grade,Last modified "
           "(submission)\nParticipant 201,Student A,a@example.test,,,10,2026-03-06 23:58\n"
           "Participant 202,Student B,b@example.test,No submission,,10,-\n");
    REQUIRE(download.submissions.size() == 2);
    CHECK(download.submissions[1].student.id == "202");
    CHECK(download.submissions[1].time.has_value());
    CHECK(download.submissions[1].time == download.submissions[0].time);
}

TEST_CASE_METHOD(PlatformClass, "groups that cannot be right stop the grading") {
    has_file("team2_101_900_squares.cu");
    const auto refuses = [&](const std::string& groups, const std::string& cause) {
        CHECK_THROWS_WITH(settle(groups, canvas_sheet), ContainsSubstring(cause));
    };
    refuses(canvas_groups, "groups.csv:2: this puts 101 in \"Team #1\"");
    refuses("group,student\nred,101\n", "named \"team2\"");
    refuses("group,student\nred,102\nblue,login-b\n", "groups.csv:3: line 2 already puts 102");
    refuses("group,student\nred,102,103\n", "\"103\" is under no heading");
    refuses("group,student,name\nred,102,Student C\n", "102 is B, Student, not Student C");
    refuses("group,student,work_of\nteam 2,101,102\nteam 2,102\n", "work_of must name one member");
    refuses("red,101\nred,102\n", "needs the headings");
    refuses(replaced(canvas_groups, "Team 2", "Team #1"), "two groups are called");
    CHECK_THROWS_WITH(settle("group,student\nred,x\n"), ContainsSubstring("names none of"));
}

TEST_CASE_METHOD(PlatformClass, "a folder that fits a student and a group goes to neither") {
    has_file("login-c/squares.cu");
    CHECK_THROWS_WITH(settle("group,student\nlogin-c,101\nlogin-c,102\n", canvas_sheet),
                      ContainsSubstring("may be this group or the student"));
    CHECK_NOTHROW(settle("group,student\nlogin-c,101\nlogin-c,103\n", canvas_sheet));
    CHECK_THROWS_WITH(settle("",
                             "Identifier,Full name,Email address,Group,Grade\n"
                             "Participant 1,A,a@example.test,login-c,\n"
                             "Participant 2,C,login-c@example.test,Blue,\n"),
                      ContainsSubstring("fits both a student and a group"));
}

TEST_CASE_METHOD(PlatformClass, "partners are not flagged for copying each other") {
    assignment.tasks[0].exercise = catalogue().exercise("round_trip");
    assignment.tasks[1].exercise = catalogue().exercise("squares");
    const std::string answer = replaced(read_file(assignment.tasks[0].exercise.solution),
                                        "(n + 255) / 256, 256", "n / 64 + 1, 64");
    for (const std::string student : {"a", "b"}) has_file(student + "/round_trip.cu", answer);
    settle("student,partner\na,b\n");
    CHECK(find_copying(graded()).groups.empty());
    settle("student,partner\na,c\n");
    CHECK(find_copying(graded()).groups.size() == 1);
}

TEST_CASE_METHOD(PlatformClass, "an adjustment reaches a group that handed nothing in") {
    const auto adjusted = [&](const std::string& who) {
        replace_file(scratch.path() / "adjustments.csv", "student,mark\n" + who + ",7\n");
        const Adjustments given =
            read_adjustments(scratch.path() / "adjustments.csv", assignment, download,
                             gradebook ? &gradebook->layout() : nullptr);
        std::string ids;
        for (const Submission& each : download.submissions)
            if (given.contains(each.student.id)) ids += each.student.id + " ";
        return ids;
    };
    SECTION("in folders") {
        has_file("a/squares.cu");
        const std::string groups = "group,student\n1,a\n1,b\n4,c\n4,d\n";
        for (const auto& [who, ids] : ById{{"4", "c d "}, {"d", "d "}, {"1", "a b "}, {"5", ""}}) {
            settle(groups);
            CHECK(adjusted(who) == ids);
        }
    }
    SECTION("with a name that may mean two things") {
        has_file("team2_104_900_squares.cu");
        const std::string groups = "group,student\nteam2,104\n103,101\n103,102\nlogin-d,103\n";
        for (const char* who : {"103", "login-d"}) {
            settle(groups, canvas_sheet);
            CHECK_THROWS_WITH(adjusted(who), ContainsSubstring("may be a student or a group"));
        }
        for (const auto& [who, ids] : ById{{"group 103", "101 102 "},
                                           {"group 103.0", "101 102 "},
                                           {"Student 103", "103 "},
                                           {"Participant 103", "103 "}}) {
            settle(groups, canvas_sheet);
            CHECK(adjusted(who) == ids);
        }
    }
    SECTION("with a name that one who handed nothing in has too") {
        has_file("Same Name_1_assignsubmission_file/squares.cu");
        settle("",
               "Identifier,Full name,Grade\nParticipant 1,Same Name,\nParticipant 2,Same Name,\n");
        CHECK_THROWS_WITH(adjusted("Same Name"), ContainsSubstring("several students"));
        assignment.staff_parts.push_back({.name = "report", .weight = 5});
        const fs::path sheet = scratch.path() / staff_sheet_name;
        replace_file(sheet, "student,id,report\nSame Name,,4\n");
        CHECK_THROWS_WITH(read_staff_sheet(sheet, assignment, download, &gradebook->layout()),
                          ContainsSubstring("several students"));
    }
    SECTION("on Canvas") {
        has_file("team2_104_900_squares.cu");
        settle(canvas_groups, canvas_sheet);
        CHECK(adjusted("Team #1") == "101 102 ");
    }
    SECTION("on Moodle") {
        has_file("Red_9_assignsubmission_file/squares.cu");
        settle("",
               "Identifier,Full name,Group,Grade\nParticipant 1,A,Red,\nParticipant 2,B,Blue,\n"
               "Participant 3,C,Blue,\n");
        CHECK(adjusted("blue") == "2 3 ");
    }
}

TEST_CASE_METHOD(PlatformClass, "a member with no file is not said to be graded on their own") {
    has_file("a/squares.cu", "int one;");
    has_file("b/squares.cu", "int other;");
    settle("group,student\nRed,a\nRed,b\nRed,c\n");
    CHECK(work().at("c") == "Red|?");
    CHECK_THAT(listed(download.notices),
               ContainsSubstring("a|squares|A partner") && !ContainsSubstring("c|squares|"));
}

TEST_CASE_METHOD(PlatformClass, "a choice gives nobody the work of one partner by chance") {
    const auto after = [&](const std::string& rows) {
        settle("group,student\ng,a\ng,b\ng,c\n");
        replace_file(scratch.path() / "adjustments.csv", "student,exercise,file\n" + rows);
        read_adjustments(scratch.path() / "adjustments.csv", assignment, download, nullptr);
        return work();
    };
    has_file("a/lab1.cu", "int first;");
    has_file("b/lab1.cu", "int second;");
    CHECK(after("g,squares,lab1.cu\n") ==
          ById{{"a", "g|int first;"}, {"b", "g|int second;"}, {"c", "g|?"}});
    CHECK_THAT(listed(download.notices), ContainsSubstring("a|squares|A partner handed in"));

    has_file("b/lab1.cu", "int first;");
    CHECK(after("g,squares,lab1.cu\n").at("c") == "g|int first;");

    has_file("a/mine.cu", "int third;");
    CHECK_THROWS_WITH(after("g,squares,mine.cu\n"),
                      ContainsSubstring("for b, \"mine.cu\" cannot be the answer") &&
                          ContainsSubstring("give work_of in the groups file"));
    CHECK(after("a,squares,mine.cu\n") == ById{{"a", "g|int third;"}, {"b", "g|?"}, {"c", "g|?"}});

    for (const std::string member : {"a", "b"}) {
        fs::remove_all(scratch.path() / "download" / member);
        has_file(member + "/squares.cu", "int old;");
        has_file(member + "/squares.cu.bak", "int fixed;");
    }
    CHECK(after("b,squares,squares.cu.bak\n") ==
          ById{{"a", "g|?"}, {"b", "g|int fixed;"}, {"c", "g|?"}});
    CHECK(after("a,squares,squares.cu.bak\n") ==
          ById{{"a", "g|int fixed;"}, {"b", "g|?"}, {"c", "g|?"}});
    CHECK(after("g,squares,squares.cu.bak\n") ==
          ById{{"a", "g|int fixed;"}, {"b", "g|int fixed;"}, {"c", "g|int fixed;"}});
}

TEST_CASE_METHOD(PlatformClass, "work_of cannot name work that was itself set aside") {
    for (const std::string member : {"a", "b", "c"})
        has_file(member + "/squares.cu", "int " + member + ";");
    for (const std::string rows : {"g,a,b\ng,b,c\ng,c\n", "g,a,b\ng,b,a\ng,c\n"})
        CHECK_THROWS_WITH(settle("group,student,work_of\n" + rows),
                          ContainsSubstring("groups.csv:2: work_of names b"));
    settle("group,student,work_of\ng,a,c\ng,b,c\ng,c,c\n");
    CHECK(work() == ById{{"a", "g|int c;"}, {"b", "g|int c;"}, {"c", "g|int c;"}});
}
