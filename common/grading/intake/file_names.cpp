#include "grading/intake/file_names.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>
#include <set>
#include <span>

#include "grading/names.hpp"

namespace cudalab::grading {
namespace {

using NameParts = std::span<const std::string>;

std::string joined(NameParts words) {
    return fmt::format("{}", fmt::join(words, "_"));
}

bool is_id(const std::string& word) {
    return is_digits(word) && !word.starts_with('0');
}

/// `NAME_ID_assignsubmission_PLUGIN`, and perhaps `_FILE`. The default group has no id.
std::optional<PlatformName> moodle_name(NameParts words) {
    const std::size_t mark = std::ranges::find(words, "assignsubmission") - words.begin();
    if (mark == 0 || mark + 1 >= words.size()) return std::nullopt;
    const std::string file = joined(words.subspan(mark + 2));
    PlatformName name{{words[0], words[0]}, file};
    name.address.platform = ReturnAddress::Platform::moodle;
    if (mark == 1 && !words[0].empty()) return name;
    if (!is_digits(words[mark - 1])) return std::nullopt;
    name.student = {joined(words.first(mark - 1)), words[mark - 1]};
    name.address.id = name.student.id;
    return name;
}

/// `[LATE_]anon_ID_ATTACHMENT_FILE`, where the id may have letters.
std::optional<PlatformName> anonymous_name(NameParts words) {
    const bool late = words.front() == "LATE";
    if (late) words = words.subspan(1);
    if (words.size() < 4 || words[0] != "anon" || words[1].empty() || !is_id(words[2]))
        return std::nullopt;
    return PlatformName{.student = {joined(words.first(2)), words[1]},
                        .file = joined(words.subspan(3)),
                        .late = late,
                        .address = {ReturnAddress::Platform::anonymous_canvas, words[1], words[2]}};
}

/// `NAME[_LATE]_ID_ATTACHMENT_FILE`, or `NAME[_LATE]_ID_text.html` for work typed into the page.
std::optional<PlatformName> canvas_name(NameParts words) {
    const auto reading = [&](std::size_t id, std::size_t file) {
        const bool late = id > 1 && words[id - 1] == "LATE";
        const std::string attachment = file == id + 2 ? words[id + 1] : "";
        return PlatformName{.student = {joined(words.first(id - (late ? 1 : 0))), words[id]},
                            .file = joined(words.subspan(file)),
                            .late = late,
                            .address = {ReturnAddress::Platform::canvas, words[id], attachment}};
    };
    const auto fits = [&](std::size_t id) {
        return id + 2 < words.size() && is_id(words[id]) && is_id(words[id + 1]);
    };
    const std::size_t count = words.size();
    std::size_t first = 1;
    while (first < count && !fits(first)) ++first;
    if (first == count) {
        const bool typed = words.back() == "text.html" || words.back() == "link.html";
        if (typed && count > 2 && is_id(words[count - 2])) return reading(count - 2, count - 1);
        return std::nullopt;
    }
    if (words[first - 1] == "LATE" || !fits(first + 1)) return reading(first, first + 2);

    // The student's name ends in a number, or the file's begins with one. Ids are the longer.
    const auto length = [&](std::size_t id) {
        const std::size_t a = words[id].size();
        const std::size_t b = words[id + 1].size();
        return std::pair(std::min(a, b), std::max(a, b));
    };
    std::size_t best = first;
    bool tied = false;
    for (std::size_t id = first + 1; fits(id); ++id) {
        if (length(id) < length(best)) continue;
        tied = length(id) == length(best);
        best = id;
    }
    if (tied) return std::nullopt;
    PlatformName name = reading(best, best + 2);
    name.several_readings = true;
    return name;
}

/// Takes a closing `(2)` off a name, and says whether there was one.
bool drop_bracketed_number(std::string& stem) {
    const std::size_t bracket = stem.rfind('(');
    if (bracket == std::string::npos || bracket == 0 || !stem.ends_with(')') ||
        !is_digits(stem.substr(bracket + 1, stem.size() - bracket - 2))) {
        return false;
    }
    stem = trimmed(stem.substr(0, bracket));
    return true;
}

/// The same for whatever platforms, browsers and file managers add to a name that is taken.
bool drop_suffix(std::string& stem) {
    constexpr std::size_t uuid = 36;
    if (drop_bracketed_number(stem)) return true;
    const std::size_t gap = stem.find_last_of("-_ ");
    if (stem.size() > uuid + 1 &&
        stem.find_last_not_of("0123456789abcdef-") + 1 < stem.size() - uuid &&
        stem[stem.size() - uuid - 1] == '-') {
        stem.resize(stem.size() - uuid - 1);
    } else if (gap != std::string::npos &&
               (is_digits(stem.substr(gap + 1)) || stem.substr(gap + 1) == "copy")) {
        stem.resize(stem.find_last_not_of("-_ ", gap) + 1);
    } else {
        return false;
    }
    return true;
}

std::string without_gaps(const std::string& name) {
    std::string key = folded(name);
    std::erase_if(key, [](char c) { return c == '_' || c == '-' || c == ' '; });
    return key;
}

/// The length of the first of some endings that a name has, in any letter case; or 0.
std::size_t ending_of(const std::string& name, std::initializer_list<std::string_view> endings) {
    for (const std::string_view ending : endings) {
        if (name.size() > ending.size() &&
            folded(name.substr(name.size() - ending.size())) == ending) {
            return ending.size();
        }
    }
    return 0;
}

std::size_t compression_ending(const std::string& name) {
    return ending_of(name, {".gz", ".bz2", ".xz", ".zst"});
}

/// A browser or Canvas puts its suffix before the last dot, as in `work.tar-1.gz`.
std::size_t tar_ending(const std::string& name) {
    if (const std::size_t ending = ending_of(name, {".tar", ".tgz", ".txz", ".tbz2"}))
        return ending;
    const std::size_t compression = compression_ending(name);
    std::string stem = name.substr(0, name.size() - compression);
    while (compression != 0 && ending_of(stem, {".tar"}) == 0 && drop_suffix(stem)) continue;
    const std::size_t tar = ending_of(stem, {".tar"});
    return tar == 0 ? 0 : name.size() - stem.size() + tar;
}

std::size_t archive_ending(const std::string& name) {
    return std::max({tar_ending(name), compression_ending(name),
                     ending_of(name, {".zip", ".rar", ".7z", ".zipx"})});
}

/// How far a file's name is from the one that is wanted: 0 for the same, and more for each liberty.
std::optional<int> distance_between(const std::string& file, const fs::path& wanted) {
    const std::string extension = folded(wanted.extension().string());
    const std::string wanted_stem = wanted.stem();
    // Notepad adds .txt.
    const std::size_t ending = ending_of(file, {extension + ".txt", extension});
    if (ending == 0 && !extension.empty()) return std::nullopt;
    std::string stem = folded(file.substr(0, file.size() - ending));
    if (stem.ends_with(extension)) stem.resize(stem.size() - extension.size());
    if (folded(wanted_stem) == stem) return 0;
    constexpr int most_suffixes = 4;
    for (int dropped = 0; dropped <= most_suffixes; ++dropped) {
        if (without_gaps(wanted_stem) == without_gaps(stem)) return dropped + 1;
        if (!drop_suffix(stem)) break;
    }
    return std::nullopt;
}

/// Those of an exercise's own names that a file's name fits, each after its distance.
std::vector<std::pair<int, std::string>> names_near(const std::string& file,
                                                    const Exercise& exercise) {
    std::vector<std::pair<int, std::string>> names;
    for (const std::string& name : exercise.own_files()) {
        if (const std::optional<int> distance = distance_between(file, name))
            names.emplace_back(*distance, name);
    }
    return names;
}

}  // namespace

std::optional<PlatformName> platform_name(const std::string& name) {
    std::vector<std::string> words;
    for (const auto word : std::views::split(name, '_'))
        words.emplace_back(word.begin(), word.end());
    if (words.empty()) return std::nullopt;
    for (const auto read : {moodle_name, anonymous_name, canvas_name})
        if (auto found = read(words)) return found;
    return std::nullopt;
}

std::string archive_stem(const std::string& name) {
    std::string stem = name.substr(0, name.size() - archive_ending(name));
    drop_bracketed_number(stem);
    return stem;
}

bool is_tar(const std::string& name) {
    return tar_ending(name) != 0;
}

bool is_other_archive(const std::string& name) {
    return archive_ending(name) != 0 && !is_tar(name) && ending_of(name, {".zip"}) == 0;
}

bool is_litter(const std::string& name) {
    static const std::set<std::string> litter{"__macosx",
                                              ".ds_store",
                                              "thumbs.db",
                                              "desktop.ini",
                                              ".git",
                                              ".gitattributes",
                                              ".gitignore",
                                              ".github",
                                              ".vscode",
                                              ".idea",
                                              ".cudalab",
                                              ".build",
                                              ".ipynb_checkpoints",
                                              ".clangd",
                                              ".clang-format",
                                              ".editorconfig"};
    return name.starts_with("._") || name.ends_with(":Zone.Identifier") ||
           litter.contains(folded(name));
}

bool is_editors_own(const std::string& path) {
    static const std::set<std::string> names{".cache",
                                             ".ccls",
                                             ".ccls-cache",
                                             ".clang-tidy",
                                             ".cproject",
                                             ".devcontainer",
                                             ".project",
                                             ".dir-locals.el",
                                             ".exrc",
                                             ".helix",
                                             ".nvim.lua",
                                             ".vimrc",
                                             ".settings",
                                             ".vs",
                                             ".zed",
                                             "compile_commands.json",
                                             "compile_flags.txt"};
    if (is_source(path)) return false;
    const fs::path parts = path;
    return ending_of(path, {".code-workspace", ".sublime-project", ".sublime-workspace", ".iml"}) !=
               0 ||
           std::ranges::any_of(parts, [](const fs::path& part) { return names.contains(part); });
}

bool is_source(const std::string& name) {
    return ending_of(name, {".cu", ".cu.txt", ".cuda", ".cuh", ".cpp", ".cc", ".cxx", ".c", ".h",
                            ".hpp", ".ipynb"}) != 0;
}

bool is_document(const std::string& name) {
    return ending_of(name, {".pdf", ".doc", ".docx", ".odt", ".pptx", ".png", ".jpg", ".jpeg",
                            ".heic", ".gif", ".mp4", ".mov"}) != 0;
}

bool is_editors_backup(const std::string& name) {
    return ending_of(name, {"~", ".bak", ".orig", ".swp", ".swo"}) != 0;
}

bool is_for_other_exercise(const std::string& file, const Assignment& assignment) {
    if (!file.ends_with(".cu")) return false;
    const std::string name = file.substr(0, file.size() - 3);
    return assignment.course_exercises.contains(name) &&
           !assignment.course_folders.contains(name) &&
           std::ranges::none_of(assignment.tasks,
                                [&](const Task& task) { return task.exercise.name == name; });
}

bool is_named_as(const std::string& file, const std::string& name) {
    return distance_between(file, name).has_value();
}

OwnFile own_file_named(const std::string& file, const std::string& path,
                       const Assignment& assignment) {
    const std::string folder = fs::path(path).parent_path();
    const bool is_others = is_for_other_exercise(file, assignment);
    const std::string innermost = fs::path(folder).filename();
    // The least is the best: a name that is nearer, and then a file in the exercise's own folder.
    std::multimap<std::pair<int, int>, OwnFile> matches;
    for (const Task& task : assignment.tasks) {
        const Exercise& exercise = task.exercise;
        const bool is_inside = exercise.is_folder() && resembles(folder, exercise.name);
        const bool is_in_anothers =
            innermost != exercise.name && assignment.course_folders.contains(innermost);
        if (exercise.is_folder() ? is_in_anothers : is_others) continue;
        const bool is_second_choice = is_in_anothers || (is_others && !is_inside);
        const int place = is_inside ? 0 : exercise.is_folder() ? 2 : 1;
        for (const auto& [distance, name] : names_near(file, exercise))
            matches.emplace(std::pair(distance, place), OwnFile{&exercise, name, is_second_choice});
    }
    if (matches.empty()) return {};
    const auto& [rank, best] = *matches.begin();
    return best.exercise->is_folder() && matches.count(rank) > 1 ? OwnFile{} : best;
}

bool resembles(const std::string& file, const std::string& exercise) {
    return without_gaps(file).find(without_gaps(exercise)) != std::string::npos;
}

}  // namespace cudalab::grading
