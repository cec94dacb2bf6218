#include "report/excerpts.hpp"

#include <fmt/format.h>

namespace cudalab::report {

std::string with_excerpts(const worker::Failure& failure, const SourceLines& lines,
                          const Style& style) {
    const std::vector<sim::Location>& locations = failure.locations;
    constexpr std::size_t longest_line = 200;
    int last_line = 0;
    for (const sim::Location& place : locations) last_line = std::max(last_line, place.line);

    std::string text;
    // Each file's heading names its first location, and its lines follow in their own order.
    std::vector<sim::Location> in_order = locations;
    const auto first_in_file = [&](const sim::Location& place) {
        return std::ranges::find(locations, place.file, &sim::Location::file);
    };
    std::ranges::sort(in_order, {}, [&](const sim::Location& place) {
        return std::pair(first_in_file(place), place.line);
    });
    const std::string* file = nullptr;
    for (const sim::Location& place : in_order) {
        if (file == nullptr || *file != place.file) {
            text += "  " +
                    style.paint(Style::bold, fmt::format("{}:{}", shown(place.file),
                                                         first_in_file(place)->line)) +
                    "\n";
        }
        file = &place.file;
        const std::string gutter =
            fmt::format("{:{}} │", place.line, std::to_string(last_line).size());
        text += fmt::format("  {} {}\n", style.paint(Style::dim, gutter),
                            printable(lines.at({place.file, place.line}).substr(0, longest_line)));
    }
    return text + wrapped(failure.message);
}

}  // namespace cudalab::report
