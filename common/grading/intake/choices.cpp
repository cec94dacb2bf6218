#include "grading/intake/choices.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "grading/intake/doubts.hpp"
#include "grading/intake/file_names.hpp"
#include "grading/names.hpp"
#include "toolchain/flag_paths.hpp"

namespace cudalab::grading {
namespace {

/// Whether a path has these whole parts, with or without a platform's prefix.
/// @param parts They begin and end with a slash. A second one can mark the end of both.
bool passes_through(const std::string& path, const std::string& parts) {
    const std::string top = path.substr(0, path.find('/'));
    const std::optional<PlatformName> named = platform_name(top);
    return ("/" + path).find(parts) != std::string::npos ||
           (named && ("/" + named->file + path.substr(top.size())).starts_with(parts));
}

/// The files whose paths end as the instructor wrote, with or without a platform's prefix.
std::vector<Piece> files_ending(const std::string& ending, const std::vector<Piece>& files) {
    std::vector<Piece> whole;
    std::vector<Piece> partial;
    for (const Piece& file : files) {
        const std::string& path = file.item.path();
        if (path == ending) whole.push_back(file);
        if (passes_through(path + "//", "/" + ending + "//") || file.name == ending)
            partial.push_back(file);
    }
    return whole.empty() ? partial : whole;
}

/// Which of the learner's files a chosen one stands for, going by its name and then its ending.
std::string role_of(const Piece& file, const Exercise& exercise, const ChosenFile& choice) {
    const std::vector<std::string> own = exercise.own_files();
    if (own.size() == 1) return own.front();
    std::multimap<int, std::string, std::greater<>> by_likeness;
    for (const fs::path name : own) {
        const bool ends_alike = fs::path(file.name).extension() == name.extension();
        by_likeness.emplace((is_named_as(file.name, name) ? 4 : 0) +
                                (resembles(file.name, name.stem()) ? 2 : 0) + (ends_alike ? 1 : 0),
                            name);
    }
    const auto& [likeness, name] = *by_likeness.begin();
    if (by_likeness.count(likeness) == 1) return name;
    throw BadChoice(choice,
                    fmt::format("its name does not show which of {} it is", in_a_list(own)));
}

bool is_header(const std::string& name) {
    return kind_of_file(name) == FileKind::header;
}

/// The student's headers that these files include, directly or through others, each by its name in
/// the `#include`.
std::set<std::string> headers_reached_from(const std::vector<Piece>& answers,
                                           const std::vector<Piece>& files) {
    std::set<std::string> names;
    for (std::vector<Piece> waiting = answers; !waiting.empty();) {
        const Outline outline = outline_of(waiting.back());
        waiting.pop_back();
        for (const std::string& name : outline.includes) {
            if (names.contains(name)) continue;
            for (const Piece& file : files) {
                if (!is_named_as(file.name, name)) continue;
                names.insert(name);
                waiting.push_back(file);
            }
        }
    }
    return names;
}

/// The name in the `#include` that a chosen file is for. Nothing if it is the answer, which may
/// have a header's ending too.
/// @param answers The files that may be this exercise's. Other programs' includes do not count.
std::optional<std::string> included_as(const Piece& chosen, const Exercise& exercise,
                                       const std::vector<Piece>& answers,
                                       const std::vector<Piece>& files, const ChosenFile& choice) {
    const auto fits = [&](const std::string& name) { return is_named_as(chosen.name, name); };
    const std::vector<std::string> own = exercise.own_files();
    if (std::ranges::any_of(own, fits)) return std::nullopt;
    const Outline outline = outline_of(chosen);
    const Outline starter = outline_of(read_answer(exercise, exercise.starter).text);
    const auto is_there = [&](const auto& each) { return outline.functions.contains(each.first); };
    const bool may_be_answer = starter.functions.empty() || outline.has_main ||
                               std::ranges::any_of(starter.functions, is_there);
    if (may_be_answer && !is_header(chosen.name)) return std::nullopt;

    std::set<std::string> included = headers_reached_from(answers, files);
    std::erase_if(included, [&](const std::string& name) {
        return std::ranges::any_of(
            own, [&](const std::string& file) { return is_named_as(name, file); });
    });
    if (std::ranges::any_of(included, fits)) return chosen.name;
    const std::set<std::string> all = included;
    std::erase_if(included, [&](const std::string& name) {
        return std::ranges::none_of(files, [&](const Piece& header) {
            return is_named_as(header.name, name) &&
                   may_replace(chosen.name, outline, name, outline_of(header));
        });
    });
    if (included.size() == 1) return *included.begin();
    if (included.empty() && (may_be_answer || !is_header(chosen.name) || own.size() > 1))
        return std::nullopt;
    if (all.size() == 1) return *all.begin();
    throw BadChoice(choice,
                    "it is not clear which #include it is for. In the download, rename it to "
                    "the name in that #include");
}

std::string path_in(const ChosenFile& choice) {
    std::string path = choice.path;
    std::ranges::replace(path, '\\', '/');
    if (path.starts_with("./")) path.erase(0, 2);
    if (path.ends_with('/')) path.pop_back();
    return path;
}

/// The files that have one of the exercise's names, or are chosen for it.
std::vector<Piece> possible_answers(const Exercise& exercise,
                                    const std::vector<ChosenFile>& choices,
                                    const std::vector<Piece>& files) {
    std::vector<Piece> answers;
    for (const std::string& name : exercise.own_files()) {
        std::ranges::copy_if(files, std::back_inserter(answers),
                             [&](const Piece& file) { return is_named_as(file.name, name); });
    }
    for (const ChosenFile& choice : choices) {
        if (choice.exercise == exercise.name)
            std::ranges::copy(files_ending(path_in(choice), files), std::back_inserter(answers));
    }
    return answers;
}

Chosen files_meant_by(const ChosenFile& choice, const Exercise& exercise,
                      const std::vector<Piece>& answers, const std::vector<Piece>& files) {
    const std::string wanted = path_in(choice);
    const std::vector<Piece> fitting = files_ending(wanted, files);
    if (fitting.size() > 1) {
        throw BadChoice(choice, fmt::format("it may be any of {}, so give more of its path",
                                            in_a_list(paths_of(fitting), 5)));
    }
    if (!fitting.empty()) {
        if (const auto name = included_as(fitting.front(), exercise, answers, files, choice))
            return {.headers = {{fitting.front().item, *name}}};
        return {.own = {{role_of(fitting.front(), exercise, choice), fitting}}};
    }

    std::map<std::string, std::vector<Piece>> in_folder;
    for (const Piece& file : files) {
        if (!passes_through(file.item.path(), "/" + wanted + "/")) continue;
        for (const std::string& name : exercise.own_files())
            if (is_named_as(file.name, name)) in_folder[name].push_back(file);
    }
    if (!in_folder.empty()) return {in_folder};
    std::vector<Piece> sources_first = files;
    std::ranges::stable_partition(sources_first, is_source, &Piece::name);
    throw BadChoice(
        choice, fmt::format("they handed in no such file, and no such folder with {} in it{}{}",
                            in_a_list(exercise.own_files()), files.empty() ? "" : ". They have ",
                            in_a_list(paths_of(sources_first), 5)));
}

}  // namespace

BadChoice::BadChoice(const ChosenFile& choice, const std::string& why)
    : std::runtime_error(
          fmt::format("{:?} cannot be the answer to {}: {}", choice.path, choice.exercise, why)),
      line(choice.line) {}

Chosen chosen_for(const Exercise& exercise, const std::vector<ChosenFile>& choices,
                  const std::vector<Piece>& files) {
    Chosen chosen;
    for (const ChosenFile& choice : choices) {
        if (choice.exercise != exercise.name) continue;
        const auto [own, headers] =
            files_meant_by(choice, exercise, possible_answers(exercise, choices, files), files);
        std::ranges::copy(headers, std::back_inserter(chosen.headers));
        for (const auto& [name, meant] : own) {
            const auto [earlier, is_new] = chosen.own.try_emplace(name, meant);
            if (is_new || paths_of(earlier->second) == paths_of(meant)) continue;
            throw BadChoice(choice, fmt::format("another row has chosen {}",
                                                earlier->second.front().item.path()));
        }
    }
    return chosen;
}

}  // namespace cudalab::grading
