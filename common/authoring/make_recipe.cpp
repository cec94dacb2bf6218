#include "authoring/make_recipe.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <sstream>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "course/lab_file.hpp"
#include "toolchain/flag_paths.hpp"
#include "toolchain/pattern.hpp"
#include "toolchain/project/project_copy.hpp"
#include "toolchain/toolchain.hpp"

namespace cudalab {
namespace {

/// One call of a compiler, a linker or an archiver.
struct BuildStep {
    std::vector<fs::path> inputs;
    std::vector<std::string> libraries;
    std::vector<fs::path> include_folders;
    std::vector<std::string> flags;
    std::vector<std::string> left_out;
};

/// By the files that they make.
using BuildSteps = std::map<fs::path, BuildStep>;

/// Each flag in its short spelling, with its value in the same word.
std::vector<std::string> with_values_joined(const std::vector<std::string>& words) {
    const std::map<std::string, std::string> spellings{{"-o", "-o"},
                                                       {"--output-file", "-o"},
                                                       {"-I", "-I"},
                                                       {"-isystem", "-I"},
                                                       {"--include-path", "-I"},
                                                       {"-D", "-D"},
                                                       {"--define-macro", "-D"},
                                                       {"-l", "-l"},
                                                       {"-std", "-std="},
                                                       {"--std", "-std="},
                                                       {"-rdc", "-rdc="},
                                                       {"--relocatable-device-code", "-rdc="},
                                                       {"--default-stream", "--default-stream="},
                                                       {"-default-stream", "--default-stream="}};
    std::vector<std::string> joined;
    for (auto word = words.begin(); word != words.end(); ++word) {
        const std::size_t equals = word->find('=');
        const auto spelling = spellings.find(word->substr(0, equals));
        if (spelling != spellings.end() && equals != std::string::npos) {
            joined.push_back(spelling->second + word->substr(equals + 1));
        } else if (spelling != spellings.end() && word + 1 != words.end()) {
            joined.push_back(spelling->second + *++word);
        } else {
            joined.push_back(*word == "-dc" || *word == "--device-c" ? "-rdc=true" : *word);
        }
    }
    return joined;
}

void add_step(const std::vector<std::string>& words, const fs::path& folder, BuildSteps& steps) {
    constexpr Pattern tool_name(
        R"((?:.*[/-])?(nvcc|g\+\+|gcc|c\+\+|cc|clang(?:\+\+)?|ar)(?:-\d+)?)");
    const auto tool = std::ranges::find_if(words, [&](const std::string& word) {
        return !word.starts_with('-') && tool_name.is_all_of(word);
    });
    if (tool == words.end() || words.front() == "echo") return;
    const auto located = [&](const std::string& path) {
        return fs::weakly_canonical(folder / path);
    };

    constexpr Pattern only_steers("-c|--compile|-lib|-d?link|-L.*");
    BuildStep step;
    fs::path output;
    bool may_be_value = false;
    for (const std::string& word : with_values_joined({tool + 1, words.end()})) {
        const FileKind kind = word.starts_with('-') ? FileKind::other : kind_of_file(word);
        const bool follows_left_out = std::exchange(may_be_value, false);
        if (Pattern(R"(-o.+)").is_all_of(word)) {
            output = located(word.substr(2));
        } else if (word.starts_with("-I")) {
            step.include_folders.push_back(located(word.substr(2)));
        } else if (word.starts_with("-l") && word != "-lineinfo" && word != "-lib" &&
                   word != "-link") {
            step.libraries.push_back(word.substr(2));
        } else if (kind == FileKind::object && tool->ends_with("ar") && output.empty()) {
            output = located(word);
        } else if (kind == FileKind::source || kind == FileKind::object) {
            step.inputs.push_back(located(word));
        } else if (word.starts_with("-D") || is_exercise_flag(word)) {
            step.flags.push_back(word);
        } else if (word.starts_with('-') && !tool->ends_with("ar") &&
                   !only_steers.is_all_of(word)) {
            step.left_out.push_back(word);
            may_be_value = true;
        } else if (follows_left_out && !word.starts_with('-')) {
            step.left_out.back().append(" ").append(word);
        }
    }
    const bool only_compiles = std::ranges::any_of(words, [](const std::string& word) {
        return Pattern("-c|-dc|--compile|--device-c").is_all_of(word);
    });
    if (!output.empty() || !only_compiles) {
        steps[output.empty() ? located("a.out") : output] = step;
        return;
    }
    for (const fs::path& source : step.inputs) {
        (steps[located(source.stem().string() + ".o")] = step).inputs = {source};
    }
}

BuildSteps steps_in(const std::string& printed, const fs::path& top) {
    BuildSteps steps;
    std::vector<fs::path> folders{top};
    std::istringstream lines(Pattern(R"(\\\n)").replaced_in(printed, " "));
    for (std::string line; std::getline(lines, line);) {
        if (const auto move =
                Pattern("^make.*: (Entering|Leaving) directory '(.*)'").first_in(line)) {
            if (move->at(1) == "Entering") folders.emplace_back(move->at(2));
            if (move->at(1) == "Leaving" && folders.size() > 1) folders.pop_back();
            continue;
        }
        fs::path folder = folders.back();
        std::vector<std::string> command;
        for (const std::string& word : shell_words(line + ";")) {
            if (!Pattern("[;&|]+").is_all_of(word)) {
                command.push_back(word);
                continue;
            }
            if (command.size() == 2 && command[0] == "cd") folder /= command[1];
            add_step(std::exchange(command, {}), folder, steps);
        }
    }
    return steps;
}

template <typename T>
void append_new(std::vector<T>& list, const std::vector<T>& more) {
    for (const T& each : more) {
        if (std::ranges::count(list, each) == 0) list.push_back(each);
    }
}

/// Adds all that goes into a file. A step is used up, so a circle of them ends.
void gather(const fs::path& file, BuildSteps& steps, Recipe& recipe) {
    if (kind_of_file(file) == FileKind::source) {
        recipe.sources.insert(file);
        return;
    }
    const auto found = steps.find(file);
    if (found == steps.end()) {
        throw UsageError(fmt::format(
            "the Makefile links {}, but does not compile it. An exercise needs its source.",
            file.filename().string()));
    }
    const BuildStep step = std::exchange(found->second, {});
    append_new(recipe.include_folders, step.include_folders);
    append_new(recipe.flags, step.flags);
    append_new(recipe.left_out, step.left_out);
    for (const fs::path& input : step.inputs) gather(input, steps, recipe);
    constexpr Pattern always_there(
        R"(m|c|dl|rt|pthread|stdc\+\+|cuda|cudadevrt|(?:cudart|cublas|curand)(?:_static)?)");
    for (const std::string& library : step.libraries) {
        if (always_there.is_all_of(library)) continue;
        const auto made = std::ranges::find_if(steps, [&](const auto& other) {
            return other.first.stem() == "lib" + library &&
                   kind_of_file(other.first) == FileKind::object;
        });
        gather(made == steps.end() ? fs::path("-l" + library) : made->first, steps, recipe);
    }
}

Recipe ask_make(const Installation& installation, const fs::path& folder, const fs::path& program) {
    const fs::path make = find_program("make", Toolchain(installation).search_path());
    if (make.empty()) throw ToolError("reading a Makefile needs make, which is not installed.");
    // Even a dry run remakes the files that a Makefile includes.
    const ProjectCopy copy({"make", folder, program}, "/usr/local/cuda");
    const fs::path top = fs::canonical(copy.project().folder);
    const fs::path wanted = fs::weakly_canonical(top / program);

    Command command{{make, "--dry-run", "--always-make", "--print-directory", "--keep-going"},
                    top,
                    {{"LC_ALL", "C"}, {"MAKEFLAGS", ""}}};
    Finished finished = run(command);
    BuildSteps steps = steps_in(finished.output, top);
    if (!steps.contains(wanted)) {
        const std::string first_complaint = finished.errors;
        command.words.insert(command.words.end(), {"--", program.lexically_normal()});
        finished = run(command);
        finished.errors.insert(0, first_complaint);
        steps = steps_in(finished.output, top);
    }
    if (!steps.contains(wanted)) {
        throw UsageError(trimmed(fmt::format("the Makefile in {} does not compile {}.\n{:.1000}",
                                             folder.string(), program.string(), finished.errors)));
    }
    Recipe in_copy;
    gather(wanted, steps, in_copy);

    const auto original = [&](const fs::path& path) {
        const fs::path inside = path.lexically_relative(fs::canonical(copy.root()));
        return *inside.begin() == ".." ? path : ("/" / inside).lexically_normal();
    };
    Recipe recipe{.flags = in_copy.flags, .left_out = in_copy.left_out};
    for (const fs::path& source : in_copy.sources) recipe.sources.insert(original(source));
    std::ranges::transform(in_copy.include_folders, std::back_inserter(recipe.include_folders),
                           original);
    return recipe;
}

}  // namespace

std::vector<std::string> shell_words(std::string_view line) {
    constexpr Pattern word(R"([;&|]+|[<>]|(?:\\.|"(?:\\.|[^"\\])*"|'[^']*'|[^\s;&|<>])+)");
    constexpr Pattern part(R"re(\\(.)|'([^']*)'|"((?:\\.|[^"\\])*)"|(.))re");
    std::vector<std::string> words;
    for (const Pattern::Match& match : word.all_in(line)) {
        std::string& text = words.emplace_back();
        for (const Pattern::Match& each : part.all_in(match[0])) {
            const std::string quoted =
                Pattern(R"(\\(["\\$]))").replaced_in(std::string(each[3]), R"(\1)");
            text += fmt::format("{}{}{}{}", each[1], each[2], quoted, each[4]);
        }
    }
    return words;
}

Recipe recipe_for(const Installation& installation, const fs::path& folder,
                  const fs::path& program) {
    for (const char* name : {"GNUmakefile", "makefile", "Makefile"}) {
        if (!fs::exists(folder / name)) continue;
        Recipe recipe = ask_make(installation, folder, program);
        recipe.makefile = folder / name;
        return recipe;
    }
    Recipe recipe{.include_folders = {folder, folder / "include"}};
    for (const fs::path& file : fs::directory_iterator(folder)) {
        if (kind_of_file(file) == FileKind::source) recipe.sources.insert(file);
    }
    return recipe;
}

}  // namespace cudalab
