#include <labkit/labkit.hpp>

using namespace labkit;

namespace {

const Function<int(const char*, int, int*)> retry_job("retry_job");
const std::map<int, std::string> outcomes{{0, "succeeded"}, {1, "gave_up"}, {2, "fatal"}};

/// @param letters What each attempt does; the driver explains them.
void require_outcome(const std::string& letters, const std::string& story, int max_attempts,
                     const std::string& expected, int expected_attempts) {
    HostArray script("script", std::vector(letters.c_str(), letters.c_str() + letters.size() + 1));
    HostArray attempts("attempts", std::vector{0});
    const auto run = retry_job.with(
        {.story = "with a job that " + story,
         .expected = {Kind::failed_call, Kind::bad_launch_config, Kind::global_out_of_bounds,
                      Kind::misaligned_access, Kind::trap, Kind::assert_failed}})(
        script, max_attempts, attempts);
    const std::string outcome =
        outcomes.contains(run.value) ? outcomes.at(run.value) : show(run.value);
    INFO("You returned " << outcome << " after attempt " << attempts[0] << ", but should return "
                         << expected << " after attempt " << expected_attempts << ".");
    REQUIRE((outcome == expected && attempts[0] == expected_attempts));
}

}  // namespace

TEST_CASE("a job that works is run once") {
    require_outcome("s", "works", 3, "succeeded", 1);
}

TEST_CASE("a recoverable error is cleared, and the job is tried again", "[points=2]") {
    require_outcome("mms", "runs out of memory twice, and then launches a kernel and checks it", 5,
                    "succeeded", 3);
    require_outcome("ds", "picks a GPU that is not there, and then works", 3, "succeeded", 2);
    require_outcome("bs", "has its launch refused once, and then works", 2, "succeeded", 2);
}

TEST_CASE("it gives up after max_attempts", "[points=1]") {
    require_outcome("m", "always runs out of memory", 4, "gave_up", 4);
    require_outcome("mms", "runs out of memory twice, and would then work", 2, "gave_up", 2);
    require_outcome("m", "always runs out of memory", 300, "gave_up", 300);
    require_outcome("s", "works, but may not be called at all", 0, "gave_up", 0);
}

TEST_CASE("a sticky error is fatal at once", "[points=2]") {
    require_outcome("n", "writes through a null pointer in a kernel", 3, "fatal", 1);
    require_outcome("mt", "runs out of memory, and then has a kernel abort", 2, "fatal", 2);
    require_outcome("a", "fails an assert in a kernel", 1, "fatal", 1);
    require_outcome("u", "writes to a misaligned address in a kernel", 3, "fatal", 1);
}
