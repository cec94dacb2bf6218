/// @file
/// Names and other text from students' files, made fit to show and to compare.
#pragma once

#include <map>
#include <vector>

#include "base/text.hpp"

namespace cudalab::grading {

/// Valid UTF-8, with U+FFFD for each byte that was not, and for control characters other than
/// tabs and newlines. Carriage returns are left out.
std::string valid_text(std::string_view bytes);

/// valid_text() on one line, with accents composed (NFC), as a name is shown and stored.
std::string tidy_name(std::string_view bytes);

/// What two names share if they differ only in letter case, Unicode form or white space.
std::string folded(std::string_view bytes);

/// Whether two names can be one person's, as "doejane" and "Doe, Jane" can. Order, accents and
/// punctuation make no difference, and one may have words that the other lacks.
bool names_agree(std::string_view one, std::string_view other);

/// Whether two files are the same but for Windows' line ends and a UTF-8 BOM.
bool is_same_text(std::string one, std::string other);

/// The same for two answers, each as its texts by file name.
bool are_same_texts(const std::map<std::string, std::string>& one,
                    const std::map<std::string, std::string>& other);

/// Text cut to about `bytes`, at the end of a character, with an ellipsis if it was longer.
std::string shortened(std::string_view text, std::size_t bytes);

/// Whether text is one or more of the digits 0 to 9.
bool is_digits(std::string_view text);

/// "a, b and c", or "a, b and 7 more" if there are more than `most`.
std::string in_a_list(const std::vector<std::string>& names, std::size_t most = 20);

/// A file name of letters, digits and hyphens that resembles a name. Two names may share one.
std::string file_name_for(std::string_view name);

}  // namespace cudalab::grading
