/// @file
/// Seeded inputs. They differ from test to test, and are the same on every device and every run.
#pragma once

#include <algorithm>
#include <array>
#include <vector>

namespace labkit {

/// Sizes on both sides of a warp and of a block of 256.
inline constexpr std::array edge_sizes{0, 1, 31, 32, 33, 255, 256, 257, 1000};

/// How many blocks cover `n` elements; at least one, so that the launch is valid.
constexpr int blocks_for(int n, int block_size) {
    return std::max((n + block_size - 1) / block_size, 1);
}

/// A whole number from `low` to `high`, both included.
int random_int(int low, int high);

/// `n` different whole numbers from `low` to `high`, in no order.
std::vector<int> distinct_ints(int n, int low = 2, int high = 40'000);

/// `n` whole numbers from `low` to `high`, as Ts. They may repeat.
template <typename T = int>
std::vector<T> random_values(int n, int low, int high) {
    std::vector<T> values(n);
    for (T& value : values) value = static_cast<T>(random_int(low, high));
    return values;
}

/// `n` different multiples of a quarter, which floats hold and print exactly.
std::vector<float> distinct_floats(int n, int low = -4000, int high = 4000);

/// The result of `function` for each element.
template <typename T, typename Function>
auto each(const std::vector<T>& values, Function function) {
    std::vector<decltype(function(values[0]))> results(values.size());
    std::ranges::transform(values, results.begin(), function);
    return results;
}

}  // namespace labkit
