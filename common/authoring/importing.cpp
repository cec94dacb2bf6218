#include "authoring/importing.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "authoring/make_recipe.hpp"
#include "base/errors.hpp"
#include "course/cases.hpp"
#include "course/lab_file.hpp"
#include "toolchain/flag_paths.hpp"
#include "toolchain/includes.hpp"
#include "toolchain/pattern.hpp"

namespace cudalab {
namespace {

fs::path existing_file(const fs::path& path) {
    if (std::error_code absent; fs::is_regular_file(path, absent)) return fs::canonical(path);
    throw UsageError(fmt::format("there is no file {}.", path.string()));
}

/// The solution of each starter.
std::map<fs::path, fs::path> solutions_of(const Import& import, const fs::path& folder) {
    const bool is_folder =
        import.solutions.size() == 1 && fs::is_directory(folder / import.solutions[0]);
    if (!is_folder && import.solutions.size() != import.starters.size())
        throw UsageError(
            "give one --solution for each --starter, or one folder that has them all.");
    std::map<fs::path, fs::path> solutions;
    for (std::size_t at = 0; at < import.starters.size(); ++at) {
        const fs::path starter = existing_file(folder / import.starters[at]);
        const fs::path& solution = solutions[starter] =
            existing_file(is_folder ? folder / import.solutions[0] / starter.filename()
                                    : folder / import.solutions[at]);
        if (starter.parent_path() != solutions.begin()->first.parent_path() ||
            starter.parent_path() != solutions.rbegin()->first.parent_path())
            throw UsageError("the files that students edit must lie in one folder.");
        if (read_file(starter) == read_file(solution))
            throw UsageError(fmt::format("{} is the same as its solution.", starter.string()));
    }
    return solutions;
}

/// Lays an assignment's code out around the starters. What lies outside their folder moves into it.
class CodeLayout {
public:
    CodeLayout(fs::path root, const Recipe& recipe) : root_(std::move(root)), recipe_(recipe) {
        for (const fs::path& source : recipe.sources) add(existing_file(source));
    }

    std::string name_of(const fs::path& path) const {
        fs::path name;
        for (const fs::path& part : path.lexically_relative(root_)) {
            if (part != "..") name /= part;
        }
        return name.empty() ? "." : name;
    }

    /// The sources, and all the course's files that they include.
    const std::set<fs::path>& files() const { return files_; }

    bool has_moved() const {
        return std::ranges::any_of(files_,
                                   [&](const auto& file) { return root_ / name_of(file) != file; });
    }

    std::vector<std::string> include_flags() const {
        std::vector<std::string> flags;
        for (const fs::path& folder : recipe_.include_folders) {
            if (searched_.contains(folder)) flags.push_back("-I" + name_of(folder));
        }
        flags.insert(flags.end(), flags_for_moves_.begin(), flags_for_moves_.end());
        return flags;
    }

private:
    void add(const fs::path& file) {
        if (!files_.insert(file).second) return;
        const std::string text = read_file(file);
        for (const Include& include : includes_in(text))
            add_included(file, include.name, include.is_quoted);
    }

    void add_included(const fs::path& file, const fs::path& header, bool is_quoted) {
        std::error_code absent;
        const fs::path beside = (file.parent_path() / header).lexically_normal();
        if (is_quoted && fs::is_regular_file(beside, absent)) {
            keep_within_reach(file, header, beside);
            add(beside);
            return;
        }
        for (const fs::path& folder : recipe_.include_folders) {
            const bool is_the_systems = folder.string().starts_with("/usr/include") ||
                                        fs::exists(folder / "cuda_runtime.h", absent);
            if (is_the_systems || !fs::is_regular_file(folder / header, absent)) continue;
            searched_.insert(folder);
            add((folder / header).lexically_normal());
            return;
        }
    }

    /// After a move, `../common/a.h` is still found from the folder `common`.
    void keep_within_reach(const fs::path& file, const fs::path& header, const fs::path& target) {
        const fs::path name = name_of(target);
        const auto leads_there = [&](const fs::path& start) {
            return (start / header).lexically_normal() == name;
        };
        if (leads_there(fs::path(name_of(file)).parent_path())) return;
        if (!name.has_parent_path() || !leads_there(*name.begin())) {
            throw UsageError(fmt::format(
                "{} includes {}, which an exercise cannot reach. Copy it into {}, and include it "
                "from there.",
                file.string(), header.string(), root_.string()));
        }
        flags_for_moves_.insert("-I" + name.begin()->string());
    }

