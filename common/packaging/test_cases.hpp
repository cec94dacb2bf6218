/// @file
/// Finds the tests in the text of a Catch2 file.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cudalab::grading {

/// A `TEST_CASE`, with the comment above it.
struct TestText {
    std::string name;
    std::string tags;
    std::size_t start = 0;
    std::size_t end = 0;
};

/// In the order of the text. One whose body is never closed is left out.
std::vector<TestText> tests_in(std::string_view source);

}  // namespace cudalab::grading
