// Loads and stores. They copy whether each byte is set along with its value.
#include "simulator/machine/instructions/access.hpp"

namespace cudalab::sim {
namespace {

/// Calls `visit` as for_each_storage does, for a parameter named in the instruction itself.
template <typename Visit>
void visit_parameter(Execution& execution, const Op& op, Visit visit) {
    static constexpr Row no_offsets{};
    Frame& frame = *execution.frame;
    visit(Storage{.bytes = frame.bytes.data() + op.offset,
                  .states = frame.states.data() + op.offset,
                  .lane_stride = frame.stride},
          execution.lanes, no_offsets);
}

template <typename T, bool Parameter>
void run_load(Execution& execution, const Op& op) {
    const u32 size = sizeof(T) * op.output_count;
    std::array<Row, 4> values;
    std::array<Unset, 4> unset{};
    LaneMask loaded = 0;
    const auto load = [&](const Storage& storage, LaneMask lanes, const Row& offsets) {
        if (storage.region != nullptr) {
            execution.announce(&Observer::accessed,
                               Access{execution.actors(op, lanes), AccessKind::read, op.ordering,
                                      storage.region, &offsets, size});
        }
        loaded |= lanes;
        for (unsigned part = 0; part < op.output_count; ++part) {
            LaneMask missing = 0;
            std::uint8_t copied_from = never_written;
            for (const unsigned lane : LanesOf{lanes}) {
                const std::size_t at = storage.place(lane, offsets[lane] + part * sizeof(T));
                values[part][lane] = to_bits(read_as<T>(storage.bytes + at));
                if (is_unset<T>(storage.states + at)) [[unlikely]] {
                    missing |= lane_bit(lane);
                    copied_from = storage.states[at];
                }
            }
            if (missing == 0) continue;
            unset[part].lanes |= missing;
            unset[part].origin = copied_from > holds_value ? copied_from
                                 : Parameter ? 0
                                             : note_unset_fetch(execution, op, storage, offsets);
        }
    };
    if constexpr (Parameter) {
        visit_parameter(execution, op, load);
    } else {
        for_each_storage(execution, op, AccessKind::read, size, load);
    }
    for (unsigned part = 0; part < op.output_count; ++part) {
        for (const unsigned strayed : LanesOf{execution.lanes & ~loaded}) values[part][strayed] = 0;
        execution.write(op.outputs[part], values[part], unset[part]);
    }
    execution.polled |= op.ordering.is_volatile || op.ordering.is_atomic;
}

template <typename T>
void announce_store(Execution& execution, const Op& op, const Storage& storage, LaneMask lanes,
                    const Row& offsets) {
    const unsigned parts = op.input_count - 1;
    std::array<T, std::size_t{4} * warp_size> new_values;
    for (unsigned part = 0; part < parts; ++part) {
        const Row& values = execution.input(op, part + 1);
        for (unsigned lane = 0; lane < warp_size; ++lane) {
            new_values[lane * parts + part] = static_cast<T>(values[lane]);
        }
    }
    execution.announce(&Observer::accessed,
                       Access{execution.actors(op, lanes), AccessKind::write, op.ordering,
                              storage.region, &offsets, static_cast<u32>(parts * sizeof(T)),
                              reinterpret_cast<const std::uint8_t*>(new_values.data())});
}

template <typename T, bool Parameter>
void run_store(Execution& execution, const Op& op) {
    const unsigned parts = op.input_count - 1;
    const auto store = [&](const Storage& storage, LaneMask lanes, const Row& offsets) {
        const bool is_local = storage.region == nullptr;
        if (!is_local) announce_store<T>(execution, op, storage, lanes, offsets);
        for (unsigned part = 0; part < parts; ++part) {
            const Row& values = execution.input(op, part + 1);
            Unset unset = execution.unset_of(op.inputs[part + 1]);
            unset.lanes &= lanes;
            if (!is_local && unset.lanes != 0) [[unlikely]] {
                if (execution.came_from_memory(unset)) {
                    execution.announce_copy(op, unset, *storage.region, offsets, part * sizeof(T));
                } else {
                    execution.announce_use(op, std::exchange(unset, {}));
                }
            }
            // Origins last for one launch, as only local memory does.
            const std::uint8_t unset_state =
                is_local && unset.lanes != 0 ? execution.pass_on(op, unset.origin) : never_written;
            for (const unsigned lane : LanesOf{lanes}) {
                const std::size_t at = storage.place(lane, offsets[lane] + part * sizeof(T));
                write_as(storage.bytes + at, static_cast<T>(values[lane]));
                write_as(storage.states + at,
                         states_of<T>(has_lane(unset.lanes, lane) ? unset_state : holds_value));
            }
        }
    };
    if constexpr (Parameter) {
        visit_parameter(execution, op, store);
    } else {
        for_each_storage(execution, op, AccessKind::write, parts * sizeof(T), store);
    }
}

/// Emits an access of `parts` values, by the quick route if it names a parameter directly.
template <typename Pick>
Op& emit_load_or_store(Emitter& e, const ptx::Operand& address, std::size_t parts,
                       std::span<const Slot> stored, Pick pick_handler) {
    if (parts == 3) throw Unsupported{};
    const ptx::Type integer{e.type().is_signed() ? e.type().family : ptx::Type::Family::bits,
                            e.type().bits};
    const auto handler = [&](auto parameter) {
        return for_integer(integer, [&](auto zero) { return pick_handler(zero, parameter); });
    };
    if (address.kind != ptx::Operand::Kind::frame_variable ||
        e.instruction().space() != ptx::Space::param) {
        return e.emit_access(handler(std::false_type()), address, stored);
    }
    const ptx::Variable& variable = e.function().variables[address.index];
    const u64 size = parts * e.type().bytes();
    if (size > variable.size || static_cast<u64>(address.value) > variable.size - size)
        throw Unsupported{};
    Op& op = e.emit_access(handler(std::true_type()), {ptx::Operand::Kind::integer}, stored);
    op.offset = variable.frame_offset + address.value;
    return op;
}

void load(Emitter& e) {
    const auto results = e.parts(0);
    Op& op = emit_load_or_store(e, e.operand(1), results.size(), {},
                                []<typename T, typename Parameter>(T, Parameter) -> Handler {
                                    return run_load<T, Parameter::value>;
                                });
    for (const ptx::Operand& result : results) op.outputs[op.output_count++] = e.target(result);
}

void store(Emitter& e) {
    std::vector<Slot> values;
    for (const ptx::Operand& part : e.parts(1)) values.push_back(e.source(part, e.type()));
    emit_load_or_store(e, e.operand(0), values.size(), values,
                       []<typename T, typename Parameter>(T, Parameter) -> Handler {
                           return run_store<std::make_unsigned_t<T>, Parameter::value>;
                       });
}

}  // namespace

void add_loads_and_stores(Opcodes& opcodes) {
    opcodes["ld"] = opcodes["ldu"] = load;
    opcodes["st"] = store;
    opcodes["prefetch"] = opcodes["prefetchu"] = [](Emitter& /*hint*/) {};
}

}  // namespace cudalab::sim
