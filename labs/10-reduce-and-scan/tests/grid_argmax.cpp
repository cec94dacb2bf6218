#include <climits>
#include <labkit/labkit.hpp>
#include <labkit/matchers/workload.hpp>

using namespace labkit;

namespace {

const Function<int(const int*, int, int)> argmax("argmax");

std::string compared(const std::vector<int>& numbers, int expected, int returned) {
    const std::string largest =
        "The largest value is " + show(numbers[expected]) + ", at index " + show(expected) + ". ";
    if (returned < 0 || returned >= std::ssize(numbers))
        return largest + "There is no values[" + show(returned) + "].";
    return largest + "values[" + show(returned) + "] is " +
           (numbers[returned] == numbers[expected] ? "as large, but the lowest index wins a tie."
                                                   : "only " + show(numbers[returned]) + ".");
}

void require_found(const std::vector<int>& numbers, int blocks) {
    const int expected = static_cast<int>(std::ranges::max_element(numbers) - numbers.begin());
    DeviceArray values("values", numbers);
    const auto run = argmax(values, static_cast<int>(numbers.size()), blocks);

    REQUIRE_THAT(values, IsReadByKernels());
    REQUIRE_THAT(run, HasNo(Kind::barrier_divergence));
    {
        INFO(compared(numbers, expected, run.value));
        REQUIRE_THAT(run, Returns(expected));
    }
    REQUIRE_THAT(run, TakesAtMostSteps(200));
    REQUIRE_THAT(run, MakesNoMoreAtomicsThanWarps());
    REQUIRE_THAT(run, HasNo(Kind::leak));
}

/// Values below 50,000, and 50,000 itself at each of these places.
std::vector<int> peaks_at(int n, const std::vector<int>& places) {
    auto numbers = random_values(n, 1, 40'000);
    for (const int place : places) numbers[place] = 50'000;
    return numbers;
}

}  // namespace

TEST_CASE("the largest value is found wherever it lies", "[points=2]") {
    for (const int place : {700, 0, 255, 1023}) require_found(peaks_at(1024, {place}), 4);
    INFO(after_easy_values);
    require_found(distinct_ints(1024, INT_MIN, INT_MAX), 4);
    // These differ only in their last digits, and the largest is not the first.
    auto close = random_values(1024, INT_MAX - 50, INT_MAX - 1);
    close[777] = INT_MAX;
    require_found(close, 4);
}

TEST_CASE("any number of blocks serves any number of values", "[points=1]") {
    for (const int n : edge_sizes) {
        if (n != 0) require_found(peaks_at(n, {n - 1}), 3);
    }
    require_found(peaks_at(5000, {4321}), 1);
    require_found(peaks_at(5000, {4999}), 2);
    // More winners than the second kernel has threads, with the best among the last of them.
    require_found(peaks_at(66'000, {65'700}), 258);
    require_found(peaks_at(140'000, {139'999}), 1024);
}

TEST_CASE("negative values work too, down to INT_MIN", "[points=1]") {
    require_found(distinct_ints(1000, -9000, -1), 4);
    require_found(std::vector(100, INT_MIN), 2);
    auto lowest = std::vector(100, INT_MIN);
    ++lowest[70];
    require_found(lowest, 2);
}

TEST_CASE("the lowest index wins a tie, whatever the number of blocks", "[points=1]") {
    for (const int blocks : {1, 2, 3, 4}) {
        require_found(peaks_at(1000, {3, 130, 259, 514, 900}), blocks);
        require_found(peaks_at(1000, {300, 515, 556, 800}), blocks);
    }
    // Between lanes, warps, blocks and a thread's own turns, in either kernel.
    for (const int blocks : {3, 600}) require_found(std::vector(1000, 7), blocks);
    // With 256 threads a block, blocks 1 and 257 tie, and one thread of the second kernel sees
    // both.
    require_found(peaks_at(66'100, {300, 65'900}), 259);
    // The same, but the lower index is in the later block, since block 1 has a second turn.
    require_found(peaks_at(66'700, {65'900, 66'600}), 259);
    INFO(after_small_sizes);
    require_found(peaks_at(large_size, {40'000, (1 << 16) + 1}), 20);
}
