#include <sys/stat.h>
#include <zip.h>

#include <ranges>

#include "examples.hpp"
#include "grading/assignment_file.hpp"
#include "grading/intake/download.hpp"
#include "grading/intake/file_names.hpp"
#include "grading/intake/item.hpp"
#include "grading/marker.hpp"

using namespace cudalab;
using namespace cudalab::grading;
using namespace cudalab::testing;

namespace {

struct File {
    std::string path;
    std::string text;
    bool is_link = false;
};
using Files = std::vector<File>;

std::string zipped(const Files& files, const char* password = nullptr) {
    const ScratchFolder scratch;
    const fs::path path = scratch.path() / "files.zip";
    zip_t* zip = zip_open(path.c_str(), ZIP_CREATE, nullptr);
    for (const auto& [name, text, is_link] : files) {
        const zip_int64_t index =
            zip_file_add(zip, name.c_str(), zip_source_buffer(zip, text.data(), text.size(), 0), 0);
        zip_set_file_compression(zip, index, ZIP_CM_STORE, 0);
        if (is_link)
            zip_file_set_external_attributes(zip, index, 0, ZIP_OPSYS_UNIX, 0120777U << 16);
        if (password != nullptr) zip_file_set_encryption(zip, index, ZIP_EM_TRAD_PKWARE, password);
    }
    REQUIRE(zip_close(zip) == 0);
    return read_file(path);
}

/// A zip of one file, whose index claims that it unpacks to `size` bytes.
std::string zip_claiming(const std::string& name, std::uint32_t size) {
    std::string zip = zipped({{name, "some text"}});
    const std::size_t field = zip.find("PK\x01\x02") + 24;
    for (int byte = 0; byte < 4; ++byte) zip[field + byte] = static_cast<char>(size >> (8 * byte));
    return zip;
}

struct Intake {
    /// Reads files as a folder, or as the zip that a platform gives.
    const Download& read(const Files& files, bool as_zip = false) {
        source = scratch.path() / std::to_string(++reads) / (as_zip ? "class.zip" : "class");
        if (as_zip) {
            replace_file(source, zipped(files));
        } else {
            for (const auto& [path, text, is_link] : files) {
                fs::create_directories((source / path).parent_path());
                is_link ? fs::create_symlink(text, source / path)
                        : replace_file(source / path, text);
            }
        }
        download = find_submissions(source, assignment, source.parent_path() / "answers");
        return download;
    }

    /// "NAME (ID) SQUARES ROUND_TRIP" for each student, with - for missing and ? for not graded.
    std::string found(const Files& files, bool as_zip = false) {
        std::string text;
        for (const Submission& each : read(files, as_zip).submissions) {
            text +=
                each.student.name + " (" + each.student.id + (each.flagged_late ? ", late)" : ")");
            for (const char* exercise : {"squares", "round_trip"}) {
                const auto answer = each.answers.find(exercise);
                text += answer == each.answers.end()      ? (each.problem.empty() ? " -" : " ?")
                        : !answer->second.problem.empty() ? " ?"
                        : answer->second.file.empty()     ? " -"
                                                          : " " + read_file(answer->second.file);
            }
            text += "\n";
        }
        return text;
    }

    ScratchFolder scratch;
    Assignment assignment = small_assignment();
    int reads = 0;
    fs::path source;
    Download download;
};

/// Copies a starter or a solution, which may be a folder, over an answer.
void copy_over(const fs::path& original, const fs::path& answer) {
    fs::create_directories(answer.parent_path());
    fs::copy(original, answer, fs::copy_options::recursive | fs::copy_options::overwrite_existing);
}

Files below(const std::string& folder, Files files) {
    for (File& file : files) file.path.insert(0, folder);
    return files;
}

}  // namespace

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

TEST_CASE_METHOD(Intake, "what is ambiguous or unmatched is listed and not guessed") {
    CHECK(found({{"a/old/squares.cu", "1"},
                 {"a/new/squares-1.cu", "2"},
                 {"a/round_trip.cu", "a2"},
                 {"b/squares_final.cu", "b1"},
                 {"b/main.cu", ""},
                 {"c.rar", ""},
                 {"loose.cu", ""}}) == "a (a) ? a2\nb (b) ? ?\nc (c) ? ?\n");
    CHECK_THAT(download.submissions[0].answers.at("squares").problem,
               ContainsSubstring("a/new/squares-1.cu and a/old/squares.cu differ"));
    CHECK_THAT(listed(download.notices), ContainsSubstring("in b/: main.cu and squares_final.cu") &&
                                             ContainsSubstring("|loose.cu|It is unmatched"));
    // One student's two folders are not two students.
    CHECK(found({{"a/old/squares.cu", "1"}, {"a/new/squares.cu", "2"}}) == "a (a) ? -\n");
    CHECK_THAT(listed(download.notices), ContainsSubstring("taken for the only student"));
    CHECK(found({{"a/src/squares.cu", "a1"}}, true) == "a (a) a1 -\n");
    CHECK_THROWS_WITH(read({{"squares.cu", ""}}), ContainsSubstring("one student's answers"));
}

