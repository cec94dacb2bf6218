/// @file
/// Matchers for what an array holds, and for which threads did the work.
#pragma once

#include "labkit/arrays.hpp"
#include "labkit/matchers/expectation.hpp"
#include "labkit/matchers/tolerance.hpp"
#include "labkit/show.hpp"

namespace labkit {

/// @cond
namespace detail {

struct WrongElement {
    std::size_t index;
    std::string actual;
    std::string expected;
    std::string input;
    bool unchanged;
    std::size_t wrong_count;
    std::size_t row_length;
    std::string gap = {};  ///< A line on how far outside its Tolerance it is.
};

Failure explain(const UntypedArray& array, const WrongElement& wrong);

/// Passes a comparison on to the page, and returns its map for the terminal.
/// @param describe Gives a wrong element's value and the expected one.
cudalab::worker::ElementMap illustrate(
    const UntypedArray& array, const std::vector<std::size_t>& wrong, std::size_t row_length,
    const std::function<cudalab::worker::Judgement::Example(std::size_t)>& describe);

}  // namespace detail
/// @endcond

/// Matches an array whose elements are exactly these, unless within() allows for rounding.
/// Without that, NaN matches nothing.
///
/// A failure names the first wrong element, its input, and the thread that wrote it.
template <typename T>
class Holds : public Catch::Matchers::MatcherGenericBase {
public:
    explicit Holds(std::vector<T> expected) : expected_(std::move(expected)) {}

    /// Says what an element is computed from: a clause such as "3 of the values are 7".
    /// Without this, its input is taken to be its own initial value.
    Holds given(std::function<std::string(std::size_t index)> describe_input) && {
        describe_input_ = std::move(describe_input);
        return std::move(*this);
    }

    /// Says that each element is computed from the same element of another array.
    template <typename U>
    Holds given(const Array<U>& input) && {
        return std::move(*this).given([&input](std::size_t index) {
            return input.name() + "[" + show(index) + "] is " +
                   show(input.initial_values().at(index));
        });
    }

    /// Allows for rounding: `Holds(sums).within({.absolute = 1e-6, .relative = 1e-5})`.
    Holds within(Tolerance tolerance) &&
        requires std::is_floating_point_v<T>
    {
        tolerance_ = tolerance;
        return std::move(*this);
    }

    /// Names elements by x and y as well.
    Holds in_rows_of(std::size_t length) && {
        row_length_ = length;
        return std::move(*this);
    }

    bool match(const Array<T>& array) const {
        const std::vector<T> actual = array.values();
        if (actual.size() != expected_.size())
            throw std::invalid_argument("Holds was given the wrong number of values");
        std::vector<std::size_t> wrong;
        for (std::size_t index = 0; index < actual.size(); ++index) {
            // As a float, the poison is so near to 0 that a tolerance would accept it.
            const bool is_unset = !array.has_initial_values() && array.is_unchanged(index);
            if (is_unset ? actual[index] != expected_[index]
                         : !is_right(actual[index], expected_[index]))
                wrong.push_back(index);
        }
        const std::size_t row_length = row_length_ != 0 ? row_length_ : array.row_length();
        cudalab::worker::ElementMap map =
            detail::illustrate(array, wrong, row_length, [&](std::size_t index) {
                return cudalab::worker::Judgement::Example{index, show(actual[index]),
                                                           show(expected_[index])};
            });
        if (wrong.empty()) return true;

        const std::size_t index = wrong.front();
        const T initial = array.initial_values()[index];
        std::string input = array.has_initial_values() ? "it started as " + show(initial) : "";
        if (describe_input_) input = describe_input_(index);
        Failure failure =
            detail::explain(array, {index, show(actual[index]), show(expected_[index]), input,
                                    actual[index] == initial, wrong.size(), row_length,
                                    gap(actual[index], expected_[index])});
        failure.map = std::move(map);
        return passes(std::move(failure));
    }

    std::string describe() const override { return "holds the expected values"; }

private:
    bool is_right(T actual, T expected) const {
        if constexpr (std::is_floating_point_v<T>) {
            if (tolerance_) return tolerance_->accepts(actual, expected);
        }
        return actual == expected;
    }

    std::string gap(T actual, T expected) const {
        if constexpr (std::is_floating_point_v<T>) {
            if (tolerance_) return tolerance_->explain(actual, expected);
        }
        return "";
    }

    std::vector<T> expected_;
    std::optional<Tolerance> tolerance_;
    std::function<std::string(std::size_t)> describe_input_;
    std::size_t row_length_ = 0;
};

/// For Holds::given: the same reason for every element.
inline auto because(std::string reason) {
    return [reason = std::move(reason)](std::size_t /*index*/) { return reason; };
}

/// For results that may be any of several: matches if the test found an element acceptable, and
/// otherwise explains it as Holds would.
class HasAt : public Catch::Matchers::MatcherGenericBase {
public:
    /// @param index The element.
    /// @param acceptable The test's own judgement of it.
    /// @param expected What would have been acceptable, in words.
    HasAt(std::size_t index, bool acceptable, std::string expected)
        : index_(index), acceptable_(acceptable), expected_(std::move(expected)) {}

    template <typename T>
    bool match(const Array<T>& array) const {
        if (acceptable_) return true;
        const bool unchanged = array[index_] == array.initial_values()[index_];
        return passes(
            detail::explain(array, {index_, show(array[index_]), expected_, "", unchanged, 1, 0}));
    }

    std::string describe() const override { return "has " + expected_; }

private:
    std::size_t index_;
    bool acceptable_;
    std::string expected_;
};

/// Matches if kernels wrote every element, and no thread wrote more than `share` of them.
/// Only the simulator can tell; on a GPU it always matches.
Expectation<UntypedArray> IsWrittenInParallel(std::size_t share = 1);

/// Matches if no thread was the last to read more than `share` elements.
/// Only the simulator can tell; on a GPU it always matches.
Expectation<UntypedArray> IsReadInParallel(std::size_t share = 1);

}  // namespace labkit
