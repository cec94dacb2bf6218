#include "simulator/checkers/naming.hpp"

#include <fmt/format.h>

#include <regex>

namespace cudalab::sim {
namespace {

/// The pattern's first group, if the pattern matches exactly once.
std::string only_match(const std::string& source_line, const std::regex& pattern) {
    constexpr std::size_t longest_line = 500;
    if (source_line.size() > longest_line) return "";
    const std::sregex_iterator first(source_line.begin(), source_line.end(), pattern);
    return std::distance(first, std::sregex_iterator()) == 1 ? first->str(1) : "";
}

}  // namespace

std::string allocated_variable(const std::string& source_line) {
    static const std::regex allocation(R"(cuda\w*[Aa]lloc\w*\s*\([^&,]*&\s*([\w.>-]+)\s*\)?\s*,)");
    return only_match(source_line, allocation);
}

std::string created_variable(const std::string& source_line) {
    static const std::regex creation(R"(cuda\w+Create\w*\s*\(\s*&\s*([\w.>-]+(\[\d+\])?)\s*[,)])");
    return only_match(source_line, creation);
}

std::string buffer_name(const Region& region, const SourceLines& lines) {
    if (!region.name.empty()) return region.name;
    if (region.allocated_at == 0) return "the buffer";
    return "the buffer allocated" + on_line(region.allocated_at, lines);
}

std::uint32_t element_size(const Region& region, std::uint32_t access_size) {
    return region.element_size != 0 ? region.element_size : access_size;
}

std::string element_name(const Region& region, std::int64_t offset, std::uint32_t access_size,
                         const SourceLines& lines) {
    const std::int64_t size = element_size(region, access_size);
    const std::int64_t index = (offset < 0 ? offset - size + 1 : offset) / size;
    if (region.name.empty())
        return fmt::format("element {} of {}", index, buffer_name(region, lines));
    const bool is_scalar = region.is_variable && index == 0 && std::cmp_equal(region.size, size);
    return is_scalar ? region.name : fmt::format("{}[{}]", region.name, index);
}

std::string verb_for(AccessKind kind) {
    switch (kind) {
        case AccessKind::read: return "read";
        case AccessKind::write: return "wrote";
        default: return "atomically updated";
    }
}

std::string on_line(LineId line, const SourceLines& lines) {
    return line == 0 ? "" : fmt::format(" on line {}", lines[line].line);
}

}  // namespace cudalab::sim
