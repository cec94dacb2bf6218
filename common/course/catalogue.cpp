#include "course/catalogue.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/errors.hpp"
#include "base/spelling.hpp"
#include "course/lab_file.hpp"
#include "toolchain/includes.hpp"

namespace cudalab {
namespace {

/// "01-indexing" also answers to "01", "1" and "indexing".
bool means_lab(const std::string& name, const std::string& lab) {
    const std::size_t dash = lab.find('-');
    const std::string number = lab.substr(0, dash);
    return name == lab || name == number || "0" + name == number || name == lab.substr(dash + 1);
}

/// Shell completion gives paths: "my-labs/01-indexing/squares.cu" or "labs/01-indexing/".
std::string bare(const std::string& name) {
    const fs::path path = name.ends_with('/') ? fs::path(name).parent_path() : fs::path(name);
    return path.extension() == ".cu" ? path.stem() : path.filename();
}

/// An exercise that is a folder also answers to the path of a file in it.
bool is_named(const Exercise& exercise, const std::string& name) {
    const fs::path path = name;
    return exercise.name == bare(name) ||
           (exercise.is_folder() && path.parent_path().filename() == exercise.name);
}

std::vector<fs::path> entries_of(const fs::path& folder) {
    std::vector<fs::path> entries(fs::directory_iterator(folder), {});
    std::ranges::sort(entries);
    return entries;
}

std::vector<fs::path> labs_in(const fs::path& folder) {
    std::vector<fs::path> labs = entries_of(folder);
    std::erase_if(labs, [](const fs::path& lab) { return !fs::exists(lab / "lab.toml"); });
    return labs;
}

}  // namespace

fs::path Exercise::file_in(const fs::path& answer, const std::string& file) const {
    if (!is_folder()) return answer;
    if (std::error_code unreachable; !fs::is_regular_file(answer, unreachable))
        return answer / file;
    return files.size() == 1 ? answer : answer.parent_path() / file;
}

std::vector<std::string> card_ids() {
    std::vector<std::string> ids;
    ids.reserve(sim::cards.size());
    for (const sim::Card& card : sim::cards) ids.emplace_back(card.id);
    return ids;
}

std::vector<fs::path> headers_beside(const fs::path& tests) {
    std::vector<fs::path> headers = entries_of(tests.parent_path());
    std::erase_if(headers, [](const fs::path& file) {
        return file.extension() != ".hpp" && file.extension() != ".h" && file.extension() != ".cuh";
    });
    return headers;
}

std::vector<fs::path> headers_used_by(const fs::path& tests) {
    const std::vector<fs::path> beside = headers_beside(tests);
    std::vector<fs::path> used{tests};
    for (std::size_t next = 0; next < used.size(); ++next) {
        const std::string text = read_file(used[next]);
        for (const Include& include : includes_in(text)) {
            const fs::path header = tests.parent_path() / include.name;
            if (include.is_quoted && std::ranges::count(beside, header) != 0 &&
                std::ranges::count(used, header) == 0)
                used.push_back(header);
        }
    }
    return {used.begin() + 1, used.end()};
}

Catalogue::Catalogue(const fs::path& labs, const fs::path& solutions) {
    for (const fs::path& lab : labs_in(labs)) add(read_workbook_lab(lab, solutions));
}

void Catalogue::add_own_labs(const fs::path& labs) {
    if (!fs::is_directory(labs))
        throw UsageError(fmt::format("there is no folder of labs named {:?}.", labs.string()));
    if (fs::exists(labs / "lab.toml")) {
        throw UsageError(
            fmt::format("{:?} is one lab. Name the folder that holds it.", labs.string()));
    }
    for (const fs::path& lab : labs_in(fs::canonical(labs))) add(read_instructors_lab(lab));
}

void Catalogue::add(std::vector<Exercise> lab) {
    const auto same_lab = std::ranges::find(exercises_, lab.front().lab, &Exercise::lab);
    if (same_lab != exercises_.end()) {
        if (same_lab->lesson == lab.front().lesson) return;
        throw UsageError(fmt::format("there are two labs named {}. Rename {}.", same_lab->lab,
                                     lab.front().lesson.parent_path().string()));
    }
    for (Exercise& exercise : lab) {
        const auto twin = std::ranges::find(exercises_, exercise.name, &Exercise::name);
        if (twin != exercises_.end()) {
            throw UsageError(fmt::format("{} and {} both have an exercise named {}", twin->lab,
                                         exercise.lab, exercise.name));
        }
        exercises_.push_back(std::move(exercise));
    }
}

const Exercise& Catalogue::exercise(const std::string& name) const {
    const std::vector<const Exercise*> selected = select(name);
    if (is_named(*selected.front(), name)) return *selected.front();
    throw UsageError(fmt::format("{} is a lab. Name one of its exercises, such as {}.",
                                 selected.front()->lab, selected.front()->name));
}

std::vector<const Exercise*> Catalogue::select(const std::string& name) const {
    const std::string wanted = bare(name);
    std::vector<const Exercise*> in_lab;
    std::vector<std::string> names;
    for (const Exercise& exercise : exercises_) {
        if (is_named(exercise, name)) return {&exercise};
        if (means_lab(wanted, exercise.lab)) in_lab.push_back(&exercise);
        names.insert(names.end(), {exercise.name, exercise.lab});
    }
    if (!in_lab.empty()) return in_lab;
    throw UsageError(
        fmt::format("there is no exercise or lab named {:?}.{} `cudalab list` shows them all.",
                    name, suggestion(wanted, names)));
}

}  // namespace cudalab