TEST_CASE_METHOD(Intake, "a folder that may hold several students is listed") {
    const Files section{{"one/al/squares.cu", "same"}, {"one/bo/squares.cu", "same"}};
    for (const Files& files :
         {section, Files{section[0], section[1], {"two/cy/squares.cu", "c"}}}) {
        CHECK_THAT(listed(read(files).notices),
                   ContainsSubstring("one||This was taken for one student, but one/al and one/bo"));
    }
    CHECK_THAT(listed(read({section[0], {"one/bo/round_trip.cu", "b"}}).notices),
               ContainsSubstring("taken for the only student"));
    CHECK(read(below("A_1_assignsubmission_file/", section)).notices.empty());
}

TEST_CASE_METHOD(Intake, "a change to any file that could bear on a mark is noticed") {
    const auto version = [&](const std::string& name, const std::string& text) {
        const Download& now = read({{"a/squares.cu", "void squares() {}"}, {"a/" + name, text}});
        return now.submissions.at(0).answers.at("squares").other_files;
    };
    CHECK(version("answer.txt", "x * x") != version("answer.txt", "y * y"));
    CHECK(version("round_trip.cu", "void squares() { a; }") !=
          version("round_trip.cu", "void squares() { b; }"));
    CHECK(version("round_trip.cu", "int a;") == version("round_trip.cu", "int b;"));
}

