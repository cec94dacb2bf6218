#include <labkit/labkit.hpp>

using namespace labkit;

namespace {

const Function<void(float*, int, int, float)> amplify_part("amplify_part");

/// Storing the old value again is no better, since another kernel may be at work there.
Expectation<UntypedArray> IsWrittenOnlyIn(int first, int n) {
    return {"is written only in the samples", [=](const UntypedArray& array) -> Verdict {
                const auto& writers = array.history().writers;
                for (int at = 0; at < std::ssize(writers); ++at) {
                    if (!writers[at] || (at >= first && at < first + n)) continue;
                    return Failure{"This line wrote samples[" + show(at - first) +
                                       "], which is not one of the samples.\nIts value is the "
                                       "same, but the store can undo another kernel's.",
                                   {array.place_of(writers[at])}};
                }
                return std::nullopt;
            }};
}

/// One multiplication rounds the same way everywhere, so the results are exact.
Run require_amplified(const std::vector<float>& values, int first, int n, float gain,
                      bool counts_traffic = false) {
    DeviceArray recording("recording", values);
    const std::string story = "so samples is recording + " + show(first);
    Run run = amplify_part.with({.story = story, .counts_traffic = counts_traffic})(recording,
                                                                                    first, n, gain);
    std::vector<float> expected = values;
    for (int i = first; i < first + n; ++i) expected[i] *= gain;
    REQUIRE_THAT(recording, Holds(expected).given([&](std::size_t at) {
        const int index = static_cast<int>(at) - first;
        if (index < 0 || index >= n) return std::string("it is not one of the samples");
        return "it is samples[" + show(index) + "], which started as " + show(values[at]);
    }));
    REQUIRE_THAT(recording, IsWrittenOnlyIn(first, n));
    if (std::ssize(values) == n) REQUIRE_THAT(recording, IsWrittenInParallel(64));
    return run;
}

Run require_amplified(int first, int n, int after, bool counts_traffic = false) {
    const auto values = distinct_floats(first + n + after, 1, 20'000);
    return require_amplified(values, first, n, static_cast<float>(random_int(2, 9)),
                             counts_traffic);
}

void require_wide_requests(int first, int n) {
    const Run run = require_amplified(first, n, 4, true);
    const std::string why = "With a float4 for each lane, a request moves 128 floats. So " +
                            show(n) + " floats need " + show(n / 128) +
                            ", and 8 more are allowed for the two ends.";
    REQUIRE_THAT(run, StaysWithin(Counter::global_load_requests, n / 128 + 8, why));
    REQUIRE_THAT(run, StaysWithin(Counter::global_store_requests, n / 128 + 8, why));
}

}  // namespace

TEST_CASE("any number of samples is amplified") {
    for (const int n : {1024, 1023, 1025, 1030, 1, 2, 3, 4, 5}) require_amplified(0, n, 4);
    {
        INFO(after_easy_values);
        require_amplified(random_fractions(509, -1, 1), 0, 506, -1234.567F);
    }
    INFO(after_small_sizes);
    require_amplified(random_fractions(4 * large_size + 3, -1, 1), 0, 4 * large_size + 3, 0.37F);
}

TEST_CASE("the samples can start at any float, and their neighbours are left alone") {
    for (const int first : {1, 2, 3, 4, 7}) {
        for (const int n : {1024, 1027, 1, 2, 6}) require_amplified(first, n, 5);
    }
    // Nothing follows the samples here, so a load that reaches past them is out of bounds.
    require_amplified(1, 9, 0);
}

TEST_CASE("samples that start on a multiple of 16 bytes move as float4s", "[points=2][speed]") {
    require_wide_requests(0, 8192);
}

TEST_CASE("so do those that start anywhere else, apart from their two ends", "[points=4][speed]") {
    for (const int first : {1, 2, 3}) require_wide_requests(first, 8192);
}
