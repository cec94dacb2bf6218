// The test kit's budgets for counts, registers and estimated time.
#include "profile/profiling.hpp"

using namespace cudalab;
using namespace cudalab::testing;

TEST_CASE_METHOD(UserSession,
                 "budgets mark speed, and validate wants room in those that depend on ptxas") {
    const fs::path lab = home / "labs/course";
    replace_file(lab / "lab.toml",
                 "format = 1\ntitle = 'Course'\n[[exercise]]\nname = 'thirds'\ntitle = 'Thirds'\n"
                 "points = 3\nhints = ['Multiply.']\ncounts_traffic = true\n");
    replace_file(lab / "README.md", "");
    replace_file(lab / "thirds.cu", R"(__global__ void thirds(float* data, float divisor) {
    float kept[40];
    for (int k = 0; k < 40; ++k) kept[k] = ((volatile float*)data)[threadIdx.x * 40 + k];
    for (int k = 39; k >= 0; --k) ((volatile float*)data)[threadIdx.x * 40 + k] = kept[k] / divisor;
})");
    replace_file(lab / "solutions/thirds.cu",
                 R"(__global__ void thirds(float* data, float divisor) {
    const float factor = 1 / divisor;
    for (int k = 0; k < 40; k += 4) {
        float4& four = ((float4*)data)[k * 256 + threadIdx.x];
        four = {four.x * factor, four.y * factor, four.z * factor, four.w * factor};
    }
})");
    const std::string tests = R"(#include <labkit/labkit.hpp>
using namespace labkit;
Run counted() {
    DeviceArray data("data", std::vector<float>(40 * 1024, 8));
    return Kernel<float*, float>("thirds", {.counts_costs = true}).launch({1, 1024}, data, 4);
}
TEST_CASE("few divisions", "[points=1]") {
    REQUIRE_THAT(counted(), StaysWithin(Count::special_operations, 1024, "One for each thread."));
}
TEST_CASE("few registers", "[points=1]") { REQUIRE_THAT(counted(), UsesAtMostRegisters(44)); }
TEST_CASE("little time", "[points=1]") { REQUIRE_THAT(counted(), CostsAtMost(60)); })";
    replace_file(lab / "tests/thirds.cpp", tests);

    const nlohmann::json slow = exercises({"--labs", "labs", "check", "thirds"})[0];
    INFO(slow.dump(1));
    CHECK(slow["points"] == 0);
    CHECK_THAT(slow["tests"][0]["message"],
               ContainsSubstring("This line does 40960 special operations, such as") &&
                   ContainsSubstring("One for each thread."));
    CHECK(slow["tests"][0]["locations"][0]["line"] == 4);
    CHECK_THAT(slow["tests"][1]["message"], ContainsSubstring("registers, and the budget is 44"));
    CHECK_THAT(slow["tests"][2]["message"],
               ContainsSubstring("thirds is limited by") && ContainsSubstring("estimated time"));
    CHECK(exercises({"--labs", "labs", "check", "thirds", "--answers", "solutions"})[0]["points"] ==
          3);

    replace_file(lab / "tests/thirds.cpp", replaced(tests, "Registers(44)", "Registers(32)"));
    const Finished tight = cudalab({"--labs", "labs", "validate"});
    CHECK(tight.status == 1);
    CHECK_THAT(single_spaced(tight.output), ContainsSubstring("another release of CUDA"));
}
