// The parts of the test kit that no lab uses yet.
#include "support/support.hpp"

using namespace cudalab;
using namespace cudalab::testing;

TEST_CASE("a lab's test can hold an answer to a budget of traffic") {
    const Catalogue fixtures(tests_folder() / "kit", {});
    const Exercise& copy = fixtures.exercise("copy");
    const Checker checker(installation(), Devices::cpu);

    const labkit::Failure failure = checker.check(copy, copy.starter).tests.at(0).result.failure;
    CHECK(failure.message ==
          "This line reads 16 sectors of global memory, in 2 requests of 8 each.\nThe whole call's "
          "count is 16, and the budget is 8.");
    CHECK(failure.locations == std::vector<labkit::Location>{{copy.starter, 3}});
    CHECK(check_text(checker, copy,
                     replaced(read_file(copy.starter), " % 8 * 8 + threadIdx.x / 8", ""))
              .passed());
}
