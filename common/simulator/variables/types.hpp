/// @file
/// The types of the source, and values of those types.
#pragma once

#include <optional>
#include <stdexcept>
#include <vector>

#include "simulator/machine/memory.hpp"

namespace cudalab::sim::variables {

using Bytes = std::vector<std::uint8_t>;

/// Why something that was asked for has no value, in words for the learner.
class Problem : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;

    /// If a name was not found: that name, and then those that were there.
    std::vector<std::string> names;
};

/// Types last as long as the process.
struct Type {
    /// An `alias` is a typedef, and a `qualified` type is named after its qualifier.
    enum class Kind {
        nothing,
        boolean,
        character,
        integer,
        enumeration,
        floating,
        pointer,
        reference,
        array,
        structure,
        alias,
        qualified
    };

    struct Member {
        std::string name;  ///< Empty for a base class, and for an anonymous union.
        const Type* type = nullptr;
        std::uint64_t offset = 0;
        std::uint32_t bits = 0;  ///< 0 unless it is a bit-field.
        std::uint32_t lowest_bit = 0;
    };

    Kind kind = Kind::nothing;
    std::string name;
    std::uint64_t own_size = 0;
    bool is_signed = false;
    const Type* target = nullptr;  ///< What it points to, holds, or stands for.
    std::uint64_t count = 0;       ///< Of an array. It is 0 if that is not known.
    bool is_lambda = false;        ///< Then its members are the captures.
    std::vector<Member> members;
    std::map<std::int64_t, std::string> enumerators;

    /// Without typedefs and qualifiers.
    const Type& bare() const;
    std::uint64_t size() const;
    bool is_number() const { return kind >= Kind::boolean && kind <= Kind::floating; }
    /// As C++ spells it.
    std::string spelling() const;
};

Type& new_type(Type type);
const Type& pointer_to(const Type& target);
const Type& array_of(const Type& element, std::uint64_t count);
/// Such as "unsigned long" or "float". Null for any other name.
const Type* builtin_type(std::string_view name);

/// The way from a value to the part that starts at one of its bytes, such as "[2].y". It ends at a
/// part like `wanted`, or else at a number or a pointer. Nothing if no part starts there.
std::optional<std::string> path_to(const Type& whole, std::uint64_t offset, const Type& wanted);

/// A variable that lives in registers: its function's depth of call, and its number there.
struct RegisterHome {
    std::uint32_t depth = 0;
    std::uint32_t variable = 0;
};

/// One that has an address has no bytes until it is loaded.
struct Value {
    const Type* type = nullptr;
    std::optional<Address> address;
    Bytes bytes;
    std::vector<bool> is_set;  ///< For each byte.
    std::optional<RegisterHome> home;
    bool is_lost = false;  ///< The compiler kept no trace of it.

    bool is_wholly_set() const { return std::ranges::count(is_set, false) == 0; }
};

/// Takes the low bytes.
Value value_from_bits(const Type& type, std::uint64_t bits, bool is_set = true);
Value value_from_bytes(const Type& type, Bytes bytes);

/// The bytes of a scalar, extended as its type asks.
std::uint64_t bits_in(const Type& type, const Bytes& bytes);
/// For any width of float, and for `__half` and `__nv_bfloat16`.
double float_from_bits(std::uint64_t bits, std::uint64_t size, bool is_bfloat);
/// The bytes of any number.
double number_in(const Type& type, const Bytes& bytes);

}  // namespace cudalab::sim::variables
