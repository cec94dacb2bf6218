/// @file
/// Regular expressions, matched by RE2 in time that is linear in the text.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cudalab {

/// It matches bytes, so the text need not be valid UTF-8. `^` and `$` match at every line.
class Pattern {
public:
    /// Views of the text: the whole match, and then each group. One that took no part is empty.
    using Match = std::vector<std::string_view>;

    /// @param expression In RE2's syntax. It is compiled once, when it is first used.
    constexpr Pattern(const char* expression) : expression_(expression) {}

    bool is_in(std::string_view text) const { return first_in(text).has_value(); }
    bool is_all_of(std::string_view text) const;
    std::optional<Match> first_in(std::string_view text) const;
    std::vector<Match> all_in(std::string_view text) const;
    /// @param replacement For each match. `\1` stands for its first group.
    std::string replaced_in(std::string text, const char* replacement) const;

private:
    const char* expression_;
};

}  // namespace cudalab
