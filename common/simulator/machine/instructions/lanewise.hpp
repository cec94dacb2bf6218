/// @file
/// Makes a LaneFunction out of a lambda on plain numbers, and picks C++ types for PTX ones.
#pragma once

#include <cmath>
#include <type_traits>
#include <utility>

#include "simulator/machine/instructions/emitter.hpp"

namespace cudalab::sim {

using u32 = std::uint32_t;
using u64 = std::uint64_t;
using s32 = std::int32_t;
using s64 = std::int64_t;

/// Reads a lane of a register as a T.
template <typename T>
T from_bits(u64 bits) {
    if constexpr (std::is_same_v<T, float>) {
        return std::bit_cast<float>(static_cast<u32>(bits));
    } else if constexpr (std::is_same_v<T, double>) {
        return std::bit_cast<double>(bits);
    } else if constexpr (std::is_same_v<T, bool>) {
        return (bits & 1) != 0;
    } else {
        return static_cast<T>(bits);
    }
}

/// A result as a lane of a register. Signed integers are sign-extended.
template <typename T>
u64 to_bits(T value) {
    if constexpr (std::is_same_v<T, float>) {
        // A GPU's single-precision operations all give this one NaN.
        return std::isnan(value) ? 0x7fffffffU : std::bit_cast<u32>(value);
    } else if constexpr (std::is_same_v<T, double>) {
        return std::bit_cast<u64>(value);
    } else {
        return static_cast<u64>(value);
    }
}

namespace detail {

template <typename Lambda, typename Indices, typename... Arguments>
struct LaneLoop;

template <typename Lambda, std::size_t... Index, typename... Arguments>
struct LaneLoop<Lambda, std::index_sequence<Index...>, Arguments...> {
    [[gnu::always_inline]] static void run(WarpRegister& result, const Banks& banks,
                                           const Slot* inputs) {
        const std::array operands{banks[inputs[Index].bank][inputs[Index].index].data()...};
        // Registers never overlap in part, so no lane depends on another.
#ifndef __clang__
#pragma GCC ivdep
#endif
#pragma GCC unroll 8
        for (unsigned lane = 0; lane < warp_size; ++lane) {
            result[lane] = to_bits(Lambda{}(from_bits<Arguments>(operands[Index][lane])...));
        }
    }

#ifdef __x86_64__
    [[gnu::target("avx2")]] static void run_with_avx2(WarpRegister& result, const Banks& banks,
                                                      const Slot* inputs) {
        run(result, banks, inputs);
    }
    static LaneFunction fastest() { return __builtin_cpu_supports("avx2") ? run_with_avx2 : run; }
#else
    static LaneFunction fastest() { return run; }
#endif
};

template <typename Lambda, typename Result, typename... Arguments>
LaneFunction lane_loop(Result (Lambda::* /*call*/)(Arguments...) const) {
    return LaneLoop<Lambda, std::index_sequence_for<Arguments...>, Arguments...>::fastest();
}

}  // namespace detail

/// The lambda's parameter types say how each input is read.
template <typename Lambda>
LaneFunction lanewise(Lambda /*lambda*/) {
    return detail::lane_loop(&Lambda::operator());
}

/// Calls `make(T{})` with the integer type T that matches a PTX type.
template <typename Make>
auto for_integer(ptx::Type type, Make make) {
    if (type.is_float()) throw Unsupported{};
    switch (type.bits) {
        case 8: return type.is_signed() ? make(std::int8_t{}) : make(std::uint8_t{});
        case 16: return type.is_signed() ? make(std::int16_t{}) : make(std::uint16_t{});
        case 32: return type.is_signed() ? make(s32{}) : make(u32{});
        case 64: return type.is_signed() ? make(s64{}) : make(u64{});
        default: throw Unsupported{};
    }
}

/// Calls `make(float{})` or `make(double{})`.
template <typename Make>
auto for_float(ptx::Type type, Make make) {
    if (!type.is_float() || type.paired || type.bits < 32) throw Unsupported{};
    return type.bits == 32 ? make(float{}) : make(double{});
}

/// The value itself.
inline LaneFunction plain_copy() {
    return lanewise([](u64 a) { return a; });
}

/// The value itself, extended from the type's width to 64 bits.
inline LaneFunction extension_from(ptx::Type type) {
    return for_integer(type, []<typename T>(T) {
        // Staying in 64 bits saves the vector code from narrowing and widening again.
        constexpr u64 mask = UINT64_MAX >> (64 - 8 * sizeof(T));
        constexpr u64 sign = std::is_signed_v<T> ? mask / 2 + 1 : 0;
        return sizeof(T) == 8 ? plain_copy()
                              : lanewise([](u64 a) { return ((a & mask) ^ sign) - sign; });
    });
}

/// Applies `.ftz`, if the instruction has it: subnormal values become zero.
Slot flushed(Emitter& emitter, Slot value, ptx::Type type);
/// Applies `.ftz` and `.sat` to a floating-point result.
Slot finished_float(Emitter& emitter, Slot value, ptx::Type type);

}  // namespace cudalab::sim
