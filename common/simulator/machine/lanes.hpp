/// @file
/// The 32 lanes of a warp: sets of them, and one value for each.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace cudalab::sim {

inline constexpr unsigned warp_size = 32;

using LaneMask = std::uint32_t;
inline constexpr LaneMask all_lanes = ~LaneMask{0};

constexpr LaneMask lane_bit(unsigned lane) {
    return LaneMask{1} << lane;
}
constexpr bool has_lane(LaneMask lanes, unsigned lane) {
    return ((lanes >> lane) & 1) != 0;
}
constexpr unsigned first_lane(LaneMask lanes) {
    return std::countr_zero(lanes);
}

/// `for (unsigned lane : LanesOf{mask})` visits a mask's lanes in ascending order.
struct LanesOf {
    LaneMask rest;

    LanesOf begin() const { return *this; }
    static LanesOf end() { return {0}; }
    unsigned operator*() const { return first_lane(rest); }
    void operator++() { rest &= rest - 1; }
    bool operator==(const LanesOf&) const = default;
};

/// One register across a warp. Readers take the low bits, whatever lies above them.
struct alignas(64) Row : std::array<std::uint64_t, warp_size> {};

/// The lanes in which a predicate register is true.
inline LaneMask true_lanes(const Row& predicate) {
    std::uint64_t lanes = 0;
    for (unsigned lane = 0; lane < warp_size; ++lane) lanes |= (predicate[lane] & 1) << lane;
    return static_cast<LaneMask>(lanes);
}

/// Copies some lanes of a row, and leaves the others alone.
inline void copy_lanes(Row& to, const Row& from, LaneMask lanes) {
    if (lanes == all_lanes) {
        to = from;
        return;
    }
    for (const unsigned lane : LanesOf{lanes}) to[lane] = from[lane];
}

}  // namespace cudalab::sim
