/// @file
/// The kind of Catch2 matcher that the kit uses: one that explains a failure to the learner.
#pragma once

#include <catch2/matchers/catch_matchers_templated.hpp>
#include <functional>

#include "worker/job.hpp"

namespace labkit {

using cudalab::worker::Failure;

/// Nothing, or why the subject falls short.
using Verdict = std::optional<Failure>;

/// Hands a verdict's explanation to the assertion that is being evaluated.
/// @return Whether there was nothing to explain.
bool passes(Verdict verdict);

/// The failure of a count that is above its budget. Thresholds can give it part of the marks.
Failure over_budget(Failure failure, double count, double budget);

/// A matcher made from a function that returns a Verdict.
template <typename Subject>
class Expectation : public Catch::Matchers::MatcherGenericBase {
public:
    Expectation(std::string description, std::function<Verdict(const Subject&)> judge)
        : description_(std::move(description)), judge_(std::move(judge)) {}

    /// For a matcher that is built on this one.
    Verdict verdict_on(const Subject& subject) const { return judge_(subject); }
    bool match(const Subject& subject) const { return passes(judge_(subject)); }
    std::string describe() const override { return description_; }

private:
    std::string description_;
    std::function<Verdict(const Subject&)> judge_;
};

}  // namespace labkit
