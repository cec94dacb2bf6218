#include "debugger/engine/nan_finder.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

namespace cudalab::debugger {
namespace {

namespace ptx = sim::ptx;

double float_in(std::uint64_t bits, ptx::Type type, unsigned part) {
    return sim::variables::float_from_bits(bits >> 16 * part, type.paired ? 2 : type.bytes(),
                                           type.family == ptx::Type::Family::bfloat);
}

double value_of(const ptx::Operand& operand, ptx::Type type, const sim::Frame& frame, unsigned lane,
                unsigned part) {
    if (operand.kind == ptx::Operand::Kind::reg)
        return float_in(frame.registers[operand.index][lane], type, type.paired ? part : 0);
    return sim::variables::float_from_bits(
        operand.value, operand.kind == ptx::Operand::Kind::single ? 4 : 8, false);
}

std::string spelled(const std::string& name, ptx::Type type, const std::vector<double>& inputs) {
    static const std::map<std::string, std::string> signs{
        {"add", "+"}, {"sub", "-"}, {"mul", "*"}, {"div", "/"}};
    if (signs.contains(name) && inputs.size() == 2)
        return fmt::format("{:g} {} {:g}", inputs[0], signs.at(name), inputs[1]);
    if ((name == "fma" || name == "mad") && inputs.size() == 3)
        return fmt::format("{:g} * {:g} + {:g}", inputs[0], inputs[1], inputs[2]);
    if (name == "rcp") return fmt::format("1 / {:g}", inputs[0]);
    if (name == "cvt")
        return fmt::format("{:g}, which is too large for {} bits", inputs[0], type.bits);
    return fmt::format("{}({:g})", name, fmt::join(inputs, ", "));
}

/// Adds a lane whose result is not finite, unless it only passes on such an input.
void add_if_new(std::optional<MadeValue>& made, unsigned lane, bool is_nan,
                const std::vector<double>& inputs, const std::string& name, ptx::Type type) {
    if (std::ranges::any_of(inputs, [&](double input) {
            return is_nan ? std::isnan(input) : !std::isfinite(input);
        }))
        return;
    if (!made || (is_nan && !made->is_nan)) {
        made = {0, is_nan,
                fmt::format("{} from {}", is_nan ? "a NaN" : "an infinity",
                            spelled(name, type, inputs))};
    }
    if (made->is_nan == is_nan) made->lanes |= sim::lane_bit(lane);
}

/// The least number that is rounded to infinity.
double overflow_of(ptx::Type type) {
    if (type.family == ptx::Type::Family::bfloat) return 0x1.ffp127;
    if (type.paired || type.bits == 16) return 0x1.ffep15;
    return type.bits == 32 ? 0x1.ffffffp127 : HUGE_VAL;
}

}  // namespace

std::optional<MadeValue> made_by_atomic(const sim::Access& access) {
    const ptx::Instruction* instruction = access.instruction;
    if (access.old_values == nullptr || instruction == nullptr || instruction->types.empty() ||
        !instruction->types[0].is_float() || !instruction->has("add"))
        return std::nullopt;
    const ptx::Type type = instruction->types[0];
    std::optional<MadeValue> made;
    for (const unsigned lane : sim::LanesOf{access.actors.lanes}) {
        for (unsigned part = 0; part < (type.paired ? 2 : 1); ++part) {
            const double old = float_in((*access.old_values)[lane], type, part);
            const double added = float_in((*access.operands)[lane], type, part);
            if (std::abs(old + added) < overflow_of(type)) continue;
            add_if_new(made, lane, std::isnan(old + added), {old, added}, "add", type);
        }
    }
    return made;
}

NanFinder::Operation NanFinder::call_before(const ptx::Function& function, std::size_t load,
                                            const sim::Program& program) {
    if (load == 0 || function.code[load - 1].opcode != "call") return {};
    const std::vector<ptx::Operand>& operands = function.code[load - 1].operands;
    const auto named =
        std::ranges::find(operands, ptx::Operand::Kind::function, &ptx::Operand::kind);
    if (named == operands.end()) return {};
    const ptx::Function& callee = program.module().functions[named->index];
    if (!callee.code.empty() && !program.is_library(callee.code.back())) return {};
    // These only fetch a value from elsewhere.
    const std::string declaration = demangled(callee.name);
    for (const char* sign : {"*", "&", "shfl", "tex", "surf"}) {
        if (declaration.find(sign) != std::string::npos) return {};
    }
    Operation call{sim::plain_name(callee.name), function.code[load].types[0]};
    for (std::size_t at = load - 1; at-- != 0;) {
        const ptx::Instruction& store = function.code[at];
        if (store.opcode != "st" || store.space() != ptx::Space::param) break;
        if (store.types.at(0).is_float())
            call.sources.insert(call.sources.begin(), {&store.operands.at(1), store.types[0]});
    }
    return call;
}

NanFinder::Operation NanFinder::operation_of(const PastOp& past, const sim::Program& program) {
    static const std::set<std::string> arithmetic{"add", "sub", "mul",  "div",   "fma",
                                                  "mad", "rcp", "sqrt", "rsqrt", "ex2",
                                                  "lg2", "sin", "cos",  "cvt"};
    const sim::Routine& routine = *past.frame->routine;
    const ptx::Function& function = *routine.source;
    const auto pc = static_cast<std::uint32_t>(past.op - routine.code.data());
    const auto start = std::ranges::max_element(
        routine.first_ops, {}, [&](std::uint32_t first) { return first <= pc ? first + 1 : 0; });
    if (start == routine.first_ops.end() || past.op->outputs[0] >= function.register_count)
        return {};
    const std::size_t at = start - routine.first_ops.begin();
    const ptx::Instruction& instruction = function.code[at];
    if (instruction.types.empty() ||
        !std::ranges::all_of(instruction.types, &ptx::Type::is_float) || instruction.guard)
        return {};
    // Each operator of a 16-bit float is a library's function around one instruction.
    const ptx::Type type = instruction.types[0];
    if (program.is_library(instruction) && type.bits != 16 && !type.paired) return {};
    if (instruction.opcode == "ld") return call_before(function, at, program);
    if (!arithmetic.contains(instruction.opcode)) return {};
    Operation operation{instruction.opcode, type};
    for (const ptx::Operand& operand : std::span(instruction.operands).subspan(1)) {
        // Its value is gone.
        if (operand.kind == ptx::Operand::Kind::reg && operand.index == past.op->outputs[0])
            return {};
        operation.sources.push_back({&operand, instruction.types.back()});
    }
    return operation;
}

std::optional<MadeValue> NanFinder::made_by(const PastOp& past, const sim::Program& program) {
    if (past.op == nullptr || past.op->outputs.size() != 1) return std::nullopt;
    const auto [entry, is_new] = operations_.try_emplace(past.op);
    if (is_new) entry->second = operation_of(past, program);
    const Operation& operation = entry->second;
    if (operation.sources.empty()) return std::nullopt;

    std::optional<MadeValue> made;
    const sim::WarpRegister& results = past.frame->registers[past.op->outputs[0]];
    for (const unsigned lane : sim::LanesOf{past.actors.lanes}) {
        for (unsigned part = 0; part < (operation.type.paired ? 2 : 1); ++part) {
            const double result = float_in(results[lane], operation.type, part);
            if (std::isfinite(result)) continue;
            std::vector<double> inputs;
            inputs.reserve(operation.sources.size());
            for (const auto& [operand, type] : operation.sources)
                inputs.push_back(value_of(*operand, type, *past.frame, lane, part));
            add_if_new(made, lane, std::isnan(result), inputs, operation.name, operation.type);
        }
    }
    return made;
}

}  // namespace cudalab::debugger
