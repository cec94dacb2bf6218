// Headers, tar archives and whole workspaces among what students hand in.
#include <catch2/generators/catch_generators.hpp>

#include "course/editor_settings.hpp"
#include "grading/changes.hpp"
#include "grading/intake/item.hpp"
#include "grading/store.hpp"
#include "grading/terminal.hpp"
#include "handed_in.hpp"
#include "toolchain/pattern.hpp"

using namespace cudalab;
using namespace cudalab::grading;
using namespace cudalab::testing;

TEST_CASE_METHOD(HandedInClass, "an answer is given the headers that it includes") {
    hand_in({{"a/src/squares.cu",
              "#include \"..\\lib\\my $(id).h\" // one\n#include \"cuda_runtime.h\"\n"
              "// #include \"notes.h\"\n#include \"kernels.cu\"\n"},
             {"a/lib/my $(id).h", "#pragma once\n#include \"deep/util.h\"\n#include \"util.h\"\n"},
             {"a/lib/deep/util.h", "#include \"../my $(id).h\"\n"},
             {"a/lib/util.h", "int shallow;\n"},
             {"a/src/kernels.cu", squares}});
    CHECK(marks() == "a=2");
    CHECK_THAT(review(), !ContainsSubstring("Unmatched"));
    const Texts expected{
        {"squares.cu",
         "#include \"my___id_.h\" // one\n#include \"cuda_runtime.h\"\n"
         "// #include \"notes.h\"\n#include \"kernels.cu.h\"\n"},
        {"my___id_.h", "#pragma once\n#include \"util.h\"\n#include \"2_util.h\"\n"},
        {"util.h", "#include \"my___id_.h\"\n"},
        {"2_util.h", "int shallow;\n"},
        {"kernels.cu.h", squares}};
    CHECK(first_answer() == expected);

    // The store keeps them too, under a hash that covers them.
    const Exercise& exercise = assignment.tasks[0].exercise;
    ExerciseMark mark = graded.students[0].exercises[0];
    Store(scratch.path() / "store").keep_answer(exercise, mark);
    CHECK(read_answer(exercise, mark.file).texts() == expected);
    replace_file(source / "a/lib/util.h", "int changed;\n");
    marks();
    CHECK(graded.students[0].exercises[0].sha256 != mark.sha256);
}

TEST_CASE_METHOD(HandedInClass, "a row for one exercise depends only on its answer") {
    remembers = true;
    Texts files{{"a/squares.cu", squares},
                {"a/round_trip.cu", "#include \"cfg.h\"\n" + round_trip},
                {"a/cfg.h", "int one;\n"},
                {"a/notes.txt", "first"}};
    const auto marks_with = [&](const char* file, const std::string& text, const char* row) {
        files[file] = text;
        hand_in(files);
        return marks(std::string("student,exercise,add\n") + row);
    };
    CHECK(marks_with("a/cfg.h", "int one;\n", "a,squares,1") == "a=6");
    CHECK(marks_with("a/cfg.h", "int two;\n", "a,squares,1") == "a=6");
    CHECK(marks_with("a/notes.txt", "second", "a,squares,1") == "a=6");
    CHECK(marks_with("a/squares.cu", other_squares, "a,squares,1") == "a=");

    CHECK(marks_with("a/cfg.h", "int two;\n", "a,,1") == "a=6");
    CHECK(marks_with("a/notes.txt", "third", "a,,1") == "a=");
    CHECK_THAT(review(), ContainsSubstring("named for no exercise have changed"));
    const std::string version = graded.students.at(0).files.at("squares");
    CHECK(marks_with("a/cfg.h", "int three;\n", "a,,1") == "a=");
    CHECK_THAT(review(), ContainsSubstring("the files for round_trip have changed"));
    CHECK(graded.students.at(0).files.at("squares") == version);
}

