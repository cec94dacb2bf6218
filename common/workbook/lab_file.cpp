#include "workbook/lab_file.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <regex>

#include "workbook/errors.hpp"

namespace cudalab {
namespace {

constexpr int current_format = 1;

[[noreturn]] void refuse(const toml::source_region& place, std::string_view problem) {
    throw UsageError(
        fmt::format("{}:{}: {}", place.path ? *place.path : "lab.toml", place.begin.line, problem));
}

void allow_only(const toml::table& table, const std::vector<std::string>& keys) {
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
                       std::is_same_v<T, bool> ? "true or false"
                       : std::is_integral_v<T> ? "a whole number"
                                               : "a string"));
}

std::vector<std::string> strings(const toml::node& node) {
    const toml::array* array = node.as_array();
    if (array == nullptr || !(array->empty() || array->is_homogeneous<std::string>())) {
        refuse(node.source(), "expected a list of strings");
    }
    std::vector<std::string> values;
    for (const toml::node& element : *array) values.push_back(element.ref<std::string>());
    return values;
}

// Names and macros reach nvcc's command line, which nvcc hands to a shell.
void require_plain(const toml::node& node, const std::string& text, bool is_macro) {
    static const std::regex name("[a-z][a-z0-9_]{0,63}");
    static const std::regex macro(R"([A-Za-z_]\w{0,63}(=[\w.-]{1,64})?)");
    if (std::regex_match(text, is_macro ? macro : name)) return;
    refuse(node.source(), fmt::format("'{}' must be {}", text,
                                      is_macro ? "NAME or NAME=VALUE, in letters, digits and _"
                                               : "lower-case letters, digits and _"));
}

Exercise read_exercise(const toml::table& table, Exercise exercise) {
    allow_only(table, {"name", "title", "points", "hints", "builds", "counts_traffic"});
    exercise.name = required<std::string>(table, "name");
    require_plain(*table.get("name"), exercise.name, false);
    exercise.title = required<std::string>(table, "title");
    exercise.points = required<int>(table, "points");
    if (table.contains("counts_traffic"))
        exercise.counts_traffic = required<bool>(table, "counts_traffic");
    if (const toml::node* hints = table.get("hints")) exercise.hints = strings(*hints);
    if (const toml::node* builds = table.get("builds")) {
        if (!builds->is_table()) refuse(builds->source(), "'builds' must be a table");
        for (const auto& [name, node] : *builds->as_table()) {
            require_plain(node, std::string(name.str()), false);
            const auto& macros = exercise.builds[std::string(name.str())] = strings(node);
            for (const std::string& macro : macros) require_plain(node, macro, true);
        }
    }
    return exercise;
}

}  // namespace

std::vector<Exercise> read_lab_file(const fs::path& file, const fs::path& solutions) try {
    const toml::table lab = toml::parse(read_file(file), file.string());
    if (const int format = required<int>(lab, "format"); format != current_format) {
        refuse(lab.get("format")->source(),
               fmt::format("format {} needs another release of cudalab", format));
    }
    allow_only(lab, {"format", "title", "exercise"});
    if (!lab["exercise"].is_array_of_tables())
        refuse(lab.source(), "a lab needs at least one [[exercise]]");

    const fs::path folder = file.parent_path();
    const Exercise common{.lab = folder.filename(),
                          .lab_title = required<std::string>(lab, "title"),
                          .lesson = folder / "README.md"};
    std::vector<Exercise> exercises;
    for (const toml::node& node : *lab["exercise"].as_array()) {
        Exercise& exercise = exercises.emplace_back(read_exercise(*node.as_table(), common));
        exercise.starter = folder / exercise.file_name();
        exercise.solution = solutions / exercise.file_name();
        const fs::path driver = folder / "tests" / (exercise.name + ".driver.cu");
        if (fs::exists(driver)) exercise.driver = driver;
        if (!fs::exists(exercise.starter))
            refuse(node.source(), "there is no starter " + exercise.file_name());
    }
    return exercises;
} catch (const toml::parse_error& error) {
    refuse(error.source(), error.description());
}

}  // namespace cudalab
