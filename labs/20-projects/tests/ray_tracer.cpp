#include <labkit/labkit.hpp>
#include <labkit/matchers/workload.hpp>
#include <labkit/programs/program.hpp>

#include "ray_tracer_reference.hpp"

using namespace labkit;

namespace tracing {
namespace {

const Program program;

double between(double low, double high) {
    return random_fractions<double>(1, low, high).front();
}

/// None is near the camera, or near a light that is more than 4 high.
std::vector<Ball> random_balls(int count, double largest) {
    std::vector<Ball> balls(count);
    for (Ball& ball : balls) {
        ball = {{between(-4, 4), between(0.2, 2.5), between(-2, 4)},
                between(largest / 2, largest),
                {between(0.2, 1), between(0.2, 1), between(0.2, 1)}};
    }
    return balls;
}

ProgramRun require_drawn(const Picture& picture, Scenario scenario = {}) {
    const int width = picture.width;
    scenario.story = picture.balls.size() == 1 ? "with 1 sphere"
                                               : "with " + show(picture.balls.size()) + " spheres";
    ProgramRun run = program.with(scenario).run(
        {.arguments = {"scene.txt", show(width), show(picture.height), "picture.bmp"},
         .files = {{"scene.txt", picture.text()}}});

    std::vector<unsigned char> levels;
    for (int y = 0; y < picture.height; ++y) {
        for (int x = 0; x < width; ++x) {
            const Vector colour = picture.seen_at(x, y).colour;
            for (const double value : {colour.z, colour.y, colour.x, 1.0})
                levels.push_back(std::lround(255 * std::clamp(value, 0.0, 1.0)));
        }
    }
    const auto place_of = [&](std::size_t index) {
        const int pixel = static_cast<int>(index / 4);
        return std::pair(pixel % width, pixel / width);
    };
    const auto name = [&](std::size_t index) {
        const auto [x, y] = place_of(index);
        return "Pixel (x = " + show(x) + ", y = " + show(y) + ") should show " +
               picture.seen_at(x, y).text() + ".\nIts " +
               std::array{"blue", "green", "red"}.at(index % 4);
    };
    const auto is_free = [&](std::size_t index) {
        const auto [x, y] = place_of(index);
        return index % 4 == 3 || picture.is_doubtful(x, y);
    };
    // The header is main.cpp's work, and not the answer's.
    const Output file = run.file("picture.bmp");
    REQUIRE_THAT(file, HasValues(levels)
                           .after(file.bytes.substr(0, 54))
                           .within({.absolute = 2})
                           .named(name)
                           .except(is_free));
    REQUIRE_THAT(run, HasNo(Kind::leak));
    return run;
}

}  // namespace
}  // namespace tracing

TEST_CASE("an empty scene shows the sky and the floor", "[points=1]") {
    // The rays of row 10 are exactly level.
    const ProgramRun run = tracing::require_drawn({35, 35, {-3, 8, -2}, {}});
    REQUIRE_THAT(run.file("picture.bmp"), ComesFromKernels());
}

TEST_CASE("each pixel shows the nearest thing in front of the camera", "[points=2]") {
    // With the light at the camera, every shadow is hidden behind its sphere.
    tracing::require_drawn({48,
                            32,
                            tracing::camera,
                            {{{0.8, 1.6, 4}, 1.6, {0.2, 0.4, 0.9}},
                             {{0, 1.2, 0}, 0.9, {0.9, 0.3, 0.2}},
                             {{-1.2, 1.4, 2}, 1.3, {0.3, 0.9, 0.4}},
                             {{2.5, 0.1, -1}, 0.8, {0.9, 0.9, 0.2}},
                             {{0, 4, -14}, 2, {1, 0, 1}}}});
}

TEST_CASE("a sphere between a point and the light casts a shadow", "[points=3]") {
    std::vector<tracing::Ball> balls = tracing::random_balls(5, 1);
    balls.push_back({{1, 7.5, 0}, 1.5, {1, 1, 1}});
    const ProgramRun run = tracing::require_drawn({64, 40, {0.5, 4.5, -1}, balls});
    REQUIRE_THAT(run.file("picture.bmp"), ComesFromKernels());
}

TEST_CASE("many threads share a picture of any size", "[points=1]") {
    tracing::require_drawn({13, 37, {5, 7, -6}, tracing::random_balls(3, 1.4)});
    tracing::require_drawn({20, 10, {-4, 8, 0}, tracing::random_balls(64, 0.5)});
    INFO(after_small_sizes);
    const ProgramRun run =
        tracing::require_drawn({307, 215, {-5, 6, -4}, tracing::random_balls(1, 1.4)});
    REQUIRE_THAT(run, TakesAtMostSteps(2000));
}

TEST_CASE("the scene is not read from global memory for every ray", "[points=3][speed]") {
    const ProgramRun run = tracing::require_drawn(
        {64, 32, {4, 9, -7}, tracing::random_balls(64, 0.5)}, {.counts_traffic = true});
    REQUIRE_THAT(run, StaysWithin(Counter::global_load_requests, 2048,
                                  "The 2048 pixels make 64 warps. If each read all 64 spheres even "
                                  "once, that would be 4096 requests."));
}
