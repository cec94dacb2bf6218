#include "packaging/test_cases.hpp"

#include <optional>

#include "toolchain/tokens.hpp"

namespace cudalab::grading {
namespace {

std::string unquoted(std::string_view literal) {
    std::string text;
    for (std::size_t at = 1; at + 1 < literal.size(); ++at)
        text += literal[literal[at] == '\\' ? ++at : at];
    return text;
}

/// Takes the arguments and the body that follow the word `TEST_CASE`.
std::optional<TestText> take_test(std::string_view& rest) {
    TestText test;
    std::string* argument = &test.name;
    for (int depth = 0; !rest.empty();) {
        const std::string_view token = take_token(rest).text;
        if (depth == 0 && token.starts_with('"')) *argument += unquoted(token);
        if (depth == 0 && token == ",") argument = &test.tags;
        if (token == "{") ++depth;
        if (token == "}" && --depth == 0) return test;
    }
    return std::nullopt;
}

}  // namespace

std::vector<TestText> tests_in(std::string_view source) {
    std::vector<TestText> tests;
    std::size_t after_code = 0;
    for (std::string_view rest = source; !rest.empty();) {
        const Token token = take_token(rest);
        if (token.is_blank()) continue;
        const std::optional<TestText> test =
            token.text == "TEST_CASE" ? take_test(rest) : std::nullopt;
        const std::size_t end = source.size() - rest.size();
        if (test) tests.push_back({test->name, test->tags, after_code, end});
        after_code = end;
    }
    return tests;
}

}  // namespace cudalab::grading
