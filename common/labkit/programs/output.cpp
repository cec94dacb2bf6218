#include "labkit/programs/output.hpp"

#include <fmt/format.h>

#include <charconv>

#include "simulator/wording.hpp"

namespace labkit {
namespace {

using cudalab::capitalised;
using cudalab::counted;

constexpr std::string_view spaces = " \t\r";

std::string_view without_end(std::string_view text, std::string_view letters) {
    return text.substr(0, text.find_last_not_of(letters) + 1);
}

/// Takes the first line off a text. A program may write millions, so they are never all held.
std::string_view take_line(std::string_view& text) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    return without_end(line, spaces);
}

std::size_t lines_in(std::string_view text) {
    return text.empty() ? 0 : std::ranges::count(text, '\n') + 1;
}

/// Where two lines first differ, as a column of each.
struct Difference {
    std::size_t actual = 0;
    std::size_t expected = 0;
    std::string gap;  ///< See Tolerance::explain.
};

/// Reads a number, if one starts at `at` and is not part of a name, and moves past it.
std::optional<double> take_number(std::string_view line, std::size_t& at) {
    if (at > 0 &&
        (std::isalpha(static_cast<unsigned char>(line[at - 1])) != 0 || line[at - 1] == '_'))
        return std::nullopt;
    double value = 0;
    const auto [end, error] = std::from_chars(line.data() + at, line.data() + line.size(), value);
    if (error != std::errc()) return std::nullopt;
    at = end - line.data();
    return value;
}

std::optional<Difference> compare_numbers(std::string_view actual, std::string_view expected,
                                          const Tolerance& tolerance) {
    for (Difference at;;) {
        const Difference before = at;
        at.actual = std::min(actual.find_first_not_of(spaces, at.actual), actual.size());
        at.expected = std::min(expected.find_first_not_of(spaces, at.expected), expected.size());
        if (at.actual == actual.size() && at.expected == expected.size()) return std::nullopt;
        if (at.actual == actual.size() || at.expected == expected.size()) return at;

        Difference next = at;
        const std::optional<double> wanted = take_number(expected, next.expected);
        if (wanted) {
            // A right-aligned number may have a space before it, or none.
            const std::optional<double> found = take_number(actual, next.actual);
            if (found) at.gap = tolerance.explain(*found, *wanted);
            if (!found || !tolerance.accepts(*found, *wanted)) return at;
        } else if (actual[next.actual++] != expected[next.expected++] ||
                   (before.expected != 0 &&
                    (at.actual == before.actual) != (at.expected == before.expected))) {
            return at;
        }
        at = next;
    }
}

std::optional<Difference> compare_letters(std::string_view actual, std::string_view expected) {
    if (actual == expected) return std::nullopt;
    const std::size_t column = std::ranges::mismatch(actual, expected).in1 - actual.begin();
    return Difference{column, column};
}

/// The part of a line that fits a terminal, around a column.
std::string excerpt(std::string_view line, std::size_t column) {
    constexpr std::size_t width = 64;
    const std::size_t start = column < width ? 0 : column - width / 2;
    return fmt::format("{}{:?}{}", start == 0 ? "" : "...", line.substr(start, width),
                       line.size() > start + width ? "..." : "");
}

}  // namespace

HasText HasText::within(Tolerance tolerance) && {
    tolerance_ = tolerance;
    return std::move(*this);
}

HasText HasText::given(std::function<std::string(std::size_t, std::size_t)> explain) && {
    explain_ = std::move(explain);
    return std::move(*this);
}

Verdict HasText::verdict_on(const Output& output) const {
    if (!output.problem.empty()) return Failure{output.problem};
    std::string_view actual = without_end(output.bytes, " \t\r\n");
    std::string_view expected = without_end(expected_, " \t\r\n");
    const std::string lengths =
        fmt::format("{} has {}, but should have {}.",
                    output.name.starts_with("the ") ? capitalised(output.name) : output.name,
                    counted(lines_in(actual), "line"), lines_in(expected));
    for (std::size_t line = 0; !actual.empty() || !expected.empty(); ++line) {
        if (actual.empty())
            return Failure{fmt::format("{}\nThe first that is missing is {}.", lengths,
                                       excerpt(take_line(expected), 0))};
        if (expected.empty())
            return Failure{fmt::format("{}\nThe first extra one is {}.", lengths,
                                       excerpt(take_line(actual), 0))};
        const std::string_view found = take_line(actual);
        const std::string_view wanted = take_line(expected);
        const std::optional<Difference> difference =
            tolerance_ ? compare_numbers(found, wanted, *tolerance_)
                       : compare_letters(found, wanted);
        if (!difference) continue;
        const std::string reason = explain_ ? explain_(line, difference->expected) : "";
        return Failure{
            fmt::format("Line {} of {} is wrong at column {}. It is\n{}\nbut should be\n{}{}{}{}",
                        line + 1, output.name, difference->actual + 1,
                        excerpt(found, difference->actual), excerpt(wanted, difference->expected),
                        difference->gap, reason.empty() ? "" : "\n", reason)};
    }
    return std::nullopt;
}

Verdict detail::judge_layout(const Output& output, const std::string& header, std::size_t size) {
    if (!output.problem.empty()) return Failure{output.problem};
    if (output.bytes.size() != header.size() + size) {
        return Failure{fmt::format("There are {} in {}, but there should be {}.",
                                   counted(output.bytes.size(), "byte"), output.name,
                                   header.size() + size)};
    }
    const auto [wanted, found] = std::ranges::mismatch(header, output.bytes);
    if (wanted == header.end()) return std::nullopt;
    return Failure{fmt::format(
        "Byte {} of {}, in its header, is {}, but should be {}.", wanted - header.begin(),
        output.name, static_cast<unsigned char>(*found), static_cast<unsigned char>(*wanted))};
}

Expectation<Output> ComesFromKernels() {
    return {"comes from kernels", [](const Output& output) -> Verdict {
                if (!output.problem.empty()) return Failure{output.problem};
                if (!on_simulator()) return std::nullopt;
                const Output idle = output.without_kernels();
                if (!idle.problem.empty() || idle.bytes != output.bytes) return std::nullopt;
                return Failure{fmt::format(
                    "When no kernel does anything, {} still comes out the same.\nThe work must be "
                    "done by a kernel, not by the host.",
                    output.name)};
            }};
}

}  // namespace labkit