TEST_CASE_METHOD(HandedInClass, "the closing report counts pending marks and absent students") {
    assignment.staff_parts.push_back({.name = "report", .weight = 5});
    hand_in({{"a/squares.cu", squares}});
    marks();
    const std::vector<grading::StudentMarks> before = graded.students;
    marks("student,add,file\nb,2,none\n");
    graded.changes = grading::changes_between(before, graded.students);
    CHECK_THAT(single_spaced(grading::closing_report({.graded = graded}, {})),
               ContainsSubstring("2 of 2 students graded. Staff marks are pending for 2.") &&
                   ContainsSubstring("b: no total yet (handed nothing in; added by"));
}

TEST_CASE_METHOD(HandedInClass, "a header is found after a platform has renamed it") {
    hand_in({{"a_1_91_squares-1.cu", "#include \"include/Squares.h\"\n" + squares},
             {"a_1_92_squares-1.h", "int twice(int x) { return 2 * x; }\n"},
             {"a_1_93_round_trip.cu", round_trip}});
    CHECK(marks() == "1=5");
    CHECK(first_answer().contains("Squares.h"));
}

TEST_CASE_METHOD(HandedInClass, "equal files beside different headers are different answers") {
    const std::string answer = "#include \"util.h\"\n" + squares;
    Texts files{{"a/backup/squares.cu", answer},
                {"a/backup/util.h", "int old;"},
                {"a/lab/squares.cu", answer},
                {"a/lab/util.h", "int fixed;"},
                {"a/lab/round_trip.cu", round_trip}};
    hand_in(files);
    CHECK(marks() == "a=");
    CHECK_THAT(review(),
               ContainsSubstring("a/lab/squares.cu has the same code as a/backup/squares.cu"));
    CHECK(marks("student,exercise,file\na,squares,a\n") == "a=");
    CHECK(marks("student,exercise,file\na,squares,lab/squares.cu\n") == "a=5");
    CHECK(first_answer().at("util.h") == "int fixed;");
    files["a/backup/util.h"] = "int fixed;";
    hand_in(files);
    CHECK(marks() == "a=5");
}

TEST_CASE_METHOD(HandedInClass,
                 "two versions of a header leave the mark blank until one is chosen") {
    const std::string answer = "#include \"op.h\"\n" + squares;
    const auto [second, header, choice] = GENERATE(table<std::string, std::string, std::string>(
        {{"squares-1.cu", "op-1.h", "op-1.h"},
         {"squares (1).cu", "op (1).h", "op (1).h"},
         {"v2/squares.cu", "v2/Op.h", "v2/squares.cu"},
         {"v2/squares.cu.txt", "v2/op.h.txt", "v2/squares.cu.txt"},
         {"v2/final.cu", "v2/op.h", "v2/final.cu"}}));
    hand_in({{"a/squares.cu", answer},
             {"a/op.h", "int old;"},
             {"a/" + second, answer},
             {"a/" + header, "int fixed;"},
             {"a/round_trip.cu", round_trip}});
    CHECK(marks() == "a=");
    CHECK(marks("student,exercise,file\na,squares," + choice + "\n") == "a=5");
    CHECK(first_answer().at("op.h") == "int fixed;");
}

TEST_CASE_METHOD(HandedInClass, "a header that nothing includes may be the corrected one") {
    const std::string fixed = "int twice(int x) { return 2 * x; }";
    const std::string other =
        GENERATE("util_v2.h", "new-util.hpp", "later/util.h", "fixed.h", "util.h.new",
                 "util_fixed.h.txt", "fixed.cu", "corrected.inc", "util");
    hand_in({{"a/lab/squares.cu", "#include \"util.h\"\n" + squares},
             {"a/lab/util.h", "int twice(int x) { return x; }"},
             {"a/" + other, fixed},
             {"a/round_trip.cu", round_trip}});
    CHECK(marks() == "a=");
    CHECK_THAT(review(), ContainsSubstring("a/lab/util.h and a/" + other + " differ"));
    CHECK_THAT(grading::closing_report({.graded = graded}, {}),
               ContainsSubstring("To settle a blank"));
    const std::string choose = "student,exercise,file\na,squares,";
    CHECK(marks(choose + "lab/squares.cu\n") == "a=");
    CHECK(marks(choose + other + "\n") == "a=5");
    CHECK(first_answer().at("util.h") == fixed);
    CHECK(marks(choose + "lab/util.h\n") == "a=5");
    CHECK(first_answer().at("util.h") != fixed);
}

