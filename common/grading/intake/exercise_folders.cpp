#include "grading/intake/exercise_folders.hpp"

#include <algorithm>

#include "course/cases.hpp"
#include "grading/intake/file_names.hpp"
#include "grading/intake/outline.hpp"
#include "grading/names.hpp"

namespace cudalab::grading {
namespace {

/// The innermost folder on a path that has the name of an exercise which is a folder, or "".
std::string exercise_around(const fs::path& path, const Assignment& assignment) {
    std::string found;
    for (const fs::path& part : path.parent_path()) {
        if (assignment.course_folders.contains(part)) found = part;
    }
    return found;
}

/// The given files that a file has the name of. Several exercises may give one of the same name.
std::vector<fs::path> originals_of(const Piece& file, const Assignment& assignment) {
    std::vector<fs::path> originals;
    for (const Task& task : assignment.tasks) {
        for (const fs::path name : task.exercise.given) {
            if (is_named_as(file.name, name.filename()))
                originals.push_back(task.exercise.starter / name);
        }
        for (const fs::path name : task.exercise.samples) {
            if (is_named_as(file.name, name.filename()))
                originals.push_back(data_folder_of(task.exercise.tests) / name);
        }
    }
    return originals;
}

bool is_same_as(const Piece& file, const fs::path& original) try {
    const std::string ours = read_file(original);
    return is_same_text(ours, file.item.read(2 * ours.size()));
} catch (const Refused&) {
    return false;
}

bool may_hold_code(const Piece& file) try {
    if (is_source(file.name) || is_document(file.name)) return true;
    const std::string bytes = file.item.read(limits::inspected_bytes);
    return bytes.find('\0') == std::string::npos && !outline_of(bytes).functions.empty();
} catch (const Refused&) {
    return false;
}

}  // namespace

std::vector<std::string> drop_all_but_own_files(std::vector<Piece>& files,
                                                const Assignment& assignment) {
    std::set<std::pair<const Exercise*, std::string>> first_choices;
    for (const Piece& file : files) {
        const OwnFile own = own_file_named(file.name, file.item.path(), assignment);
        if (!own.is_second_choice) first_choices.emplace(own.exercise, own.name);
    }
    std::vector<std::string> changed;
    std::erase_if(files, [&](const Piece& file) {
        const std::string& path = file.item.path();
        if (const OwnFile own = own_file_named(file.name, path, assignment);
            own.exercise != nullptr)
            return own.is_second_choice && first_choices.contains({own.exercise, own.name});
        const std::string around = exercise_around(path, assignment);
        const auto is_around = [&](const Task& task) { return task.exercise.name == around; };
        if (!around.empty() && std::ranges::none_of(assignment.tasks, is_around)) return true;

        const std::vector<fs::path> originals = originals_of(file, assignment);
        const auto is_original = [&](const fs::path& ours) { return is_same_as(file, ours); };
        if (!originals.empty()) {
            if (is_source(file.name) && std::ranges::none_of(originals, is_original))
                changed.push_back(path);
            return true;
        }
        const bool is_view_page = file.name.ends_with(".html") &&
                                  assignment.course_folders.contains(fs::path(file.name).stem());
        return is_view_page || (!around.empty() && !may_hold_code(file));
    });
    return changed;
}

}  // namespace cudalab::grading
