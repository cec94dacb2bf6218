/// @file
/// Half precision. Values are widened to double, in which a half's sums and products are exact,
/// and the result is rounded once.
#pragma once

#include <functional>

#include "simulator/machine/instructions/lanewise.hpp"

namespace cudalab::sim {

inline constexpr ptx::Type double_type{ptx::Type::Family::floating, 64};

/// Whether a type is `.f16` or `.f16x2`.
inline bool is_half(ptx::Type type) {
    return type.family == ptx::Type::Family::floating && (type.paired || type.bits == 16);
}

/// One half of a register as a double, after `.ftz`.
Slot widened_half(Emitter& emitter, Slot value, unsigned part = 0);

/// A double as a half's bits, in the instruction's rounding mode and after `.ftz` and `.sat`.
Slot narrowed_half(Emitter& emitter, Slot value);

/// Computes 16 bits for each half that the type has, and joins them.
Slot for_each_half(Emitter& emitter, ptx::Type type,
                   const std::function<Slot(unsigned part)>& compute);

/// The sum of two halves, or of two pairs of them.
u64 add_halves(u64 a, u64 b);

}  // namespace cudalab::sim
