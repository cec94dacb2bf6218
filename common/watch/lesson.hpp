/// @file
/// A lesson's Markdown, laid out for reading in a terminal.
#pragma once

#include "report/lines.hpp"
#include "report/text.hpp"

namespace cudalab::watch {

struct LessonText {
    report::Lines lines;
    int start = 0;  ///< The first line of the sections that lead up to the exercise.
};

LessonText lesson_text(const std::string& markdown, const std::string& exercise, int width,
                       const report::Style& style);

}  // namespace cudalab::watch
