#include "simulator/variables/symbols.hpp"

#include <charconv>

namespace cudalab::sim::variables {
namespace {

/// nvcc names a lambda's type by a line of a file that the learner never sees.
std::string with_plain_lambdas(std::string name) {
    constexpr std::string_view column = ", col. ";
    for (std::size_t at = 0; (at = name.find("lambda [", at)) != std::string::npos; ++at) {
        const std::size_t last = name.find(column, at);
        if (last == std::string::npos) break;
        const std::size_t end = name.find_first_not_of("0123456789", last + column.size());
        for (const std::string_view key : {"struct ", "class "}) {
            if (std::string_view(name).substr(0, at).ends_with(key)) at -= key.size();
        }
        name.replace(at, end - at, "lambda");
    }
    return name;
}

class FunctionReader {
public:
    FunctionReader(Unit& unit, const Routine& routine, const Program& program, SourceLines& lines,
                   FunctionSource& source)
        : unit_(unit),
          routine_(routine),
          function_(*routine.source),
          program_(program),
          lines_(lines),
          source_(source),
          labels_(function_.labels.begin(), function_.labels.end()) {}

    void read() {
        source_.ops.resize(routine_.code.size());
        source_.scopes = {
            {.function = plain_name(function_.name), .declaration = demangled(function_.name)}};
        if (const DebugEntry* entry = unit_.function_named(function_.name)) {
            name_function(source_.scopes[0], *entry);
            source_.scopes[0].line =
                static_cast<int>(unit_.number(*entry, ptx::dwarf::declared_line));
            read_scope(*entry, 0);
        }
        for (const DebugEntry* global : unit_.globals())
            source_.globals.push_back(read_variable(*global));
        read_enumerators();
        place_ops();
        move_captures();
        find_shown_lines();
        find_loops();
    }

private:
    void name_function(Scope& scope, const DebugEntry& entry) const {
        const std::string name = unit_.text(entry, ptx::dwarf::name);
        const std::string mangled = unit_.text(entry, ptx::dwarf::linkage_name);
        if (!name.empty()) scope.function = with_plain_lambdas(name);
        if (name.starts_with("operator()") && is_lambda_name(mangled)) scope.function = "lambda";
        if (!mangled.empty()) scope.declaration = demangled(mangled);
    }

    void read_enumerators() {
        for (const DebugEntry* enumeration : unit_.enumerations()) {
            const Type& type = unit_.type_from(*enumeration);
            for (const DebugEntry* entry : enumeration->children) {
                std::string name = demangled(unit_.text(*entry, ptx::dwarf::name));
                if (name.find("::") == std::string::npos) name.insert(0, type.name + "::");
                source_.enumerators.push_back(
                    {.name = name,
                     .type = &type,
                     .home = Variable::Home::constant,
                     .constant = unit_.constant_of(*entry).value_or(Bytes{})});
            }
        }
    }

    std::uint32_t instruction_at(const std::string& label) const {
        const auto found = labels_.find(label);
        return found == labels_.end() ? function_.code.size() : found->second;
    }

    /// The first Op of an instruction, or of the next that has any.
    std::uint32_t op_at(std::uint32_t instruction) const {
        for (; instruction < routine_.first_ops.size(); ++instruction) {
            if (routine_.first_ops[instruction] != Routine::no_op)
                return routine_.first_ops[instruction];
        }
        return routine_.code.size() - 1;
    }

    std::uint32_t register_named(const std::string& name) const {
        const std::size_t digits = name.find_last_not_of("0123456789") + 1;
        std::uint32_t number = 0;
        std::from_chars(name.data() + digits, name.data() + name.size(), number);
        for (const auto& [stem, first] : function_.first_registers) {
            if (stem == name.substr(0, digits) && first + number < function_.register_count)
                return first + number;
        }
        return no_register;
    }

    LineId line_of(const DebugEntry& entry, ptx::dwarf::Attribute file,
                   ptx::dwarf::Attribute line) const {
        return lines_.intern(unit_.file(unit_.number(entry, file)),
                             static_cast<int>(unit_.number(entry, line)));
    }

