// Atomic read-modify-write instructions. The lanes of a warp take their turns in order.

#include "simulator/machine/instructions/access.hpp"
#include "simulator/machine/instructions/halves.hpp"

namespace cudalab::sim {
namespace {

u64 exchange(u64 /*old*/, u64 value, u64 /*unused*/) {
    return value;
}

template <typename T>
u64 compare_and_swap(u64 old, u64 expected, u64 value) {
    return from_bits<T>(old) == from_bits<T>(expected) ? value : old;
}

template <typename T>
void run_atomic(Execution& execution, const Op& op) {
    const Row& b = execution.input(op, 1);
    const Row& c = execution.input(op, 2);
    Row old_values{};
    Unset unset;
    for_each_storage(
        execution, op, AccessKind::atomic, sizeof(T),
        [&](const Storage& storage, LaneMask lanes, const Row& offsets) {
            LaneMask missing = 0;
            LaneMask only_read = 0;
            for (const unsigned lane : LanesOf{lanes}) {
                const std::size_t at = storage.place(lane, offsets[lane]);
                if (is_unset<T>(storage.states + at)) missing |= lane_bit(lane);
                const T old = read_as<T>(storage.bytes + at);
                old_values[lane] = old;
                if (op.atomic == compare_and_swap<T> && old != from_bits<T>(b[lane]))
                    only_read |= lane_bit(lane);
                write_as(storage.bytes + at, from_bits<T>(op.atomic(old, b[lane], c[lane])));
                write_as(storage.states + at, states_of<T>(holds_value));
            }
            if (missing != 0) {
                const Unset fetched{missing, note_unset_fetch(execution, op, storage, offsets)};
                if (op.atomic == exchange) {
                    unset = {unset.lanes | missing, fetched.origin};
                } else {
                    execution.announce_use(op, fetched);
                }
            }
            if (storage.region == nullptr) return;
            execution.announce(&Observer::accessed,
                               Access{execution.actors(op, lanes), AccessKind::atomic, op.ordering,
                                      storage.region, &offsets, sizeof(T), nullptr, only_read});
        });
    execution.write(op.outputs[0], old_values, unset);
    execution.polled = true;
}

template <typename T>
AtomicFunction integer_operation(const Emitter& e) {
    if (e.has("add")) return [](u64 old, u64 b, u64) { return old + b; };
    if (e.has("and")) return [](u64 old, u64 b, u64) { return old & b; };
    if (e.has("or")) return [](u64 old, u64 b, u64) { return old | b; };
    if (e.has("xor")) return [](u64 old, u64 b, u64) { return old ^ b; };
    if (e.has("exch")) return exchange;
    if (e.has("cas")) return compare_and_swap<std::make_unsigned_t<T>>;
    if (e.has("min"))
        return [](u64 old, u64 b, u64) { return from_bits<T>(b) < from_bits<T>(old) ? b : old; };
    if (e.has("max"))
        return [](u64 old, u64 b, u64) { return from_bits<T>(b) > from_bits<T>(old) ? b : old; };
    if (e.has("inc"))
        return [](u64 old, u64 b, u64) { return old >= from_bits<u32>(b) ? 0 : old + 1; };
    if (e.has("dec"))
        return
            [](u64 old, u64 b, u64) { return old == 0 || old > from_bits<u32>(b) ? b : old - 1; };
    throw Unsupported{};
}

AtomicFunction operation(const Emitter& e) {
    if (!e.type().is_float()) {
        return for_integer(e.type(), [&]<typename T>(T) { return integer_operation<T>(e); });
    }
    if (!e.has("add")) throw Unsupported{};
    if (is_half(e.type())) return [](u64 old, u64 b, u64) { return add_halves(old, b); };
    return for_float(e.type(), []<typename T>(T) -> AtomicFunction {
        return [](u64 old, u64 b, u64) { return to_bits(from_bits<T>(old) + from_bits<T>(b)); };
    });
}

/// @param address The operand that holds the address: `red` has no result before it.
void atomic(Emitter& e, std::size_t address) {
    const std::array values{e.source(address + 1), e.source(address + (e.has("cas") ? 2 : 1))};
    const Handler run = for_integer({.bits = e.type().bits}, []<typename T>(T) -> Handler {
        return run_atomic<std::make_unsigned_t<T>>;
    });
    const AtomicFunction function = operation(e);
    Op& op = e.emit_access(run, e.operand(address), values);
    op.atomic = function;
    op.used_count = op.input_count;
    op.ordering.is_atomic = true;
    op.ordering.swaps = e.has("cas");
    op.ordering.rechecks = e.has("cas") || e.has("min") || e.has("max");
    op.outputs[0] = address == 0 ? e.temporary() : e.target(e.operand(0));
}

}  // namespace

void add_atomics(Opcodes& opcodes) {
    opcodes["atom"] = [](Emitter& e) { atomic(e, 1); };
    opcodes["red"] = [](Emitter& e) { atomic(e, 0); };
}

}  // namespace cudalab::sim