TEST_CASE_METHOD(HandedInClass, "a corrected header is known by anything that it defines") {
    const std::string header =
        GENERATE("#ifndef A\n#define A\n#define TWICE(x) \\\r\n (@ * (x))\n#endif\n",
                 "void twice(int (&x)[@]) {}\n", "namespace mine {\nconstexpr int step = @;\n}\n",
                 "struct Twice {\n int operator()(int x) const { return @ * x; }\n};\n");
    Texts files{{"a/squares.cu", "#include \"util.h\"\n" + squares},
                {"a/util.h", replaced(header, "@", "1")},
                {"a/corrected.h", replaced(header, "@", "2")},
                {"a/round_trip.cu", round_trip}};
    hand_in(files);
    CHECK(marks() == "a=");
    CHECK(marks("student,exercise,file\na,squares,corrected.h\n") == "a=5");
    CHECK(first_answer().at("util.h") == files["a/corrected.h"]);
}

TEST_CASE_METHOD(HandedInClass, "any unused header may be the correction, if marks were lost") {
    const auto [old, fixed] = GENERATE(table<std::string, std::string>(
        {{"using value_t = bool;", "using value_t = int;"},
         {"enum { power = 1 };", "enum { power = 2 };"},
         {"int twise(int x) { return 2 * x; }", "int twice(int x) { return 2 * x; }"},
         {"#define DEBUG\nint one;", "int one;"}}));
    hand_in({{"a/squares.cu", "#include \"cuda_runtime.h\"\n#include \"util.h\"\n" + squares},
             {"a/util.h", old},
             {"a/final.h", fixed},
             {"a/round_trip.cu", round_trip}});
    CHECK(marks() == "a=");
    CHECK_THAT(graded.students.at(0).exercises.at(0).reason,
               ContainsSubstring("a/final.h may be a corrected one. Hand in only"));
    const std::string choose = "student,exercise,file\na,squares,";
    CHECK(marks(choose + "final.h\n") == "a=5");
    CHECK(first_answer().at("util.h") == fixed);
    CHECK(marks(choose + "util.h\n") == "a=5");
    CHECK(first_answer().at("util.h") == old);
    share_earned = 1;
    CHECK(marks() == "a=10");
}

TEST_CASE_METHOD(HandedInClass, "a header that another file includes can be the corrected one") {
    const std::string fixed = "int twice(int x) { return 2 * x; }";
    const std::string user = GENERATE("round_trip.cu", "main.cu");
    const std::string code = user == "main.cu" ? "int main() {}" : round_trip;
    const std::string header = GENERATE("util.h", "fixed.h");
    hand_in({{"a/one/squares.cu", "#include \"util.h\"\n" + squares},
             {"a/one/util.h", "int twice(int x) { return x; }"},
             {"a/two/" + user, "#include \"" + header + "\"\n" + code},
             {"a/two/" + header, fixed}});
    marks();
    CHECK(!graded.students.at(0).exercises.at(0).score);
    marks("student,exercise,file\na,squares,two/" + header + "\n");
    CHECK(graded.students.at(0).exercises.at(0).score == 2);
    CHECK(first_answer().at("util.h") == fixed);
}

