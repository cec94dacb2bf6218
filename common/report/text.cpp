#include "report/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

namespace cudalab::report {
namespace {

/// Where to end a line of at most `room` bytes. A short bracket such as "(3, 1)" is kept whole.
std::size_t line_end(std::string_view text, std::size_t room) {
    constexpr std::size_t short_bracket = 16;
    std::size_t end = text.rfind(' ', room);
    const std::size_t opening = text.rfind('(', end);
    if (opening < end && end - opening < short_bracket && text.find(')', opening) > end)
        end = text.rfind(' ', opening);
    return end == std::string_view::npos || end == 0 ? std::min(text.find(' ', 1), text.size())
                                                     : end;
}

}  // namespace

std::string Style::paint(Ink ink, const std::string& text) const {
    return colour ? fmt::format("\033[{}m{}\033[0m", static_cast<int>(ink), text) : text;
}

std::string printable(std::string_view text) {
    std::string safe;
    for (const char c : text) {
        if (c == '\t') {
            safe += "    ";
        } else {
            safe += c != '\n' && std::iscntrl(static_cast<unsigned char>(c)) != 0 ? '?' : c;
        }
    }
    return safe;
}

std::size_t width_of(std::string_view text) {
    return std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; });
}

std::string wrapped(std::string_view text, const std::string& label) {
    const std::string indent(width_of(label), ' ');
    std::string page;
    std::istringstream lines(printable(text));
    for (std::string line; std::getline(lines, line);) {
        std::string_view rest = line;
        do {
            const bool fits = indent.size() + width_of(rest) <= page_width;
            const std::size_t end = fits ? rest.size() : line_end(rest, page_width - indent.size());
            page += (page.empty() ? label : indent) + std::string(rest.substr(0, end)) + "\n";
            rest.remove_prefix(std::min(end + 1, rest.size()));
        } while (!rest.empty());
    }
    return page;
}

std::string shown(const std::filesystem::path& path) {
    const std::filesystem::path relative = path.lexically_relative(std::filesystem::current_path());
    return printable((relative.empty() || *relative.begin() == ".." ? path : relative).string());
}

}  // namespace cudalab::report