TEST_CASE_METHOD(Intake, "whatever might be the answer leaves the mark blank") {
    const Task task = small_assignment().tasks[0];
    const std::string code =
        "__global__ void squares(int* d) { d[threadIdx.x] *= d[threadIdx.x]; }\n";
    const std::string other_code = replaced(code, "*=", "+=");
    const File answer{"squares.cu", code};
    const File starter{"squares.cu", read_file(task.exercise.starter)};
    const auto utf16 = [](const std::string& text) {
        std::string wide = "\xFF\xFE";
        for (const char letter : text) wide += {letter, '\0'};
        return wide;
    };
    const auto notebook = [](const std::string& text) {
        return R"({"cells": [{"source": ["%%writefile a.cu\n", ")" + replaced(text, "\n", "\\n") +
               "\"]}]}";
    };
    const Exercise& other = catalogue().exercise("bounds_guard");
    const std::string huge(limits::inspected_bytes + 1, 'x');
    const auto state_of = [&](const Files& files) {
        return at_a_glance(task,
                           read(below("a/", files)).submissions.at(0).answer_to(task.exercise))
            .state;
    };
    const std::map<State, std::vector<Files>> cases{
        {State::not_graded,
         {{{"squares.txt", code}},
          {{"squares", code}},
          {{"week4.cu", replaced(code, "squares", "kernel")}},
          {{"README.md", "Here's my answer (see below:\n```\n" + code + "```\n"}},
          {{"lab.ipynb", notebook(code)}},
          {{"lab.pdf", "%PDF-1.7"}},
          {{"round_trip.cu", code}},
          {{"squares.cu", utf16(code)}},
          {{"squares.cu", "{\\rtf1 " + code + "}"}},
          {{"squares.cu", "%%writefile squares.cu\n" + code}},
          {starter, {"week4.cu", code}},
          {starter, {"work.7z", "?"}},
          {starter, {"week4.cu", replaced(code, "squares", "kernel")}},
          {starter, {"bounds_guard.cu", code}},
          {starter, {"bounds_guard.cu", replaced(code, "squares", "kernel")}},
          {starter, {"bounds_guard.cu", read_file(other.starter) + code}},
          {{"squares.cu", read_file(other.solution)}, {"bounds_guard.cu", code}},
          {starter, {"answer.txt", "d[threadIdx.x] *= d[threadIdx.x];"}},
          {starter, {"answer.txt", "// d[threadIdx.x] *= d[threadIdx.x];"}},
          {starter, {"fix.patch", "-    // TODO\n+    d[0] *= d[0];\n"}},
          {starter, {"onlinetext.html", "<a href=\"https://example.test\">Mine</a>"}},
          {{"link.txt", "https://example.test/lab"}},
          {{".ipynb_checkpoints/squares-checkpoint.cu", code}},
          {{".build/squares.cu", code}},
          {starter, {".cudalab/backups/squares.1.cu", code}},
          {answer, {"lab.ipynb", huge}},
          {{"squares.cu", ""}, {"squares.txt", code}},
          {answer, {"squares_v2.cu", other_code}},
          {answer, {"Squares new.cu", replaced(code, "squares", "kernel")}},
          {answer, {"final.cu", utf16(other_code)}},
          {answer, {"lab.ipynb", notebook(other_code)}},
          {answer, {"final.tar.gz", "?"}},
          {answer, {"final.zip", "damaged"}}}},
        {State::tested,
         {{answer, {"squares_v2.cu", "// The same.\n" + code}, {"lab.ipynb", notebook(code)}},
          {answer, {".ipynb_checkpoints/squares-checkpoint.cu", other_code}, {"lab.pdf", huge}},
          {answer, {"squares_old.cu", starter.text}, {"squares.cu~", other_code}},
          {answer,
           {"squares_test.cu", "#include \"squares.cu\"\nvoid test() { squares<<<1, 1>>>(0); }"}},
          {answer, {"squares.txt", "0 1 4 9"}, {"squares.pdf", "%PDF-1.7"}, {"squares", "\177ELF"}},
          {answer, {"sum_of_squares.cu", other_code}, {"round_trip.cu", other_code}},
          {{"squares.cu", "#include \"cudalab/check.hpp\"\n" + code}, {"check.hpp", "int a;"}}}},
        {State::untouched,
         {{starter, {"copy.cu", starter.text}, {"squares.html", "<p>"}, {"a.out", "\177ELF"}},
          {starter, {".clangd", "If:"}, {".ipynb_checkpoints/squares-checkpoint.cu", starter.text}},
          {starter,
           {"bounds_guard.cu", read_file(other.solution)},
           {"bounds_guard.cu~", read_file(other.starter)}}}},
        {State::missing, {{{"notes.txt", " \n"}, {"round_trip.cu", "int a;"}}}}};
    for (const auto& [state, submissions] : cases) {
        for (const Files& files : submissions) {
            CAPTURE(files.back().path, files.back().text.substr(0, 200));
            CHECK(name_of(state_of(files)) == name_of(state));
        }
    }
}

TEST_CASE("a whole workspace raises no doubt about any lab") {
    const ScratchFolder scratch;
    std::set<std::string> labs;
    for (const Exercise& exercise : catalogue().exercises()) {
        const fs::path place = fs::path("my-labs") / exercise.lab / exercise.file_name();
        copy_over(exercise.starter, scratch.path() / "class/idle" / place);
        copy_over(exercise.starter, scratch.path() / "class/done" / place);
        copy_over(exercise.solution, scratch.path() / "class/done" / place);
        // This student worked in a copy of the lab's own folder.
        const fs::path copy = scratch.path() / "class/in place" / exercise.lab;
        if (labs.insert(exercise.lab).second) {
            fs::create_directories(copy);
            fs::copy(exercise.lesson.parent_path(), copy, fs::copy_options::recursive);
        }
        copy_over(exercise.solution, copy / exercise.file_name());
    }
    for (const std::string& lab : labs) {
        const Download download = find_submissions(
            scratch.path() / "class", assignment_for(catalogue(), lab), scratch.path() / lab);
        REQUIRE(download.submissions.size() == 3);
        for (const Submission& submission : download.submissions)
            for (const auto& [exercise, answer] : submission.answers)
                CHECK_THAT(answer.problem, Catch::Matchers::Equals(""));
    }
}

