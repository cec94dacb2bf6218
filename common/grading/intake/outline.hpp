/// @file
/// What a text holds, as far as that can be told without compiling it.
#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>

namespace cudalab::grading {

/// Comments, and layout that the compiler ignores, make no difference to an outline.
struct Outline {
    std::string code;  ///< A fingerprint of all its tokens; empty if it has none.
    std::map<std::string, std::string> functions;  ///< A fingerprint of each body, by name.
    /// The same for its functions with their parameters, and its macros, constants and classes
    /// together.
    std::map<std::string, std::string> definitions;
    bool has_main = false;
    std::set<std::string> includes;  ///< The folded file name of each `#include "..."`.
    /// For each function, those of the text's definitions that its body names.
    std::map<std::string, std::set<std::string>> uses;

    /// These functions, and all that they use, directly or through others.
    std::set<std::string> reached_from(std::set<std::string> names) const;
};

/// The text may be prose with code in it, UTF-16, or a Jupyter notebook.
Outline outline_of(std::string text);

/// Why these bytes are not a plain source file, as a sentence; or "".
std::string why_not_source(std::string_view bytes);

}  // namespace cudalab::grading
