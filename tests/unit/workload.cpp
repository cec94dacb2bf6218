// The counts that tell whether asynchronous copies overlap a warp's reads of shared memory.
#include <catch2/catch_test_macros.hpp>

#include "simulator/checkers/workload_counter.hpp"
#include "unit/loaded_kernel.hpp"

namespace {

/// Runs two warps. In `body`, %first is true for thread 0 alone.
cudalab::sim::Workload workload_of(const std::string& body) {
    const std::string start = R"(.version 8.0
.target sm_80
.address_size 64
.file 1 "/cudalab-source/test.cu"
.visible .entry test(.param .u64 buffer) {
    .reg .pred %first, %over;
    .reg .b32 %value;
    .reg .b64 %from, %token;
    .shared .align 16 .b8 tile[32];
    .shared .align 8 .b64 filled;
    .shared .align 8 .b64 other;
    .loc 1 1 1
    ld.param.u64 %from, [buffer];
    mov.u32 %value, %tid.x;
    setp.eq.u32 %first, %value, 0;
    @%first mbarrier.init.shared.b64 [filled], 1;
    @%first mbarrier.init.shared.b64 [other], 1;
    st.shared.u32 [tile+16], %value;
)";
    cudalab::testing::LoadedKernel kernel(start + body + "ret;\n}\n", {1, 64}, 16);
    cudalab::sim::Workload workload;
    cudalab::sim::WorkloadCounter counter(workload);
    kernel.grid.add(counter);
    REQUIRE(kernel.grid.finish() == cudalab::sim::Outcome::finished);
    return workload;
}

}  // namespace

TEST_CASE("a read overlaps a copy from its start until its own warp's wait for it") {
    const std::string copy = "cp.async.ca.shared.global [tile], [%from], 16;\n";
    const std::string commit = "cp.async.commit_group;\n";
    const std::string load = "ld.shared.u32 %value, [tile+16];\n";
    const auto wait = [](const std::string& left) { return "cp.async.wait_group " + left + ";\n"; };
    const auto overlap = [](const std::string& body) {
        return workload_of(body).reads_during_copies;
    };

    const auto counts = workload_of(load + copy + load + commit + load + wait("0") + load);
    CHECK(counts.async_copies == 64);
    CHECK(counts.shared_reads.count == 256);
    CHECK(counts.reads_during_copies == 128);

    CHECK(overlap(copy + commit + copy + commit + wait("1") + load) == 64);
    CHECK(overlap(copy + commit + commit + wait("1") + load) == 0);
    CHECK(overlap(copy + wait("0") + load) == 64);  // It is in no group yet.
    CHECK(overlap(copy + "cp.async.wait_all;\n" + load) == 0);
    CHECK(overlap(copy + commit + "bar.sync 0;\n" + load) == 64);
    CHECK(overlap("@%first " + copy + "bar.sync 0;\n" + load) == 32);
    CHECK(overlap(copy + commit + "@%first " + wait("0") + load) == 64);

    const auto tie = [](const std::string& barrier) {
        return "@%first cp.async.mbarrier.arrive.shared.b64 [" + barrier + "];\n";
    };
    const auto pass = [](const std::string& barrier) {
        return "@%first mbarrier.arrive.shared.b64 %token, [" + barrier + "];\n" +
               "@%first mbarrier.test_wait.shared.b64 %over, [" + barrier + "], %token;\n";
    };
    const std::string tied = "@%first " + copy + tie("filled");
    CHECK(overlap(tied + pass("other") + load) == 32);
    CHECK(overlap(tied + pass("filled") + load) == 0);
    CHECK(overlap(tied + tie("other") + pass("filled") + load) == 0);
}
