/// @file
/// Reads values from a TOML file. Each mistake is a UsageError that names the file and line.
#pragma once

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>

#include "base/errors.hpp"
#include "base/files.hpp"
#include "base/spelling.hpp"

namespace cudalab::toml_reading {

[[noreturn]] inline void refuse(const toml::source_region& place, std::string_view problem) {
    throw UsageError(
        fmt::format("{}:{}: {}", place.path ? *place.path : "TOML", place.begin.line, problem));
}

inline void allow_only(const toml::table& table, const std::vector<std::string>& keys) {
    for (const auto& [key, value] : table) {
        const std::string name(key.str());
        if (std::ranges::count(keys, name) != 0) continue;
        refuse(value.source(), fmt::format("unknown key '{}'.{}", name, suggestion(name, keys)));
    }
}

template <typename T>
T required(const toml::table& table, std::string_view key) {
    if (const std::optional<T> value = table[key].value<T>()) return *value;
    refuse(table.contains(key) ? table.get(key)->source() : table.source(),
           fmt::format("'{}' must be {}", key,
                       std::is_same_v<T, bool>       ? "true or false"
                       : std::is_integral_v<T>       ? "a whole number"
                       : std::is_floating_point_v<T> ? "a number"
                                                     : "a string"));
}

inline std::vector<std::string> strings(const toml::node& node) {
    const toml::array* array = node.as_array();
    if (array == nullptr || !(array->empty() || array->is_homogeneous<std::string>())) {
        refuse(node.source(), "expected a list of strings");
    }
    std::vector<std::string> values;
    for (const toml::node& element : *array) values.push_back(element.ref<std::string>());
    return values;
}

/// Parses a file whose `format` key must be `current_format`.
/// @param unmarked_format What a file with no such key is in; 0 if it must have one.
inline toml::table read_versioned(const fs::path& file, int current_format,
                                  int unmarked_format = 0) try {
    toml::table table = toml::parse(read_file(file), file.string());
    if (unmarked_format != 0) table.insert("format", unmarked_format);
    if (const int format = required<int>(table, "format"); format != current_format) {
        refuse(table.get("format")->source(),
               fmt::format("format {} needs another release of cudalab", format));
    }
    return table;
} catch (const toml::parse_error& error) {
    refuse(error.source(), error.description());
}

}  // namespace cudalab::toml_reading
