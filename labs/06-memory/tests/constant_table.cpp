#include <climits>
#include <labkit/labkit.hpp>

using namespace labkit;

namespace {

const Function<void(const int*, int, const int*, int*, int)> evaluate_polynomial(
    "evaluate_polynomial");

/// Part of a table often gives a plain wrong number, which would not show its cause.
Expectation<Run> FillsConstantMemory(int terms) {
    return {"fills constant memory", [terms](const Run& run) -> Verdict {
                std::uint64_t bytes = 0;
                std::vector<Location> places;
                for (const ApiCall& call : run.trace.calls) {
                    if (call.to.memory != cudalab::sim::Memory::constant) continue;
                    bytes += call.bytes;
                    places = {call.location};
                }
                if (!run.simulated || bytes >= terms * sizeof(int)) return std::nullopt;
                if (bytes == 0) return Failure{"Nothing was copied into constant memory."};
                return Failure{"Only " + show(bytes) +
                                   " bytes were copied into constant memory, but " + show(terms) +
                                   " coefficients take " + show(terms * sizeof(int)) +
                                   ".\nCUDA counts sizes in bytes, not in elements.",
                               places};
            }};
}

void require_evaluated(const std::vector<int>& coefficients, const std::vector<int>& points) {
    const int terms = static_cast<int>(coefficients.size());
    const int n = static_cast<int>(points.size());
    HostArray polynomial("polynomial", coefficients);
    DeviceArray x("x", points);
    DeviceArray<int> y("y", Unset{n});
    REQUIRE_THAT(evaluate_polynomial(polynomial, terms, x, y, n), FillsConstantMemory(terms));

    const auto value_at = [&](int point) {
        int sum = 0;
        for (const int coefficient : coefficients) sum = sum * point + coefficient;
        return sum;
    };
    REQUIRE_THAT(y, Holds(each(points, value_at)).given(x));
    REQUIRE_THAT(y, IsWrittenInParallel());
}

void require_evaluated(int terms, int n) {
    const auto coefficients = distinct_ints(terms, 300, 900);
    require_evaluated(coefficients, random_values(n, -7, 7));
}

}  // namespace

TEST_CASE("a polynomial of 8 terms is evaluated from constant memory", "[points=2]") {
    require_evaluated(8, 1000);
}

TEST_CASE("each call uses its own polynomial, however short", "[points=1]") {
    for (const int terms : {5, 3, 3, 1, 7, 4, 6}) require_evaluated(terms, 257);
    require_evaluated(2, 1);
    require_evaluated({0, -3, 0, 0}, {5, -2, 0});
    {
        INFO(after_easy_values);
        const auto coefficients = full_range(8, INT_MIN / 8, INT_MAX / 8);
        require_evaluated(coefficients, {-1, 0, 1});
        require_evaluated({-1, -1}, full_range(100, -INT_MAX, INT_MAX));
    }
    INFO(after_small_sizes);
    require_evaluated(3, large_size);
}