    void read_scope(const DebugEntry& entry, std::uint32_t number) {
        using namespace ptx::dwarf;
        for (const DebugEntry* child : entry.children) {
            if (child->tag == variable_tag || child->tag == parameter_tag) {
                Variable variable = read_variable(*child);
                source_.scopes[number].variables.push_back(source_.variables.size());
                source_.variables.push_back(std::move(variable));
            }
            if (child->tag != block_tag && child->tag != inlined_call_tag) continue;
            const Scope& outer = source_.scopes[number];
            Scope inner{number, outer.begin, outer.end, {}, "", 0, outer.is_own, outer.calls};
            if (child->attributes.contains(low_pc)) {
                inner.begin = instruction_at(unit_.text(*child, low_pc));
                inner.end = instruction_at(unit_.text(*child, high_pc));
            }
            if (child->tag == inlined_call_tag) {
                inner.function = "?";
                name_function(inner, *child);
                inner.call_line = line_of(*child, call_file, call_line);
                inner.is_own = line_of(*child, declared_file, declared_line) != 0;
                inner.line = static_cast<int>(unit_.number(*child, declared_line));
                ++inner.calls;
            }
            source_.scopes.push_back(std::move(inner));
            read_scope(*child, source_.scopes.size() - 1);
        }
    }

    Variable read_variable(const DebugEntry& entry) {
        Variable variable{unit_.text(entry, ptx::dwarf::name), &unit_.type_of(entry),
                          static_cast<int>(unit_.number(entry, ptx::dwarf::declared_line)),
                          entry.tag == ptx::dwarf::parameter_tag};
        if (variable.name.starts_with("_Z")) variable.name = plain_name(variable.name);
        const std::vector<Whereabouts> list = unit_.whereabouts_of(entry);
        if (const std::optional<Bytes> constant = unit_.constant_of(entry)) {
            variable.home = Variable::Home::constant;
            variable.constant = *constant;
        } else if (!list.empty() && list[0].kind == Whereabouts::Kind::in_variable) {
            find_in_memory(variable, list[0]);
        } else if (!list.empty() && variable.type->size() <= sizeof(std::uint64_t) &&
                   std::ranges::all_of(list, [&](const auto& one) { return is_usable(one); })) {
            variable.home = Variable::Home::registers;
            for (const Whereabouts& one : list) add_assignments(one);
        }
        return variable;
    }

    bool is_usable(const Whereabouts& one) const {
        return one.kind == Whereabouts::Kind::constant ||
               (one.kind == Whereabouts::Kind::in_register &&
                register_named(one.name) != no_register);
    }

    void find_in_memory(Variable& variable, const Whereabouts& place) const {
        for (const auto& [home, all] :
             {std::pair(Variable::Home::module, &program_.module().variables),
              std::pair(Variable::Home::frame, &function_.variables)}) {
            const auto found = std::ranges::find(*all, place.name, &ptx::Variable::name);
            if (found == all->end()) continue;
            variable.home = home;
            variable.index = found - all->begin();
            variable.offset = place.number;
        }
    }

    // A range in nvcc's lists runs on over branches that never set its register. Only its start
    // can be trusted, and only in the lanes that pass it.
    void add_assignments(const Whereabouts& one) {
        const Assignment assignment{static_cast<std::uint32_t>(source_.variables.size()),
                                    register_named(one.name), one.number};
        if (!one.from_label.empty() || assignment.reg == no_register) {
            const std::uint32_t start = one.from_label.empty() ? 0 : instruction_at(one.from_label);
            return source_.ops[op_at(start)].assignments.push_back(assignment);
        }
        for (std::size_t pc = 0; pc + 1 < routine_.code.size(); ++pc) {
            if (std::ranges::count(routine_.code[pc].outputs, assignment.reg) != 0)
                source_.ops[pc + 1].assignments.push_back(assignment);
        }
    }

    void place_ops() {
        std::vector<OpSource>& ops = source_.ops;
        // A scope comes after those that hold it.
        std::vector<std::uint32_t> scopes(function_.code.size());
        for (std::uint32_t number = 1; number < source_.scopes.size(); ++number) {
            const Scope& scope = source_.scopes[number];
            for (std::size_t at = scope.begin; at < std::min<std::size_t>(scope.end, scopes.size());
                 ++at)
                scopes[at] = number;
        }
        for (std::size_t at = 0; at < routine_.first_ops.size(); ++at) {
            if (routine_.first_ops[at] == Routine::no_op) continue;
            OpSource& op = ops[routine_.first_ops[at]];
            op.instruction = &function_.code[at];
            op.scope = scopes[at];
            if (!program_.is_library(*op.instruction) &&
                program_.module().positions[op.instruction->position].column != 0)
                op.line = program_.line_of(*op.instruction);
        }
        for (std::size_t pc = 1; pc < ops.size(); ++pc) {
            if (ops[pc].instruction != nullptr) continue;
            ops[pc].instruction = ops[pc - 1].instruction;
            ops[pc].scope = ops[pc - 1].scope;
            // It is the rest of that instruction, unless it is a jump that the decoder added.
            if (routine_.code[pc].flow != Flow::branch) ops[pc].line = ops[pc - 1].line;
        }
    }