TEST_CASE("an untouched exercise raises no doubt in a workspace that is otherwise finished") {
    const ScratchFolder scratch;
    const auto answer_to = [&](const Exercise& exercise) {
        return scratch.path() / "class/a/my-labs" / exercise.lab / exercise.file_name();
    };
    for (const Exercise& exercise : catalogue().exercises())
        copy_over(exercise.solution, answer_to(exercise));
    // This helper is one of the functions of shuffle_sum.
    const Exercise& borrower = catalogue().exercise("squares");
    replace_file(answer_to(borrower),
                 read_file(borrower.solution) + "__device__ int warp_sum(int) { return 0; }");
    const auto check_untouched = [&](const Exercise& exercise, const std::string& subject) {
        copy_over(exercise.starter, answer_to(exercise));
        const Download download =
            find_submissions(scratch.path() / "class", assignment_for(catalogue(), subject),
                             scratch.path() / "answers");
        CHECK_THAT(download.submissions.at(0).answer_to(exercise).problem,
                   Catch::Matchers::Equals(""));
        copy_over(exercise.solution, answer_to(exercise));
    };
    for (const Exercise& exercise : catalogue().exercises() | std::views::drop(1))
        check_untouched(exercise, exercise.name);
    // Its starter has the helpers that the exercise before it asks for.
    check_untouched(catalogue().exercise("double_buffer"), "15-fast-matmul");
}

TEST_CASE_METHOD(Intake, "the files of a program are found, and given ones are never used") {
    const Exercise& tracer = catalogue().exercise("ray_tracer");
    const Exercise& life = catalogue().exercise("game_of_life");
    assignment = assignment_for(catalogue(), tracer.lab);
    const auto handed_in = [&](const Exercise& exercise, const Files& files) {
        return read(below("a/", files)).submissions.at(0).answer_to(exercise);
    };
    const File render{"render.cu", "void render() { draw(); }"};
    const File shapes{"shapes.cuh", "void draw() {}"};
    const File program{"life.cu", "int main() { return 0; }"};
    const File blank{"life.cu", read_file(life.starter / "life.cu")};

    // A platform may drop the folders, and add a suffix.
    const HandedIn flat = handed_in(
        tracer, {{"Render-1.cu", render.text}, shapes, program, {"scene.h", "int changed;"}});
    CHECK(flat.problem.empty());
    CHECK(read_answer(tracer, flat.file).texts() ==
          Texts{{render.path, render.text}, {shapes.path, shapes.text}});
    CHECK_FALSE(fs::exists(flat.file / "scene.h"));
    CHECK_THAT(listed(download.notices), ContainsSubstring("scene.h were not used"));

    CHECK_THAT(handed_in(tracer, {render}).problem, ContainsSubstring("There is no shapes.cuh"));
    CHECK_THAT(handed_in(tracer, {render, shapes, {"old/shapes.cuh", "int other;"}}).problem,
               ContainsSubstring("ambiguous"));
    CHECK_THAT(handed_in(tracer,
                         {render, shapes, {"render_v2.cu", "#include \"shapes.cuh\"\nvoid f() {}"}})
                   .problem,
               ContainsSubstring("render_v2.cu"));
    // Its starter is blank, so only their names show that these may be the answer.
    for (const char* name : {"life_v2.cu", "game_of_life.cu"}) {
        CHECK_THAT(handed_in(life, {program, {name, "int main() { return 1; }"}}).problem,
                   ContainsSubstring(name));
    }
    CHECK_THAT(
        handed_in(life, {blank, {".cudalab/backups/game_of_life.1/life.cu", program.text}}).problem,
        ContainsSubstring("game_of_life.1/life.cu"));
    // What a run or a view left behind is no answer.
    CHECK(handed_in(life, {{"game_of_life/life.cu", blank.text},
                           {"game_of_life/generations.txt", "generation 1\n.#.\n"},
                           {"game_of_life.html", "<p>"}})
              .problem.empty());
}

TEST_CASE_METHOD(Intake, "a program's file may have the name of another exercise") {
    const Exercise& alone = catalogue().exercise("softmax");
    const Exercise& program = catalogue().exercise("tiny_transformer");
    Files flat;
    for (const std::string& name : program.files) flat.push_back({name, "int in_program;"});
    Files workspace = below("my-labs/20-projects/tiny_transformer/", flat);
    workspace.push_back({"my-labs/19-neural-networks/softmax.cu", "int alone;"});

    const auto softmax_of = [&](const Exercise& exercise, const Files& files) {
        const HandedIn answer = read(below("a/", files)).submissions.at(0).answer_to(exercise);
        return answer.problem + read_answer(exercise, answer.file).texts().at("softmax.cu");
    };
    assignment = assignment_for(catalogue(), alone.name);
    CHECK(softmax_of(alone, workspace) == "int alone;");
    assignment = assignment_for(catalogue(), program.name);
    CHECK(softmax_of(program, workspace) == "int in_program;");
    CHECK(softmax_of(program, flat) == "int in_program;");
    assignment.tasks.push_back({alone, 1});
    CHECK(softmax_of(alone, workspace) == "int alone;");
    CHECK(softmax_of(program, workspace) == "int in_program;");
}

