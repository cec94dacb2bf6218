#include "course/answer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/errors.hpp"
#include "toolchain/flag_paths.hpp"

namespace cudalab {

namespace {

bool is_code(const fs::path& file) {
    const FileKind kind = kind_of_file(file);
    return kind == FileKind::source || kind == FileKind::header || file.extension() == ".inc" ||
           file.extension() == ".inl" || file.extension() == ".tpp";
}

/// The count of lines keeps one file's text from passing for another's heading.
std::string under_heading(const std::string& name, std::string text) {
    if (!text.ends_with('\n')) text += '\n';
    return fmt::format("// ======== {}, lines 1 to {} ========\n{}", name,
                       std::ranges::count(text, '\n'), text);
}

fs::path headers_folder(fs::path answer) {
    return answer += ".headers";
}

/// The name and path of each file, the exercise's own first.
std::vector<std::pair<std::string, fs::path>> files_of(const Exercise& exercise,
                                                       const fs::path& answer) {
    std::vector<std::pair<std::string, fs::path>> files;
    for (const std::string& name : exercise.own_files())
        files.emplace_back(name, exercise.file_in(answer, name));
    std::error_code none;
    const std::set<fs::path> headers(fs::directory_iterator(headers_folder(answer), none), {});
    for (const fs::path& header : headers) files.emplace_back(header.filename(), header);
    return files;
}

}  // namespace

Texts Answer::texts() const {
    Texts texts;
    for (const auto& [name, file] : files) texts[name] = file.text;
    return texts;
}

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

Answer read_answer(const Exercise& exercise, const fs::path& path) {
    Answer answer{fs::absolute(path).lexically_normal()};
    const auto files = files_of(exercise, path);
    const bool has_several = files.size() > 1;
    for (const auto& [name, place] : files) {
        const Answer file = read_answer(place);
        answer.files[name] = {file.path, file.text};
        if (!answer.text.empty()) answer.text += '\n';
        answer.text += has_several ? under_heading(name, file.text) : file.text;
        if (answer.problem.empty() && !file.problem.empty())
            answer.problem = (has_several ? name + ": " : "") + file.problem;
    }
    return answer;
}

fs::path write_answer(const Exercise& exercise, const Texts& texts, const fs::path& path) {
    fs::remove_all(headers_folder(path));
    for (const auto& [name, text] : texts) {
        const bool is_own = std::ranges::count(exercise.own_files(), name) != 0;
        replace_file(is_own ? exercise.file_in(path, name) : headers_folder(path) / name, text);
    }
    return path;
}

SourceMap sources_of(const Exercise& exercise, const Answer& answer, const fs::path& tests_code) {
    SourceMap sources{answer.files};
    const auto add = [&](const std::string& name, const fs::path& file) {
        sources.files[name] = {file, read_file(file)};
    };
    for (const std::string& name : exercise.given) {
        if (is_code(name)) add(name, exercise.starter / name);
    }
    if (!tests_code.empty()) add(tests_code.filename(), tests_code);

    if (!exercise.sources.empty()) {
        sources.units = exercise.sources;
        return sources;
    }
    for (const auto& entry : sources.files) {
        const std::string& name = entry.first;
        const auto includes_it = [&](const auto& other) {
            return includes({other.first, other.second.text}, name);
        };
        if (exercise.is_folder() && kind_of_file(name) == FileKind::source &&
            !fs::path(name).has_parent_path() && std::ranges::none_of(sources.files, includes_it))
            sources.units.push_back(name);
    }
    if (sources.units.empty()) {
        sources.units = {tests_code.empty() ? exercise.own_files().front()
                                            : tests_code.filename().string()};
    }
    return sources;
}

std::vector<std::string> changed_given_files(const Exercise& exercise, const Answer& answer) {
    std::vector<std::string> changed;
    for (const std::string& name : exercise.given) {
        const fs::path copy = answer.files.begin()->second.path.parent_path() / name;
        const fs::path original = exercise.starter / name;
        std::error_code absent;
        const std::uintmax_t size = fs::file_size(copy, absent);
        if (!absent && (size != fs::file_size(original) || read_file(copy) != read_file(original)))
            changed.push_back(name);
    }
    return changed;
}

fs::path answer_in(const fs::path& folder, const Exercise& exercise) {
    const fs::path nested = folder / exercise.lab / exercise.file_name();
    const fs::path flat = folder / exercise.file_name();
    return !fs::exists(nested) && fs::exists(flat) ? flat : nested;
}

}  // namespace cudalab
