#include "grading/intake/file_names.hpp"
#include "intake.hpp"

using namespace cudalab;
using namespace cudalab::grading;
using namespace cudalab::testing;

TEST_CASE_METHOD(Intake, "answers are found in students' folders and zips") {
    const Files files{
        {"student-a/lab 1/my-labs/01-indexing/Squares.CU", "a1"},
        {"student-a/round trip (2).cu", "a2"},
        {"student-a/__MACOSX/squares.cu", "litter"},
        {"student-a/.cudalab/backups/squares.cu", "old"},
        {"student-b.ZIP", zipped({{".\\work\\squares.cu.txt", "b1"},
                                  {"__MACOSX/work/._squares.cu", "litter"},
                                  {"inner.zip", zipped({{"round_trip-1.cu", "b2"}})}})},
        {"e\u0301le\u0300ve/squares.cu", "c1"},
        {"\u00e9l\u00e8ve (1).zip", zipped({{"squares.cu", "c1"}, {"round_trip.cu", "c2"}})},
        {".DS_Store", "litter"}};
    const std::string expected =
        "student-a (student-a) a1 a2\nstudent-b (student-b) b1 b2\nélève (élève) c1 c2\n";
    CHECK(found(files) == expected);
    CHECK(listed(download.notices).empty());
    CHECK(download.submissions[1].answers.at("round_trip").origin ==
          "student-b.ZIP/inner.zip/round_trip-1.cu");
    CHECK(found(files, true) == expected);
    CHECK(found(below("week 1/", files), true) == expected);
    CHECK(found(below("submissions/", files)) == expected);
}

TEST_CASE_METHOD(Intake, "a Canvas download is read zipped or unpacked") {
    const Files files{
        {"studenta_101_9001_squares-1.cu", "a1"},
        {"studenta_101_9002_round_trip-0f8fad5b-d9cb-469f-a165-70867728950e.cu", "a2"},
        {"student_b_LATE_102_9003_lab_1_2_final.zip", zipped({{"x/squares.cu", "b1"}})},
        {"studentc_103_text.html", "<p>see my mail</p>"},
        {"LATE_anon_x7Kq2_9004_squares.cu", "d1"},
        {"学生_105_9005_round_trip.cu", "e2"}};
    const std::string expected =
        "anon_x7Kq2 (x7Kq2, late) d1 -\nstudent_b (102, late) b1 -\nstudenta (101) a1 a2\n"
        "studentc (103) ? ?\n学生 (105) - e2\n";
    CHECK(found(files) == expected);
    CHECK_THAT(listed(download.notices), ContainsSubstring("103|Unmatched files|"));
    CHECK(found(files, true) == expected);
    CHECK(found(below("anything/", files)) == expected);
    CHECK(found({{"download.zip", zipped(files)}, {"export.csv", ""}}) == expected);
    CHECK_THAT(listed(download.notices), ContainsSubstring("|export.csv|It is unmatched"));
}

TEST_CASE("numbers in a student's or a file's name are not taken for Canvas's ids") {
    const auto id_in = [](const std::string& name) {
        return platform_name(name).value_or(PlatformName{{"", "none"}}).student.id;
    };
    CHECK(id_in("student_7_12345_987654_squares.cu") == "12345");
    CHECK(id_in("student_12345_987654_1_squares.cu") == "12345");
    CHECK(id_in("student_12345_987654_01_squares.cu") == "12345");
    CHECK(id_in("student_77777_LATE_12_13_squares.cu") == "12");
    CHECK(id_in("student_11_22_33_squares.cu") == "none");
}

TEST_CASE_METHOD(Intake, "a Moodle download is read in folders or flat") {
    const Files files{
        {"Student A_201_assignsubmission_file/squares.cu", "a1"},
        {"Student A_201_assignsubmission_onlinetext/onlinetext.html", ""},
        {"Student B_202_assignsubmission_file_/work.zip", zipped({{"round_trip.cu", "b2"}})},
        {"Student C_203_assignsubmission_file_round_trip.cu", "c2"}};
    const std::string expected =
        "Student A (201) a1 -\nStudent B (202) - b2\nStudent C (203) - c2\n";
    CHECK(found(files) == expected);
    CHECK(found(files, true) == expected);
    CHECK(found({{"Default group_assignsubmission_file_squares.cu", "d1"}}) ==
          "Default group (Default group) d1 -\n");
    CHECK(found({files[0]}, true) == "Student A (201) a1 -\n");
}

TEST_CASE_METHOD(Intake, "students are never merged because their names look alike") {
    CHECK(found({{"a_2026_3_lab.zip", zipped({{"squares.cu", "a"}})},
                 {"b_2026_3_lab.zip", zipped({{"squares.cu", "b"}})}}) ==
          "a_2026_3_lab (a_2026_3_lab) a -\nb_2026_3_lab (b_2026_3_lab) b -\n");
    CHECK(read({{"m\xFCller/squares.cu", ""}, {"m\xF6ller/squares.cu", ""}}).submissions.size() ==
          2);
    CHECK(found({{"a/squares.cu", "a"}, {"b/a_1_2_squares.cu", "b"}}) == "a (a) a -\nb (b) ? ?\n");
}
