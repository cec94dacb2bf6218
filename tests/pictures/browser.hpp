/// @file
/// Makes pages with `cudalab view`, and uses them in headless Chromium.
#pragma once

#include "cli/session.hpp"

namespace cudalab::testing {

/// The text of the page that `view` writes. The test fails unless it writes one.
std::string page_from(const UserSession& user, std::vector<std::string> arguments);

/// The same for a file of `tests/pictures/programs`.
std::string page_of_program(const std::string& name);

void check_says(const nlohmann::json& text, const std::string& words);

/// Opens a page 1280 pixels wide and runs JavaScript on it, with the helpers of `probe.js`. The
/// test fails if any script fails or anything is fetched, and is skipped if there is no Chromium.
/// @return What the steps stored in the object `seen`.
nlohmann::json in_browser(std::string page, const std::string& steps, bool dark = false);

}  // namespace cudalab::testing
