#include <labkit/labkit.hpp>

using namespace labkit;

namespace {

const Function<void(const int*, int, int*, int*)> survey_rolls("survey_rolls");

/// What `cudaMemset` makes of an int when it is asked for 1.
constexpr int all_bytes_one = 0x01010101;

Run require_surveyed(const std::vector<int>& numbers) {
    const int n = static_cast<int>(numbers.size());
    std::vector<int> expected_counts(6);
    int expected_runs = 0;
    for (int i = 0; i < n; ++i) {
        ++expected_counts[numbers[i] - 1];
        expected_runs += i == 0 || numbers[i] != numbers[i - 1] ? 1 : 0;
    }
    DeviceArray rolls("rolls", numbers);
    HostArray<int> counts("counts", Unset{6});
    HostArray<int> runs("runs", Unset{1});
    // A clear that comes too late also leaves memory unset, but the race is what explains it.
    Run run = survey_rolls.with({.expected = {Kind::uninitialized_global}})(rolls, n, counts, runs);
    REQUIRE_THAT(run, HasNo(Kind::uninitialized_global));

    REQUIRE_THAT(counts, Holds(expected_counts).given([](std::size_t face) {
        return "that many rolls are " + show(face + 1);
    }));
    if (runs[0] == expected_runs - 1 + all_bytes_one) {
        FAIL("runs[0] is " << runs[0] << ", but should be " << expected_runs << ".\nIt started as "
                           << all_bytes_one << ", or 0x01010101: an int in which every byte is 1.");
    }
    REQUIRE_THAT(runs,
                 Holds(std::vector{expected_runs}).given(because("the rolls make that many runs")));
    REQUIRE_THAT(rolls, IsReadInParallel(2));
    return run;
}

}  // namespace

TEST_CASE("1000 rolls are counted from the right starting values", "[points=2]") {
    require_surveyed(random_values(1000, 1, 6));
}

TEST_CASE("each call starts afresh, whatever the rolls", "[points=1]") {
    for (const int n : {1, 2, 33, 256, 257}) require_surveyed(random_values(n, 1, 6));
    require_surveyed(std::vector(300, 4));
    INFO(after_small_sizes);
    // First more than 2^16 of one face, and then as many runs.
    std::vector rolls(large_size, 6);
    require_surveyed(rolls);
    for (int i = 0; i < large_size; ++i) rolls[i] = i % 5 + 1;
    require_surveyed(rolls);
}

TEST_CASE("all device memory is freed", "[points=1]") {
    REQUIRE_THAT(require_surveyed(random_values(100, 1, 6)), HasNo(Kind::leak));
}
