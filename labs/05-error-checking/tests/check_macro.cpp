#include <labkit/labkit.hpp>

using namespace labkit;

namespace {

const Function<void(bool)> check_allocation("check_allocation");
const Function<bool(bool)> reaches_else("reaches_else", {.build = "if_else"});

void require_one_evaluation(const Run& run) {
    INFO("The checked call was made " << lines_of(run.output).size()
                                      << " times, and should be made once.");
    REQUIRE(lines_of(run.output).size() == 1);
}

Run require_failure_is_fatal(const std::string& build = "") {
    Run run =
        check_allocation.with({.story = std::string("which uses CHECK on a failing cudaMalloc") +
                                        (build.empty() ? "" : ", built with NDEBUG"),
                               .build = build,
                               .expected = {Kind::failed_call},
                               .may_exit = true})(true);
    {
        INFO((run.exit_status ? "The program exited with 0, which says that all went well."
                              : "The call failed, or was never made, but the program carried on."));
        REQUIRE(run.exit_status.value_or(0) != 0);
    }
    REQUIRE_THAT(run, Reports(cudaErrorMemoryAllocation));
    return run;
}

}  // namespace

TEST_CASE("a call that succeeds is made once, in silence") {
    const Run run =
        check_allocation.with({.story = "which uses CHECK on a cudaMalloc that works"})(false);
    require_one_evaluation(run);
    INFO("Nothing failed, but stderr says " << in_quotes(run.errors) << ".");
    REQUIRE(run.errors.empty());
}

TEST_CASE("a call that fails is made once, is reported, and ends the program", "[points=2]") {
    require_one_evaluation(require_failure_is_fatal());
}

TEST_CASE("the report has the file and line of the CHECK", "[points=2]") {
    const Run run = require_failure_is_fatal();
    const std::string place =
        "check_macro.driver.cu:" + run.output.substr(0, run.output.find('\n'));
    INFO("The CHECK is at " << place << ", but your report says "
                            << in_quotes(lines_of(run.errors).front()) << ".");
    REQUIRE(run.errors.find(place) != std::string::npos);
}

TEST_CASE("it can stand between an if and its else", "[points=1]") {
    require_failure_is_fatal();
    INFO(
        "Your macro is not exactly one statement, so the else no longer belongs to the test's if.");
    REQUIRE_THAT(build_named("if_else"), Compiles());
    REQUIRE_THAT(reaches_else(false), Returns(true));
    REQUIRE_THAT(reaches_else(true), Returns(false));
}

TEST_CASE("it still checks in a release build", "[points=1]") {
    require_one_evaluation(require_failure_is_fatal("release"));
}
