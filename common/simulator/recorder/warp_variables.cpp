#include "simulator/recorder/warp_variables.hpp"

#include <cstring>

namespace cudalab::sim::picture {
namespace {

using variables::NamedValue;
using variables::ThreadView;
using variables::Type;
using variables::Value;

constexpr std::size_t most_parts_of_one = 16;
constexpr std::size_t most_values = 64;
constexpr std::uint64_t most_bytes_of_one = 256;

struct Part {
    std::string name;
    const Type* type = nullptr;
    std::uint64_t offset = 0;
};

/// Adds the numbers and pointers in a part, and returns whether that was all of it.
bool add_scalars(const Part& part, std::vector<Part>& scalars) {
    const Type& type = part.type->bare();
    if (type.kind == Type::Kind::array) {
        for (std::uint64_t at = 0; at < std::min(type.count, most_bytes_of_one); ++at) {
            const std::string name = part.name + "[" + std::to_string(at) + "]";
            if (!add_scalars({name, type.target, part.offset + at * type.target->size()}, scalars))
                return false;
        }
        return true;
    }
    if (type.kind == Type::Kind::structure) {
        bool is_whole = true;
        for (const Type::Member& member : type.members) {
            const std::string name =
                member.name.empty() ? part.name : part.name + "." + member.name;
            is_whole &= member.bits == 0 &&
                        add_scalars({name, member.type, part.offset + member.offset}, scalars);
        }
        return is_whole;
    }
    if ((!type.is_number() && type.kind != Type::Kind::pointer) || type.size() > sizeof(double) ||
        scalars.size() == most_parts_of_one || part.offset + type.size() > most_bytes_of_one)
        return false;
    scalars.push_back({part.name, &type, part.offset});
    return true;
}

class Reader {
public:
    Reader(const variables::Tracker& tracker, const ExecutionState& execution,
           const ThreadView& first, LaneMask lanes)
        : tracker_(tracker), execution_(execution), first_(first), lanes_(lanes) {}

    WarpVariables read() {
        const std::vector<NamedValue> all = first_.variables(0);
        for (std::size_t number = 0; number < all.size(); ++number) add(all[number], number);
        return std::move(found_);
    }

private:
    void add(const NamedValue& variable, std::size_t number) {
        const Value& value = variable.value;
        const Type& declared = value.type->bare();
        const bool is_reference = declared.kind == Type::Kind::reference;
        if (value.is_lost || is_common_array(value)) return;

        std::vector<Part> parts;
        const bool is_whole =
            add_scalars({variable.name, is_reference ? declared.target : &declared}, parts);
        if (found_.values.size() + parts.size() > most_values)
            return found_.cut_short.push_back(variable.name);
        std::vector<LaneValues> values;
        values.reserve(parts.size());
        for (const Part& part : parts) values.push_back({part.name, part.type});
        const bool is_scalar = !is_reference && parts.size() == 1 && parts[0].offset == 0;
        const variables::Variable* source = declaration_of(variable);
        if (is_scalar && value.home) {
            read_copy(value.home->variable, values[0]);
        } else if (is_scalar && !value.address && source != nullptr) {
            read_parameter_or_constant(*source, value, values[0]);
        } else if (const auto offset = is_reference ? std::nullopt : offset_in_frame(value)) {
            for (std::size_t at = 0; at < parts.size(); ++at)
                read_frame(*offset + parts[at].offset, values[at]);
        } else if (!parts.empty()) {
            for (const unsigned lane : LanesOf{lanes_})
                read_lane(value, number, lane, parts, values);
        }
        if (std::ranges::count(values, 0U, &LaneValues::set) == std::ssize(values) &&
            source != nullptr && is_yet_to_come(*source))
            return;
        if (!is_whole) found_.cut_short.push_back(variable.name);
        std::ranges::move(values, std::back_inserter(found_.values));
    }

    /// Whether it is an array in shared or global memory, or a reference to one.
    bool is_common_array(const Value& value) const try {
        const Type& declared = value.type->bare();
        const bool is_reference = declared.kind == Type::Kind::reference;
        if ((is_reference ? declared.target->bare() : declared).kind != Type::Kind::array)
            return false;
        const std::optional<Address> address = first_.without_reference(value).address;
        return address && !local_window.contains(*address);
    } catch (const variables::Problem&) {
        return false;
    }

    static void take(const WarpRegister& bits, LaneMask lanes, LaneValues& values) {
        const std::uint64_t width = values.type->kind == Type::Kind::boolean
                                        ? 1
                                        : UINT64_MAX >> (64 - 8 * values.type->size());
        values.set = lanes;
        for (const unsigned lane : LanesOf{lanes}) values.bits[lane] = bits[lane] & width;
    }

