/// @file
/// How far rounding may take a floating-point result from the expected value.
#pragma once

#include <string>

namespace labkit {

/// Accepts a value within `absolute + relative * |expected|` of the expected one.
/// NaN matches only NaN, and an infinity only the same infinity.
struct Tolerance {
    double absolute = 0;
    double relative = 0;

    bool accepts(double actual, double expected) const;

    /// A further line for the message about a value that is not accepted, with its line break.
    std::string explain(double actual, double expected) const;
};

}  // namespace labkit
