#include "workbook/lab_file.hpp"

#include <regex>

#include "workbook/toml_reading.hpp"

namespace cudalab {
namespace {

using namespace toml_reading;

constexpr int current_format = 1;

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

std::vector<Exercise> read_lab_file(const fs::path& file, const fs::path& solutions) {
    const toml::table lab = read_versioned(file, current_format);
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
        const auto if_present = [&](const char* ending) {
            const fs::path path = folder / "tests" / (exercise.name + ending);
            return fs::exists(path) ? path : fs::path();
        };
        exercise.driver = if_present(".driver.cu");
        exercise.timing = if_present(".timing.cu");
        if (!fs::exists(exercise.starter))
            refuse(node.source(), "there is no starter " + exercise.file_name());
    }
    return exercises;
}

}  // namespace cudalab
