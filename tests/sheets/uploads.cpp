#include <fmt/format.h>

#include "grading/intake/item.hpp"
#include "grading/outputs/outputs.hpp"
#include "grading/outputs/report.hpp"
#include "grading/sheets/comments.hpp"
#include "platform_class.hpp"
#include "toolchain/pattern.hpp"

using namespace cudalab;
using namespace cudalab::grading;
using namespace cudalab::testing;

namespace {

struct Returned : PlatformClass {
    /// By each path in the zip, whose adjustment that page shows, or "nobody".
    ById upload() {
        outputs = write_outputs(graded(), out, gradebook ? &*gradebook : nullptr, &download);
        ById pages;
        if (!fs::exists(out / "feedback-upload.zip")) return pages;
        for (const Item& top : Item(out / "feedback-upload.zip").opened(100).children()) {
            for (const Item& item :
                 top.kind() == Item::Kind::folder ? top.children() : std::vector{top}) {
                const std::string page = item.read(1 << 20);
                const std::size_t at = page.find("Private to ");
                pages[item.path()] =
                    at == std::string::npos ? "nobody" : page.substr(at, page.find('.', at) - at);
            }
        }
        return pages;
    }

    const fs::path out = scratch.path() / "marks";
    Outputs outputs;
};

}  // namespace

TEST_CASE_METHOD(Returned, "Canvas gets a student's own page only if nobody else can see it") {
    has_file("team1_102_900_squares.cu");
    has_file("team1_102_901_round_trip.cu");
    has_file("cstudent_LATE_103_902_squares.cu");
    has_file("dstudent_104_text.html");
    const std::string group = "student_102_900_feedback.html";
    const std::string alone = "student_103_902_feedback.html";
    for (const std::string& groups : {canvas_groups, std::string()}) {
        settle(groups, canvas_sheet);
        CHECK(upload() == ById{{group, "nobody"}, {alone, "Private to 103"}});
        CHECK_THAT(listed(outputs.notices), ContainsSubstring("no page for dstudent (104)"));
    }
    // Without the gradebook, any name may be a group's.
    settle("");
    CHECK(upload() == ById{{group, "nobody"}, {alone, "nobody"}});
}

TEST_CASE_METHOD(Returned, "a Canvas group whose members are marked apart gets one shared page") {
    has_file("astudent_101_900_squares.cu");
    has_file("bstudent_102_900_squares.cu");
    settle("", canvas_sheet);
    CHECK(upload() == ById{{"student_101_900_feedback.html", "nobody"}});
}

TEST_CASE_METHOD(Returned, "anonymous work on Canvas goes back by its anonymous id") {
    has_file("LATE_anon_x7Kq2_900_squares.cu");
    settle("");
    CHECK(upload() == ById{{"anon_x7Kq2_900_feedback.html", "nobody"}});
}

TEST_CASE_METHOD(Returned, "Moodle gets each page under the number in its worksheet") {
    has_file("A_202_x_201_assignsubmission_file/squares.cu");
    has_file("Someone else_203_assignsubmission_file/squares.cu");
    has_file("by mail/squares.cu");
    settle("group,student,partner\n,201,202\nby mail,204\n",
           "Identifier,Full name,Grade,Feedback comments\nParticipant 201,A_202_x,,\n"
           "Participant 202,Student B,,Well done.\nParticipant 203,Student C,,\nParticipant "
           "204,Student D,,\n");
    CHECK(upload() ==
          ById{{"Participant_201_assignsubmission_file_/feedback.html", "Private to 201"},
               {"Participant_202_assignsubmission_file_/feedback.html", "Private to 202"},
               {"Participant_204_assignsubmission_file_/feedback.html", "Private to 204"}});
    CHECK_THAT(listed(outputs.notices), ContainsSubstring("no page for Someone else (203)"));
    CHECK_THAT(
        Pattern(R"( \(ref\. \w+\))").replaced_in(read_file(out / "gradebook-filled.csv"), ""),
        ContainsSubstring("Student B,5,\"Automatic feedback: 5 of 10 (squares: 0 of 4, "
                          "round_trip: 0 of 6). Private to 202. Your feedback page has the "
                          "details. Well done.\"\nParticipant 203,Student C,,\n"));
    settle("");
    CHECK(upload().empty());
}

