#include "running/timing.hpp"

#include "report/timings.hpp"
#include "support/support.hpp"

using namespace cudalab;
using worker::Status;

TEST_CASE("only an answer with right results is run at full size") {
    CheckResult result{.exercise = &testing::catalogue().exercise("coalesce"), .gpu_name = "H100"};
    const TestOutcome over_budget{
        {.status = Status::failed, .points = 2}, Status::failed, Status::passed};
    result.tests = {{{}, Status::passed, Status::passed}, over_budget};
    CHECK(is_worth_timing(result));

    SECTION("it is wrong on the GPU") {
        result.tests[1].on_gpu = Status::failed;
    }
    SECTION("it has a finding") {
        result.tests[1].result.findings.emplace_back();
    }
    SECTION("it breaks a guard") {
        result.tests[0].result.status = Status::failed;
    }
    SECTION("no GPU ran it") {
        result.gpu_name.clear();
    }
    CHECK(!is_worth_timing(result));
}

TEST_CASE("times are shown with their rates, and bars in proportion") {
    constexpr auto bytes = labkit::Measurement::Unit::bytes;
    CHECK(report::timing_table({{"starter", "", {"a lot", 14, 28e6, bytes}},
                                {"answer", "", {"a lot", 1, 28e6, bytes}},
                                {"reference", "it did not finish"}},
                               {}) == R"(
  On your GPU, for a lot. Time never affects the mark.
    starter      14.000 ms        2 GB/s  ██
    yours         1.000 ms       28 GB/s  ████████████████████████████
    reference not timed: it did not finish
)");
}
