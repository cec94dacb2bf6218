#include "course/authoring/scaffold.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <regex>

#include "base/errors.hpp"
#include "course/lab_file.hpp"

namespace cudalab {
namespace {

using Files = std::map<fs::path, std::string>;

Files copies_of(const Exercise& model, const Exercise& copy) {
    const std::regex own_file(R"(\b)" + model.name + R"((?=(\.driver|\.timing)?\.cu\b))");
    Files files;
    const auto add = [&](const fs::path& from, const fs::path& to) {
        if (fs::exists(from)) files[to] = std::regex_replace(read_file(from), own_file, copy.name);
    };
    const fs::path tests = copy.tests.parent_path();
    add(model.starter, copy.starter);
    add(model.solution, copy.solution);
    add(model.tests, copy.tests);
    add(model.known_answers, copy.known_answers);
    add(model.driver, tests / (copy.name + ".driver.cu"));
    add(model.timing, tests / (copy.name + ".timing.cu"));
    for (const auto& [path, text] : files) {
        if (fs::exists(fs::symlink_status(path)))
            throw UsageError(
                fmt::format("{} exists already, so nothing was written.", path.string()));
    }
    // An earlier copy may have brought the same header, and its owner may have changed it since.
    const std::string test_text = read_file(model.tests);
    for (const fs::path& header : headers_beside(model.tests)) {
        if (test_text.find(header.filename()) != std::string::npos)
            add(header, tests / header.filename());
    }
    return files;
}

}  // namespace

std::vector<fs::path> scaffold(const Exercise& model, const fs::path& lab,
                               const std::string& name) {
    Exercise copy = model;
    copy.name = name;
    place_in_instructors_lab(copy, lab);
    Files files = copies_of(model, copy);
    files[copy.lesson] = fmt::format(
        "# {}\n\nWrite the lesson here. Learners are pointed to this page.\n", copy.lab);

    std::vector<fs::path> written;
    for (const auto& [path, text] : files) {
        if (create_file(path, text)) written.push_back(path);
    }
    add_to_lab_file(lab / "lab.toml", copy);
    written.push_back(lab / "lab.toml");
    return written;
}

}  // namespace cudalab
