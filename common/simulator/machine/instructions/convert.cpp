// Conversions between number types, and between address spaces.
#include <limits>

#include "simulator/machine/instructions/half_precision.hpp"

namespace cudalab::sim {
namespace {

template <typename T, typename From>
T clamped(From value) {
    constexpr T lowest = std::numeric_limits<T>::min();
    constexpr T highest = std::numeric_limits<T>::max();
    if (value <= static_cast<From>(lowest)) return lowest;
    return value >= static_cast<From>(highest) ? highest : static_cast<T>(value);
}

Slot integer_to_integer(Emitter& e, Slot value, ptx::Type to, ptx::Type from) {
    if (e.has("sat")) {
        const LaneFunction clamp = for_integer<8>(to, [&]<typename T>(T) {
            return from.is_signed() ? lanewise([](s64 a) { return clamped<T>(__int128_t{a}); })
                                    : lanewise([](u64 a) { return clamped<T>(__int128_t{a}); });
        });
        return e.compute(clamp, {e.compute(extension_from(from), {value})});
    }
    // Small values travel in wider registers, so copying one involves these conversions.
    if (to.bits > from.bits) value = e.carry_over(extension_from(from), {value});
    const bool already_right =
        to.bits > from.bits && (to.bits == 64 || to.is_signed() || !from.is_signed());
    return already_right ? value : e.carry_over(extension_from(to), {value});
}

Slot integer_to_float(Emitter& e, Slot value, ptx::Type to, ptx::Type from) {
    const LaneFunction convert = for_float(to, [&]<typename T>(T) {
        return from.is_signed() || from.bits < 64
                   ? lanewise([](s64 a) { return static_cast<T>(a); })
                   : lanewise([](u64 a) { return static_cast<T>(a); });
    });
    return e.compute(convert, {e.compute(extension_from(from), {value})}, e.rounding());
}

/// Any float as a double, which is exact, and then rounded to a whole number if that is asked.
Slot as_double(Emitter& e, Slot value, ptx::Type from) {
    if (is_half(from)) {
        value = widened_half(e, value);
    } else if (from.bits != 64) {
        const LaneFunction widen = for_float(from, []<typename T>(T) {
            return fast_lanewise([](T a) { return static_cast<double>(a); });
        });
        value = e.compute(widen, {flushed(e, value, from)});
    }
    LaneFunction round = nullptr;
    if (e.has("rni")) round = lanewise([](double a) { return std::nearbyint(a); });
    if (e.has("rzi")) round = lanewise([](double a) { return std::trunc(a); });
    if (e.has("rmi")) round = lanewise([](double a) { return std::floor(a); });
    if (e.has("rpi")) round = lanewise([](double a) { return std::ceil(a); });
    return round == nullptr ? value : e.compute(round, {value});
}

Slot float_to_integer(Emitter& e, Slot value, ptx::Type to, ptx::Type from) {
    const u64 for_nan = from.bits == 64 || to.bits == 64 ? u64{1} << (to.bits - 1) : 0;
    const LaneFunction convert = for_integer<8>(to, []<typename T>(T) {
        return lanewise([](double a, T if_nan) { return std::isnan(a) ? if_nan : clamped<T>(a); });
    });
    return e.compute(convert, {as_double(e, value, from), e.constant(for_nan)});
}

Slot float_to_float(Emitter& e, Slot value, ptx::Type to, ptx::Type from) {
    const LaneFunction narrow = for_float(to, []<typename T>(T) {
        return fast_lanewise([](double a) { return static_cast<T>(a); });
    });
    return e.compute(narrow, {as_double(e, value, from)}, e.rounding());
}

void convert(Emitter& e) {
    if (e.operand_count() != 2) throw Unsupported{};
    const ptx::Type to = e.type(0);
    const ptx::Type from = e.type(1);
    const Slot value = e.source(1, from);
    if (is_half(to)) {
        return e.finish(narrowed_half(e, from.is_float()
                                             ? as_double(e, value, from)
                                             : integer_to_float(e, value, double_type, from)));
    }
    if (!to.is_float()) {
        return e.finish(
            (from.is_float() ? float_to_integer : integer_to_integer)(e, value, to, from));
    }
    e.finish(finished_float(
        e, (from.is_float() ? float_to_float : integer_to_float)(e, value, to, from), to));
}

// Only shared addresses differ from generic ones, because compilers keep them in 32 bits.
void convert_address(Emitter& e) {
    const Slot address = e.source(1);
    if (e.instruction().space() != ptx::Space::shared) return e.finish(address);
    e.finish(e.carry_over(e.has("to") ? fast_lanewise([](u32 a) { return a; })
                                      : fast_lanewise([](u32 a) { return shared_window.base + a; }),
                          {address}));
}

void test_address_space(Emitter& e) {
    const ptx::Space space = e.instruction().space();
    if (space == ptx::Space::constant || space == ptx::Space::param) throw Unsupported{};
    const LaneFunction test =
        space == ptx::Space::shared ? lanewise([](u64 a) { return shared_window.contains(a); })
        : space == ptx::Space::local
            ? lanewise([](u64 a) { return local_window.contains(a); })
            : lanewise(
                  [](u64 a) { return !shared_window.contains(a) && !local_window.contains(a); });
    e.finish(e.compute(test, {e.source(1, {.bits = 64})}));
}

}  // namespace

void add_conversions(Opcodes& opcodes) {
    opcodes["cvt"] = convert;
    opcodes["cvta"] = convert_address;
    opcodes["isspacep"] = test_address_space;
}

}  // namespace cudalab::sim