TEST_CASE_METHOD(HandedInClass, "copies that differ only in line ends are one answer") {
    const std::string answer = "#include \"op.h\"\n" + squares;
    const std::string header = "// A helper.\nint one;\n";
    const auto on_windows = [](const std::string& text) {
        return "\xEF\xBB\xBF" + Pattern("\n").replaced_in(text, "\r\n");
    };
    Texts files{{"a/one/squares.cu", answer},           {"a/one/op.h", header},
                {"a/one/op (1).h", on_windows(header)}, {"a/two/squares.cu", on_windows(answer)},
                {"a/two/op.h", on_windows(header)},     {"a/round_trip.cu", round_trip}};
    hand_in(files);
    CHECK(marks() == "a=5");

    // To the compiler a carriage return alone ends a comment, so this is other code.
    files["a/one/op (1).h"] = replaced(header, "A helper.", "A \rhelper.");
    hand_in(files);
    CHECK(marks() == "a=");
}

TEST_CASE_METHOD(HandedInClass, "choosing among answers leaves a loose header in doubt") {
    const std::string include = "#include \"op.h\"\n";
    hand_in({{"a/one/squares.cu", include + other_squares},
             {"a/one/op.h", "int old;"},
             {"a/two/squares.cu", include + squares},
             {"a/two/op.h", "int old;"},
             {"a/op.h", "int fixed;"}});
    CHECK(marks("student,exercise,file\na,squares,two/squares.cu\n") == "a=");
    CHECK_THAT(review(), ContainsSubstring("a/two/op.h and a/op.h differ"));
}

TEST_CASE_METHOD(HandedInClass, "a header that a choice replaces is no rival to the answer") {
    hand_in({{"a/squares.cu", "#include \"squares.cuh\"\n" + squares},
             {"a/squares.cuh", "int twice(int x) { return x; }"},
             {"a/squares-1.cuh", "int twice(int x) { return 2 * x; }"}});
    CHECK(marks() == "a=");
    CHECK(marks("student,exercise,file\na,squares,squares-1.cuh\n") == "a=2");
}

TEST_CASE_METHOD(HandedInClass, "answers with unrelated headers raise no doubt about each other") {
    hand_in({{"a/squares.cu", "#include \"op.h\"\n" + squares},
             {"a/op.h", "int twice(int x) { return x; }"},
             {"a/round_trip.cu", "#include \"timer.h\"\n" + round_trip},
             {"a/timer.h", "double now() { return 0; }"}});
    CHECK(marks() == "a=5");
}

TEST_CASE_METHOD(HandedInClass, "a chosen header that the answer does not use leaves a blank") {
    hand_in({{"a/one/squares.cu", "#include \"util.h\"\n" + other_squares},
             {"a/one/util.h", "int one;"},
             {"a/two/squares.cu", squares}});
    CHECK(marks("student,exercise,file\na,squares,two/squares.cu\na,squares,util.h\n") == "a=");
    CHECK_THAT(review(), ContainsSubstring("a/one/util.h was chosen as its header, but"));
}

TEST_CASE_METHOD(HandedInClass, "an answer takes the header in its own part of the folders") {
    const std::string include = "#include \"op.h\"\n";
    hand_in({{"a/one/src/squares.cu", include + squares},
             {"a/one/include/op.h", "int one;"},
             {"a/two/src/round_trip.cu", include + round_trip},
             {"a/two/include/op.h", "int two;"}});
    share_earned = 1;
    CHECK(marks() == "a=10");
    CHECK(first_answer().at("op.h") == "int one;");
}

TEST_CASE_METHOD(HandedInClass, "a header that is chosen for one answer is in doubt for another") {
    hand_in({{"a/squares.cu", "#include \"util.h\"\n" + squares},
             {"a/round_trip.cu", "#include \"util.h\"\n" + round_trip},
             {"a/util.h", "int old;"},
             {"a/util_v2.h", "int fixed;"}});
    const std::string one = "student,exercise,file\na,squares,util_v2.h\n";
    CHECK(marks(one) == "a=");
    CHECK(marks(one + "a,round_trip,util_v2.h\n") == "a=5");
}

