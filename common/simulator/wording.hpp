/// @file
/// Small pieces of English that messages share.
#pragma once

#include <cctype>
#include <cstdint>
#include <string>

namespace cudalab {

/// "1 element" or "3 elements".
inline std::string counted(std::uint64_t count, const std::string& noun) {
    return std::to_string(count) + " " + noun + (count == 1 ? "" : "s");
}

/// The same text, fit to open a sentence.
inline std::string capitalised(std::string text) {
    if (!text.empty()) text[0] = static_cast<char>(std::toupper(text[0]));
    return text;
}

/// The message of an `unsupported` finding.
inline std::string not_covered(const std::string& feature) {
    return "The simulator does not cover " + feature + ".";
}

}  // namespace cudalab
