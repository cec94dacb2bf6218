/// @file
/// nvcc lets host code name `threadIdx` and its kin, and leaves the mistake to the linker.
#pragma once

#include <optional>
#include <string>

namespace cudalab::worker {

/// What to tell the learner, if an undefined symbol stands for one of those variables.
inline std::optional<std::string> device_variable_message(const std::string& symbol) {
    constexpr std::string_view prefix = "__device_builtin_variable_";
    if (!symbol.starts_with(prefix)) return std::nullopt;
    return "Host code uses `" + symbol.substr(prefix.size()) +
           "`, which exists only on the GPU.\nA kernel needs `__global__`, and a function that a "
           "kernel calls needs `__device__`.";
}

}  // namespace cudalab::worker
