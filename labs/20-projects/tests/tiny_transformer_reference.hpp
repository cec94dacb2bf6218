/// @file
/// The model of tiny_transformer as plain loops in double, with no cache, and its file.
#pragma once

#include <cmath>
#include <labkit/labkit.hpp>
#include <labkit/programs/program.hpp>
#include <numeric>

namespace language {

/// A matrix, row after row.
using Values = std::vector<double>;

inline void apply_softmax(double* first, double* last) {
    const double largest = *std::max_element(first, last);
    std::for_each(first, last, [&](double& value) { value = std::exp(value - largest); });
    const double sum = std::accumulate(first, last, 0.0);
    std::for_each(first, last, [&](double& value) { value /= sum; });
}

inline Values layer_norm(Values rows, const Values& gain, const Values& bias) {
    const auto width = static_cast<double>(gain.size());
    for (std::size_t start = 0; start < rows.size(); start += gain.size()) {
        double* row = &rows[start];
        const double mean = std::accumulate(row, row + gain.size(), 0.0) / width;
        for (std::size_t i = 0; i < gain.size(); ++i) row[i] -= mean;
        const double variance = std::inner_product(row, row + gain.size(), row, 0.0) / width;
        for (std::size_t i = 0; i < gain.size(); ++i)
            row[i] = row[i] / std::sqrt(variance + 1e-5) * gain[i] + bias[i];
    }
    return rows;
}

inline Values bias_gelu(Values rows, const Values& bias) {
    for (std::size_t at = 0; at < rows.size(); ++at) {
        const double x = rows[at] + bias[at % bias.size()];
        rows[at] = x / 2 * (1 + std::erf(x / std::sqrt(2.0)));
    }
    return rows;
}

inline Values attention(const Values& q, const Values& k, const Values& v, std::size_t width,
                        std::size_t head_size) {
    Values out(q.size());
    for (std::size_t head = 0; head < q.size(); head += head_size) {
        Values scores;
        for (std::size_t key = head % width; key <= head; key += width) {
            scores.push_back(std::inner_product(&q[head], &q[head] + head_size, &k[key], 0.0) /
                             std::sqrt(static_cast<double>(head_size)));
        }
        apply_softmax(scores.data(), scores.data() + scores.size());
        for (std::size_t row = 0; row < scores.size(); ++row) {
            for (std::size_t i = 0; i < head_size; ++i)
                out[head + i] += scores[row] * v[row * width + head % width + i];
        }
    }
    return out;
}

struct Sizes {
    int vocabulary;
    int context;
    int width;
    int heads;
    int hidden;
    int layers;
};

/// What the reference can get wrong on purpose, to recognise an answer's mistake.
enum class Slip : std::uint8_t {
    none,
    no_attention_residual,
    no_feed_forward_residual,
    no_residuals,
    no_positions,
    positions_restart,
};

struct Model {
    Sizes sizes;
    std::string alphabet;
    std::vector<float> weights;

    static Model from_file(const std::string& bytes) {
        constexpr std::size_t header_bytes = 32;
        const std::vector<int> header = labkit::values_in<int>(bytes.substr(0, header_bytes), 8);
        const Sizes sizes{header[0], header[1], header[2], header[3], header[4], header[5]};
        return {sizes, bytes.substr(header_bytes, sizes.vocabulary),
                labkit::values_in<float>(bytes, header_bytes + sizes.vocabulary)};
    }

    /// Each product keeps the size of its input, so that every step shows in the result.
    static Model at_random(Sizes sizes) {
        Model model{sizes};
        for (int token = 0; token < sizes.vocabulary; ++token)
            model.alphabet += static_cast<char>('z' - token);
        const auto add = [&](int count, double low, double high) {
            const std::vector<float> values = labkit::random_fractions(count, low, high);
            model.weights.insert(model.weights.end(), values.begin(), values.end());
        };
        const auto add_matrix = [&](int rows, int columns) {
            add(rows * columns, -std::sqrt(3.0 / rows), std::sqrt(3.0 / rows));
        };
        const auto add_norm = [&] {
            add(sizes.width, 0.5, 1.5);
            add(sizes.width, -0.5, 0.5);
        };
        add((sizes.vocabulary + sizes.context) * sizes.width, -1, 1);
        for (int layer = 0; layer < sizes.layers; ++layer) {
            add_norm();
            for (int matrix = 0; matrix < 4; ++matrix) add_matrix(sizes.width, sizes.width);
            add_norm();
            add_matrix(sizes.width, sizes.hidden);
            add(sizes.hidden, -0.5, 0.5);
            add_matrix(sizes.hidden, sizes.width);
        }
        add_norm();
        add_matrix(sizes.width, sizes.vocabulary);
        return model;
    }

    std::string file() const {
        return "TINY" + labkit::bytes_of(std::vector{1}) + labkit::bytes_of(std::vector{sizes}) +
               alphabet + labkit::bytes_of(weights);
    }

    /// A row of probabilities for what follows the prompt, and one for each later character.
    Values predict(const std::string& text, std::size_t prompt_length,
                   Slip slip = Slip::none) const {
        const std::size_t width = sizes.width;
        const float* next = weights.data();
        const auto take = [&](std::size_t count) {
            next += count;
            return Values(next - count, next);
        };
        const auto normalised = [&](const Values& rows) {
            const Values gain = take(width);
            return layer_norm(rows, gain, take(width));
        };
        const auto times_matrix = [&](const Values& rows, std::size_t n) {
            const std::size_t k = rows.size() / text.size();
            const Values matrix = take(k * n);
            Values product(text.size() * n);
            for (std::size_t at = 0; at < rows.size(); ++at) {
                double* sums = &product[at / k * n];
                const double* factors = &matrix[at % k * n];
                const double value = rows[at];
                for (std::size_t i = 0; i < n; ++i) sums[i] += value * factors[i];
            }
            return product;
        };

        const Values tokens = take(sizes.vocabulary * width);
        const Values positions = take(sizes.context * width);
        Values x;
        for (std::size_t at = 0; at < text.size(); ++at) {
            const std::size_t row = slip == Slip::positions_restart && at >= prompt_length ? 0 : at;
            for (std::size_t i = 0; i < width; ++i) {
                x.push_back(tokens[alphabet.find(text[at]) * width + i] +
                            (slip == Slip::no_positions ? 0 : positions[row * width + i]));
            }
        }
        const auto add_to_x = [&](const Values& change, Slip omission) {
            const bool replaces = slip == omission || slip == Slip::no_residuals;
            for (std::size_t i = 0; i < x.size(); ++i) x[i] = change[i] + (replaces ? 0 : x[i]);
        };
        for (int layer = 0; layer < sizes.layers; ++layer) {
            const Values h = normalised(x);
            const Values q = times_matrix(h, width);
            const Values k = times_matrix(h, width);
            const Values v = times_matrix(h, width);
            add_to_x(times_matrix(attention(q, k, v, width, width / sizes.heads), width),
                     Slip::no_attention_residual);
            const Values hidden = times_matrix(normalised(x), sizes.hidden);
            add_to_x(times_matrix(bias_gelu(hidden, take(sizes.hidden)), width),
                     Slip::no_feed_forward_residual);
        }
        Values all = times_matrix(normalised(x), alphabet.size());
        for (std::size_t start = 0; start < all.size(); start += alphabet.size())
            apply_softmax(&all[start], &all[start] + alphabet.size());
        return {&all[(prompt_length - 1) * alphabet.size()], all.data() + all.size()};
    }
};

}  // namespace language
