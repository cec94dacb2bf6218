#include "simulator/machine/instructions/half_precision.hpp"

namespace cudalab::sim {
namespace {

constexpr u64 sign_bit = 0x8000;
constexpr u64 exponent_bits = 0x7c00;
constexpr u64 quiet_nan = 0x7fff;

double to_double(u64 bits) {
    return static_cast<double>(std::bit_cast<_Float16>(static_cast<std::uint16_t>(bits)));
}

u64 to_half(double value) {
    return std::isnan(value) ? quiet_nan
                             : std::bit_cast<std::uint16_t>(static_cast<_Float16>(value));
}

Slot flushed_half(Emitter& e, Slot value) {
    if (!e.has("ftz")) return value;
    return e.compute(lanewise([](u64 a) { return (a & exponent_bits) == 0 ? a & sign_bit : a; }),
                     {value});
}

}  // namespace

Slot widened_half(Emitter& emitter, Slot value, unsigned part) {
    if (part == 1) value = emitter.compute(lanewise([](u32 a) { return a >> 16; }), {value});
    if (emitter.instruction().opcode != "cvt") value = flushed_half(emitter, value);
    return emitter.compute(lanewise([](u64 a) { return to_double(a); }), {value});
}

Slot narrowed_half(Emitter& emitter, Slot value) {
    if (emitter.has("sat"))
        value = emitter.compute(lanewise([](double a) { return a > 0 ? std::min(a, 1.0) : 0.0; }),
                                {value});
    value =
        emitter.compute(lanewise([](double a) { return to_half(a); }), {value}, emitter.rounding());
    return emitter.instruction().opcode == "cvt" ? value : flushed_half(emitter, value);
}

Slot for_each_half(Emitter& emitter, ptx::Type type, const std::function<Slot(unsigned)>& compute) {
    if (!type.paired) return compute(0);
    return emitter.compute(
        lanewise([](std::uint16_t low, std::uint16_t high) { return u32{high} << 16 | low; }),
        {compute(0), compute(1)});
}

u64 add_halves(u64 a, u64 b) {
    return to_half(to_double(a) + to_double(b)) | to_half(to_double(a >> 16) + to_double(b >> 16))
                                                      << 16;
}

}  // namespace cudalab::sim