TEST_CASE_METHOD(HandedInClass, "other headers raise no doubt about an answer with full marks") {
    share_earned = 1;
    hand_in({{"a/lab/squares.cu", "#include \"util.h\"\n#include \"sizes.h\"\n" + squares},
             {"a/lab/sizes.h", "constexpr int size = 8;"},
             {"a/lab/util.h", "constexpr int one = 1;"},
             {"a/lab/timer_util.h", "double now() { return 0; }"},
             {"a/lab/try.cpp", "constexpr int one = 2; int main() {}"},
             {"a/lab/util.h.bak", "int older;"},
             {"a/lab/timer.h", "int unrelated;"},
             {"a/copy/util.h", "constexpr int one=1;  // The same code."},
             {"a/game/main.cu", "#include \"lib/util.h\"\n"},
             {"a/game/lib/util.h", "int other;"},
             {"a/round_trip.cu", round_trip}});
    CHECK(marks() == "a=10");
    CHECK_THROWS_WITH(marks("student,exercise,file\na,squares,timer.h\n"),
                      ContainsSubstring("not clear which #include"));
}

TEST_CASE_METHOD(HandedInClass, "a choice may leave out a platform's prefix") {
    hand_in({{"a_1_91_one/squares.cu", other_squares}, {"a_1_92_two/squares.cu", squares}});
    for (const std::string choice : {"two", "two/squares.cu"}) {
        marks("student,exercise,file\n1,squares," + choice + "\n");
        CHECK(first_answer().at("squares.cu") == squares);
    }
}

TEST_CASE_METHOD(HandedInClass, "headers with like names raise no doubt if each is included") {
    hand_in({{"a/squares.cu", "#include \"op.h\"\n#include \"op-1.h\"\n" + squares},
             {"a/op.h", "int one;"},
             {"a/op-1.h", "int other;"}});
    CHECK(marks() == "a=2");
    CHECK(first_answer().size() == 3);
}

TEST_CASE_METHOD(HandedInClass, "headers that cannot be used as they are leave the mark blank") {
    const std::string answer = "#include \"util.h\"\nint four = twice(2);\n" + squares;
    const std::vector<std::pair<Texts, std::string>> cases{
        {{{"a/x/util.h", "int x;"}, {"a/y/util.h", "int y;"}}, "may be a/x/util.h or a/y/util.h"},
        {{{"a/util.h", std::string(limits::answer_bytes + 1, ' ')}}, "larger than 1 MiB"},
        {{{"a/util.h", std::string("i\0n\0t\0", 6)}}, "util.h: The file is UTF-16"},
        {{{"a/util.h", "int twice(int);"}, {"a/util.cu", "int twice(int x) { return 2 * x; }"}},
         "declares twice, which is in a/util.cu"}};
    for (auto [files, reason] : cases) {
        files["a/squares.cu"] = answer;
        hand_in(files);
        CHECK(marks() == "a=");
        CHECK_THAT(review(), ContainsSubstring(reason));
    }
    // Nobody gets another student's header.
    hand_in({{"a/squares.cu", "#include \"../b/util.h\"\n" + squares}, {"b/util.h", "int b;"}});
    marks();
    CHECK(first_answer().size() == 1);
}

TEST_CASE_METHOD(HandedInClass, "a workspace's starters and editor settings need no review") {
    assignment = assignment_for(catalogue(), "squares");
    const Workspace workspace(source / "a/my-labs", catalogue());
    write_editor_settings(workspace, installation());
    for (const char* file :
         {"compile_commands.json", ".cache/clangd/index/a.idx", "a.code-workspace"})
        replace_file(workspace.folder() / file, "{}");
    replace_file(source / "b/squares.cu", squares);
    CHECK(marks() == "a=0 b=1.5");
    CHECK(review().empty());

    const Exercise& earlier = catalogue().exercise("bounds_guard");
    replace_file(workspace.answer(earlier), read_file(earlier.solution));
    replace_file(workspace.answer(assignment.tasks[0].exercise), squares);
    CHECK(marks() == "a=1.5 b=1.5");
    CHECK(review().empty());
    // With no answer beside it, it may be the wrong week's file.
    fs::remove(workspace.answer(assignment.tasks[0].exercise));
    marks();
    CHECK_THAT(review(), ContainsSubstring("01-indexing/: bounds_guard.cu."));
}

