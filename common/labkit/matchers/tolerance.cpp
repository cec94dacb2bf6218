#include "labkit/matchers/tolerance.hpp"

#include <fmt/format.h>

#include <cmath>
#include <stdexcept>

namespace labkit {
namespace {

double allowance(const Tolerance& tolerance, double expected) {
    return tolerance.absolute + tolerance.relative * std::abs(expected);
}

}  // namespace

bool Tolerance::accepts(double actual, double expected) const {
    if (absolute < 0 || relative < 0 || std::isnan(absolute + relative))
        throw std::invalid_argument("a tolerance must be 0 or more");
    if (std::isnan(expected)) return std::isnan(actual);
    if (!std::isfinite(expected) || !std::isfinite(actual)) return actual == expected;
    return std::abs(actual - expected) <= allowance(*this, expected);
}

std::string Tolerance::explain(double actual, double expected) const {
    if (!std::isfinite(expected)) return "";
    if (std::isnan(actual))
        return "\nnan means \"not a number\". It comes from 0 / 0, inf - inf and the like.";
    if (std::isinf(actual))
        return "\ninf means infinity. It comes from an overflow, or from a division by 0.";
    return fmt::format("\nThe difference is {:.6g}, and the tolerance for rounding is {:.3g}.",
                       std::abs(actual - expected), allowance(*this, expected));
}

}  // namespace labkit
