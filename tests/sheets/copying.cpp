#include "grading/copying/copying.hpp"

#include "examples.hpp"
#include "grading/copying/shape.hpp"

using namespace cudalab;
using namespace cudalab::grading;
using namespace cudalab::testing;

TEST_CASE("a shape ignores comments, layout and names, and nothing else") {
    const std::string code =
        "void f(int n) { int i = threadIdx.x; printf(\"// %d\", i < n); }\n"
        "void g(int n) { int i = n; }";
    CHECK(
        shape_of(code) ==
        shape_of("\xEF\xBB\xBF#include <cstdio>\r\nvoid f(int größe){ // it's \\\r\n mine\r\n"
                 "int x=threadIdx . x;/* \" */printf(\"// %d\",x<größe);}void g(int a){int b=a;}"));
    for (const auto& [from, to] :
         {std::pair("i < n", "n < i"), std::pair("i < n", "i <= n"), std::pair(".x", ".y"),
          std::pair("threadIdx", "blockIdx"), std::pair("// %d", "// %u")}) {
        CHECK(shape_of(code) != shape_of(replaced(code, from, to)));
    }
    CHECK(shape_of("} 1'000 R\"x(\")x\" '\\").size() == 4);
}

TEST_CASE("copies of the solution and of each other are grouped") {
    const ScratchFolder scratch;
    GradedClass graded{small_assignment()};
    const Exercise& exercise = graded.assignment.tasks[1].exercise;
    const std::string solution = read_file(exercise.solution);
    const std::string starter = read_file(exercise.starter);
    const auto renamed = [](std::string text) {
        for (std::size_t at = 0; (at = text.find("device_data")) != text.npos;)
            text.replace(at, 11, "buffer");
        return "// My own work.\n" + text;
    };
    const std::string other = replaced(solution, "(n + 255) / 256, 256", "n / 64 + 1, 64");
    for (const std::string& text :
         {other, renamed(solution), starter, starter, renamed(other),
          replaced(other, "i < n", "n > i"), std::string(), std::string()}) {
        const std::string id = std::to_string(graded.students.size());
        StudentMarks& marks = graded.students.emplace_back(student_with(id, id, 10));
        marks.exercises[0].file = graded.assignment.tasks[0].exercise.solution;
        marks.exercises[1].file = scratch.path() / id;
        replace_file(scratch.path() / id, text);
    }

    const Copying copying = find_copying(graded);
    CHECK(copying.skipped == std::vector<std::string>{"squares"});
    REQUIRE(copying.groups.size() == 2);
    CHECK(copying.groups[0].students == std::vector<std::size_t>{0, 4});
    CHECK_FALSE(copying.groups[0].is_solution);
    CHECK(copying.groups[1].students == std::vector<std::size_t>{1});
    CHECK(copying.groups[1].is_solution);
}
