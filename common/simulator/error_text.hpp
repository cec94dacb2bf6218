/// @file
/// CUDA's error names and descriptions, without loading a CUDA runtime.
#pragma once

#include <algorithm>
#include <array>

namespace cudalab::sim {

struct ErrorText {
    int code;
    const char* name;
    const char* description;
};

inline constexpr auto error_texts = std::to_array<ErrorText>({
#include "error_texts.inc"
});

inline const ErrorText& text_of(int error) {
    static constexpr ErrorText unknown{-1, "unrecognized error code", "unrecognized error code"};
    const auto* found = std::ranges::find(error_texts, error, &ErrorText::code);
    return found == error_texts.end() ? unknown : *found;
}

}  // namespace cudalab::sim