    /// Most variables are of this kind, and all their lanes can be had at once.
    void read_copy(std::uint32_t variable, LaneValues& values) const {
        const variables::Tracker::FrameState* state = tracker_.state_of(*first_.frames()[0].frame);
        if (state == nullptr) return;
        const variables::Tracker::Copy& copy = state->copies[variable];
        take(copy.values, copy.set & lanes_, values);
    }

    void read_parameter_or_constant(const variables::Variable& source, const Value& value,
                                    LaneValues& values) const {
        if (source.home == variables::Variable::Home::frame) {
            const Frame& frame = *first_.frames()[0].frame;
            const ptx::Variable& holder = frame.routine->source->variables[source.index];
            return take(frame.registers[frame.routine->register_of(holder)], lanes_, values);
        }
        WarpRegister bits;
        bits.fill(variables::bits_in(*values.type, value.bytes));
        take(bits, value.is_wholly_set() ? lanes_ : 0, values);
    }

    std::optional<std::uint64_t> offset_in_frame(const Value& value) const {
        if (!value.address) return std::nullopt;
        const Frame& frame = *first_.frames()[0].frame;
        const std::uint64_t offset = variables::canonical_address(*value.address) - frame.base();
        if (offset >= frame.stride || value.type->size() > frame.stride - offset)
            return std::nullopt;
        return offset;
    }

    /// Local arrays and structs are of this kind. To load them whole at each line would be slow.
    void read_frame(std::uint64_t offset, LaneValues& values) const {
        const Frame& frame = *first_.frames()[0].frame;
        for (const unsigned lane : LanesOf{lanes_}) {
            const std::size_t place = frame.place(lane, offset);
            if (frame.shadow[place] != holds_value) continue;
            std::memcpy(&values.bits[lane], &frame.bytes[place], values.type->size());
            values.set |= lane_bit(lane);
        }
    }

    void read_lane(Value value, std::size_t number, unsigned lane, const std::vector<Part>& parts,
                   std::vector<LaneValues>& values) try {
        const ThreadView& thread =
            threads_.try_emplace(lane, tracker_, execution_, lane).first->second;
        // Every lane has a local variable at the same address.
        if (!value.address) {
            if (!lists_.contains(lane)) lists_[lane] = thread.variables(0);
            value = lists_[lane].at(number).value;
        }
        value = thread.without_reference(value);
        if (value.address && value.type->size() > most_bytes_of_one)
            value.type = &array_of(*variables::builtin_type("char"), most_bytes_of_one);
        value = thread.loaded(value);
        for (std::size_t at = 0; at < parts.size(); ++at) {
            const std::uint64_t offset = parts[at].offset;
            const std::uint64_t size = parts[at].type->size();
            if (offset + size > value.bytes.size() || !value.is_set[offset]) continue;
            std::memcpy(&values[at].bits[lane], &value.bytes[offset], size);
            values[at].set |= lane_bit(lane);
        }
    } catch (const variables::Problem&) {
        // A reference to memory that is not there has no value.
        return;
    }

    /// Null if there are several of its name and type, of which one hides the others.
    const variables::Variable* declaration_of(const NamedValue& variable) const {
        const variables::SourceFrame& call = first_.frames()[0];
        const variables::Variable* found = nullptr;
        for (std::uint32_t scope = call.scope;; scope = call.source->scopes[scope].parent) {
            if (call.source->scopes[scope].calls != call.source->scopes[call.scope].calls) break;
            for (const std::uint32_t number : call.source->scopes[scope].variables) {
                const variables::Variable& declared = call.source->variables[number];
                if (declared.type != variable.value.type || declared.name != variable.name)
                    continue;
                if (std::exchange(found, &declared) != nullptr) return nullptr;
            }
            if (scope == 0) break;
        }
        return found;
    }

    /// A scope holds all its variables from its start, and not from their declarations.
    bool is_yet_to_come(const variables::Variable& declared) const {
        return !declared.is_parameter &&
               declared.line >= tracker_.symbols.lines()[first_.frames()[0].line].line;
    }

    const variables::Tracker& tracker_;
    const ExecutionState& execution_;
    const ThreadView& first_;
    LaneMask lanes_;
    std::map<unsigned, ThreadView> threads_;
    std::map<unsigned, std::vector<NamedValue>> lists_;
    WarpVariables found_;
};

}  // namespace

WarpVariables variables_of(const variables::Tracker& tracker, const ExecutionState& execution,
                           const ThreadView& first, LaneMask lanes) {
    return Reader(tracker, execution, first, lanes).read();
}

}  // namespace cudalab::sim::picture
