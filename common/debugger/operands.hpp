/// @file
/// Reads what was typed after a command of the console.
#pragma once

#include <fmt/format.h>

#include <charconv>

#include "base/errors.hpp"

namespace cudalab::debugger {

using Words = const std::string&;

inline int number_in(Words word, int usual = -1) {
    if (word.empty() && usual >= 0) return usual;
    int number = -1;
    const char* const end = word.data() + word.size();
    if (std::from_chars(word.data(), end, number).ptr != end || number < 0)
        throw UsageError(fmt::format("{:?} is not a number that fits here.", word));
    return number;
}

inline std::string needed(Words words, const char* example) {
    if (words.empty()) throw UsageError(fmt::format("That needs more, as in `{}`.", example));
    return words;
}

}  // namespace cudalab::debugger
