#include "workbook/source_text.hpp"

#include <algorithm>
#include <optional>
#include <regex>
#include <sstream>
#include <utility>

namespace cudalab {
namespace {

/// Where a comment or literal that starts at `at` ends; `at` if none starts there.
std::size_t end_of_prose(const std::string& source, std::size_t at) {
    if (source.compare(at, 2, "//") == 0) return std::min(source.find('\n', at), source.size());
    if (source.compare(at, 2, "/*") == 0)
        return std::min(source.find("*/", at + 2), source.size() - 2) + 2;
    const bool separates_digits =
        at > 0 && std::isalnum(static_cast<unsigned char>(source[at - 1]));
    if (source[at] != '"' && (source[at] != '\'' || separates_digits)) return at;
    std::size_t end = at + 1;
    while (end < source.size() && source[end] != source[at] && source[end] != '\n')
        end += source[end] == '\\' ? 2 : 1;
    return std::min(end + 1, source.size());
}

}  // namespace

std::string code_only(std::string source) {
    for (std::size_t at = 0; at < source.size();) {
        const std::size_t end = end_of_prose(source, at);
        for (std::size_t inside = at; inside < end; ++inside) {
            if (source[inside] != '\n') source[inside] = ' ';
        }
        at = std::max(end, at + 1);
    }
    return source;
}

}  // namespace cudalab
