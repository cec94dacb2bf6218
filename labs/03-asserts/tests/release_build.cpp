#include <labkit/labkit.hpp>

using namespace labkit;

namespace {

const Kernel<const char*, int*, int> parse_digits("parse_digits");
const Scenario release{.story = "built with NDEBUG", .build = "release"};

/// The digit at `typo`, if there is one, is replaced by a letter, and its result may be anything.
void require_parsed(const Scenario& scenario, int n, std::optional<int> typo = {}) {
    auto expected = random_values(n, 0, 9);
    auto characters = each(expected, [](int digit) { return static_cast<char>('0' + digit); });
    if (typo) characters[*typo] = 'x';
    DeviceArray text("text", characters);
    DeviceArray<int> digits("digits", Unset{n});
    parse_digits.with(scenario).launch({blocks_for(n, 128), 128}, text, digits, n);
    if (typo) expected[*typo] = digits[*typo];
    REQUIRE_THAT(digits, Holds(expected).given([&](std::size_t i) {
        return "text[" + show(i) + "] is '" + characters[i] + "'";
    }));
    if (!typo) REQUIRE_THAT(digits, IsWrittenInParallel());
}

}  // namespace

TEST_CASE("the usual build parses digits, and stops at anything else") {
    require_parsed({}, 256);
    auto characters = random_values<char>(256, '0', '9');
    characters[200] = 'x';
    DeviceArray text("text", characters);
    DeviceArray<int> digits("digits", Unset{256});
    const auto kernel =
        parse_digits.with({.story = "with text[200] = 'x'", .expected = {Kind::assert_failed}});
    REQUIRE_THAT(kernel.launch({2, 128}, text, digits, 256), FailsAnAssert());
}

TEST_CASE("the release build still does the work", "[points=2]") {
    require_parsed(release, 256);
}

TEST_CASE("spare threads are harmless in both builds", "[points=2]") {
    for (const int n : {1000, 1, 33}) {
        require_parsed(release, n);
        require_parsed({}, n);
    }
}

TEST_CASE("the release build has its asserts switched off", "[points=1]") {
    require_parsed({.story = "built with NDEBUG, and with text[7] = 'x'", .build = "release"}, 256,
                   7);
}
