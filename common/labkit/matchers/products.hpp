/// @file
/// The expected value of a matrix product, and how far rounding can take a right answer from it.
#pragma once

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "labkit/matchers/values.hpp"

namespace labkit {

/// A row-major matrix that was computed in `double`.
struct MatrixProduct {
    std::vector<float> values;
    int columns = 0;
    /// Allows for float sums of the terms in any order, fused or not, and rounded or truncated.
    Tolerance rounding;
};

/// The product of two row-major matrices, where `left` has `k` columns and `right` has `k` rows.
inline MatrixProduct product_of(const std::vector<float>& left, const std::vector<float>& right,
                                int k) {
    const std::size_t rows = left.size() / k;
    const std::size_t columns = right.size() / k;
    MatrixProduct product{.columns = static_cast<int>(columns)};
    double largest_sum = 0;
    for (std::size_t row = 0; row < rows; ++row) {
        for (std::size_t column = 0; column < columns; ++column) {
            double sum = 0;
            double magnitudes = 0;
            for (int i = 0; i < k; ++i) {
                const double term = double{left[row * k + i]} * right[i * columns + column];
                sum += term;
                magnitudes += std::abs(term);
            }
            product.values.push_back(static_cast<float>(sum));
            largest_sum = std::max(largest_sum, magnitudes);
        }
    }
    product.rounding.absolute = (k + 1) * largest_sum * FLT_EPSILON;
    return product;
}

/// Matches an array that holds the product of the arrays `a` and `b`.
/// @param afterwards What else was done to each element, to end the sentence that explains it.
inline Holds<float> HoldsProduct(const MatrixProduct& product, const std::string& afterwards = "") {
    const std::size_t columns = product.columns;
    return Holds(product.values)
        .within(product.rounding)
        .in_rows_of(columns)
        .given([=](std::size_t at) {
            return "that is row " + show(at / columns) + " of a times column " +
                   show(at % columns) + " of b" + afterwards;
        });
}

}  // namespace labkit
