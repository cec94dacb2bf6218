#include <ranges>

#include "grading/assignment_file.hpp"
#include "grading/intake/item.hpp"
#include "grading/marker.hpp"
#include "intake.hpp"

using namespace cudalab;
using namespace cudalab::grading;
using namespace cudalab::testing;

namespace {

/// Copies a starter or a solution, which may be a folder, over an answer.
void copy_over(const fs::path& original, const fs::path& answer) {
    fs::create_directories(answer.parent_path());
    fs::copy(original, answer, fs::copy_options::recursive | fs::copy_options::overwrite_existing);
}

}  // namespace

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
                CHECK_THAT(answer.problem + answer.problem_if_marks_lost,
                           Catch::Matchers::Equals(""));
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