    fs::path root_;
    const Recipe& recipe_;
    std::set<fs::path> files_;
    std::set<fs::path> searched_;
    std::set<std::string> flags_for_moves_;
};

std::string advice_on(const std::string& flag) {
    if (!flag.starts_with("-D"))
        return "A folder of headers must be named with letters, digits, _, - and .";
    const bool has_quotes = flag.find_first_of("\"'") != std::string::npos;
    return fmt::format(
        "{}A macro needs a plain name, and a value of only letters, digits, _, ., + and -. Define "
        "this one in a header, and take it out of the Makefile.",
        has_quotes ? "The quotes in its value are the problem. " : "");
}

void require_usable(const Exercise& exercise) {
    for (const std::string& flag : exercise.nvcc_flags) {
        if (is_exercise_flag(flag)) continue;
        throw UsageError(
            fmt::format("an exercise cannot have the flag {:?}. {}", flag, advice_on(flag)));
    }
    for (const std::vector<std::string>& names : {exercise.files, exercise.given}) {
        for (const fs::path name : names) {
            if (std::all_of(name.begin(), name.end(), is_plain_file_name)) continue;
            throw UsageError(
                fmt::format("{:?} must be named with letters, digits, _, - and .", name.string()));
        }
    }
    for (const std::string& name : exercise.files) {
        if (kind_of_file(name) != FileKind::source && kind_of_file(name) != FileKind::header)
            throw UsageError(fmt::format("{} is not a source or a header.", name));
    }
}

void add_code(const std::map<fs::path, fs::path>& solutions, Recipe recipe, Exercise& exercise,
              NewFiles& files) {
    if (recipe.makefile.empty()) {
        for (const auto& [starter, solution] : solutions) recipe.sources.erase(solution);
    }
    const fs::path root = solutions.begin()->first.parent_path();
    const CodeLayout layout(root, recipe);
    for (const auto& [starter, solution] : solutions) {
        if (layout.files().contains(solution) || !layout.files().contains(starter)) {
            throw UsageError(fmt::format(
                "the program must be built from {}, and not from {}. Begin --run with the program "
                "that students build.",
                starter.string(), solution.string()));
        }
        exercise.files.push_back(starter.filename());
        files[exercise.solution / starter.filename()] = read_file(solution);
    }
    std::set<fs::path> copied = layout.files();
    // It would not find files that have moved.
    if (recipe.makefile.parent_path() == root && !layout.has_moved())
        copied.insert(recipe.makefile);
    for (const fs::path& file : copied) {
        const std::string name = layout.name_of(file);
        if (!files.emplace(exercise.starter / name, read_file(file)).second)
            throw UsageError(fmt::format("two of the files would both be {}. Rename one.", name));
        if (!solutions.contains(file)) exercise.given.push_back(name);
    }
    if (!recipe.makefile.empty()) {
        for (const fs::path& source : recipe.sources)
            exercise.sources.push_back(layout.name_of(source));
    }
    exercise.nvcc_flags = layout.include_flags();
    std::ranges::copy(recipe.flags, std::back_inserter(exercise.nvcc_flags));
    require_usable(exercise);
}

/// Each name for which there is an expected output, with 2 before 10.
std::vector<std::string> case_names(const fs::path& folder, const std::string& expected) {
    const std::size_t at = expected.find(case_placeholder);
    if (at == std::string::npos)
        throw UsageError("--expected must have {case} in it, as in 'data/{case}/output.raw'.");
    const fs::path before = folder / expected.substr(0, at);
    const std::string prefix = before.filename();
    std::vector<std::string> names;
    std::error_code absent;
    for (const fs::path& entry : fs::directory_iterator(before.parent_path(), absent)) {
        const std::string file = entry.filename();
        if (!file.starts_with(prefix) || file.starts_with('.')) continue;
        for (std::size_t size = 1; prefix.size() + size <= file.size(); ++size) {
            const std::string name = file.substr(prefix.size(), size);
            if (fs::is_regular_file(folder / with_case_name(expected, name), absent))
                names.push_back(name);
        }
    }
    if (names.empty())
        throw UsageError(fmt::format("no file in {} matches {}.", folder.string(), expected));
    std::ranges::sort(names, {}, [](const auto& name) { return std::pair(name.size(), name); });
    names.erase(std::unique(names.begin(), names.end()), names.end());
    return names;
}

/// The keys that say how a case is run.
std::string keys_for_running(const Import& import, const std::vector<std::string>& words) {
    std::vector<std::string> arguments;
    std::string keys;
    for (auto word = words.begin() + 1; word != words.end(); ++word) {
        const bool redirects = (*word == "<" || *word == ">") && word + 1 != words.end();
        if (!redirects && Pattern("[;&|<>]+").is_all_of(*word))
            throw UsageError("--run must be one command. It may have < FILE and > FILE.");
        if (!redirects) {
            arguments.push_back(*word);
        } else if (*word++ == "<") {
            keys += "stdin = " + as_toml(*word) + "\n";
        } else if (*word == import.output) {
            throw UsageError("stdout is compared if you give no --output, so leave that out.");
        }
    }
    if (!import.inputs.empty()) keys += "inputs = " + as_toml(import.inputs) + "\n";
    if (!import.output.empty()) keys += "output = " + as_toml(import.output) + "\n";
    return fmt::format("arguments = {}\n{}expected = {}\n", as_toml(arguments), keys,
                       as_toml(import.expected));
}

/// The keys that say how outputs are compared, going by the expected ones.
std::string keys_for_comparing(const std::vector<std::string>& outputs) {
    constexpr const char* tolerance = "tolerance = { absolute = 1e-4, relative = 1e-4 }\n";
    const auto any_has = [&](const Pattern& pattern) {
        return std::ranges::any_of(outputs, [&](const auto& text) { return pattern.is_in(text); });
    };
    if (any_has(R"([\x00-\x08]|\AP[56]\s)")) {
        return fmt::format(
            "# These outputs are binary, and must match exactly. To allow for rounding, name "
            "their\n"
            "# values and their header, and give a tolerance.\n"
            "values = \"uint8\"\n# header_bytes = 0\n# {}",
            tolerance);
    }
    return fmt::format(
        "# A number is right if it is within absolute + relative * |expected|.\n{}{}"
        "# ignore_lines_with = [\"Time\"]\n",
        any_has(R"(\d\.\d|\d[eE][-+]?\d)") ? "" : "# ", tolerance);
}

/// Its mistakes are those of the command line, so they name no line of the file.
std::vector<Case> cases_in(const std::string& text, const fs::path& folder) {
    const ScratchFolder scratch;
    const fs::path file = scratch.path() / "cases";
    replace_file(file, text);
    try {
        return read_cases(file, folder);
    } catch (const UsageError& error) {
        throw UsageError(Pattern(R"(^.*?/cases:\d+: )").replaced_in(error.what(), "") + ".");
    }
}

void add_cases(const Import& import, const fs::path& folder, const std::vector<std::string>& words,
               const Exercise& exercise, NewFiles& files) {
    std::vector<std::string> outputs;
    std::string entries;
    for (const std::string& name : case_names(folder, import.expected)) {
        outputs.push_back(read_file(folder / with_case_name(import.expected, name)));
        entries +=
            fmt::format("\n[[case]]\nname = {}\npoints = 1\nhidden = false\n", as_toml(name));
    }
    const std::string text = files[exercise.tests] = fmt::format(
        "# The keys above the first case hold for every case that does not give its own.\n"
        "format = 1\n{}\n{}\n# What one run may use on the simulator.\n"
        "limits = {{ steps = 100_000_000, cuda_calls = 100_000, host_seconds = 5 }}\n{}",
        keys_for_running(import, words), keys_for_comparing(outputs), entries);
    for (const std::string& name : files_of(cases_in(text, folder)))
        files[data_folder_of(exercise.tests) / name] = read_file(folder / name);
}

}  // namespace

Imported import_exercise(const Installation& installation, const Import& import,
                         const fs::path& lab, const std::string& name) {
    if (!fs::is_directory(import.folder))
        throw UsageError(fmt::format("there is no folder {:?}.", import.folder));
    const std::vector<std::string> words = shell_words(import.command);
    if (import.starters.empty() || import.solutions.empty() || words.empty() ||
        import.expected.empty())
        throw UsageError("--import needs --starter, --solution, --run and --expected.");
    const fs::path folder = fs::canonical(import.folder);

    Exercise exercise{.name = name, .title = "Say here what the program does", .is_program = true};
    place_in_instructors_lab(exercise, lab);
    exercise.starter = lab / name;
    exercise.solution = lab / "solutions" / name;
    exercise.tests = lab / "tests" / (name + cases_ending);
    NewFiles files;
    add_cases(import, folder, words, exercise, files);
    const std::map<fs::path, fs::path> solutions = solutions_of(import, folder);
    const Recipe recipe = recipe_for(installation, folder, words.front());
    add_code(solutions, recipe, exercise, files);
    require_free_places(files);
    return {add_to_lab(exercise, std::move(files)), recipe.left_out};
}

}  // namespace cudalab