TEST_CASE_METHOD(Intake, "a copy of the whole workbook is graded on its workspace") {
    const Exercise& squares = catalogue().exercise("squares");
    CHECK(found({{"a/cudalab/labs/01-indexing/squares.cu", read_file(squares.starter)},
                 {"a/cudalab/solutions/01-indexing/squares.cu", read_file(squares.solution)},
                 {"a/cudalab/cudalab", "#!/bin/sh"},
                 {"a/cudalab/LICENSE", "Terms"},
                 {"a/cudalab/CMakeLists.txt", "project(cudalab)"},
                 {"a/cudalab/labs/explanations.toml", ""},
                 {"a/cudalab/tests/kernels.cu", "__global__ void squares(int*) { return; }"},
                 {"a/cudalab/my-labs/01-indexing/squares.cu", "mine"}}) == "a (a) mine -\n");
}

TEST_CASE_METHOD(Intake, "a bad archive is refused and costs only its student") {
    const File answer{"squares.cu", "bad"};
    Files crowd(limits::files, File{});
    for (std::size_t i = 0; i < crowd.size(); ++i) crowd[i].path = std::to_string(i);
    crowd.push_back(answer);
    std::string nested = zipped({answer});
    for (int depth = 0; depth < limits::zip_depth; ++depth) nested = zipped({{"z.zip", nested}});
    std::string deep = answer.path;
    for (int depth = 0; depth < limits::folder_depth; ++depth) deep.insert(0, "d/");

    const std::vector<std::pair<std::string, std::string>> archives{
        {zipped({answer, {"../escaped", ""}}), "../escaped leads out"},
        {zipped({answer, {"__MACOSX\\..\\..\\escaped", ""}}), "leads out"},
        {zipped({answer, {scratch.path() / "escaped", ""}}), "leads out"},
        {zipped({answer, {"notes", "elsewhere", true}}), "notes is a link"},
        {zip_claiming("zeros", 1U << 30), "limit of 256 MiB"},
        {zipped(crowd), "limit of 10000 files"},
        {nested, "archives go more than 3 deep"},
        {zipped({{deep, ""}}), "more than 32 deep"},
        {zipped({answer}).substr(0, 50), "cannot be opened as a zip"}};
    for (const auto& [archive, reason] : archives) {
        CHECK(found({{"a.zip", archive}, {"b/squares.cu", "b1"}}) == "a (a) ? ?\nb (b) b1 -\n");
        CHECK_THAT(download.submissions[0].answers.at("squares").problem,
                   ContainsSubstring(reason));
    }
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(scratch.path()))
        CHECK(entry.path().filename() != "escaped");
}

TEST_CASE_METHOD(Intake, "an answer that is too large, damaged or locked is not graded") {
    std::string damaged = zipped({{"squares.cu", "intact"}});
    damaged[damaged.find("intact")] = 'I';
    for (const std::string& archive :
         {damaged, zip_claiming("squares.cu", 2), zip_claiming("squares.cu", 2 << 20),
          zipped({{"squares.cu", "secret"}}, "password")}) {
        CHECK(found({{"a.zip", archive}, {"b/squares.cu", "b1"}}) == "a (a) ? -\nb (b) b1 -\n");
    }
}

TEST_CASE_METHOD(Intake, "a bad entry of the download itself spares the other students") {
    CHECK(found({{"A_1_assignsubmission_file/squares.cu", "a1"},
                 {"A_1_assignsubmission_file/../../escaped", ""},
                 {"B_2_assignsubmission_file/squares.cu", "b1"},
                 {"../escaped", ""}},
                true) == "A (1) ? ?\nB (2) b1 -\n");
    CHECK_THAT(listed(download.notices), ContainsSubstring("|../escaped|It was refused"));
}

TEST_CASE_METHOD(Intake, "links in a folder are not followed, and pipes are not read") {
    CHECK(found({{"a/squares.cu", "a1"},
                 {"b/squares.cu", "../a/squares.cu", true},
                 {"b/round_trip.cu", "b2"},
                 {"c", "a", true}}) == "a (a) a1 -\nb (b) ? b2\nc (c) ? ?\n");
    REQUIRE(mkfifo((source / "a/round_trip.cu").c_str(), 0600) == 0);
    download = find_submissions(source, small_assignment(), scratch.path() / "again");
    CHECK(download.submissions[0].problem == "a/round_trip.cu is not an ordinary file.");
}
