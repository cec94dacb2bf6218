// A handout is unzipped over the last one, so its programs lie in a folder named after their
// contents: no file of an older version is ever mistaken for one of this.
#include <fmt/format.h>

#include "course/cases.hpp"
#include "grading/identity.hpp"
#include "packaging/assignment_pages.hpp"
#include "packaging/lab_copies.hpp"
#include "packaging/package.hpp"
#include "toolchain/pattern.hpp"

namespace cudalab::grading {
namespace {

std::set<fs::path> files_below(const fs::path& path) {
    if (!fs::is_directory(path)) return {path};
    std::set<fs::path> files(fs::recursive_directory_iterator(path), {});
    std::erase_if(files, [](const fs::path& file) { return !fs::is_regular_file(file); });
    return files;
}

void copy_parts(const fs::path& top, std::initializer_list<const char*> parts,
                const fs::path& folder) {
    if (top.empty()) return;
    for (const char* part : parts) {
        if (!fs::exists(top / part)) continue;
        for (const fs::path& file : files_below(top / part))
            copy_into_place(file, folder / file.lexically_relative(top));
    }
}

std::string name_after_contents(const fs::path& folder) {
    std::string hashes;
    for (const fs::path& file : files_below(folder)) hashes += sha256(read_file(file));
    return sha256(hashes).substr(0, 12);
}

/// Copies a page and the pictures that it shows. A link to what students lack becomes plain text.
void copy_page(const fs::path& page, const fs::path& place, const std::set<fs::path>& present) {
    constexpr Pattern link(R"((!?)\[([^\[\]]+)\]\(([^():#\s]+)(#[\w-]*)?\))");
    const std::string text = read_file(page);
    std::string kept;
    std::size_t done = 0;
    for (const Pattern::Match& match : link.all_in(text)) {
        const fs::path target = fs::path(match[3]).lexically_normal();
        const fs::path copy = (place.parent_path() / target).lexically_normal();
        const bool is_picture = !match[1].empty() && target.is_relative() &&
                                *target.begin() != ".." && fs::exists(page.parent_path() / target);
        if (is_picture) copy_into_place(page.parent_path() / target, copy);
        // Inside a code block, `table[i](thread.x)` is no link.
        const bool leads_somewhere = fs::exists(page.parent_path() / target);
        const bool stays = fs::exists(copy) || present.contains(copy) || !leads_somewhere ||
                           target.filename() == "README.md";
        const std::size_t start = match[0].data() - text.data();
        kept.append(text, done, start - done) += match[stays ? 0 : 2];
        done = start + match[0].size();
    }
    replace_file(place, kept + text.substr(done));
}

/// The lessons, and the pages of the manual that are for learners.
void copy_pages(const Installation& installation, std::map<fs::path, fs::path> pages,
                const fs::path& folder) {
    for (const char* name : {"commands", "editors", "error-check-library", "glossary", "pictures",
                             "projects", "set-up", "simulator", "watch-mode"}) {
        const std::string page = fmt::format("{}.md", name);
        pages[folder / "docs" / page] = installation.manual() / page;
    }
    std::erase_if(pages, [](const auto& page) { return !fs::exists(page.second); });
    std::set<fs::path> present;
    for (const auto& [place, page] : pages) present.insert(place);
    for (const auto& [place, page] : pages) copy_page(page, place, present);
}

/// An exercise that was set, with all that any of the assignments hides.
struct HandedOut {
    Exercise exercise;
    std::set<std::string> hidden;
};

std::map<std::string, HandedOut> exercises_set_by(const std::vector<Assignment>& assignments) {
    std::map<std::string, HandedOut> exercises;
    for (const Assignment& assignment : assignments) {
        for (const Task& task : assignment.tasks) {
            require_hidden_tests(task);
            HandedOut& one =
                exercises.try_emplace(task.exercise.name, HandedOut{task.exercise}).first->second;
            one.hidden.insert(task.hidden_tests.begin(), task.hidden_tests.end());
            if (!assignment.file.empty()) one.exercise.setting = setting_of(assignment, task);
        }
    }
    return exercises;
}

/// Returns the lessons, by their places.
std::map<fs::path, fs::path> copy_exercises(const Installation& installation,
                                            const std::map<std::string, HandedOut>& exercises,
                                            const fs::path& folder, const fs::path& tool) {
    std::set<std::string> changed_labs;
    for (const auto& [name, one] : exercises) {
        if (!one.hidden.empty()) changed_labs.insert(one.exercise.lab);
    }
    std::map<fs::path, fs::path> lessons;
    for (const auto& [name, one] : exercises) {
        const Exercise& exercise = one.exercise;
        Exercise copy =
            copy_exercise(exercise, folder / (exercise.is_instructors ? "course-labs" : "labs"));
        copy.points -= remove_hidden_tests(copy, one.hidden);
        hand_out_entry(exercise, copy);
        const bool is_first_of_lab = lessons.emplace(copy.lesson, exercise.lesson).second;
        // The workbook's lessons ask the reader to run these. An instructor's folder may be
        // private.
        if (is_first_of_lab && !exercise.is_instructors)
            copy_parts(exercise.lesson.parent_path(), {"programs"}, copy.lesson.parent_path());
        if (changed_labs.contains(copy.lab) && !has_cases(copy)) {
            add_test_program(installation, copy.tests, Installation(tool));
        } else {
            add_test_program(installation, copy, Installation(tool));
        }
        replace_file(tool / "ready" / name, "");
    }
    return lessons;
}

}  // namespace

void lay_out_handout(const Installation& installation, const std::vector<Assignment>& assignments,
                     const fs::path& folder) {
    const fs::path checkout = installation.checkout();
    const fs::path draft = folder / ".workbook/draft";
    copy_programs(installation, draft);
    replace_file(draft / "share/cudalab/checkout", "../../../..\n");
    replace_file(draft / "share/cudalab/labs", "../../../../labs\n");
    copy_parts(
        checkout,
        {"cudalab", "CMakeLists.txt", "CMakePresets.json", "environment.yml", ".setup", "common"},
        draft / "source");
    const fs::path tool = draft.parent_path() / name_after_contents(draft);
    fs::rename(draft, tool);
    replace_file(tool.parent_path() / "current", tool.filename().string());

    const auto lessons = copy_exercises(installation, exercises_set_by(assignments), folder, tool);
    write_assignment_pages(assignments, folder);
    copy_into_place(installation.labs() / "explanations.toml", folder / "labs/explanations.toml");
    copy_parts(checkout, {"labs/CMakeLists.txt"}, folder);
    copy_parts(installation.manual().parent_path(), {".devcontainer", "LICENSE"}, folder);
    write_template("handout.sh", folder / "cudalab");
    write_template("handout.md", folder / "README.md");
    write_template("gitignore", folder / ".gitignore");
    write_template("gitattributes", folder / ".gitattributes");
    copy_pages(installation, lessons, folder);
}

void remove_old_cases(const fs::path& handout, const fs::path& earlier) {
    for (const fs::path& file : files_below(handout)) {
        if (file.string().ends_with(cases_ending))
            fs::remove_all(data_folder_of(earlier / file.lexically_relative(handout)));
    }
}

void add_workflow(const fs::path& handout) {
    write_template("workflow.yml", handout / ".github/workflows/cudalab.yml");
}

}  // namespace cudalab::grading
