#include "grading/intake/course_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "grading/intake/exercise_folders.hpp"
#include "grading/names.hpp"

namespace cudalab::grading {
namespace {

/// Whether it is an unchanged copy of a lab's own file, such as its lesson or a test.
bool is_lab_material(const Piece& file, const Assignment& assignment) try {
    std::set<fs::path> folders;
    for (const Task& task : assignment.tasks) {
        const fs::path lab = task.exercise.starter.parent_path();
        folders.insert({lab, lab.parent_path()});
    }
    const auto is_same_as = [&](const fs::path& ours) {
        std::error_code absent;
        return fs::file_size(ours, absent) == file.item.size() && !absent &&
               read_file(ours) == file.item.read(limits::answer_bytes);
    };
    // As in 01-indexing/tests/squares.cpp.
    constexpr int deepest = 3;
    fs::path rest = file.item.path();
    fs::path ending;
    for (int depth = 0; depth < deepest && rest.has_filename();
         ++depth, rest = rest.parent_path()) {
        ending = depth == 0 ? rest.filename() : rest.filename() / ending;
        if (std::ranges::any_of(
                folders, [&](const fs::path& folder) { return is_same_as(folder / ending); }))
            return true;
    }
    return false;
} catch (const Refused&) {
    return false;
}

/// Whether it is the page that a handout has for an assignment, with no code added.
bool is_assignment_page(const Piece& file) try {
    const fs::path path = file.item.path();
    if (path.parent_path().filename() != "assignments" || path.extension() != ".md") return false;
    const std::string text = file.item.read(limits::answer_bytes);
    return text.find("\n- Marks: ") != std::string::npos && outline_of(text).functions.empty();
} catch (const Refused&) {
    return false;
}

/// @param top One of the workbook's folders, such as "solutions".
bool lies_in_workbook(const Piece& file, const char* top, const Exercise& exercise,
                      const std::string& name) {
    return file.item.path().ends_with(fmt::format(
        "/{}/{}/{}{}", top, exercise.lab, exercise.is_folder() ? exercise.name + "/" : "", name));
}

bool is_copy_of(const Piece& file, const fs::path& ours) {
    return fs::exists(ours) && is_same_text(file.item.read(limits::answer_bytes), read_file(ours));
}

/// An untouched starter may be the answer, and the other file one that was kept for reference. So
/// the starter gives way only to a file in its own folder or above, and never to the solution.
void drop_spare_starters(std::vector<Piece>& files, const Exercise& exercise) {
    const std::string starter = outline_of(read_file(exercise.starter)).code;
    std::optional<std::string> solution;
    if (fs::exists(exercise.solution)) solution = outline_of(read_file(exercise.solution)).code;
    std::vector<Piece> starters;
    std::vector<Piece> others;
    for (const Piece& file : files) {
        const std::string code = outline_of(file).code;
        if (code == solution) return;
        (!code.empty() && code == starter ? starters : others).push_back(file);
    }
    const auto is_over_starters = [&](const Piece& file) {
        const std::string& path = file.item.path();
        const std::string folder = path.substr(0, path.rfind('/') + 1);
        return std::ranges::all_of(
            starters, [&](const Piece& spare) { return spare.item.path().starts_with(folder); });
    };
    if (std::ranges::any_of(others, is_over_starters)) files = others;
}

}  // namespace

OwnFile own_file_of(const Piece& file, const Assignment& assignment) {
    return own_file_named(file.name, file.item.path(), assignment);
}

bool is_among_course_files(const Piece& file, const Exercise& exercise) {
    return std::ranges::any_of(
        std::array{"solutions", "labs", "course-labs"},
        [&](const char* top) { return lies_in_workbook(file, top, exercise, file.name); });
}

bool is_workbooks_solution(const Piece& file, const Exercise& exercise, const std::string& name) {
    return lies_in_workbook(file, "solutions", exercise, name) &&
           is_copy_of(file, exercise.file_in(exercise.solution, name));
}

void drop_course_material(std::vector<Piece>& files, const Exercise& exercise,
                          const std::string& name) {
    for (const auto& material :
         {std::pair("solutions", exercise.solution), std::pair("labs", exercise.starter),
          std::pair("course-labs", exercise.starter)}) {
        const auto found = std::ranges::find_if(files, [&](const Piece& file) {
            return lies_in_workbook(file, material.first, exercise, name);
        });
        if (found == files.end() || files.size() == 1) continue;
        const fs::path ours = exercise.file_in(material.second, name);
        if (!fs::exists(ours) || is_copy_of(*found, ours)) {
            files.erase(found);
        } else if (material.second == exercise.solution) {
            return;  // Another release's solution must not be left as the only file.
        }
    }
    // One of a program's files may be meant to stay as it was given.
    if (!exercise.is_folder() && files.size() > 1) drop_spare_starters(files, exercise);
}

void drop_our_files(std::vector<Piece>& files, const Assignment& assignment) {
    const std::vector<std::string> all = paths_of(files);
    const std::set<std::string> paths(all.begin(), all.end());
    std::vector<std::string> prefixes;
    std::set<std::string> launchers;
    for (const std::string& path : paths) {
        const std::string top = path.substr(0, path.rfind('/') + 1);
        if (path != top + "cudalab" || !paths.contains(top + "labs/explanations.toml")) continue;
        for (const char* prefix :
             {"common/", "docs/", "labs/", "course-labs/", "solutions/", "tests/", ".", "README.md",
              "CHANGELOG.md", "LICENSE", "CMake", "environment.yml", "biome.json"})
            prefixes.push_back(top + prefix);
        launchers.insert(path);
    }
    std::erase_if(files, [&](const Piece& file) {
        const std::string& path = file.item.path();
        const auto is_below = [&](const std::string& prefix) { return path.starts_with(prefix); };
        if (path.ends_with(".html") && paths.contains(fs::path(path).replace_extension(".cu")))
            return true;
        if (own_file_of(file, assignment).exercise != nullptr) return false;
        // Some students work in the lab's folder itself.
        const auto is_work_for = [&](const Task& task) {
            return is_source(file.name) &&
                   fs::path(path).parent_path().filename() == task.exercise.lab;
        };
        return launchers.contains(path) || is_lab_material(file, assignment) ||
               is_assignment_page(file) ||
               (std::ranges::any_of(prefixes, is_below) &&
                std::ranges::none_of(assignment.tasks, is_work_for));
    });
}

}  // namespace cudalab::grading
