/// @file
/// Matchers for what a program printed or wrote, as text or as binary values.
#pragma once

#include <cctype>
#include <cstring>

#include "labkit/calls.hpp"
#include "labkit/matchers/expectation.hpp"
#include "labkit/matchers/tolerance.hpp"

namespace labkit {

/// A program's stdout, or one of its files.
struct Output {
    std::string name = "the output";
    std::string bytes;
    std::string
        problem;  ///< Why it could not be read, in words for the learner; empty if it could.
    /// @cond
    std::function<Output()> without_kernels;
    /// @endcond
};

/// The bytes of some values, for a binary input file.
template <typename T>
std::string bytes_of(const std::vector<T>& values) {
    return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

/// The whole values in a binary file, from a byte on.
template <typename T>
std::vector<T> values_in(std::string_view bytes, std::size_t offset = 0) {
    bytes.remove_prefix(std::min(offset, bytes.size()));
    std::vector<T> values(bytes.size() / sizeof(T));
    bytes.copy(reinterpret_cast<char*>(values.data()), values.size() * sizeof(T));
    return values;
}

/// Matches exactly these lines, in order. Spaces at the end of a line, and blank lines at the end
/// of the text, make no difference. A failure shows the first line that differs.
class HasText : public Catch::Matchers::MatcherGenericBase {
public:
    explicit HasText(std::string expected) : expected_(std::move(expected)) {}

    /// Compares each number by its value, and lets the spaces between words vary.
    HasText within(Tolerance tolerance) &&;
    /// Adds a sentence about the first difference. Lines and columns count from 0.
    HasText given(std::function<std::string(std::size_t line, std::size_t column)> explain) &&;

    Verdict verdict_on(const Output& output) const;
    bool match(const Output& output) const { return passes(verdict_on(output)); }
    bool match(const Run& run) const { return match(Output{.bytes = run.output}); }
    std::string describe() const override { return "has the expected text"; }

private:
    std::string expected_;
    std::optional<Tolerance> tolerance_;
    std::function<std::string(std::size_t, std::size_t)> explain_;
};

/// The same for a run's stdout: `REQUIRE_THAT(run, Prints("3\n"))`.
using Prints = HasText;

/// @cond
namespace detail {

/// Whether a binary output could be read, begins with the header, and has `size` more bytes.
Verdict judge_layout(const Output& output, const std::string& header, std::size_t size);

}  // namespace detail
/// @endcond

/// Matches a binary output that holds exactly these values, unless within() allows for rounding.
template <typename T>
class HasValues : public Catch::Matchers::MatcherGenericBase {
public:
    explicit HasValues(std::vector<T> expected) : expected_(std::move(expected)) {}

    /// Expects exactly these bytes before the values.
    HasValues after(std::string header) && {
        header_ = std::move(header);
        return std::move(*this);
    }

    /// It applies to whole numbers too, such as the levels of a picture.
    HasValues within(Tolerance tolerance) && {
        tolerance_ = tolerance;
        return std::move(*this);
    }

    /// Says what a value is, to open a sentence: "The red of pixel (3, 4)".
    HasValues named(std::function<std::string(std::size_t index)> name) && {
        name_ = std::move(name);
        return std::move(*this);
    }

    /// Leaves out values on which right answers can disagree by more than any tolerance.
    HasValues except(std::function<bool(std::size_t index)> is_free) && {
        is_free_ = std::move(is_free);
        return std::move(*this);
    }

    Verdict verdict_on(const Output& output) const {
        if (Verdict layout = detail::judge_layout(output, header_, expected_.size() * sizeof(T)))
            return layout;
        const std::vector<T> actual = values_in<T>(output.bytes, header_.size());
        std::vector<std::size_t> wrong;
        for (std::size_t at = 0; at < actual.size(); ++at) {
            const bool is_right = tolerance_ ? tolerance_->accepts(actual[at], expected_[at])
                                             : actual[at] == expected_[at];
            if (!is_right && !(is_free_ && is_free_(at))) wrong.push_back(at);
        }
        if (wrong.empty()) return std::nullopt;
        const std::size_t at = wrong.front();
        std::string message = name_ ? name_(at) : "Value " + show(at) + " of " + output.name;
        message[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(message[0])));
        message += " is " + show(actual[at]) + ", but should be " + show(expected_[at]) + ".";
        if (tolerance_) message += tolerance_->explain(actual[at], expected_[at]);
        if (wrong.size() > 1) {
            message += "\n" + show(wrong.size()) + " of the " + show(actual.size()) +
                       " values in " + output.name + " are wrong.";
        }
        return Failure{message};
    }

    bool match(const Output& output) const { return passes(verdict_on(output)); }
    std::string describe() const override { return "has the expected values"; }

private:
    std::vector<T> expected_;
    std::string header_;
    std::optional<Tolerance> tolerance_;
    std::function<std::string(std::size_t)> name_;
    std::function<bool(std::size_t)> is_free_;
};

/// Matches if the output is different when the program runs again, and its kernels do nothing.
/// Only the simulator can tell; on a GPU it always matches.
Expectation<Output> ComesFromKernels();

}  // namespace labkit
