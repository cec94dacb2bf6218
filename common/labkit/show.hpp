/// @file
/// How values appear in messages.
#pragma once

#include <driver_types.h>

#include <string>
#include <string_view>
#include <type_traits>

namespace labkit {

/// @cond
std::string show_float(float value);
std::string show_double(double value);
/// @endcond

/// The error's name.
std::string show(cudaError_t error);

/// A number as C++ would spell it. Bytes are numbers here, not characters.
template <typename T>
    requires std::is_arithmetic_v<T>
std::string show(T value) {
    if constexpr (std::is_same_v<T, bool>) {
        return value ? "true" : "false";
    } else if constexpr (std::is_same_v<T, float>) {
        return show_float(value);
    } else if constexpr (std::is_same_v<T, double>) {
        return show_double(value);
    } else {
        return std::to_string(value);
    }
}

/// A line of the answer's output, in quotes, escaped and cut to a readable length.
std::string in_quotes(std::string_view text);

}  // namespace labkit
