#include <labkit/labkit.hpp>

using namespace labkit;

namespace {

const Function<void(int)> run_announcements("run_announcements");

void require_announcements(int threads) {
    std::vector<std::string> lines{"before", "after"};
    for (int thread = 0; thread < threads; ++thread) lines.push_back("thread " + show(thread));
    const Run run = run_announcements(threads);
    REQUIRE_THAT(run, PrintsInAnyOrder(lines));
    REQUIRE_THAT(run, PrintsInParallel(threads));

    const auto printed = lines_of(run.output);
    {
        INFO("The output begins with " << in_quotes(printed.front())
                                       << ", and not with \"before\".");
        REQUIRE(printed.front() == "before");
    }
    INFO("\"after\" came out ahead of the kernel's line "
         << in_quotes(printed.back())
         << ".\nWhen the host printed it, nothing had yet made the host wait for the kernel.");
    REQUIRE(printed.back() == "after");
}

}  // namespace

TEST_CASE("the kernel's lines come between before and after", "[points=2]") {
    require_announcements(3);
}

TEST_CASE("that holds for any number of threads", "[points=1]") {
    require_announcements(random_int(33, 257));
    require_announcements(1);
    require_announcements(1024);
}