    // nvcc puts the copying of a captured variable on the line where the lambda's body first uses
    // it. That code runs where the lambda is made, so it is given the lambda's first line.
    void move_captures() {
        const ptx::Module& module = program_.module();
        const std::uint32_t own_start = module.positions[function_.code.front().position].line;
        for (const ptx::Function& lambda : module.functions) {
            if (lambda.code.empty() || lambda.name.find("Ul") == std::string::npos ||
                program_.is_library(lambda.code.front()) || !is_lambda_name(lambda.name))
                continue;
            const ptx::Position& start = module.positions[lambda.code.front().position];
            if (start.line < own_start ||
                (start.line == own_start && is_lambda_name(function_.name)))
                continue;
            std::uint32_t end = start.line;
            for (const ptx::Instruction& instruction : lambda.code) {
                const ptx::Position& at = module.positions[instruction.position];
                if (at.file == start.file && at.inlined_at == 0) end = std::max(end, at.line);
            }
            for (OpSource& op : source_.ops) {
                if (op.line == 0) continue;
                const ptx::Position& at = module.positions[op.instruction->position];
                if (at.file == start.file && at.line > start.line && at.line <= end)
                    op.line = program_.line_of(lambda.code.front());
            }
        }
    }

    void find_shown_lines() {
        std::vector<OpSource>& ops = source_.ops;
        LineId next = 0;
        for (std::size_t pc = ops.size(); pc-- != 0;) {
            const Op& op = routine_.code[pc];
            if (ops[pc].line != 0) next = ops[pc].line;
            ops[pc].shown_line = op.in_library || next == 0 ? op.line : next;
        }
    }

    void find_loops() {
        std::vector<std::uint32_t> first_assigned(source_.variables.size(), UINT32_MAX);
        std::set<std::uint32_t> tops;
        for (std::uint32_t pc = 0; pc < routine_.code.size(); ++pc) {
            for (const Assignment& assignment : source_.ops[pc].assignments)
                first_assigned[assignment.variable] =
                    std::min(first_assigned[assignment.variable], pc);
            for (const std::uint32_t target : routine_.code[pc].targets()) {
                if (target <= pc) tops.insert(target);
            }
        }
        for (const Scope& scope : source_.scopes) {
            for (const std::uint32_t top : tops) {
                for (const std::uint32_t variable : scope.variables) {
                    if (op_at(scope.begin) >= top && first_assigned[variable] > top)
                        source_.ops[top].renewed.push_back(variable);
                }
            }
        }
    }

    Unit& unit_;
    const Routine& routine_;
    const ptx::Function& function_;
    const Program& program_;
    SourceLines& lines_;
    FunctionSource& source_;
    const std::map<std::string, std::uint32_t> labels_;
};

}  // namespace

const FunctionSource& Symbols::of(const Routine& routine, const Program& program) {
    const auto [entry, is_new] = functions_.try_emplace(&routine);
    FunctionSource& source = entry->second;
    if (!is_new) return source;
    const ptx::Function& function = *routine.source;
    source.is_own = std::ranges::any_of(function.code, [&](const ptx::Instruction& instruction) {
        return !program.is_library(instruction);
    });
    if (source.is_own) {
        Unit& unit = units_.try_emplace(function.debug_sections.get(), *function.debug_sections)
                         .first->second;
        FunctionReader(unit, routine, program, lines_, source).read();
    }
    return source;
}

const Type* Symbols::type_of_variable(Program& program, const ptx::Function& kernel,
                                      const std::string& name) {
    std::vector<const ptx::Function*> functions = program.callees(kernel);
    functions.insert(functions.begin(), &kernel);
    for (const ptx::Function* function : functions) {
        const FunctionSource& source = of(program.routine(*function), program);
        for (const auto* list : {&source.variables, &source.globals}) {
            for (const Variable& variable : *list) {
                if (variable.home == Variable::Home::module && variable.name == name)
                    return variable.type;
            }
        }
    }
    return nullptr;
}

}  // namespace cudalab::sim::variables
