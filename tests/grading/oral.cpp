// Oral checks, whose answers come from the real simulator.
#include "grading/classroom.hpp"

using namespace cudalab;
using namespace cudalab::testing;

TEST_CASE_METHOD(Classroom, "an oral sheet gives what the simulator found, and changes no mark") {
    replace_file(submissions / "a/reverse_block.cu", R"(__global__ void reverse_blocks(int* data) {
    __shared__ int mine[256];
    int* own = data + blockIdx.x * blockDim.x + threadIdx.x;
    mine[threadIdx.x] = *own;
    __syncthreads( );
    *own = mine[blockDim.x - 1 - threadIdx.x];
}
)");
    const Words options{"--lab", "reverse_block", "--oral", "--seed", "fixed"};
    grade(options);
    const std::string sheet = read_file(out / "oral/a.html");
    CHECK_THAT(sheet, ContainsSubstring("What happens without the __syncthreads on line 5?") &&
                          ContainsSubstring("cudalab explain shared-race") &&
                          ContainsSubstring("<h2>3. "));
    CHECK(marks() == marks("max_score"));

    const std::set<fs::path> tested = verdicts();
    grade(options);
    CHECK(verdicts() == tested);
    CHECK(read_file(out / "oral/a.html") == sheet);
}
