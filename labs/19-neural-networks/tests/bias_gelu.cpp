#include "rows.hpp"

using namespace labkit;

namespace {

const Function<void(const float*, const float*, double*, int, int)> bias_gelu_on_cpu(
    "bias_gelu_on_cpu");
const Function<bool(double, double, double, double)> is_close("is_close");
const Function<void(const float*, const float*, float*, int, int)> bias_gelu("bias_gelu");

std::string terms_of(std::size_t at, const Array<float>& in, const Array<float>& bias) {
    const std::size_t column = at % bias.size();
    return "in[" + show(at) + "] is " + show(in[at]) + " and bias[" + show(column) + "] is " +
           show(bias[column]);
}

void require_reference(int rows, int columns) {
    HostArray in("in", random_fractions(rows * columns, -4, 4));
    HostArray bias("bias", random_fractions(columns, -2, 2));
    HostArray<double> out("out", Unset{rows * columns});
    const auto expected = reference::bias_gelu(widened(in.values()), widened(bias.values()));
    bias_gelu_on_cpu(in, bias, out, rows, columns);
    for (std::size_t at = 0; at < expected.size(); ++at) {
        const double error = std::abs(out[at] - expected[at]);
        INFO("out[" << at << "] "
                    << (out.is_unchanged(at) ? "was never set" : "is " + show(out[at]))
                    << ", but should be " << show(expected[at]) << ", since "
                    << terms_of(at, in, bias) << "."
                    << (error < 1e-6 ? "\nThat is as exact as a float, but not as a double." : ""));
        REQUIRE(error <= 1e-12);
    }
}

void require_closeness(double actual, double expected, Tolerance tolerance) {
    const bool close = tolerance.accepts(actual, expected);
    const bool answer = is_close(actual, expected, tolerance.absolute, tolerance.relative).value;
    INFO("It returned " << show(answer) << ", but should return " << show(close)
                        << ".\nThe difference is " << roughly(std::abs(actual - expected))
                        << ", and the tolerance is "
                        << roughly(tolerance.absolute + tolerance.relative * std::abs(expected))
                        << ".");
    REQUIRE(answer == close);
}

Run require_activated(int rows, int columns, double range = 4, bool counts_traffic = false) {
    DeviceArray in("in", random_fractions(rows * columns, -range, range));
    DeviceArray bias("bias", random_fractions(columns, -2, 2));
    DeviceArray<float> out("out", Unset{rows * columns});
    const auto expected = reference::bias_gelu(widened(in.values()), widened(bias.values()));
    Run run = bias_gelu.with({.counts_traffic = counts_traffic})(in, bias, out, rows, columns);
    require_unchanged(in);
    REQUIRE_THAT(out, Holds(narrowed(expected))
                          .within({.absolute = 1e-5, .relative = 1e-5})
                          .in_rows_of(columns)
                          .given([&](std::size_t at) { return terms_of(at, in, bias); }));
    require_rows_shared(run, out, columns);
    return run;
}

}  // namespace

TEST_CASE("the reference is as exact as a double", "[points=1]") {
    require_reference(4, 4);
    require_reference(3, 7);
    require_reference(9, 2);
}

TEST_CASE("is_close allows for rounding, and for nothing else", "[points=1]") {
    for (const double expected : {1000.0, -1000.0}) {
        for (const double error : {0.0, 0.25, -0.25, 2.0, -2.0})
            require_closeness(expected + error, expected, {.relative = 1e-3});
    }
    for (const double actual : {1e-7, 1e-5}) require_closeness(actual, 0, {.absolute = 1e-6});
    // On the boundary, which needs both parts. Then the relative part is not of the actual value.
    for (const double actual : {11.0, 11.5, 5.0})
        require_closeness(actual, 8, {.absolute = 1, .relative = 0.25});
    require_closeness(1 + 1e-10, 1, {.absolute = 1e-12});
    for (const double actual : {NAN, INFINITY})
        require_closeness(actual, 1, {.absolute = 0.5, .relative = 0.125});
}

TEST_CASE("the kernel adds each column's bias, and applies GELU", "[points=2]") {
    require_activated(4, 4);
    require_activated(1, 1);
    require_activated(70, 3);
    require_activated(3, 1025);
    require_activated(2, 33, 1e6);
    INFO(after_small_sizes);
    require_activated(41, 1700);
}

TEST_CASE("each element is read once, and written once", "[points=1][speed]") {
    const Run run = require_activated(4, 1024, 4, true);
    REQUIRE_THAT(
        run, TakesPasses(Counter::global_store_sectors, 1, 4 * 1024, "You may write in one pass."));
    REQUIRE_THAT(run, TakesPasses(Counter::global_load_sectors, 2, 4 * 1024,
                                  "You may read that much of in, and of bias."));
}

TEST_CASE("the launch is valid for very many rows") {
    DeviceArray in("in", random_fractions(many_rows, -4, 4));
    DeviceArray bias("bias", std::vector{1.0F});
    DeviceArray<float> out("out", Unset{many_rows});
    REQUIRE_THAT(bias_gelu.with(launch_only)(in, bias, out, many_rows, 1), MakesNoMistakes());
}
