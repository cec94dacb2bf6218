/// @file
/// Notices saves by looking at files, by name, again and again. That works where notifications do
/// not: with editors that rename a new file over the old, and on WSL's and network drives.
#pragma once

#include "course/answer.hpp"

namespace cudalab::watch {

/// Follows one answer's files closely.
class AnswerWatcher {
public:
    enum class News {
        none,
        changing,  ///< It differs from the last look, and may be half written.
        saved,     ///< It had changed, and has now stayed the same between two looks.
    };

    void follow(const Exercise& exercise, const fs::path& answer);
    News look();

private:
    const Exercise* exercise_ = nullptr;
    Answer answer_;
    std::vector<fs::file_time_type> written_;
    bool is_changing_ = false;
};

/// Follows many files cheaply, by their dates and sizes.
class FilesWatcher {
public:
    void follow(const std::vector<fs::path>& files);
    /// Those that have changed since the last look.
    std::vector<fs::path> look();

private:
    std::map<fs::path, std::pair<fs::file_time_type, std::uintmax_t>> stamps_;
};

}  // namespace cudalab::watch
