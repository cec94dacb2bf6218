/// @file
/// A parsed PTX module, with every name resolved to an index.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cudalab::sim::ptx {

/// A fundamental type, such as `.s32`.
struct Type {
    enum class Family {
        bits,
        unsigned_integer,
        signed_integer,
        floating,
        bfloat,
        tensor_float,
        predicate
    };

    Family family = Family::bits;
    std::uint32_t bits = 0;
    bool paired = false;  ///< Two values of half the width, as in `.f16x2`.

    std::uint32_t bytes() const { return (bits + 7) / 8; }
    bool is_signed() const { return family == Family::signed_integer; }
    bool is_float() const { return family == Family::floating || family == Family::bfloat; }
    bool operator==(const Type&) const = default;
};

/// The type that a word such as "s32" names, if any.
std::optional<Type> type_named(std::string_view word);

enum class Space { generic, global, constant, shared, local, param };

/// The state space that a word such as "shared" names, if any.
std::optional<Space> space_named(std::string_view word);

struct Operand {
    enum class Kind {
        sink,              ///< `_`
        reg,               ///< `index` is the register.
        integer,           ///< `value` is the number.
        single,            ///< `value` holds a float's bits.
        double_precision,  ///< `value` holds a double's bits.
        special,           ///< `name` is, say, "%tid.x".
        frame_variable,    ///< `index` is into Function::variables, and `value` is an offset.
        module_variable,   ///< `index` is into Module::variables, and `value` is an offset.
        function,          ///< `index` is into Module::functions.
        label,             ///< `index` is into Function::code.
        list,              ///< `{a, b}`, `(a, b)`, `a|b` or `[a, {b, c}]`.
    };

    Kind kind = Kind::sink;
    std::uint32_t index = 0;
    std::int64_t value = 0;  ///< For a register in brackets, the offset.
    bool negated = false;
    bool is_predicate = false;  ///< Of a register.
    std::string name;
    std::vector<Operand> elements;
};

/// A place in the source, from `.loc`. Index 0 of Module::positions means unknown.
struct Position {
    std::uint32_t file = 0;
    std::uint32_t line = 0;
    std::uint32_t inlined_at = 0;  ///< An earlier position, or 0.
    std::uint32_t column = 0;      ///< 0 in a function's prologue.
};

struct Instruction {
    std::string opcode;
    std::vector<std::string> modifiers;  ///< Without their dots. Libraries vary the order.
    std::vector<Type> types;             ///< In order: a conversion's destination comes first.
    std::optional<Operand> guard;
    std::vector<Operand> operands;
    std::uint32_t position = 0;
    bool starts_rolled_loop = false;  ///< It follows `.pragma "nounroll"`.

    bool has(std::string_view modifier) const;
    bool has_any(std::initializer_list<std::string_view> choices) const;
    Space space() const;
};

/// Part of a variable's initial value that is the address of something else.
struct Relocation {
    std::uint64_t offset = 0;
    std::uint32_t size = 0;
    std::uint32_t shift = 0;  ///< Bits to drop, when an address is spelled byte by byte.
    Operand target;
};

/// An array as the source declares it. Only the debug information knows: PTX has just its bytes.
struct ArrayType {
    std::uint32_t element_size = 0;         ///< 0 if it is no array, or nothing is known.
    std::vector<std::uint64_t> dimensions;  ///< Outermost first. `extern` leaves that one open.
};

/// How a name is shared with other modules. Of two that share a name, the later here counts.
enum class Linkage { internal, external, weak, visible };

/// The name of the shared memory that a card sets aside in each block. It starts as zeros.
inline constexpr const char* reserved_shared_memory = "__reserved_shared_memory";

struct Variable {
    std::string name;
    Linkage linkage = Linkage::internal;
    Space space = Space::global;
    std::uint64_t size = 0;
    std::uint32_t alignment = 1;
    bool is_extern = false;
    std::uint32_t frame_offset = 0;     ///< For parameters and locals.
    bool is_argument = false;           ///< Exists only to carry a value to or from a call.
    std::vector<std::uint8_t> initial;  ///< May be shorter than the variable; the rest is zero.
    std::vector<Relocation> relocations;
    ArrayType array;
    Position declared;  ///< For a variable of the module, if the debug information says.
};

/// An array among a function's locals, as its debug information describes it.
struct LocalArray {
    std::string name;
    std::uint64_t frame_offset = 0;
    std::uint64_t size = 0;
    ArrayType type;
};

struct DebugSections;

struct Function {
    std::string name;
    Linkage linkage = Linkage::internal;
    bool is_kernel = false;
    bool has_body = false;
    std::vector<Variable> variables;
    std::vector<std::uint32_t> parameters;  ///< Indices into `variables`.
    std::vector<std::uint32_t> results;
    std::vector<LocalArray> local_arrays;
    std::uint32_t frame_pointer = UINT32_MAX;  ///< The register `%SP`, if it has one.
    std::uint64_t locals_offset = 0;           ///< Where in the frame that points.
    std::uint32_t frame_size = 0;
    std::uint32_t register_count = 0;
    std::uint64_t max_threads = 0;  ///< From `__launch_bounds__`; 0 if it has none.
    std::vector<Instruction> code;
    /// The debug information, and the names that it uses: labels, and runs of registers such as
    /// "%r". The sections point into the module's text.
    /// @{
    std::shared_ptr<const DebugSections> debug_sections;
    std::vector<std::pair<std::string, std::uint32_t>> labels;
    std::vector<std::pair<std::string, std::uint32_t>> first_registers;
    /// @}
};

bool loads_kernel_argument(const Function& function, const Instruction& instruction);

struct Module {
    std::map<std::uint32_t, std::string> files;
    std::vector<Position> positions{Position{}};
    std::vector<Variable> variables;
    std::vector<Function> functions;
};

}  // namespace cudalab::sim::ptx
