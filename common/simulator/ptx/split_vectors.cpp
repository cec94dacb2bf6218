#include "simulator/ptx/split_vectors.hpp"

#include <algorithm>
#include <numeric>
#include <set>
#include <span>

namespace cudalab::sim::ptx {
namespace {

/// The operands of a plain load or store.
struct Transfer {
    const Operand& address;
    const Operand& value;
};

std::optional<Transfer> transfer_of(const Instruction& instruction) {
    const std::vector<Operand>& operands = instruction.operands;
    if (instruction.guard || operands.size() != 2 || instruction.types.size() != 1)
        return std::nullopt;
    if (instruction.opcode == "ld") return Transfer{operands[1], operands[0]};
    if (instruction.opcode == "st") return Transfer{operands[0], operands[1]};
    return std::nullopt;
}

class SplitVectors {
public:
    explicit SplitVectors(const Function& function)
        : function_(function), copied_from_(function.register_count) {
        std::iota(copied_from_.begin(), copied_from_.end(), 0U);
        for (const Instruction& instruction : function.code) note_arithmetic(instruction);
        for (const Instruction& instruction : function.code) note_members(instruction);
    }

    /// The one access that these neighbouring instructions stand for, if they move a whole vector.
    std::optional<Instruction> joined(std::span<const Instruction> parts) {
        const Instruction& first = parts.front();
        std::map<Place, Transfer> by_address;
        for (const Instruction& part : parts) {
            const std::optional<Transfer> transfer = transfer_of(part);
            if (!transfer || !part.modifiers.empty() || part.opcode != first.opcode ||
                part.types != first.types || part.position != first.position ||
                transfer->address.kind != Operand::Kind::reg ||
                transfer->value.kind != Operand::Kind::reg)
                return std::nullopt;
            by_address.emplace(place_of(transfer->address), *transfer);
        }
        const auto& [start, lowest] = *by_address.begin();
        if (by_address.size() != parts.size() || start.first == function_.frame_pointer)
            return std::nullopt;

        const std::int64_t step = first.types[0].bytes();
        Operand values{.kind = Operand::Kind::list};
        std::set<Place> vectors = members_[original_of(lowest.value.index)];
        std::erase_if(vectors, [&](const Place& member) {
            return function_.variables[member.first].size != step * parts.size();
        });
        for (const auto& [address, transfer] : by_address) {
            const std::int64_t offset = step * std::ssize(values.elements);
            if (address != Place{start.first, start.second + offset}) return std::nullopt;
            const std::set<Place>& members = members_[original_of(transfer.value.index)];
            std::erase_if(vectors, [&](const Place& member) {
                return !members.contains({member.first, offset});
            });
            values.elements.push_back(transfer.value);
        }
        if (vectors.empty()) return std::nullopt;

        Instruction whole = first;
        whole.modifiers = {"v" + std::to_string(parts.size())};
        whole.operands = {lowest.address, values};
        if (whole.opcode == "ld") std::ranges::reverse(whole.operands);
        return whole;
    }

private:
    /// A register or a variable, and an offset from it.
    using Place = std::pair<std::uint32_t, std::int64_t>;

    /// One register stands for all that are copied to or from each other.
    std::uint32_t original_of(std::uint32_t reg) {
        while (copied_from_[reg] != reg) reg = copied_from_[reg] = copied_from_[copied_from_[reg]];
        return reg;
    }

    /// The members of one vector can be reached through different registers.
    Place place_of(const Operand& address) const {
        const auto sum = sums_.find(address.index);
        if (sum == sums_.end()) return {address.index, address.value};
        return {sum->second.first, sum->second.second + address.value};
    }

    void note_arithmetic(const Instruction& instruction) {
        const std::vector<Operand>& operands = instruction.operands;
        if (operands.size() < 2 || operands[0].kind != Operand::Kind::reg ||
            operands[1].kind != Operand::Kind::reg)
            return;
        if (instruction.opcode == "mov") {
            const std::uint32_t original = original_of(operands[1].index);
            copied_from_[original_of(operands[0].index)] = original;
        } else if (instruction.opcode == "add" && operands.back().kind == Operand::Kind::integer) {
            const auto [base, offset] = place_of(operands[1]);
            sums_[operands[0].index] = {base, offset + operands.back().value};
        }
    }

    void note_members(const Instruction& instruction) {
        const std::optional<Transfer> transfer = transfer_of(instruction);
        if (!transfer || instruction.space() != Space::param ||
            transfer->address.kind != Operand::Kind::frame_variable)
            return;
        const Variable& variable = function_.variables[transfer->address.index];
        // A smaller struct can be passed with more alignment than its type has. And the function's
        // own parameters can be read member by member.
        if ((variable.size != 8 && variable.size != 16) || variable.alignment != variable.size ||
            (instruction.opcode == "ld" && !variable.is_argument))
            return;
        const Operand& value = transfer->value;
        Place member{transfer->address.index, transfer->address.value};
        for (const Operand& element :
             value.elements.empty() ? std::span(&value, 1) : std::span(value.elements)) {
            if (element.kind == Operand::Kind::reg)
                members_[original_of(element.index)].insert(member);
            member.second += instruction.types[0].bytes();
        }
    }

    const Function& function_;
    std::vector<std::uint32_t> copied_from_;
    std::map<std::uint32_t, Place> sums_;  ///< Registers that hold another plus a constant.
    /// Where each register's value lies in the vectors that calls take and return.
    std::map<std::uint32_t, std::set<Place>> members_;
};

void move_labels(Operand& operand, const std::vector<std::uint32_t>& new_places) {
    if (operand.kind == Operand::Kind::label) operand.index = new_places[operand.index];
    for (Operand& element : operand.elements) move_labels(element, new_places);
}

}  // namespace

void join_split_vectors(Function& function) {
    std::vector<Instruction>& code = function.code;
    std::vector<bool> has_label(code.size() + 1);
    for (const auto& [name, place] : function.labels) has_label[place] = true;

    SplitVectors vectors(function);
    std::vector<std::uint32_t> new_places;
    std::uint32_t kept = 0;
    for (std::size_t at = 0; at < code.size(); ++kept) {
        std::size_t unbroken = 1;
        while (unbroken < 4 && at + unbroken < code.size() && !has_label[at + unbroken]) ++unbroken;
        std::size_t taken = 1;
        for (const std::size_t parts : {4, 2}) {
            if (parts > unbroken) continue;
            if (auto whole = vectors.joined(std::span(code).subspan(at, parts))) {
                code[at] = std::move(*whole);
                taken = parts;
                break;
            }
        }
        if (kept != at) code[kept] = std::move(code[at]);
        at += taken;
        new_places.resize(at, kept);
    }
    if (kept == code.size()) return;
    code.resize(kept);
    new_places.push_back(kept);
    for (auto& [name, place] : function.labels) place = new_places[place];
    for (Instruction& instruction : code) {
        for (Operand& operand : instruction.operands) move_labels(operand, new_places);
    }
}

}  // namespace cudalab::sim::ptx
