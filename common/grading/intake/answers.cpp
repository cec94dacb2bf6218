#include "grading/intake/answers.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "grading/intake/file_names.hpp"
#include "grading/names.hpp"

namespace cudalab::grading {
namespace {

using Kind = Item::Kind;

/// Lists every file of one student, through folders and zips, within the limits.
class Walk {
public:
    explicit Walk(const std::vector<Piece>& pieces) {
        for (const Piece& piece : pieces) {
            all_or_nothing(piece.item, [&] {
                if (piece.item.in_zip()) piece.item.vet(allowance_);
                visit(piece, 0, 0);
            });
        }
    }

    std::vector<Piece> files;
    std::vector<std::string> problems;

private:
    template <typename Action>
    void all_or_nothing(const Item& item, Action action) {
        const std::ptrdiff_t before = std::ssize(files);
        try {
            action();
        } catch (const Refused& refusal) {
            files.erase(files.begin() + before, files.end());
            problems.push_back(fmt::format("{} was refused: {}.", item.path(), refusal.what()));
        }
    }

    void visit(const Piece& piece, int folders, int zips) {
        const Item& item = piece.item;
        if (is_litter(piece.name)) return;
        if (item.kind() == Kind::folder) {
            visit_folder(item, folders + 1, zips);
        } else if (item.kind() != Kind::file) {
            problems.push_back(item.path() + (item.kind() == Kind::link
                                                  ? " is a link, and links are not followed."
                                                  : " is not an ordinary file."));
        } else if (item.is_zip()) {
            all_or_nothing(item, [&] { visit_zip(item, folders, zips + 1); });
        } else if (is_other_archive(piece.name)) {
            problems.push_back(item.path() + " was not opened: only zip archives are read.");
        } else {
            files.push_back(piece);
        }
    }

    void visit_folder(const Item& folder, int folders, int zips) {
        if (folders > limits::folder_depth)
            throw Refused(fmt::format("its folders go more than {} deep", limits::folder_depth));
        const std::vector<Item> children = folder.children();
        if (!folder.in_zip()) allowance_.spend(children.size(), 0);
        for (const Item& child : children) visit({child, child.name()}, folders, zips);
    }

    void visit_zip(const Item& zip, int folders, int zips) {
        if (zips > limits::zip_depth)
            throw Refused(fmt::format("zips go more than {} deep", limits::zip_depth));
        if (zip.size() > limits::zip_bytes) {
            throw Refused(fmt::format("it is larger than {} MiB, which is the limit for a zip",
                                      limits::zip_bytes >> 20));
        }
        const Item folder = zip.opened(limits::files);
        folder.vet(allowance_);
        visit_folder(folder, folders + 1, zips);
    }

    Allowance allowance_;
};

std::vector<std::string> paths_of(const std::vector<Piece>& files) {
    std::vector<std::string> paths;
    paths.reserve(files.size());
    for (const Piece& file : files) paths.push_back(file.item.path());
    return paths;
}

/// In a copy of the whole workbook, its starter and its solution lie beside the student's answer.
void drop_course_material(std::vector<Piece>& files, const Exercise& exercise) {
    for (const auto& material :
         {std::pair("solutions", exercise.solution), std::pair("labs", exercise.starter)}) {
        const std::string place =
            fmt::format("/{}/{}/{}", material.first, exercise.lab, exercise.file_name());
        const auto found = std::ranges::find_if(files, [&](const Piece& file) {
            return file.item.path().ends_with(place) &&
                   (!fs::exists(material.second) ||
                    file.item.read(limits::answer_bytes) == read_file(material.second));
        });
        if (found != files.end() && files.size() > 1) files.erase(found);
    }
}

HandedIn choose(std::vector<Piece> files, const Exercise& exercise, const fs::path& folder) try {
    drop_course_material(files, exercise);
    const std::string origin = files.front().item.path();
    const std::string text = files.front().item.read(limits::answer_bytes);
    const auto differs = [&](const Piece& other) {
        return other.item.size() != text.size() || other.item.read(limits::answer_bytes) != text;
    };
    if (std::any_of(files.begin() + 1, files.end(), differs)) {
        return {.problem = fmt::format("It is ambiguous which file is the answer: {} differ.",
                                       in_a_list(paths_of(files)))};
    }
    replace_file(folder / exercise.file_name(), text);
    return {folder / exercise.file_name(), origin};
} catch (const Refused& refusal) {
    return {.origin = files.front().item.path(),
            .problem = fmt::format("{} was refused: {}.", fmt::join(paths_of(files), " or "),
                                   refusal.what())};
}

/// Names the folder that the files share only once.
std::string unmatched_message(std::vector<std::string> paths) {
    const auto [first, last] = std::ranges::minmax(paths);
    const std::string common(first.begin(), std::ranges::mismatch(first, last).in1);
    const std::string folder = common.substr(0, common.rfind('/') + 1);
    for (std::string& path : paths) path.erase(0, folder.size());
    return fmt::format("Named for no exercise, so not read{}: {}.",
                       folder.empty() ? "" : ", in " + folder, in_a_list(paths));
}

}  // namespace

std::vector<Notice> find_answers(Submission& submission, const std::vector<Piece>& pieces,
                                 const Assignment& assignment, const fs::path& folder) {
    Walk walk(pieces);
    std::map<const Exercise*, std::vector<Piece>> named;
    for (Piece& file : walk.files) named[exercise_named(file.name, assignment)].push_back(file);
    std::vector<Piece>& unmatched = named[nullptr];

    for (const Task& task : assignment.tasks) {
        const Exercise& exercise = task.exercise;
        const auto alike = std::ranges::find_if(
            unmatched, [&](const Piece& file) { return resembles(file.name, exercise); });
        if (named.contains(&exercise)) {
            submission.answers[exercise.name] = choose(named[&exercise], exercise, folder);
        } else if (alike != unmatched.end()) {
            submission.answers[exercise.name].problem =
                fmt::format("There is no {}, but {} may be meant for it.", exercise.file_name(),
                            alike->item.path());
        }
    }

    std::vector<Notice> notices;
    const std::string& id = submission.student.id;
    constexpr std::size_t most_problems = 5;
    if (walk.problems.size() > most_problems) {
        const std::size_t rest = walk.problems.size() - most_problems;
        walk.problems.resize(most_problems);
        walk.problems.push_back(fmt::format("{} more could not be read.", rest));
    }
    submission.problem = fmt::format("{}", fmt::join(walk.problems, " "));
    // If an exercise is absent, this is already the reason why it is not graded.
    if (!walk.problems.empty() && submission.answers.size() == assignment.tasks.size())
        notices.push_back({id, "", submission.problem});
    if (!unmatched.empty()) {
        std::ranges::stable_partition(
            unmatched, [](const Piece& file) { return folded(file.name).ends_with(".cu"); });
        notices.push_back({id, "Unmatched files", unmatched_message(paths_of(unmatched))});
    }
    return notices;
}

}  // namespace cudalab::grading
