/// @file
/// What a grading keeps for the next: its secret, each answer and verdict, and the last marks.
/// Every file is replaced in one step, so a kill at any moment loses nothing.
#pragma once

#include <functional>
#include <memory>

#include "grading/marks.hpp"

namespace cudalab::grading {

/// One answer to test. Students who hand in the same bytes share it.
struct Work {
    std::string exercise;
    std::string sha256;
    std::string key;  ///< Names the verdict, and changes with anything that could change that.
};

/// All its reading throws UsageError for a file of another release, or one beyond repair.
class Store {
public:
    /// Creates the folder if needed, for its owner alone.
    /// @throws UsageError if it cannot.
    explicit Store(const fs::path& folder);

    const fs::path& folder() const { return folder_; }

    /// Keeps other graders out for as long as this lives.
    /// @param on_wait Called if one is there already, before waiting for it to end.
    void lock(const std::function<void()>& on_wait);

    /// Empty if none has been recorded.
    std::string secret() const;
    void save_secret(const std::string& secret) const;

    fs::path answer(const Exercise& exercise, const std::string& sha256) const;
    /// Copies in a mark's answer, and points the mark at the copy.
    void keep_answer(const Exercise& exercise, ExerciseMark& mark) const;

    bool has_verdict(const std::string& key) const;
    /// Fills in the state, the reason, the tests and the versions.
    /// @return False, with the mark unchanged, if the verdict is absent or damaged.
    bool load_verdict(const std::string& key, ExerciseMark& mark) const;
    void save_verdict(const std::string& key, const ExerciseMark& mark) const;
    void forget_verdict(const std::string& key) const;

    /// The marks that were last exported, without their tests. Empty before the first export.
    std::vector<StudentMarks> last_marks() const;
    /// Whether those marks were made with a file of groups.
    bool had_groups() const;
    void save_marks(const std::vector<StudentMarks>& students, bool has_groups = false) const;

    /// The work that the tasks of a job array share.
    std::vector<Work> plan() const;
    void save_plan(const std::vector<Work>& plan) const;

private:
    fs::path verdict_file(const std::string& key) const;

    fs::path folder_;
    std::shared_ptr<std::FILE> lock_;
};

}  // namespace cudalab::grading
