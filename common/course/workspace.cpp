#include "course/workspace.hpp"

#include <fmt/format.h>
#include <sys/file.h>

#include <cstdio>
#include <nlohmann/json.hpp>

#include "base/errors.hpp"
#include "course/answer.hpp"
#include "course/cases.hpp"

namespace cudalab {
namespace {

constexpr int progress_format = 1;
constexpr const char* state_name = ".cudalab";

using LockedFile = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

LockedFile lock(const fs::path& workspace) {
    const fs::path path = workspace / state_name / "lock";
    LockedFile file(std::fopen(path.c_str(), "ae"), &std::fclose);
    if (!file)
        throw UsageError(fmt::format("cannot write in the workspace {}", workspace.string()));
    flock(fileno(file.get()), LOCK_EX);
    return file;
}

/// Each file of an exercise in a workspace, and the course's file that it starts as.
std::map<fs::path, fs::path> originals_of(const Exercise& exercise, const fs::path& answer) {
    std::map<fs::path, fs::path> originals;
    for (const std::string& name : exercise.samples)
        originals[answer / name] = data_folder_of(exercise.tests) / name;
    for (const std::string& name : exercise.own_files())
        originals[exercise.file_in(answer, name)] = exercise.file_in(exercise.starter, name);
    for (const std::string& name : exercise.given)
        originals[answer / name] = exercise.starter / name;
    return originals;
}

void add_missing_files(const Exercise& exercise, const fs::path& answer) {
    // A file of the learner's may have the name that a folder needs.
    if (exercise.is_folder() && fs::exists(answer) && !fs::is_directory(answer)) return;
    for (const auto& [file, original] : originals_of(exercise, answer)) {
        if (!fs::exists(file)) create_file(file, read_file(original));
    }
}

}  // namespace

Workspace::Workspace(const fs::path& folder, const Catalogue& catalogue)
    : folder_(fs::weakly_canonical(fs::absolute(folder))), catalogue_(catalogue) {
    for (const Exercise& exercise : catalogue.exercises()) {
        const auto is_course_material = [&](const fs::path& file) {
            return answer(exercise) == file;
        };
        if (is_course_material(exercise.starter) || is_course_material(exercise.solution)) {
            throw UsageError(fmt::format(
                "{} is course material. Choose another folder for a workspace.", folder_.string()));
        }
    }
    std::error_code error;
    fs::create_directories(state_folder(), error);
    if (error)
        throw UsageError(
            fmt::format("cannot make a workspace in {}: {}", folder_.string(), error.message()));

    const LockedFile held = lock(folder_);
    load();
    for (const Exercise& exercise : catalogue.exercises())
        add_missing_files(exercise, answer(exercise));
}

bool Workspace::exists_at(const fs::path& folder) {
    return fs::is_directory(folder / state_name);
}

fs::path Workspace::state_folder() const {
    return folder_ / state_name;
}

void Workspace::load() {
    progress_.clear();
    if (!fs::exists(progress_file())) return;
    try {
        const auto json = nlohmann::json::parse(read_file(progress_file()));
        if (json.at("format") != progress_format) {
            throw UsageError(fmt::format("{} was written by a newer cudalab. Update this one.",
                                         progress_file().string()));
        }
        place_ = json.value("place", "");
        for (const auto& [name, entry] : json.at("exercises").items()) {
            progress_[name] = {entry.at("passed"), entry.at("hints_shown")};
        }
    } catch (const nlohmann::json::exception&) {
        throw UsageError(
            fmt::format("{} is damaged. Your answers are safe: delete that file, and "
                        "`cudalab check --all` will work out your progress again.",
                        progress_file().string()));
    }
}

void Workspace::update(const Exercise& exercise, const std::function<void(Progress&)>& change) {
    const LockedFile held = lock(folder_);
    load();
    change(progress_[exercise.name]);
    nlohmann::json json{{"format", progress_format}};
    if (!place_.empty()) json["place"] = place_;
    for (const auto& [name, entry] : progress_) {
        json["exercises"][name] = {{"passed", entry.passed}, {"hints_shown", entry.hints_shown}};
    }
    replace_file(progress_file(), json.dump(2) + "\n");
}

bool Workspace::is_done(const Exercise& exercise) const {
    const auto entry = progress_.find(exercise.name);
    if (entry == progress_.end() || entry->second.passed.empty()) return false;
    return entry->second.passed == fingerprint(read_answer(exercise, answer(exercise)).text);
}

const Exercise* Workspace::next_to_do(const Exercise* after) const {
    const auto& exercises = catalogue_.exercises();
    const std::size_t start =
        after == nullptr
            ? 0
            : std::ranges::find(exercises, after->name, &Exercise::name) - exercises.begin();
    for (std::size_t step = 0; step < exercises.size(); ++step) {
        const Exercise& exercise = exercises[(start + step) % exercises.size()];
        if (!is_done(exercise)) return &exercise;
    }
    return nullptr;
}

void Workspace::record_verdict(const Exercise& exercise, const std::string& text, bool passed) {
    update(exercise, [&](Progress& progress) {
        // A failed experiment leaves the record alone, so undoing it makes the exercise done again.
        if (passed) {
            progress.passed = fingerprint(text);
        } else if (progress.passed == fingerprint(text)) {
            progress.passed.clear();
        }
    });
}

const Exercise& Workspace::place() const {
    const auto& exercises = catalogue_.exercises();
    const auto remembered = std::ranges::find(exercises, place_, &Exercise::name);
    if (remembered != exercises.end()) return *remembered;
    const Exercise* next = next_to_do();
    return next != nullptr ? *next : exercises.back();
}

void Workspace::remember_place(const Exercise& exercise) {
    update(exercise, [&](Progress& /*unchanged*/) { place_ = exercise.name; });
}

std::size_t Workspace::hints_shown(const Exercise& exercise) const {
    const auto entry = progress_.find(exercise.name);
    return entry == progress_.end() ? 0 : entry->second.hints_shown;
}

std::size_t Workspace::reveal_hint(const Exercise& exercise) {
    update(exercise, [&](Progress& progress) {
        progress.hints_shown = std::min(progress.hints_shown + 1, exercise.hints.size());
    });
    return progress_[exercise.name].hints_shown;
}

std::optional<fs::path> Workspace::reset(const Exercise& exercise) {
    const LockedFile held = lock(folder_);
    const fs::path place = answer(exercise);
    if (exercise.is_folder() && fs::is_regular_file(place))
        throw UsageError(fmt::format("{} must be a folder. Move that file away.", place.string()));
    add_missing_files(exercise, place);
    std::map<fs::path, fs::path> changed = originals_of(exercise, place);
    std::erase_if(changed,
                  [](const auto& file) { return read_file(file.first) == read_file(file.second); });
    if (changed.empty()) return std::nullopt;

    fs::path backup;
    for (int number = 1; backup.empty() || fs::exists(fs::symlink_status(backup)); ++number) {
        backup = state_folder() / "backups" /
                 fmt::format("{}.{}{}", exercise.name, number, place.extension().string());
    }
    for (const auto& [file, original] : changed)
        replace_file(exercise.file_in(backup, file.lexically_relative(place)), read_file(file));
    for (const auto& [file, original] : changed) replace_file(file, read_file(original));
    return backup;
}

}  // namespace cudalab