namespace {

struct TarredClass : HandedInClass {
    /// @param options For `tar -c`, in a folder that holds the files.
    std::string tarred(const Texts& files, const std::vector<std::string>& options = {"-z", "."}) {
        for (const auto& [path, text] : files) replace_file(contents / path, text);
        const fs::path archive = scratch.path() / "archive";
        std::vector<std::string> words{"tar", "-cf", archive, "-C", contents};
        words.insert(words.end(), options.begin(), options.end());
        REQUIRE(run({words}).status == 0);
        fs::remove_all(contents);
        fs::create_directories(contents);
        return read_file(archive);
    }

    fs::path contents = scratch.path() / "contents";
};

}  // namespace

TEST_CASE_METHOD(TarredClass, "tar archives are read, of a student or of the class") {
    const Texts work{{"übung/squares.cu", squares}, {"übung/._squares.cu", "litter"}};
    const Texts files{
        {"a.tar.gz", tarred(work)},
        {"b.tar (1).gz", tarred(work, {"-z", "--format=pax", "übung"})},
        {"c/work.TGZ", tarred({{"inner.tar", tarred(work, {"."})}, {"round_trip.cu", round_trip}})},
        {"d_4_91_work.tar-1.gz", tarred(work)}};
    hand_in(files);
    CHECK(marks() == "a=2 b=2 c=5 4=2");
    CHECK(review().empty());
    CHECK(first_answer().at("squares.cu") == squares);
    CHECK(graded.students[1].exercises[0].origin == "b.tar (1).gz/übung/squares.cu");
    source = scratch.path() / "class.tar.gz";
    replace_file(source, tarred(files));
    CHECK(marks() == "a=2 b=2 c=5 4=2");
}

TEST_CASE_METHOD(TarredClass, "a bad tar archive is refused and costs only its student") {
    const Texts work{{"squares.cu", squares}};
    std::string nested = tarred(work);
    for (int depth = 0; depth < limits::zip_depth; ++depth) nested = tarred({{"z.tgz", nested}});
    std::vector<std::pair<std::string, std::string>> archives{
        {nested, "more than 3 deep"},
        {tarred(work, {"-P", "--transform=s,^,../,", "squares.cu"}), "../squares.cu leads out"},
        {tarred(work).substr(0, 60), "cannot be opened as a tar"},
        {"not an archive", "cannot be opened as a tar"}};
    fs::create_symlink("elsewhere", contents / "notes");
    archives.emplace_back(tarred(work), "notes is a link");
    replace_file(contents / "one", "text");
    fs::create_hard_link(contents / "one", contents / "two");
    archives.emplace_back(tarred(work), "is a link");
    replace_file(contents / "zeros", "");
    fs::resize_file(contents / "zeros", limits::unpacked_bytes + 1);
    archives.emplace_back(tarred(work, {"--sparse", "."}), "limit of 256 MiB");
    std::vector<std::string> crowd(limits::files + 1, "squares.cu");
    crowd.insert(crowd.begin(), {"-z", "--hard-dereference"});
    archives.emplace_back(tarred(work, crowd), "limit of 10000 files");
    for (const auto& [archive, reason] : archives) {
        hand_in({{"a.tar.gz", archive}, {"b/squares.cu", squares}});
        CHECK(marks() == "a= b=2");
        CHECK_THAT(review(), ContainsSubstring(reason));
    }
}
