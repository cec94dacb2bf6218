#include "simulator/checkers/naming.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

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

/// An address only gives a flat index, so any excess shows in the first subscript.
std::string subscripts(std::int64_t index, std::span<const std::uint64_t> dimensions) {
    if (dimensions.size() <= 1 || dimensions.back() == 0) return fmt::format("[{}]", index);
    const auto width = static_cast<std::int64_t>(dimensions.back());
    const std::int64_t row = element_at(index, width);
    return fmt::format("{}[{}]", subscripts(row, dimensions.first(dimensions.size() - 1)),
                       index - row * width);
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

std::string constructed_variable(const std::string& source_line) {
    static const std::regex declaration(
        R"(^\s*(?:(?:static|const)\s+)*[\w:]+(?:<[^()]*>)?\s+(\w+)[({](?:[^()]|sizeof\([^()]*\))*[)}];)");
    static const std::regex statement(R"(^\s*(return|else|throw|delete|new|do)\b)");
    return std::regex_search(source_line, statement) ? "" : only_match(source_line, declaration);
}

std::string buffer_name(const Region& region, const SourceLines& lines) {
    if (!region.name.empty()) return region.name;
    if (!region.extern_names.empty())
        return fmt::format("the memory that {} share", fmt::join(region.extern_names, " and "));
    if (region.allocated_at == 0) return "the buffer";
    return "the buffer allocated" + on_line(region.allocated_at, lines);
}

std::uint32_t element_size(const Region& region, std::uint32_t access_size) {
    return region.element_size != 0 ? region.element_size : access_size;
}

std::int64_t element_at(std::int64_t offset, std::int64_t element_size) {
    return (offset < 0 ? offset - element_size + 1 : offset) / element_size;
}

bool is_scalar(const Region& region, std::uint32_t access_size) {
    return region.is_variable && region.dimensions.empty() &&
           region.size == element_size(region, access_size);
}

std::string element_name(const Region& region, std::int64_t offset, std::uint32_t access_size,
                         const SourceLines& lines) {
    const std::int64_t index = element_at(offset, element_size(region, access_size));
    if (region.name.empty())
        return fmt::format("element {} of {}", index, buffer_name(region, lines));
    if (index == 0 && is_scalar(region, access_size)) return region.name;
    return region.name + subscripts(index, region.dimensions);
}

std::string unset_source(const UnsetOrigin& origin, const Actors& actors, unsigned lane,
                         const SourceLines& lines) {
    Region local;
    if (origin.array != nullptr) local.declare(origin.array->name, origin.array->type);
    const Region* region = origin.array != nullptr ? &local : origin.region;
    if (region == nullptr)
        return origin.space == ptx::Space::local ? "a local variable" : "a value from memory";
    if (origin.first_thread != actors.first_thread)
        return "a value from " + buffer_name(*region, lines);
    return element_name(*region, static_cast<std::int64_t>(origin.where[lane]), origin.size, lines);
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
