// The points of the tests must add up to those in lab.toml. A blank starter fails every test, so
// each carries points.
#include <labkit/labkit.hpp>
#include <labkit/programs/program.hpp>

using namespace labkit;

namespace {

const Program program;

std::string as_lines(const std::vector<float>& numbers) {
    std::string text;
    for (const float number : numbers) text += show(number) + "\n";
    return text;
}

ProgramRun require_scaled(int count, float factor) {
    const auto numbers = random_fractions(count, -100, 100);
    ProgramRun run = program.run({.arguments = {"in.txt", "out.txt"},
                                  .input = show(factor),
                                  .files = {{"in.txt", as_lines(numbers)}}});
    const auto scaled = each(numbers, [&](float number) { return number * factor; });
    REQUIRE_THAT(run.file("out.txt"), HasText(as_lines(scaled)).within({.relative = 1e-5}));
    REQUIRE_THAT(run, Prints(show(count) + " numbers"));
    REQUIRE_THAT(run, HasNo(Kind::leak));
    return run;
}

}  // namespace

TEST_CASE("a kernel scales a few numbers", "[points=1]") {
    const ProgramRun run = require_scaled(5, 2.5F);
    REQUIRE_THAT(run.file("out.txt"), ComesFromKernels());
}

TEST_CASE("many numbers are copied once each way", "[points=2]") {
    const ProgramRun run = require_scaled(large_size, -0.3F);
    REQUIRE_THAT(run, UploadsAtMost(sizeof(float) * large_size));
    REQUIRE_THAT(run, DownloadsAtMost(sizeof(float) * large_size));
}

TEST_CASE("a missing file is an error", "[points=1]") {
    const ProgramRun run = program.with({.may_exit = true})
                               .run({.arguments = {"absent.txt", "out.txt"}, .input = "2"});
    REQUIRE_THAT(run, ExitsWithAnError());
}
