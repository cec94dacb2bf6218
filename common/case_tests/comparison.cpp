#include "case_tests/comparison.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <sstream>

namespace labkit {
namespace {

using cudalab::Case;

std::string without_ignored_lines(const Case& one, const std::string& text) {
    std::string kept;
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) {
        const auto is_in_line = [&](const std::string& part) {
            return line.find(part) != std::string::npos;
        };
        if (std::ranges::none_of(one.ignore_lines_with, is_in_line)) (kept += line) += '\n';
    }
    return kept;
}

template <typename Matcher>
Verdict verdict_within(const Case& one, Matcher matcher, const Output& actual) {
    if (!one.tolerance) return matcher.verdict_on(actual);
    return std::move(matcher)
        .within({one.tolerance->absolute, one.tolerance->relative})
        .verdict_on(actual);
}

Verdict compare_text(const Case& one, std::string expected, Output actual) {
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    if (expected.starts_with(byte_order_mark)) expected.erase(0, byte_order_mark.size());
    if (one.ignore_lines_with.empty()) return verdict_within(one, HasText(expected), actual);

    actual.bytes = without_ignored_lines(one, actual.bytes);
    Verdict verdict = verdict_within(one, HasText(without_ignored_lines(one, expected)), actual);
    if (verdict && actual.problem.empty()) {
        verdict->message += fmt::format("\nLines that hold {:?} are not compared or counted.",
                                        fmt::join(one.ignore_lines_with, " or "));
    }
    return verdict;
}

template <typename T>
Verdict compare_values(const Case& one, const std::string& expected, const Output& actual) {
    std::size_t header = 0;
    for (int line = 0; line < one.header_lines; ++line)
        header = std::min(expected.find('\n', header), expected.size()) + 1;
    header += one.header_bytes;
    if (header > expected.size() || (expected.size() - header) % sizeof(T) != 0) {
        throw std::invalid_argument(
            fmt::format("{} has {} bytes, which is not a header of {} and values of {} each.",
                        one.expected, expected.size(), header, sizeof(T)));
    }
    return verdict_within(
        one, HasValues(values_in<T>(expected, header)).after(expected.substr(0, header)), actual);
}

Case::Values kind_of_values(const Case& one, const std::string& expected) {
    const bool has_nul = expected.find('\0') != std::string::npos;
    const bool is_utf16 = expected.starts_with("\xFF\xFE") || expected.starts_with("\xFE\xFF");
    if (one.values.value_or(Case::Values::text) != Case::Values::text || !has_nul)
        return one.values.value_or(Case::Values::text);
    if (!one.values && !one.tolerance && one.ignore_lines_with.empty() && !is_utf16)
        return Case::Values::uint8;
    throw std::invalid_argument(fmt::format(
        "{} is binary or UTF-16. Name its 'values' in the cases file, or save it as UTF-8.",
        one.expected));
}

}  // namespace

Verdict compare(const Case& one, std::string expected, Output actual) {
    switch (kind_of_values(one, expected)) {
        case Case::Values::uint8: return compare_values<std::uint8_t>(one, expected, actual);
        case Case::Values::int32: return compare_values<std::int32_t>(one, expected, actual);
        case Case::Values::float32: return compare_values<float>(one, expected, actual);
        case Case::Values::float64: return compare_values<double>(one, expected, actual);
        default: return compare_text(one, std::move(expected), std::move(actual));
    }
}

bool are_alike(const Case& one, const Output& first, const Output& second) {
    return first.problem == second.problem &&
           without_ignored_lines(one, first.bytes) == without_ignored_lines(one, second.bytes);
}

}  // namespace labkit
