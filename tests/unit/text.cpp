#include "report/text.hpp"

#include <catch2/catch_test_macros.hpp>

using namespace cudalab::report;

TEST_CASE("text wraps at 80 columns, under its label") {
    const std::string long_word(70, 'a');
    CHECK(wrapped(long_word + " bbb cc", "Test: ") == "Test: " + long_word + " bbb\n      cc\n");
    CHECK(wrapped(long_word + " (3, 1) c", "Test: ") ==
          "Test: " + long_word + "\n      (3, 1) c\n");
    CHECK(wrapped(long_word + long_word + " b\nc") ==
          "  " + long_word + long_word + "\n  b\n  c\n");
}

TEST_CASE("control characters cannot reach the terminal") {
    CHECK(printable("a\x1b[2J\r\té\n") == "a?[2J?    é\n");
}
