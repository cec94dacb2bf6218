#include <labkit/labkit.hpp>

using namespace labkit;

namespace {

// The buffer's size is fixed once a kernel has printed, so each call needs a new process.
const Function<void(int)> print_lines("print_lines",
                                      {.fresh_process = true, .output_limit = 8 << 20});

void require_every_line(int count) {
    std::vector<std::string> lines(count);
    for (int i = 0; i < count; ++i) lines[i] = "line " + show(i) + " of " + show(count);
    const Run run = print_lines(count);
    REQUIRE_THAT(run, PrintsInAnyOrder(lines));
    REQUIRE_THAT(run, PrintsInParallel(count));
    INFO(
        "print_lines returned without waiting for its lines. Had the program ended there, they "
        "would be lost.");
    REQUIRE(run.trace.prints_waiting == 0);
}

}  // namespace

TEST_CASE("1000 lines all appear") {
    require_every_line(1000);
    require_every_line(1);
}

TEST_CASE("65,536 lines all appear", "[points=3]") {
    require_every_line(65'536);
}

TEST_CASE("100,000 lines all appear", "[points=1]") {
    require_every_line(100'000);
}
