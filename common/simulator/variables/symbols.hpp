/// @file
/// What the source says about each function: its scopes, its variables, and the line of each Op.
#pragma once

#include "simulator/machine/program.hpp"
#include "simulator/variables/unit.hpp"

namespace cudalab::sim::variables {

struct Variable {
    enum class Home { nowhere, registers, frame, module, constant };

    std::string name;
    const Type* type = nullptr;
    int line = 0;  ///< Where it is declared.
    bool is_parameter = false;
    Home home = Home::nowhere;
    std::uint32_t index = 0;  ///< Into the PTX variables of the function, or of the module.
    std::uint64_t offset = 0;
    Bytes constant;
};

struct Scope {
    std::uint32_t parent = 0;  ///< Scope 0 is the whole function.
    std::uint32_t begin = 0;   ///< Like the next, an index of an instruction.
    std::uint32_t end = UINT32_MAX;
    std::vector<std::uint32_t> variables;
    std::string function;     ///< Empty unless it is a whole function, perhaps an inlined one.
    LineId call_line = 0;     ///< Of an inlined one.
    bool is_own = true;       ///< Whether its function is the learner's.
    std::uint32_t calls = 0;  ///< How many inlined calls deep it lies.
    int line = 0;             ///< Where its function is declared, if it is a whole one.
    std::string declaration;  ///< Of a whole function, with its class and namespaces.
};

/// The source gives a variable a new value. It is in a register, or else it is a constant.
struct Assignment {
    std::uint32_t variable = 0;
    std::uint32_t reg = no_register;
    std::uint64_t constant = 0;
};

struct OpSource {
    LineId line = 0;        ///< 0 in a prologue, in a library, and where the compiler gives none.
    LineId shown_line = 0;  ///< For lanes that wait here: this line, or the nearest to it.
    std::uint32_t scope = 0;
    const ptx::Instruction* instruction = nullptr;
    std::vector<Assignment> assignments;  ///< Those that are complete once lanes get here.
    std::vector<std::uint32_t> renewed;   ///< At the top of a loop: the variables of its body.
};

struct FunctionSource {
    bool is_own = false;  ///< Whether any of its code is the learner's.
    std::vector<Variable> variables;
    std::vector<Scope> scopes;
    std::vector<OpSource> ops;          ///< One for each of the Routine's.
    std::vector<Variable> globals;      ///< Those of its translation unit, if it is the learner's.
    std::vector<Variable> enumerators;  ///< Likewise. Each has its full name, such as "Side::left".
};

class Symbols {
public:
    explicit Symbols(SourceLines& lines) : lines_(lines) {}

    const FunctionSource& of(const Routine& routine, const Program& program);
    /// Of a `__shared__`, `__constant__` or `__device__` variable that a kernel uses, or null.
    const Type* type_of_variable(Program& program, const ptx::Function& kernel,
                                 const std::string& name);
    const SourceLines& lines() const { return lines_; }

private:
    SourceLines& lines_;
    std::map<const ptx::DebugSections*, Unit> units_;
    std::map<const Routine*, FunctionSource> functions_;
};

}  // namespace cudalab::sim::variables
