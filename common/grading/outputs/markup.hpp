/// @file
/// Builds HTML and XML in which every value is escaped, unless it is markup already.
#pragma once

#include <fmt/format.h>

#include "grading/names.hpp"
#include "report/html.hpp"

namespace cudalab::grading {

struct Markup {
    std::string text;

    Markup& operator+=(const Markup& more) {
        text += more.text;
        return *this;
    }
};

/// A value as it goes into an element or a quoted attribute.
template <typename Value>
std::string escaped(const Value& value) {
    if constexpr (std::is_same_v<Value, Markup>) {
        return value.text;
    } else if constexpr (std::is_arithmetic_v<Value>) {
        return fmt::to_string(value);
    } else {
        return report::html_escaped(valid_text(value));
    }
}

/// The text that a value of any type becomes.
template <typename>
using Escaped = std::string;

/// Puts values in the `{}` of a pattern.
template <typename... Values>
Markup markup(fmt::format_string<Escaped<Values>...> pattern, const Values&... values) {
    return {fmt::format(pattern, escaped(values)...)};
}

/// Every page of grading has this line, by which a stale one is told from the instructor's files.
inline constexpr std::string_view page_signature = R"(<meta name="generator" content="cudalab">)";

/// A whole page, which loads nothing and runs nothing.
std::string page(const std::string& title, const Markup& body);

}  // namespace cudalab::grading
