#include <bit>
#include <climits>
#include <labkit/labkit.hpp>
#include <labkit/matchers/workload.hpp>

using namespace labkit;

namespace {

const Kernel<const int*, int, int, unsigned*> mark_above("mark_above");

std::string wrong_bit(const std::vector<int>& numbers, int limit, int i) {
    const std::string bit = "Its bit " + show(i % 32);
    const std::string value = "values[" + show(i) + "]";
    if (i >= std::ssize(numbers)) return bit + " is 1, but " + value + " is past the end";
    const bool above = numbers[i] > limit;
    return bit + (above ? " is 0, but " : " is 1, but ") + value + " is " + show(numbers[i]) +
           (above ? ", which is above " : ", which is not above ") + show(limit);
}

void require_marked(const std::vector<int>& numbers, int limit, int threads) {
    const int n = static_cast<int>(numbers.size());
    std::vector<unsigned> expected((n + 31) / 32);
    for (int i = 0; i < n; ++i) expected[i / 32] |= (numbers[i] > limit ? 1U : 0U) << i % 32;
    DeviceArray values("values", numbers);
    DeviceArray<unsigned> words("words", Unset{(n + 31) / 32});
    const Run run = mark_above.launch({blocks_for(n, threads), threads}, values, n, limit, words);

    REQUIRE_THAT(words, Holds(expected).given([&](std::size_t word) {
        const int first = static_cast<int>(word) * 32;
        std::string reason = "it is for values[" + show(first) + "] to values[" +
                             show(std::min(first + 32, n) - 1) + "]";
        if (words[word] == words.initial_values()[word]) return reason;
        const int i = first + std::countr_zero(words[word] ^ expected[word]);
        return reason + ".\n" + wrong_bit(numbers, limit, i);
    }));
    REQUIRE_THAT(values, IsReadInParallel());
    REQUIRE_THAT(run, MakesNoAtomics());
    REQUIRE_THAT(run, UsesNoSharedMemory());
    REQUIRE_THAT(run, HasNo(Kind::global_race));
}

}  // namespace

TEST_CASE("each warp's votes become one word", "[points=2]") {
    require_marked(random_values(256, 0, 9), 4, 128);
    require_marked(random_values(192, 0, 9), 4, 96);
    INFO(after_easy_values);
    for (const int limit : {INT_MIN, -1, INT_MAX}) require_marked(full_range(64), limit, 64);
    require_marked(full_range(64, INT_MAX - 9, INT_MAX), INT_MAX - 5, 64);
}

TEST_CASE("a word is stored when all vote no, and when all vote yes", "[points=1]") {
    require_marked(distinct_ints(64, 1, 100), 100, 64);
    require_marked(distinct_ints(64, 1, 100), 0, 32);
}

TEST_CASE("lanes past the end set no bits, and store no words", "[points=1]") {
    require_marked(random_values(40, -9, -1), -5, 128);
    for (const int n : edge_sizes) require_marked(random_values(n, -9, -1), -5, 128);
    // Only INT_MIN could stand in for a missing value here.
    require_marked(full_range(40), INT_MIN, 64);
    INFO(after_small_sizes);
    require_marked(random_values(large_size, -9, -1), -5, 1024);
}
