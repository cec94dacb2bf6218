#include "authoring/scaffold.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/errors.hpp"
#include "course/cases.hpp"
#include "course/lab_file.hpp"
#include "toolchain/pattern.hpp"

namespace cudalab {
namespace {

std::string with_files_renamed(const std::string& text, const std::string& from,
                               const std::string& to) {
    constexpr Pattern file_name(R"((\w+)(?:\.driver|\.timing)?\.cu\b)");
    std::string renamed;
    std::size_t done = 0;
    for (const Pattern::Match& match : file_name.all_in(text)) {
        if (match[1] != from) continue;
        const std::size_t start = match[1].data() - text.data();
        renamed += text.substr(done, start - done) + to;
        done = start + from.size();
    }
    return renamed + text.substr(done);
}

NewFiles copies_of(const Exercise& model, const Exercise& copy) {
    NewFiles files;
    const auto add = [&](const fs::path& from, const fs::path& to) {
        if (!fs::exists(from)) return;
        // The files in a folder keep their names.
        files[to] = model.is_folder() ? read_file(from)
                                      : with_files_renamed(read_file(from), model.name, copy.name);
    };
    const fs::path tests = copy.tests.parent_path();
    for (const std::string& name : model.own_files()) {
        add(model.file_in(model.starter, name), copy.file_in(copy.starter, name));
        add(model.file_in(model.solution, name), copy.file_in(copy.solution, name));
    }
    for (const std::string& name : model.given) add(model.starter / name, copy.starter / name);
    add(model.tests, copy.tests);
    add(model.known_answers, copy.known_answers);
    add(model.driver, tests / (copy.name + ".driver.cu"));
    add(model.timing, tests / (copy.name + ".timing.cu"));
    if (has_cases(model)) {
        for (const std::string& name : files_of(read_cases(model.tests)))
            add(data_folder_of(model.tests) / name, data_folder_of(copy.tests) / name);
    }
    require_free_places(files);
    // An earlier copy may have brought the same header, and its owner may have changed it since.
    for (const fs::path& header : headers_used_by(model.tests))
        add(header, tests / header.filename());
    return files;
}

}  // namespace

std::vector<fs::path> scaffold(const Exercise& model, const fs::path& lab,
                               const std::string& name) {
    Exercise copy = model;
    copy.name = name;
    place_in_instructors_lab(copy, lab);
    if (has_cases(model)) copy.tests = lab / "tests" / (name + cases_ending);
    return add_to_lab(copy, copies_of(model, copy));
}

void require_free_places(const NewFiles& files) {
    for (const auto& [path, text] : files) {
        if (fs::exists(fs::symlink_status(path)))
            throw UsageError(
                fmt::format("{} exists already, so nothing was written.", path.string()));
    }
}

std::vector<fs::path> add_to_lab(const Exercise& exercise, NewFiles files) {
    const fs::path lab = exercise.lesson.parent_path();
    files[exercise.lesson] = fmt::format(
        "# {}\n\nWrite the lesson here. Learners are pointed to this page.\n", exercise.lab);

    std::vector<fs::path> written;
    for (const auto& [path, text] : files) {
        if (create_file(path, text)) written.push_back(path);
    }
    add_to_lab_file(lab / "lab.toml", exercise);
    written.push_back(lab / "lab.toml");
    return written;
}

}  // namespace cudalab
