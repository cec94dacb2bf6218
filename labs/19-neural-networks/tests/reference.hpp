/// @file
/// The layers of lab 19 as plain loops in double. Tests take their expected values from here.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace reference {

/// A matrix, row after row.
using Values = std::vector<double>;

inline Values softmax(Values matrix, std::size_t columns) {
    for (std::size_t start = 0; start < matrix.size(); start += columns) {
        double* row = &matrix[start];
        const double largest = *std::max_element(row, row + columns);
        double sum = 0;
        for (std::size_t i = 0; i < columns; ++i) {
            row[i] = std::exp(row[i] - largest);
            sum += row[i];
        }
        for (std::size_t i = 0; i < columns; ++i) row[i] /= sum;
    }
    return matrix;
}

struct Moments {
    double mean = 0;
    double variance = 0;
};

inline Moments moments_of(const double* row, std::size_t columns) {
    const auto count = static_cast<double>(columns);
    double sum = 0;
    for (std::size_t i = 0; i < columns; ++i) sum += row[i];
    const double mean = sum / count;
    double squares = 0;
    for (std::size_t i = 0; i < columns; ++i) squares += (row[i] - mean) * (row[i] - mean);
    return {mean, squares / count};
}

inline Values layer_norm(Values matrix, const Values& gain, const Values& bias, double epsilon) {
    for (std::size_t start = 0; start < matrix.size(); start += gain.size()) {
        double* row = &matrix[start];
        const auto [mean, variance] = moments_of(row, gain.size());
        for (std::size_t i = 0; i < gain.size(); ++i)
            row[i] = (row[i] - mean) / std::sqrt(variance + epsilon) * gain[i] + bias[i];
    }
    return matrix;
}

inline Values bias_gelu(Values matrix, const Values& bias) {
    for (std::size_t at = 0; at < matrix.size(); ++at) {
        const double x = matrix[at] + bias[at % bias.size()];
        matrix[at] = x / 2 * (1 + std::erf(x / std::sqrt(2.0)));
    }
    return matrix;
}

struct Heads {
    std::size_t count;
    std::size_t size;
};

/// One head of one query, which sees the first `visible` keys.
/// @param q Points at that head's part of the query's row.
/// @param k, v Point at its part of their first rows.
inline Values attend(const double* q, const double* k, const double* v, Heads heads,
                     std::size_t visible, double scale) {
    const std::size_t width = heads.count * heads.size;
    Values scores(visible);
    for (std::size_t key = 0; key < visible; ++key) {
        for (std::size_t i = 0; i < heads.size; ++i) scores[key] += q[i] * k[key * width + i];
        scores[key] *= scale;
    }
    const Values weights = softmax(scores, visible);
    Values result(heads.size);
    for (std::size_t key = 0; key < visible; ++key) {
        for (std::size_t i = 0; i < heads.size; ++i) result[i] += weights[key] * v[key * width + i];
    }
    return result;
}

/// Causal attention, in which the queries are those of the last positions.
inline Values attention(const Values& q, const Values& k, const Values& v, Heads heads) {
    const std::size_t width = heads.count * heads.size;
    const double scale = 1 / std::sqrt(static_cast<double>(heads.size));
    Values out;
    for (std::size_t at = 0; at < q.size(); at += heads.size) {
        const std::size_t position = (k.size() - q.size() + at) / width;
        const Values part =
            attend(&q[at], &k[at % width], &v[at % width], heads, position + 1, scale);
        out.insert(out.end(), part.begin(), part.end());
    }
    return out;
}

}  // namespace reference
