// Moves between registers, which can also join and split them.
#include "simulator/machine/instructions/lanewise.hpp"

namespace cudalab::sim {
namespace {

Slot joined(Emitter& e, std::span<const ptx::Operand> parts) {
    const ptx::Type part_type{.bits = static_cast<u32>(e.type().bits / parts.size())};
    Slot whole = e.source(parts.back(), part_type);
    for (std::size_t index = parts.size() - 1; index-- > 0;) {
        whole =
            e.carry_over(lanewise([](u64 high, u64 low, u32 bits) {
                             return high << bits | (low & ((u64{1} << bits) - 1));
                         }),
                         {whole, e.source(parts[index], part_type), e.constant(part_type.bits)});
    }
    return whole;
}

void move(Emitter& e) {
    const Slot value =
        e.parts(1).size() == 1 ? e.source(e.parts(1)[0], e.type()) : joined(e, e.parts(1));
    const auto results = e.parts(0);
    if (results.size() == 1) return e.assign(results[0], value);

    const u64 part_bits = e.type().bits / results.size();
    for (std::size_t index = 0; index < results.size(); ++index) {
        e.assign(results[index],
                 e.carry_over(lanewise([](u64 whole, u32 shift) { return whole >> shift; }),
                              {value, e.constant(index * part_bits)}));
    }
}

}  // namespace

LaneFunction plain_copy() {
    return fast_lanewise([](u64 a) { return a; });
}

LaneFunction extension_from(ptx::Type type) {
    return for_integer<8>(type, []<typename T>(T) {
        // Staying in 64 bits saves the vector code from narrowing and widening again.
        constexpr u64 mask = UINT64_MAX >> (64 - 8 * sizeof(T));
        constexpr u64 sign = std::is_signed_v<T> ? mask / 2 + 1 : 0;
        return sizeof(T) == 8 ? plain_copy()
                              : fast_lanewise([](u64 a) { return ((a & mask) ^ sign) - sign; });
    });
}

void add_moves(Opcodes& opcodes) {
    opcodes["mov"] = move;
}

}  // namespace cudalab::sim
