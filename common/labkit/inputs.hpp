/// @file
/// Seeded inputs. They differ from test to test, and are the same on every device and every run.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <concepts>
#include <cstdint>
#include <limits>
#include <vector>

namespace labkit {

/// Sizes on both sides of a warp and of a block of 256.
inline constexpr std::array edge_sizes{0, 1, 31, 32, 33, 255, 256, 257, 1000};

/// A size whose indices do not fit in 16 bits, and which fills no warp or block exactly.
inline constexpr int large_size = (1 << 16) + 1001;

/// The first size that a `float` cannot hold. It is for a Scenario that skips kernels.
inline constexpr int huge_size = (1 << 24) + 1;

/// For an INFO before inputs that use their whole type, in a test that began with easy ones.
inline constexpr const char* after_easy_values =
    "Easier values came out right. Can every type that you use hold these values exactly?";

/// For an INFO before a large size, in a test that began with small ones.
inline constexpr const char* after_small_sizes =
    "Smaller sizes came out right. Is an index, a count or a launch too small for this one?";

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

/// @cond
namespace detail {

/// From 0 to `most`, both included.
std::uint64_t random_up_to(std::uint64_t most);
double random_between(double low, double high);

/// Puts each of `edges` in a stretch of its own, if that leaves most of the values as they were.
template <typename T>
void scatter(const std::vector<T>& edges, std::vector<T>& values) {
    const std::size_t stretch = values.size() / edges.size();
    for (std::size_t at = 0; stretch > 2 && at < edges.size(); ++at)
        values[at * stretch + random_up_to(stretch - 1)] = edges[at];
}

}  // namespace detail
/// @endcond

/// `n` whole numbers from all over a range, which by default is all that a T can hold. They may
/// repeat. From 15 values up, both ends are among them, and so are -1, 0 and 1 if they are in
/// range.
template <std::integral T = int>
std::vector<T> full_range(int n, std::type_identity_t<T> low = std::numeric_limits<T>::min(),
                          std::type_identity_t<T> high = std::numeric_limits<T>::max()) {
    const auto first = static_cast<std::uint64_t>(+low);
    const auto width = static_cast<std::uint64_t>(+high) - first;
    std::vector<T> values(n);
    for (T& value : values) value = static_cast<T>(first + detail::random_up_to(width));
    std::vector<T> edges{high, low};
    for (const T small : {static_cast<T>(-1), T{0}, T{1}}) {
        if (low < small && small < high) edges.push_back(small);
    }
    detail::scatter(edges, values);
    return values;
}

/// `n` finite floats or doubles of every sign and magnitude, none of them subnormal. From 15 values
/// up, the largest, the lowest, the smallest and 0 are among them. Sums of these overflow, so they
/// are for values that are moved or compared.
template <std::floating_point T>
std::vector<T> full_range(int n) {
    using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
    using Range = std::numeric_limits<T>;
    std::vector<T> values(n);
    for (T& value : values) {
        const T magnitude = std::bit_cast<T>(
            static_cast<Bits>(std::bit_cast<Bits>(Range::min()) +
                              detail::random_up_to(std::bit_cast<Bits>(Range::max()) -
                                                   std::bit_cast<Bits>(Range::min()))));
        value = detail::random_up_to(1) == 0 ? magnitude : -magnitude;
    }
    detail::scatter<T>({Range::max(), Range::lowest(), Range::min(), 0}, values);
    return values;
}

/// `n` floats or doubles from `low` to `high` that use all of a T's digits, so that no narrower
/// type can hold them. Compare what is computed from them within a Tolerance.
template <std::floating_point T = float>
std::vector<T> random_fractions(int n, double low, double high) {
    std::vector<T> values(n);
    for (T& value : values) value = static_cast<T>(detail::random_between(low, high));
    return values;
}

/// The result of `function` for each element.
template <typename T, typename Function>
auto each(const std::vector<T>& values, Function function) {
    std::vector<decltype(function(values[0]))> results(values.size());
    std::ranges::transform(values, results.begin(), function);
    return results;
}

}  // namespace labkit
