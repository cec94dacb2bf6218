#include "watch/saves.hpp"

#include <utility>

namespace cudalab::watch {

void AnswerWatcher::follow(const Exercise& exercise, const fs::path& answer) {
    exercise_ = &exercise;
    answer_ = {answer};
    look();
    is_changing_ = false;
}

AnswerWatcher::News AnswerWatcher::look() {
    std::error_code missing;
    std::vector<fs::file_time_type> written;
    for (const std::string& name : exercise_->own_files())
        written.push_back(fs::last_write_time(exercise_->file_in(answer_.path, name), missing));
    // The text is compared too, since some drives keep dates only to the second, or worse.
    Answer answer = read_answer(*exercise_, answer_.path);
    const bool differs = written != written_ || answer.text != answer_.text;
    written_ = written;
    answer_ = std::move(answer);
    const bool was_changing = std::exchange(is_changing_, differs);
    if (differs) return News::changing;
    return was_changing ? News::saved : News::none;
}

void FilesWatcher::follow(const std::vector<fs::path>& files) {
    stamps_.clear();
    for (const fs::path& file : files) stamps_[file];
    look();
}

std::vector<fs::path> FilesWatcher::look() {
    std::vector<fs::path> changed;
    for (auto& [file, stamp] : stamps_) {
        std::error_code missing;
        const std::pair now(fs::last_write_time(file, missing), fs::file_size(file, missing));
        if (std::exchange(stamp, now) != now) changed.push_back(file);
    }
    return changed;
}

}  // namespace cudalab::watch
