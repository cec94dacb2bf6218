/// @file
/// Fits text to a width, when it may hold colours and characters of any width.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

namespace cudalab::report {

using Lines = std::vector<std::string>;

/// The lines of a text, without their ends.
Lines lines_of(const std::string& text);

/// The columns that a line takes.
int columns_of(const std::string& line);

/// What becomes of words that are in the way of a line's end.
enum class Words {
    cut,    ///< One that would leave the line mostly empty, such as a path, is cut at the edge.
    whole,  ///< They may overrun, so that they can be copied. "(3, 1)" counts as one word.
};

/// A text's lines, with each that is too wide broken at spaces.
/// @param hanging Opens each further part of a broken line; by default, the line's own indent.
Lines folded(const std::string& text, int width,
             const std::optional<std::string>& hanging = std::nullopt, Words words = Words::cut);

/// A line of exactly this width: filled with spaces, or cut short with an ellipsis.
std::string fitted(const std::string& line, int width);

/// `piece`, so many times over.
std::string repeated(const std::string& piece, int times);

inline void append(Lines& lines, const Lines& more) {
    lines.insert(lines.end(), more.begin(), more.end());
}

}  // namespace cudalab::report
