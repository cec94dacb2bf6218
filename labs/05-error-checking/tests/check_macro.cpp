#include <cctype>
#include <labkit/labkit.hpp>

using namespace labkit;

namespace {

const Function<void(cudaError_t)> check_call("check_call");
const Function<bool(bool)> reaches_else("reaches_else", {.build = "if_else"});

bool has_word(std::string text, const std::string& word) {
    for (char& letter : text) {
        if (std::isalnum(static_cast<unsigned char>(letter)) == 0 && letter != '_') letter = ' ';
    }
    return (' ' + text + ' ').find(' ' + word + ' ') != std::string::npos;
}

void require_one_evaluation(const Run& run) {
    INFO("The checked call was made " << lines_of(run.output).size()
                                      << " times, and should be made once.");
    REQUIRE(lines_of(run.output).size() == 1);
}

Run run_check(cudaError_t result, const std::string& build = "") {
    const std::string story = build.empty() ? "" : ", built with NDEBUG";
    return check_call.with({.story = "which uses CHECK on a call that returns that" + story,
                            .build = build,
                            .expected = {Kind::failed_call},
                            .may_exit = true})(result);
}

Run require_failure_is_fatal(cudaError_t error = cudaErrorMemoryAllocation,
                             const std::string& build = "") {
    Run run = run_check(error, build);
    {
        INFO((run.exit_status ? "The program exited with 0, which says that all went well."
                              : "The call failed, or was never made, but the program carried on."));
        REQUIRE(run.exit_status.value_or(0) != 0);
    }
    REQUIRE_THAT(run, Reports(error));
    return run;
}

}  // namespace

TEST_CASE("a call that succeeds is made once, in silence") {
    const Run run = run_check(cudaSuccess);
    require_one_evaluation(run);
    INFO("The call returned cudaSuccess, but your macro "
         << (run.errors.empty() ? "exited" : "printed " + in_quotes(run.errors)) << ".");
    REQUIRE((run.errors.empty() && !run.exit_status));
}

TEST_CASE("a call that fails is made once, is reported, and ends the program", "[points=2]") {
    require_one_evaluation(require_failure_is_fatal());
    require_failure_is_fatal(cudaErrorNoDevice);
    require_failure_is_fatal(cudaErrorUnknown);
}

TEST_CASE("the report has the file and line of the CHECK", "[points=2]") {
    const Run run = require_failure_is_fatal();
    const std::string file = "check_macro.driver.cu";
    const std::string line = lines_of(run.output).at(0);
    INFO("The CHECK is on line " << line << " of " << file << ", but your report says "
                                 << in_quotes(lines_of(run.errors).front()) << ".");
    REQUIRE((run.errors.find(file) != std::string::npos && has_word(run.errors, line)));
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
    require_one_evaluation(require_failure_is_fatal(cudaErrorInvalidValue, "release"));
}