TEST_CASE_METHOD(Returned, "a Moodle group's page is withheld if an outsider has its number") {
    for (const char* folder : {"Red_1", "Blue_2", "Green_9", "Default group"})
        has_file(fmt::format("{}_assignsubmission_file/squares.cu", folder));
    settle("",
           "Identifier,Full name,Group,Grade\nParticipant 1,A,Red,\nParticipant 2,B,Red,\n"
           "Participant 3,C,Blue,\nParticipant 4,D,Green,\nParticipant 5,E,Default group,\n");
    CHECK(upload() == ById{{"Group_1_assignsubmission_file_/feedback.html", "nobody"},
                           {"Group_9_assignsubmission_file_/feedback.html", "nobody"}});
    CHECK_THAT(listed(outputs.notices),
               ContainsSubstring("no page for C (3), because their group's") &&
                   ContainsSubstring("no page for E (5)"));
}

TEST_CASE("a comment is text, and replaces only the one before it") {
    StudentMarks marks = student_with("A", "1", 5);
    marks.adjustments = {"<img src=x> Your feedback page has the details."};
    const std::string first = with_comment("=Well done.", marks, 10);
    CHECK_THAT(first, ContainsSubstring("&lt;img") && !ContainsSubstring("<"));
    CHECK(first.starts_with("Automatic"));
    const StudentMarks later = student_with("A", "1", 7);
    CHECK(with_comment(first, later, 10) == with_comment("=Well done.", later, 10));
    // Moodle's export may give entities back as the characters that they stand for.
    CHECK_FALSE(has_edited_comment(replaced(first, "&lt;", "<")));

    for (const std::string& edited :
         {replaced(first, "0 of 6).", "0 of 6). See me."), replaced(first, "ref.", "See me."),
          replaced(first, "0 of 6).", "0 of 6). 很好")}) {
        CHECK(has_edited_comment(edited));
        const std::string cell = with_comment(edited, later, 10);
        CHECK(cell == with_comment("", later, 10) + " " + edited);
        CHECK(with_comment(cell, later, 10) == cell);
    }
}

TEST_CASE("a part that staff have not marked is pending in a comment") {
    StudentMarks marks = student_with("A", "1", 5);
    marks.staff.push_back({.name = "report"});
    CHECK_THAT(with_comment("", marks, 10), ContainsSubstring("report: pending"));
}

TEST_CASE("a shared page does not show from its file's name who was late") {
    StudentMarks marks = student_with("A", "1", 5);
    marks.exercises[0].origin = "a_LATE_1_2_squares.cu";
    marks.exercises[0].sha256 = "0123";
    CHECK_THAT(feedback_page(marks, small_assignment()), ContainsSubstring("LATE"));
    CHECK_THAT(shared_page(marks, small_assignment()), !ContainsSubstring("LATE"));
}

TEST_CASE("a translated worksheet gives its addresses, and takes comments only in their column") {
    const ScratchFolder scratch;
    const fs::path file = scratch.path() / "de.csv";
    replace_file(file,
                 "ID,Name,E-Mail,Status,Bewertung,Bestwertung,Offen,Abgabe,Korrektur,Kommentar\n"
                 "Teilnehmer/in7,Student A,a@example.edu,Abgegeben,,10,Ja,-,-,\n");
    const Gradebook gradebook(file, "Bewertung", small_assignment(), "Kommentar");
    CHECK(gradebook.layout().comment_column == 9);
    CHECK(gradebook.layout().students.at(0).aliases == std::vector<std::string>{"a@example.edu"});
    for (const char* other : {"Name", "Bestwertung", "Korrektur"}) {
        CHECK_THROWS_WITH(Gradebook(file, "Bewertung", small_assignment(), other),
                          ContainsSubstring("--comments must name"));
    }
}

TEST_CASE_METHOD(Returned, "answers are laid out for similarity tools, with one for each group") {
    has_file("a/squares.cu", "\xEF\xBB\xBF// a\r\n");
    has_file("b/squares.cu", "// b");
    has_file("-rf $(x)/squares.cu", "// c");
    has_file("d/round_trip.cu");
    has_file("in-doubt/squares.cu", read_file(assignment.tasks[0].exercise.starter));
    has_file("in-doubt/link.txt", "My answer is elsewhere.");
    settle("student,partner\na,b\n");
    const fs::path folder = out / "similarity/squares";
    replace_file(folder / "answers/left/squares.cpp", "");
    upload();
    CHECK(std::set<fs::path>(fs::directory_iterator(folder / "answers"), {}) ==
          std::set{folder / "answers/a.group", folder / "answers/rf-x",
                   folder / "answers/public.solution"});
    CHECK(read_file(folder / "answers/a.group/squares.cpp") == "// a\n\n// b\n");
    CHECK(read_file(folder / "starter/squares.cpp") ==
          read_file(assignment.tasks[0].exercise.starter) + "\n");
}
