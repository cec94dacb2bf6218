// Code that only a newer card can run is not judged. Code that no card can run is wrong.
#include "cli/session.hpp"
#include "support/programs.hpp"

using namespace cudalab;
using namespace cudalab::testing;

namespace {

const char* const redux = R"(__global__ void sum_groups(const int* values, int n, int* totals) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int sum = __reduce_add_sync(0xffffffff, i < n ? values[i] : 0);
    if (threadIdx.x % 32 == 0 && i < n) totals[i / 32] = sum;
}
)";

}  // namespace

TEST_CASE_METHOD(UserSession, "an answer that needs a newer card is not judged") {
    replace_file(answer("shuffle_sum"), redux);
    const Finished finished = cudalab({"check", "shuffle_sum"});
    CHECK(finished.status == 3);
    CHECK_THAT(single_spaced(finished.output),
               ContainsSubstring("not judged") && ContainsSubstring("shuffle_sum.cu:3") &&
                   ContainsSubstring("needs compute capability 8.0"));
    CHECK(exercises({"check", "shuffle_sum"})[0]["findings"][0]["kind"] == "unsupported");

    replace_file(answer("shuffle_sum"), replaced(redux, "= sum", "= smu"));
    const Finished slip = cudalab({"check", "shuffle_sum"});
    CHECK(slip.status == 1);
    CHECK_THAT(slip.output, ContainsSubstring("\"smu\" is undefined"));
}

TEST_CASE("a program that needs a newer card is unsupported") {
    const auto require_needs = [](const std::string& head, const std::string& body,
                                  const std::string& words) {
        const ProgramRun run = run_text(
            head + "__global__ void k() {" + body + "}\nint main() { k<<<1, 1>>>(); }\n", "cpu");
        INFO(run.errors);
        CHECK(run.status == 3);
        CHECK(run.report["build_error"].get<std::string>().empty());
        CHECK(run.report["findings"][0]["kind"] == "unsupported");
        CHECK_THAT(run.report["findings"][0]["message"], ContainsSubstring(words));
    };
    require_needs("#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ != 860\n#error\n#endif\n", "",
                  "8.6");
    // This is how <cuda/ptx> refuses.
    require_needs("__device__ void too_old();\n", "\n#if __CUDA_ARCH__ < 800\ntoo_old();\n#endif\n",
                  "8.0");
}

TEST_CASE("a program that fails is not judged if it has other code for newer cards") {
    const std::string program = R"(__managed__ int answer;
__global__ void k() {
#if __CUDA_ARCH__ >= 800
    answer = 1;
#endif
}
int main(int argc, char**) { k<<<1, 1>>>(); cudaDeviceSynchronize(); return answer + argc != 2; }
)";
    const ProgramRun run = run_text(program, "cpu");
    CHECK(run.status == 3);
    CHECK_THAT(run.errors, ContainsSubstring("program.cu:3") && ContainsSubstring("7.5"));
    CHECK(run_text(program, "cpu", {"passes"}).status == 0);
    CHECK(run_text(replaced(program, ">= 800", "< 750"), "cpu").status == 1);
}

TEST_CASE("a device function that is never defined is an error, where a GPU's build says so") {
    const std::string program = R"(__device__ int helper(int);
__global__ void k(int* out) { if (out != nullptr) *out = helper(1); }
int main() { k<<<1, 1>>>(nullptr); }
)";
    const ProgramRun run = run_text(program, "cpu");
    CHECK(run.status == 1);
    CHECK_THAT(run.errors, ContainsSubstring("declares `helper(int)`, but never defines it"));
    CHECK(run_text(replaced(program, "out != nullptr", "threadIdx.x * 2 == 1"), "cpu").status == 0);
}
