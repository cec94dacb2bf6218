// Limits, properties and nvcc's target follow the chosen card.
#include "cli/session.hpp"
#include "support/programs.hpp"

using namespace cudalab;
using namespace cudalab::testing;

TEST_CASE("a program sees the card that --card names") {
    const std::string program = R"(#include <cstdio>
__global__ void k() {
#ifdef __CUDA_ARCH__
    printf("%d\n", __CUDA_ARCH__);
#endif
}
int main() {
    cudaDeviceProp card;
    cudaGetDeviceProperties(&card, 0);
    int blocks, clock;
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, k, 128, 16 << 10);
    cudaDeviceGetAttribute(&clock, cudaDevAttrClockRate, 0);
#if CUDART_VERSION < 13000
    if (card.deviceOverlap != 1 || card.clockRate != clock) return 1;
#endif
    const int error = cudaFuncSetAttribute(k, cudaFuncAttributeMaxDynamicSharedMemorySize, 99 << 10);
    printf("%d.%d %d %zu %d %d ", card.major, card.minor, card.multiProcessorCount,
           card.sharedMemPerBlockOptin >> 10, blocks, error);
    k<<<1, 1>>>();
    cudaDeviceSynchronize();
}
)";
    CHECK(run_text(program, "cpu").output == "8.0 4 163 9 0 800\n");
    for (const auto& [card, output] :
         {std::pair("a100", "8.0 108 163 9 0 800\n"), std::pair("t4", "7.5 40 64 4 1 750\n"),
          std::pair("rtx3060", "8.6 28 99 5 0 860\n")}) {
        const ProgramRun run = run_text(program, "cpu", {"--card", card});
        CHECK(run.output == output);
        CHECK(run.status == 0);
    }
}

TEST_CASE("leave to start early changes nothing on a card that cannot") {
    const std::string program = R"(__global__ void add(int* n) { ++*n; }
int main() {
    int *n, result;
    cudaMalloc(&n, sizeof(int));
    cudaMemset(n, 0, sizeof(int));
    cudaLaunchAttribute early = {cudaLaunchAttributeProgrammaticStreamSerialization};
    early.val.programmaticStreamSerializationAllowed = 1;
    const cudaLaunchConfig_t configuration = {1, 1, 0, nullptr, &early, 1};
    for (int i = 0; i < 2; ++i) cudaLaunchKernelEx(&configuration, add, n);
    cudaMemcpy(&result, n, sizeof(int), cudaMemcpyDeviceToHost);
    cudaFree(n);
    return result - 2;
}
)";
    CHECK(run_text(program, "cpu").status == 0);
    CHECK(run_text(program, "cpu", {"--card", "h100"}).status == 3);
}

TEST_CASE_METHOD(UserSession, "an unknown card is refused, and so is a card for marks") {
    const Finished unknown = cudalab({"check", "--card", "gtx480"});
    CHECK(unknown.status == 2);
    CHECK_THAT(unknown.errors, ContainsSubstring("rtx3060"));
    const Finished marks = cudalab({"--card", "t4", "grade", ".", "--out", "marks"});
    CHECK(marks.status == 2);
    CHECK_THAT(marks.errors, ContainsSubstring("Name the card in lab.toml"));
}

TEST_CASE_METHOD(UserSession, "an answer runs on its exercise's card") {
    const std::string guard =
        "    int count = 0;\n    cudaDeviceGetAttribute(&count, "
        "cudaDevAttrMultiProcessorCount, 0);\n";
    replace_file(answer("squares"),
                 solution("squares") + "int on_a100() {\n" + guard +
                     "    if (count != 108) __builtin_trap();\n    return 0;\n}\n"
                     "int checked = on_a100();\n");
    CHECK(cudalab({"check", "squares", "--card", "a100"}).status == 0);
    CHECK(cudalab({"check", "squares"}).status == 1);
}

TEST_CASE("the simulator judges alone if the GPU is too old") {
    const worker::Gpu t4{"Tesla T4", 75};
    Plan plan;
    CHECK_FALSE(reason_gpu_is_too_old(plan, t4, {{"", {}}}));
    const Builds refused{{"", {.unsupported = sim::Finding{}}}};
    CHECK(reason_gpu_is_too_old(plan, t4, refused) ==
          "your Tesla T4 has compute capability 7.5, and the code needs a newer card");

    plan.card = sim::find_card("a100");
    CHECK(reason_gpu_is_too_old(plan, t4, {}) ==
          "your Tesla T4 has compute capability 7.5, and the exercise is made for 8.0");
    CHECK_FALSE(reason_gpu_is_too_old(plan, {"RTX 3060", 86}, {}));
    plan.subject = Plan::Subject::program;
    CHECK_FALSE(reason_gpu_is_too_old(plan, t4, {}));
}
