#include "course/lab_file.hpp"

#include <fmt/ranges.h>

#include <sstream>

#include "base/toml_reading.hpp"
#include "course/cases.hpp"
#include "toolchain/flag_paths.hpp"
#include "toolchain/pattern.hpp"

namespace cudalab {
namespace {

using namespace toml_reading;

constexpr int lab_format = 1;

// Names and macros reach nvcc's command line, which nvcc hands to a shell.
void require_plain(const toml::node& node, const std::string& text, bool is_macro) {
    constexpr Pattern macro(R"([A-Za-z_]\w*(=[\w.-]+)?)");
    if (is_macro ? macro.is_all_of(text) : is_plain_name(text)) return;
    refuse(node.source(), fmt::format("'{}' must be {}", text,
                                      is_macro ? "NAME or NAME=VALUE, in letters, digits and _"
                                               : "lower-case letters, digits and _"));
}

const sim::Card* card_in(const toml::table& table, const sim::Card* otherwise) {
    if (!table.contains("card")) return otherwise;
    const sim::Card* card = sim::find_card(required<std::string>(table, "card"));
    if (card == nullptr) {
        refuse(table.get("card")->source(),
               fmt::format("'card' must be one of {}", fmt::join(card_ids(), ", ")));
    }
    return card;
}

std::vector<std::string> own_files_in(const toml::node& node) {
    const std::vector<std::string> files = strings(node);
    if (files.empty())
        refuse(node.source(), "'files' must name at least one of the learner's files");
    for (const std::string& file : files) {
        const FileKind kind = kind_of_file(file);
        if (!is_plain_file_name(file) || (kind != FileKind::source && kind != FileKind::header)) {
            refuse(node.source(), fmt::format("'{}' must be the name of a source or a header, in "
                                              "letters, digits, _, - and ., with no folder",
                                              file));
        }
        if (std::ranges::count(files, file) > 1)
            refuse(node.source(), fmt::format("'{}' is there twice", file));
    }
    return files;
}

/// Leaves out what tools leave behind: hidden files and editors' backups.
std::vector<std::string> given_files_of(const Exercise& exercise, const toml::node& entry) {
    std::vector<std::string> given;
    for (fs::recursive_directory_iterator at(exercise.starter), end; at != end; ++at) {
        const std::string name = at->path().filename();
        const std::string path = at->path().lexically_relative(exercise.starter);
        if (name.starts_with('.') || name.ends_with('~')) {
            at.disable_recursion_pending();
        } else if (!is_plain_file_name(name)) {
            refuse(entry.source(),
                   fmt::format("the given file {:?} must be named with letters, digits, _, - and .",
                               path));
        } else if (at->is_regular_file() && std::ranges::count(exercise.files, path) == 0) {
            given.push_back(path);
        }
    }
    std::ranges::sort(given);
    return given;
}

Exercise read_exercise(const toml::table& table, Exercise exercise) {
    allow_only(table, {"name", "title", "points", "hints", "builds", "counts_traffic", "card",
                       "files", "program", "arguments", "sources", "nvcc_flags"});
    exercise.name = required<std::string>(table, "name");
    require_plain(*table.get("name"), exercise.name, false);
    exercise.title = required<std::string>(table, "title");
    if (table.contains("counts_traffic"))
        exercise.counts_traffic = required<bool>(table, "counts_traffic");
    exercise.card = card_in(table, exercise.card);
    if (const toml::node* files = table.get("files")) exercise.files = own_files_in(*files);
    if (table.contains("program")) exercise.is_program = required<bool>(table, "program");
    if (const toml::node* arguments = table.get("arguments")) {
        if (!exercise.is_program) refuse(arguments->source(), "'arguments' needs program = true");
        exercise.arguments = strings(*arguments);
    }
    if (const toml::node* sources = table.get("sources")) {
        if (!exercise.is_program) refuse(sources->source(), "'sources' needs program = true");
        exercise.sources = strings(*sources);
    }
    if (const toml::node* flags = table.get("nvcc_flags")) {
        if (!exercise.is_program) refuse(flags->source(), "'nvcc_flags' needs program = true");
        exercise.nvcc_flags = strings(*flags);
        const auto unfit = std::ranges::find_if_not(exercise.nvcc_flags, is_exercise_flag);
        if (unfit != exercise.nvcc_flags.end()) {
            refuse(flags->source(),
                   fmt::format("an exercise cannot have the flag {:?}. It can have -IFOLDER, "
                               "-DNAME=VALUE, -std=c++20, -rdc=true, --use_fast_math, "
                               "--extended-lambda, --expt-relaxed-constexpr and "
                               "--default-stream=per-thread",
                               *unfit));
        }
    }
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

void place_in_lab(Exercise& exercise, const fs::path& lab) {
    const auto if_present = [&](const char* ending) {
        const fs::path path = lab / "tests" / (exercise.name + ending);
        return fs::exists(path) ? path : fs::path();
    };
    exercise.lab = lab.filename();
    exercise.lesson = lab / "README.md";
    exercise.starter = lab / exercise.file_name();
    exercise.tests = lab / "tests" / (exercise.name + ".cpp");
    if (const fs::path cases = if_present(cases_ending); !cases.empty()) {
        if (fs::exists(exercise.tests)) {
            throw UsageError(fmt::format("{} has both {} and {}. Keep one.", exercise.name,
                                         exercise.tests.string(), cases.string()));
        }
        exercise.tests = cases;
    }
    exercise.driver = if_present(".driver.cu");
    exercise.timing = if_present(".timing.cu");
}

/// The cases give what the lab file leaves out.
void take_from_cases(const toml::table& entry, Exercise& exercise) {
    if (!exercise.is_program || !exercise.is_folder())
        refuse(entry.source(), "an exercise with a cases file needs 'files' and program = true");
    std::vector<Case> cases = read_cases(exercise.tests);
    if (!entry.contains("points")) {
        for (const Case& one : cases) exercise.points += one.points;
    }
    std::erase_if(cases, [](const Case& one) { return one.hidden; });
    if (!entry.contains("arguments") && !cases.empty()) exercise.arguments = cases[0].arguments;
    std::ranges::copy(files_of(cases), std::back_inserter(exercise.samples));
}

void require_sources_exist(const toml::table& entry, const Exercise& exercise) {
    for (const std::string& source : exercise.sources) {
        const bool is_there = std::ranges::count(exercise.files, source) != 0 ||
                              std::ranges::count(exercise.given, source) != 0;
        if (is_there && kind_of_file(source) == FileKind::source) continue;
        refuse(entry.get("sources")->source(),
               fmt::format("'{}' must be a source in the folder {}/", source, exercise.name));
    }
}

Exercise read_exercise_of(const fs::path& lab, const toml::table& entry, const Exercise& common) {
    Exercise exercise = read_exercise(entry, common);
    place_in_lab(exercise, lab);
    for (const std::string& name : exercise.own_files()) {
        const fs::path starter = exercise.file_in(exercise.starter, name);
        if (!fs::exists(starter))
            refuse(entry.source(),
                   "there is no starter " + starter.lexically_relative(lab).string());
    }
    if (fs::is_directory(exercise.starter)) exercise.given = given_files_of(exercise, entry);
    if (exercise.is_program && !(exercise.driver.empty() && exercise.timing.empty()))
        refuse(entry.source(), "a program has its own main, so it takes no driver or timing file");
    require_sources_exist(entry, exercise);
    if (has_cases(exercise)) take_from_cases(entry, exercise);
    if (!has_cases(exercise) || entry.contains("points"))
        exercise.points = required<int>(entry, "points");
    return exercise;
}

std::vector<Exercise> read_handed_out(const fs::path& lab, const Exercise& common) {
    std::map<std::pair<int, std::string>, Exercise> by_place;
    std::error_code absent;
    for (const fs::path& file : fs::directory_iterator(lab / handed_out_folder, absent)) {
        if (file.extension() != ".toml" || !is_plain_name(file.stem())) continue;
        const toml::table table = read_versioned(file, lab_format);
        const toml::table* entry = table["exercise"].as_table();
        if (entry == nullptr) refuse(table.source(), "there must be an [exercise]");
        Exercise& exercise = by_place[{required<int>(table, "place"), file.stem()}] =
            read_exercise_of(lab, *entry, common);
        if (const toml::table* setting = table["assignment"].as_table()) {
            exercise.setting = {
                required<std::string>(*setting, "title"), required<std::string>(*setting, "due"),
                required<double>(*setting, "marks"), required<double>(*setting, "total")};
        }
    }
    std::vector<Exercise> exercises;
    exercises.reserve(by_place.size());
    for (auto& [place, exercise] : by_place) exercises.push_back(std::move(exercise));
    return exercises;
}

std::vector<Exercise> read_lab(const fs::path& folder) {
    const toml::table lab = read_versioned(folder / "lab.toml", lab_format);
    allow_only(lab, {"format", "title", "card", "exercise"});
    const Exercise common{.lab_title = required<std::string>(lab, "title"),
                          .card = card_in(lab, &sim::default_card)};
    std::vector<Exercise> exercises;
    if (lab["exercise"].is_array_of_tables()) {
        for (const toml::node& node : *lab["exercise"].as_array())
            exercises.push_back(read_exercise_of(folder, *node.as_table(), common));
    } else {
        exercises = read_handed_out(folder, common);
    }
    if (exercises.empty()) refuse(lab.source(), "a lab needs at least one [[exercise]]");
    return exercises;
}

}  // namespace

std::string as_toml(const std::string& text) {
    std::ostringstream stream;
    stream << toml::toml_formatter(toml::value(text), toml::format_flags::allow_unicode_strings);
    return stream.str();
}

std::string as_toml(std::vector<std::string> texts) {
    for (std::string& text : texts) text = as_toml(text);
    return fmt::format("[{}]", fmt::join(texts, ", "));
}

std::vector<Exercise> read_workbook_lab(const fs::path& lab, const fs::path& solutions) {
    std::vector<Exercise> exercises = read_lab(lab);
    for (Exercise& exercise : exercises) {
        exercise.solution = solutions / exercise.lab / exercise.file_name();
        exercise.known_answers =
            solutions.parent_path() / "tests/answers" / exercise.lab / (exercise.name + ".toml");
    }
    return exercises;
}

std::vector<Exercise> read_instructors_lab(const fs::path& lab) {
    std::vector<Exercise> exercises = read_lab(lab);
    for (Exercise& exercise : exercises) place_in_instructors_lab(exercise, lab);
    return exercises;
}

void place_in_instructors_lab(Exercise& exercise, const fs::path& lab) {
    place_in_lab(exercise, lab);
    exercise.solution = lab / "solutions" / exercise.file_name();
    exercise.known_answers = lab / "tests" / (exercise.name + ".answers.toml");
    exercise.is_instructors = true;
}

void add_to_lab_file(const fs::path& file, const Exercise& exercise) {
    std::string text = fs::exists(file) ? read_file(file)
                                        : fmt::format("format = {}\ntitle = {}\n", lab_format,
                                                      as_toml(exercise.lab));
    text += fmt::format("\n[[exercise]]\nname = {}\ntitle = {}\n", as_toml(exercise.name),
                        as_toml(exercise.title));
    if (!has_cases(exercise)) text += fmt::format("points = {}\n", exercise.points);
    if (exercise.is_program) text += "program = true\n";
    if (exercise.is_folder()) text += "files = " + as_toml(exercise.files) + "\n";
    if (!exercise.sources.empty()) text += "sources = " + as_toml(exercise.sources) + "\n";
    if (!exercise.nvcc_flags.empty()) text += "nvcc_flags = " + as_toml(exercise.nvcc_flags) + "\n";
    if (!exercise.arguments.empty() && !has_cases(exercise))
        text += "arguments = " + as_toml(exercise.arguments) + "\n";
    if (exercise.counts_traffic) text += "counts_traffic = true\n";
    if (exercise.card != &sim::default_card)
        text += fmt::format("card = \"{}\"\n", exercise.card->id);
    for (const auto& [name, macros] : exercise.builds)
        text += fmt::format("builds.{} = {}\n", name, macros);
    text += "hints = [\n";
    for (const std::string& hint : exercise.hints) text += "    " + as_toml(hint) + ",\n";
    replace_file(file, text + "]\n");
}

bool is_plain_name(const std::string& word) {
    // Files are named after it, and their names have a limit.
    return Pattern("[a-z][a-z0-9_]{0,63}").is_all_of(word);
}

bool is_plain_file_name(const std::string& name) {
    return Pattern(R"(\w[\w.-]{0,63})").is_all_of(name);
}

bool is_exercise_flag(const std::string& flag) {
    constexpr Pattern allowed(
        R"(-I(?:\.|\w[\w.-]*(?:/\w[\w.-]*)*)|-D[A-Za-z_]\w*(?:=[\w.+-]+)?|-std=c\+\+20|-rdc=true|)"
        R"(--?(?:use_fast_math|(?:expt-)?extended-lambda|expt-relaxed-constexpr)|)"
        R"(--default-stream=per-thread)");
    return allowed.is_all_of(flag);
}

}  // namespace cudalab
