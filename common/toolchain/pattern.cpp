#include "toolchain/pattern.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <stdexcept>
#include <string>

namespace cudalab {
namespace {

const RE2& compiled_pattern(const char* expression) {
    static std::mutex one_at_a_time;
    static std::map<std::string, RE2> known;
    const std::scoped_lock lock(one_at_a_time);
    const RE2& pattern =
        known.try_emplace(expression, std::string("(?m)") + expression, RE2::Latin1).first->second;
    if (!pattern.ok()) throw std::logic_error("a bad pattern: " + pattern.error());
    return pattern;
}

std::optional<Pattern::Match> match_from(const RE2& pattern, std::string_view text,
                                         std::size_t start) {
    std::vector<re2::StringPiece> groups(pattern.NumberOfCapturingGroups() + 1);
    if (start > text.size() || !pattern.Match(text, start, text.size(), RE2::UNANCHORED,
                                              groups.data(), static_cast<int>(groups.size())))
        return std::nullopt;
    return Pattern::Match(groups.begin(), groups.end());
}

}  // namespace

bool Pattern::is_all_of(std::string_view text) const {
    return RE2::FullMatch(text, compiled_pattern(expression_));
}

std::optional<Pattern::Match> Pattern::first_in(std::string_view text) const {
    return match_from(compiled_pattern(expression_), text, 0);
}

std::vector<Pattern::Match> Pattern::all_in(std::string_view text) const {
    const RE2& pattern = compiled_pattern(expression_);
    std::vector<Match> matches;
    for (std::size_t start = 0; const auto match = match_from(pattern, text, start);) {
        const std::string_view whole = matches.emplace_back(*match).front();
        start = whole.data() - text.data() + std::max<std::size_t>(whole.size(), 1);
    }
    return matches;
}

std::string Pattern::replaced_in(std::string text, const char* replacement) const {
    RE2::GlobalReplace(&text, compiled_pattern(expression_), replacement);
    return text;
}

}  // namespace cudalab
