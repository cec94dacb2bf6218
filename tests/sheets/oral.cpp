#include "examples.hpp"
#include "oral/question_kinds.hpp"
#include "oral/sheet.hpp"

using namespace cudalab;
using namespace cudalab::grading;
using namespace cudalab::testing;

namespace {

const std::string examined_kernel = R"(__global__ void squares(int* data, int n) {
    int i = blockDim.x;  // </pre><script>
    if (i >= n) return;
    for (int k = 0; k < n; k += 2)
        if (k) atomicAdd(data, 1);
    __syncthreads();
    data[i] += 1;
}
)";

}  // namespace

TEST_CASE("each variation changes one line, and its question names that line") {
    std::string questions;
    for (const oral::Variation& each :
         oral::variations_of("a.cu", "\xEF\xBB\xBF" + examined_kernel))
        questions += each.question + " " + each.changed_line.substr(0, 22) + "\n";
    CHECK(questions ==
          "What happens without the __syncthreads on line 6? \n"
          "What happens if line 4 has <= in place of <? for (int k = 0; k <= n\n"
          "What happens if line 2 has gridDim in place of blockDim? int i = gridDim.x;  //\n"
          "What happens if line 2 has .y in place of .x? int i = blockDim.y;  /\n"
          "What happens if the atomicAdd on line 5 is an ordinary read and write? \n"
          "What happens if the condition on line 3 is always false? if (false) return;\n"
          "What happens if the condition on line 5 is always true? if (true) atomicAdd(da\n"
          "What happens without the assignment on line 7? \n");
    // A race in the stand-in for an atomic must be reported on the student's line.
    CHECK_THAT(oral::variations_of("a.cu", examined_kernel).at(4).text,
               ContainsSubstring("#line 5\nPLAIN("));
    CHECK(oral::variations_of("a.cu", examined_kernel + std::string(1 << 16, '<')).empty());
}

TEST_CASE("oral questions cost a bounded number of runs, and claim only what a run showed") {
    const ScratchFolder scratch;
    replace_file(scratch.path() / "squares.cu", examined_kernel);
    replace_file(scratch.path() / "squares.cu.headers/cfg.h", "#define TILE 17\n");
    GradedClass graded{small_assignment(),
                       {student_with("<b>", "1", 4), student_with("B", "2", 0)}};
    ExerciseMark& mark = graded.students[0].exercises[0];
    mark.state = State::tested;
    mark.file = scratch.path() / "squares.cu";
    mark.tests = {{"first", worker::Status::passed, 1}};

    std::size_t runs = 0;
    const auto questions_if = [&](State state, worker::Status status) {
        runs = 0;
        return oral::find_questions(graded, "secret", [&](const Download& changed) {
            runs += changed.submissions.size();
            std::vector<StudentMarks> results(changed.submissions.size(), graded.students[0]);
            for (StudentMarks& each : results) {
                each.exercises[0].state = state;
                each.exercises[0].tests[0].status = status;
            }
            return results;
        });
    };
    CHECK(questions_if(State::uncompilable, worker::Status::failed)[0].empty());
    CHECK(runs == oral::most_tries);
    CHECK(questions_if(State::tested, worker::Status::not_judged)[0].empty());
    CHECK_THAT(questions_if(State::tested, worker::Status::passed)[0].at(2).outcome,
               ContainsSubstring("Every test passes"));

    const auto questions = questions_if(State::tested, worker::Status::failed);
    CHECK(runs == 3);
    REQUIRE(questions[0].size() == 3);
    CHECK(std::set{questions[0][0].line, questions[0][1].line, questions[0][2].line}.size() == 3);
    oral::write_sheets(graded, questions, scratch.path());
    CHECK_THAT(read_file(scratch.path() / "b-1.html"),
               ContainsSubstring("&lt;/pre&gt;&lt;script&gt;") && !ContainsSubstring("<script>") &&
                   ContainsSubstring("<bdi>&lt;b&gt;") && ContainsSubstring("#define TILE 17"));
    CHECK_THAT(read_file(scratch.path() / "B-2.html"), ContainsSubstring("gave 0 of 3 questions"));
}
