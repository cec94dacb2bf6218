/// @file
/// Notices arithmetic that makes a NaN or an infinity out of values that were neither.
#pragma once

#include "debugger/engine/moment.hpp"

namespace cudalab::debugger {

struct MadeValue {
    Lanes lanes = 0;
    bool is_nan = false;
    std::string text;  ///< For the first of the lanes: "a NaN from 0 / 0".
};

/// An atomic's sum goes to memory, so no register shows it.
std::optional<MadeValue> made_by_atomic(const sim::Access& access);

class NanFinder {
public:
    /// A library's function counts as one operation, since it may have such values on its way.
    std::optional<MadeValue> made_by(const PastOp& past, const sim::Program& program);

private:
    struct Source {
        const sim::ptx::Operand* operand;
        sim::ptx::Type type;
    };
    struct Operation {
        std::string name;  ///< An opcode, or a function.
        sim::ptx::Type type;
        std::vector<Source> sources;  ///< Empty if the Op makes nothing.
    };

    static Operation operation_of(const PastOp& past, const sim::Program& program);
    static Operation call_before(const sim::ptx::Function& function, std::size_t load,
                                 const sim::Program& program);

    std::unordered_map<const sim::Op*, Operation> operations_;
};

}  // namespace cudalab::debugger
