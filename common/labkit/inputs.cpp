#include "labkit/inputs.hpp"

#include <cmath>
#include <stdexcept>
#include <unordered_set>

#include "labkit/judge/session.hpp"

namespace labkit {

// The standard distributions differ between libraries, and marks must not.
int random_int(int low, int high) {
    const auto choices = static_cast<std::uint64_t>(std::int64_t{high} - low + 1);
    return static_cast<int>(low + static_cast<std::int64_t>(judge::session().random() % choices));
}

std::uint64_t detail::random_up_to(std::uint64_t most) {
    const std::uint64_t bits = judge::session().random();
    return most == UINT64_MAX ? bits : bits % (most + 1);
}

double detail::random_between(double low, double high) {
    const double share = static_cast<double>(judge::session().random() >> 11) * 0x1p-53;
    // Fused on every processor, and not only on those where the compiler chooses to.
    return std::fma(high - low, share, low);
}

std::vector<int> distinct_ints(int n, int low, int high) {
    if (n > std::int64_t{high} - low + 1)
        throw std::invalid_argument("too few values to choose from");
    std::unordered_set<int> seen;
    std::vector<int> values;
    while (std::ssize(values) < n) {
        const int value = random_int(low, high);
        if (seen.insert(value).second) values.push_back(value);
    }
    return values;
}

std::vector<float> distinct_floats(int n, int low, int high) {
    return each(distinct_ints(n, low * 4, high * 4),
                [](int quarters) { return static_cast<float>(quarters) / 4; });
}

}  // namespace labkit
