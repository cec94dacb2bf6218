#include "course/answer.hpp"

#include "base/errors.hpp"

namespace cudalab {

Answer read_answer(const fs::path& path) {
    constexpr std::uintmax_t largest = 1 << 20;
    Answer answer{fs::absolute(path).lexically_normal()};
    try {
        // Asked in one step, since an editor may rename the file away at any moment.
        std::error_code no_size;
        if (fs::file_size(path, no_size) > largest && !no_size) {
            answer.problem = "The file is larger than 1 MiB, which is the limit.";
            return answer;
        }
        answer.text = read_file(path);
        if (answer.text.find('\0') != std::string::npos) {
            answer.problem =
                "The file is UTF-16 or binary, which nvcc cannot read. Save it as UTF-8.";
        }
    } catch (const UsageError& error) {
        answer.problem = std::string("There is no answer: ") + error.what() + ".";
    }
    return answer;
}

fs::path answer_in(const fs::path& folder, const Exercise& exercise) {
    const fs::path nested = folder / exercise.lab / exercise.file_name();
    const fs::path flat = folder / exercise.file_name();
    return !fs::exists(nested) && fs::exists(flat) ? flat : nested;
}

}  // namespace cudalab
