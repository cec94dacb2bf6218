#include "report/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

namespace cudalab::report {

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
            std::size_t end = rest.size();
            if (indent.size() + width_of(rest) > page_width) {
                end = rest.rfind(' ', page_width - indent.size());
                if (end == std::string_view::npos || end == 0)
                    end = std::min(rest.find(' ', 1), rest.size());
            }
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
