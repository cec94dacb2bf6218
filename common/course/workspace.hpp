/// @file
/// A learner's answers and progress. Only reset() ever replaces an answer, and it keeps a backup.
#pragma once

#include <functional>
#include <optional>

#include "course/catalogue.hpp"

namespace cudalab {

class Workspace {
public:
    /// Creates the workspace if needed, and copies in any starter or given file that it lacks.
    /// @throws UsageError if it cannot be created, or its progress cannot be read.
    Workspace(const fs::path& folder, const Catalogue& catalogue);

    static bool exists_at(const fs::path& folder);

    const Catalogue& catalogue() const { return catalogue_; }
    const fs::path& folder() const { return folder_; }
    /// Holds all that is ours, and not the learner's.
    fs::path state_folder() const;
    fs::path progress_file() const { return state_folder() / "progress.json"; }
    /// A file, or a folder.
    fs::path answer(const Exercise& exercise) const {
        return folder_ / exercise.lab / exercise.file_name();
    }

    /// Reads the progress again, since another process may have changed it.
    void load();

    /// Whether the answer, exactly as it stands now, has passed.
    bool is_done(const Exercise& exercise) const;
    /// The first exercise that is not done, or null.
    /// @param after The search starts there, and wraps around.
    const Exercise* next_to_do(const Exercise* after = nullptr) const;
    /// @param text The answer as it was checked, which may since have been edited.
    void record_verdict(const Exercise& exercise, const std::string& text, bool passed);

    /// Where watch mode was last left, or else the first exercise that is not done.
    const Exercise& place() const;
    void remember_place(const Exercise& exercise);

    std::size_t hints_shown(const Exercise& exercise) const;
    /// Reveals one more hint, if there is one, and returns how many are now revealed.
    std::size_t reveal_hint(const Exercise& exercise);

    /// Puts the starter back, and any given file that was changed.
    /// @return Where what it replaced was saved; nothing if it was the starter already, or missing.
    std::optional<fs::path> reset(const Exercise& exercise);

private:
    struct Progress {
        std::string passed;  ///< The fingerprint of the answer that passed.
        std::size_t hints_shown = 0;
    };

    /// Changes one exercise's progress, keeping what another process has saved meanwhile.
    void update(const Exercise& exercise, const std::function<void(Progress&)>& change);

    fs::path folder_;
    const Catalogue& catalogue_;
    std::map<std::string, Progress> progress_;
    std::string place_;  ///< An exercise's name; may be empty.
};

}  // namespace cudalab
