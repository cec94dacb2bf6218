#include "simulator/machine/packing.hpp"

#include "simulator/machine/program.hpp"

namespace cudalab::sim {
namespace {

/// The function or namespace that declares a variable.
std::string scope_of(const ptx::Variable* variable) {
    const std::string name = demangled(variable->name);
    const std::size_t end = name.rfind("::");
    return end == std::string::npos ? "" : name.substr(0, end);
}

/// Lines do not show the order of different files, nor when a template is instantiated.
bool is_order_known(const std::vector<const ptx::Variable*>& variables) {
    return std::ranges::all_of(variables, [&](const ptx::Variable* variable) {
        const std::string scope = scope_of(variable);
        const std::string first_scope = scope_of(variables.front());
        return variable->declared.line != 0 &&
               variable->declared.file == variables.front()->declared.file &&
               (scope == first_scope || (scope + first_scope).find('<') == std::string::npos);
    });
}

}  // namespace

Packing pack(std::vector<const ptx::Variable*> variables) {
    std::erase_if(variables, [](const ptx::Variable* variable) { return variable->is_extern; });
    std::ranges::sort(variables, {}, [](const ptx::Variable* variable) {
        return std::pair(variable->declared.line, variable);
    });
    Packing packing;
    for (const ptx::Variable* variable : variables) {
        const std::uint64_t alignment = variable->alignment;
        packing.offsets[variable] = (packing.bytes + alignment - 1) / alignment * alignment;
        packing.bytes = packing.offsets[variable] + variable->size;
    }
    if (!is_order_known(variables)) packing.offsets.clear();
    return packing;
}

}  // namespace cudalab::sim
