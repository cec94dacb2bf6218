/// @file
/// Device `printf`'s format language, which is smaller than the host's.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace cudalab::sim {

/// One `%` conversion in a format.
struct Conversion {
    enum class Takes { nothing, integer, real, string, pointer, unknown };

    std::size_t start = 0;
    std::string text;  ///< Such as "%5.2f".
    Takes takes = Takes::unknown;
    std::uint32_t size = 0;   ///< The bytes that its value takes.
    std::uint32_t stars = 0;  ///< 1 if its width is an `int` argument that comes first.
};

/// An argument as the compiler passed it.
struct PassedArgument {
    /// A constant is stored as plain bits, whatever its type was.
    enum class Type { integer, real, bits };

    Type type = Type::integer;
    std::uint32_t size = 0;
};

std::vector<Conversion> find_conversions(std::string_view format);

/// The text for one conversion.
/// @param stars The values of its `*` fields.
/// @param bits Its argument.
/// @param string For `%s`, what the argument points to.
std::string render(const Conversion& conversion, const std::vector<int>& stars, std::uint64_t bits,
                   const std::string& string);

}  // namespace cudalab::sim
