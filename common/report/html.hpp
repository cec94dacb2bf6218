/// @file
/// What all of the workbook's HTML pages share.
#pragma once

#include <string>
#include <string_view>

namespace cudalab::report {

/// Text that stays text inside an element or a quoted attribute.
std::string html_escaped(std::string_view text);

/// A style sheet for light and dark, with the colours as variables. See `page/base.css`.
std::string_view base_style();

}  // namespace cudalab::report
