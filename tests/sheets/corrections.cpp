// A correction that was handed in beside the answer must never be passed over in silence.
#include <catch2/generators/catch_generators.hpp>

#include "handed_in.hpp"

using namespace cudalab;
using namespace cudalab::testing;

namespace {

const std::string kernel_with_helper =
    "__global__ void squares(int* data) { *data = op(*data); }\n";

}  // namespace

TEST_CASE_METHOD(HandedInClass, "layout that the compiler heeds makes another version") {
    const auto [old, fixed] = GENERATE(table<std::string, std::string>(
        {{"#define op (x) x * x\n", "#define op(x) x * x\n"},
         {"int one = --two;\n", "int one = - -two;\n"},
         {"#define TWO 2 int one;\n", "#define TWO 2\nint one;\n"},
         {"// helper \\\nint one;\n", "// helper\nint one;\n"},
         {"// helper \\ \r\nint one;\r\n", "// helper\r\nint one;\r\n"},
         {"// helper\rint one;\r", "// helper\rint two;\r"}}));
    const bool is_header = GENERATE(true, false);
    Texts files{{"a/round_trip.cu", round_trip}};
    if (is_header) {
        files.insert({{"a/squares.cu", "#include \"op.h\"\n" + kernel_with_helper},
                      {"a/op.h", old},
                      {"a/new/op.h", fixed}});
    } else {
        files.insert({{"a/squares.cu", old + kernel_with_helper},
                      {"a/squares_v2.cu", fixed + kernel_with_helper}});
    }
    hand_in(files);
    CHECK(marks() == "a=");
}

TEST_CASE_METHOD(HandedInClass, "layout that the compiler ignores makes only a copy") {
    hand_in({{"a/squares.cu", "#define op(x) x * x\n" + kernel_with_helper},
             {"a/squares_v2.cu",
              "// Mine.\n\n  # define op( x )   x*x // why\n\n" + kernel_with_helper},
             {"a/round_trip.cu", round_trip}});
    CHECK(marks() == "a=5");
}

TEST_CASE_METHOD(HandedInClass, "a file of any name may correct what lies around the kernel") {
    const std::string right = "__device__ int op(int x) { return x * x; }\n";
    const std::string old =
        GENERATE_COPY("__device__ int op(int x) { return x; }\n" + kernel_with_helper,
                      right + replaced(kernel_with_helper, "__global__ ", ""));
    hand_in({{"a/squares.cu", old},
             {"a/final.cu", right + kernel_with_helper},
             {"a/round_trip.cu", round_trip}});
    CHECK(marks() == "a=");
    CHECK_THAT(review(), ContainsSubstring("a/final.cu may be a corrected one"));
    const std::string choose = "student,exercise,file\na,squares,";
    CHECK(marks(choose + "final.cu\n") == "a=5");
    CHECK(first_answer().at("squares.cu") == right + kernel_with_helper);
    CHECK(marks(choose + "squares.cu\n") == "a=5");
    share_earned = 1;
    CHECK(marks() == "a=10");
}

TEST_CASE_METHOD(HandedInClass, "a correction may have been saved in another exercise's file") {
    Texts files{{"a/squares.cu", squares}, {"a/round_trip.cu", round_trip}};
    files[GENERATE("a/round_trip.cu", "a/sum_of_squares.cu")] += other_squares;
    hand_in(files);
    CHECK(marks() == "a=");
    CHECK(marks("student,exercise,file\na,squares,squares.cu\n") == "a=5");
}

TEST_CASE_METHOD(HandedInClass, "a text that only quotes the answer raises no doubt") {
    const std::string helper = "#define op(x) ((x) * (x))\n";
    const auto [name, before, after] = GENERATE(table<std::string, std::string, std::string>(
        {{"a/README.md", "My answer:\n```\n", "```\n"},
         {"a/cells.ipynb", "%%writefile squares.cu\n", "!nvcc squares.cu\n"},
         {"a/driver.cu", "#include <cstdio>\n", "int main() { return 0; }\n"}}));
    const auto marks_beside = [&, name = name, before = before,
                               after = after](const std::string& answer) {
        hand_in({{"a/squares.cu", answer},
                 {name, before + helper + kernel_with_helper + after},
                 {"a/round_trip.cu", round_trip}});
        return marks();
    };
    CHECK(marks_beside(helper + kernel_with_helper) == "a=5");
    CHECK(marks_beside(replaced(helper, "*", "+") + kernel_with_helper) == "a=");
    CHECK(marks_beside(kernel_with_helper) == "a=");
    CHECK(marks_beside(helper + replaced(kernel_with_helper, "__global__ ", "")) == "a=");
    CHECK(marks_beside(helper + replaced(kernel_with_helper, "int*", "float*")) == "a=");
}

TEST_CASE_METHOD(HandedInClass, "an untouched starter is no rival to the answer") {
    hand_in({{GENERATE("a/given/squares.cu", "a/squares-1.cu"),
              read_file(catalogue().exercise("squares").starter)},
             {"a/squares.cu", squares},
             {"a/round_trip.cu", round_trip}});
    CHECK(marks() == "a=5");
    CHECK(first_answer().at("squares.cu") == squares);
}

TEST_CASE_METHOD(HandedInClass, "a solution is not taken for an untouched answer") {
    const Exercise& exercise = catalogue().exercise("squares");
    const auto [untouched, other, is_current] = GENERATE(table<std::string, std::string, bool>(
        {{"a/my-labs/01-indexing/squares.cu", "a/solutions/01-indexing/squares.cu", false},
         {"a/labs/01-indexing/squares.cu", "a/solutions/01-indexing/squares.cu", false},
         {"a/my-labs/squares.cu", "a/Solutions/squares.cu", false},
         {"a/squares.cu", "a/reference/squares.cu", false},
         {"a/squares.cu", "a/reference/squares.cu", true},
         {"a/work/squares.cu", "a/squares.cu", true}}));
    hand_in({{untouched, read_file(exercise.starter)},
             {other, is_current ? "// From the course.\n" + read_file(exercise.solution) : squares},
             {"a/round_trip.cu", round_trip}});
    CHECK(marks() == "a=");
    CHECK_THAT(review(), ContainsSubstring("ambiguous which file is the answer"));
}

TEST_CASE_METHOD(HandedInClass, "the workbook's own solution is graded only if it is chosen") {
    const std::string place = "a/cudalab/solutions/01-indexing/squares.cu";
    hand_in({{place, read_file(catalogue().exercise("squares").solution)},
             {"a/round_trip.cu", round_trip}});
    CHECK(marks() == "a=");
    CHECK_THAT(review(), ContainsSubstring("is the workbook's own solution"));
    CHECK(marks("student,exercise,file\na,squares,squares.cu\n") == "a=5");
    hand_in({{place, squares}, {"a/round_trip.cu", round_trip}});
    CHECK(marks() == "a=5");
}

TEST_CASE_METHOD(HandedInClass, "the workbook's folders are not taken for other students") {
    const Exercise& exercise = catalogue().exercise("squares");
    // An instructor's starters lie in `labs` in their own repository, and not in a handout.
    assignment.tasks.at(0).exercise.is_instructors = GENERATE(false, true);
    const std::string top = GENERATE("a/labs", "a/course-labs");
    hand_in({{top + "/01-indexing/squares.cu", read_file(exercise.starter)},
             {"a/solutions/01-indexing/squares.cu", read_file(exercise.solution)},
             {"a/my-labs/01-indexing/squares.cu", squares},
             {"a/my-labs/01-indexing/round_trip.cu", round_trip}});
    CHECK(marks() == "a=5");
    CHECK(review().empty());
}
