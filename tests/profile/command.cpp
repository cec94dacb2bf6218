// The profile command: programs, exercises, and what it does when it leaves blocks out.
#include "profile/profiling.hpp"

using namespace cudalab;
using namespace cudalab::testing;

namespace {

const char* const checks_itself = R"(#include <cstdio>
#include <cstdlib>
#include <fstream>
__global__ void slow(int* data, int turns) {
    int value = 0;
    for (int k = 0; k < turns; ++k) value = value * 3 + k;
    data[blockIdx.x * 256 + threadIdx.x] = value != 12345 ? 7 : 0;
}
__global__ void follow(int* data) {
    for (int k = 0; k < data[threadIdx.x]; ++k) data[256 + threadIdx.x] += k;
}
int main(int, char** argv) {
    constexpr int blocks = 8192;
    int *data, last = 0;
    cudaMalloc(&data, blocks * 256 * sizeof(int));
    FILE* early = fopen("early.txt", "w");
    slow<<<blocks, 256>>>(data, atoi(argv[1]));
    follow<<<1, 256>>>(data);
    cudaMemcpy(&last, data + blocks * 256 - 1, sizeof last, cudaMemcpyDeviceToHost);
    printf("last %d\n", last);
    fprintf(early, "%d", last);
    std::ofstream("result.txt") << last;
    if (last != 7) system("touch shell.txt");
    return last == 7 ? 0 : 1;
})";

}  // namespace

TEST_CASE_METHOD(Profiler,
                 "a sampled program keeps its results if all blocks can run, and else shows none") {
    const ProgramRun whole = profile_text(checks_itself, {"--", "2"});
    CHECK(whole.status == 0);
    CHECK(whole.output == "last 7\n");
    CHECK(read_file(home / "result.txt") == "7");
    CHECK(profiles_in(whole)["slow"]["sampled"] == true);
    CHECK(profiles_in(whole)["follow"]["doubtful"] == false);
    CHECK_THAT(single_spaced(whole.errors), ContainsSubstring("Time estimated ") &&
                                                ContainsSubstring("of 8192 blocks were counted"));

    const ProgramRun cut = profile_text(checks_itself, {"--", "20000"});
    INFO(cut.errors);
    CHECK(cut.status == 0);
    CHECK(cut.output.empty());
    CHECK(cut.report["output_withheld"] == true);
    CHECK(cut.report["exit_code"].is_null());
    CHECK(read_file(home / "result.txt") == "7");
    CHECK(read_file(home / "early.txt").empty());
    CHECK(!fs::exists(home / "shell.txt"));
    CHECK(profiles_in(cut)["follow"]["doubtful"] == true);
    CHECK_THAT(single_spaced(cut.errors),
               ContainsSubstring("Its output is not shown") &&
                   ContainsSubstring("The host had results that were left out"));
}

TEST_CASE_METHOD(Profiler, "blocks that wait for earlier ones are sampled in order") {
    const ProgramRun run = profile_text(R"(#include <cstdio>
__device__ volatile int done[40000];
__global__ void chain() {
    if (blockIdx.x != 0) while (done[blockIdx.x - 1] == 0) continue;
    done[blockIdx.x] = 1;
}
int main() {
    chain<<<2000, 1>>>();
    printf("%d\n", cudaDeviceSynchronize());
})");
    CHECK(run.status == 0);
    CHECK(run.output == "0\n");
    CHECK(profiles_in(run).at("chain").is_object());
}

TEST_CASE_METHOD(Profiler, "a program that cannot be profiled says why") {
    CHECK(profile_text("int main() { oops; }").status == 1);
    const ProgramRun idle = profile_text("int main() {}");
    CHECK(idle.status == 0);
    CHECK_THAT(idle.errors, ContainsSubstring("No kernel was launched"));
    const ProgramRun refused =
        profile_text("__global__ void k() {}\nint main() { k<<<1, 2048>>>(); }");
    CHECK(refused.status == 1);
    CHECK(refused.report["findings"][0]["kind"] == "bad-launch-config");
    const ProgramRun stray = profile_text(
        "__global__ void k(int* p) { *p = 1; }\nint main() { k<<<1, 1>>>(nullptr); "
        "cudaDeviceSynchronize(); }");
    CHECK(stray.status == 1);
    CHECK(profiles_in(stray).at("k").is_null());
    CHECK(stray.report["findings"][0]["locations"][0]["line"] == 1);
}

TEST_CASE_METHOD(Profiler, "an exercise is profiled at its timed size, or on its largest call") {
    const ProgramRun timed = profile({"bank_conflicts", "--card", "a100"});
    INFO(timed.errors);
    CHECK(timed.report["calibrated"] == false);
    REQUIRE(profiles_in(timed).size() == 1);
    CHECK(profiles_in(timed).begin()->second["limiter"] == "bank-conflicts");
    CHECK(profiles_in(timed).begin()->second["costliest_line"]["file"] ==
          answer("bank_conflicts").string());
    CHECK_THAT(timed.errors, ContainsSubstring("uncalibrated"));

    const ProgramRun tested =
        profile({"squares", "--file", catalogue().exercise("squares").solution});
    CHECK(tested.status == 0);
    CHECK(profiles_in(tested).size() == 1);
    CHECK_THAT(single_spaced(tested.errors),
               ContainsSubstring("largest call of the exercise's tests"));
    CHECK(profile({"bounds_guard"}).report["findings"][0]["kind"] == "global-out-of-bounds");
}

TEST_CASE_METHOD(Profiler, "a blank starter has nothing to profile, and does not crash") {
    CHECK_THAT(profile({"tiled_convolution"}).errors,
               ContainsSubstring("No kernel was launched") && !ContainsSubstring("crashed"));
}

TEST_CASE_METHOD(Profiler, "a GPU's times stand beside the estimates", "[profile][gpu]") {
    require_gpu();
    const ProgramRun run = profile_text(checks_itself, {"--device", "gpu", "--", "20000"});
    INFO(run.errors);
    CHECK(run.output == "last 7\n");
    CHECK(read_file(home / "result.txt") == "7");
    auto profiles = profiles_in(run);
    CHECK(profiles["slow"]["measured_ms"] > profiles["follow"]["measured_ms"]);
    CHECK(profiles["follow"]["measured_ms"] > 0);
    CHECK_THAT(run.errors, ContainsSubstring("measured "));
}
