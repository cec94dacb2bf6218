#include "grading/intake/answers.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "course/answer.hpp"
#include "grading/intake/choices.hpp"
#include "grading/intake/doubts.hpp"
#include "grading/intake/exercise_folders.hpp"
#include "grading/intake/file_names.hpp"
#include "grading/intake/headers.hpp"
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
    std::vector<Piece> unopened;  ///< Archives and folders, whose files are not among the others.
    std::vector<Piece> tools_copies;  ///< Source files that a tool keeps. None is ever graded.
    std::vector<std::string> problems;

private:
    template <typename Action>
    void all_or_nothing(const Item& item, Action action) {
        const std::ptrdiff_t before = std::ssize(files);
        try {
            action();
        } catch (const Refused& refusal) {
            files.erase(files.begin() + before, files.end());
            unopened.push_back({item, item.name()});
            problems.push_back(fmt::format("{} was refused: {}.", item.path(), refusal.what()));
        }
    }

    void visit(const Piece& piece, int folders, int zips) {
        const Item& item = piece.item;
        if (is_litter(piece.name)) return note_copies_in(item);
        if (item.kind() == Kind::folder) {
            visit_folder(item, folders + 1, zips);
        } else if (item.kind() != Kind::file) {
            problems.push_back(item.path() + (item.kind() == Kind::link
                                                  ? " is a link, and links are not followed."
                                                  : " is not an ordinary file."));
        } else if (item.is_archive()) {
            all_or_nothing(item, [&] { visit_zip(item, folders, zips + 1); });
        } else if (is_other_archive(piece.name)) {
            unopened.push_back(piece);
            problems.push_back(item.path() +
                               " was not opened: only zip and tar archives are read.");
        } else {
            files.push_back(piece);
        }
    }

    /// Such a folder can be huge, so this looks only where copies of answers are kept.
    void note_copies_in(const Item& folder) try {
        if (folder.kind() != Kind::folder) return;
        for (const Item& child : folder.children()) {
            // The backup of an exercise that is a folder is a folder too.
            if ((folder.name() == "backups" && child.name() != "backups") ||
                (child.name() == "backups" && folder.name() == ".cudalab"))
                note_copies_in(child);
            if (child.kind() != Kind::file || !is_source(child.name()) || is_litter(child.name()))
                continue;
            if (!child.in_zip()) allowance_.spend(1, 0);
            tools_copies.push_back({child, child.name()});
        }
    } catch (const Refused&) {
        unopened.push_back({folder, folder.name()});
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
            throw Refused(fmt::format("archives go more than {} deep", limits::zip_depth));
        if (zip.size() > limits::zip_bytes) {
            throw Refused(fmt::format("it is larger than {} MiB, which is the limit for an archive",
                                      limits::zip_bytes >> 20));
        }
        visit_folder(zip.opened_within(allowance_), folders + 1, zips);
    }

    Allowance allowance_;
};

OwnFile own_file_of(const Piece& file, const Assignment& assignment) {
    return own_file_named(file.name, file.item.path(), assignment);
}

/// In a copy of the whole workbook, its starter and its solution lie beside the student's answer.
void drop_course_material(std::vector<Piece>& files, const Exercise& exercise,
                          const std::string& name) {
    for (const auto& material :
         {std::pair("solutions", exercise.solution), std::pair("labs", exercise.starter)}) {
        const fs::path ours = exercise.file_in(material.second, name);
        const std::string place =
            fmt::format("/{}/{}/{}{}", material.first, exercise.lab,
                        exercise.is_folder() ? exercise.name + "/" : "", name);
        const auto found = std::ranges::find_if(files, [&](const Piece& file) {
            return file.item.path().ends_with(place) &&
                   (!fs::exists(ours) || file.item.read(limits::answer_bytes) == read_file(ours));
        });
        if (found != files.end() && files.size() > 1) files.erase(found);
    }
}

/// The one file among those that have one name.
/// @throws Refused with a whole sentence.
Piece only_one_of(std::vector<Piece> files, const Exercise& exercise, const std::string& name) {
    try {
        drop_course_material(files, exercise, name);
        const std::string text = files.front().item.read(limits::answer_bytes);
        const auto differs = [&](const Piece& other) {
            return other.item.size() != text.size() ||
                   other.item.read(limits::answer_bytes) != text;
        };
        if (std::none_of(files.begin() + 1, files.end(), differs)) return files.front();
    } catch (const Refused& refusal) {
        throw Refused(
            fmt::format("{} was refused: {}.", fmt::join(paths_of(files), " or "), refusal.what()));
    }
    throw Refused(fmt::format("It is ambiguous which file is the answer: {} differ.",
                              in_a_list(paths_of(files))));
}

/// An answer, and the paths of the files that it was made from.
struct Assembled {
    HandedIn answer;
    std::set<std::string> paths;
    bool is_chosen = false;  ///< By the instructor.
};

/// Copies an exercise's files, and the headers that they include, into an answer in `folder`.
/// @param by_name The files that may be each of the exercise's. It is not empty.
Assembled assemble(const std::map<std::string, std::vector<Piece>>& by_name,
                   const std::vector<Piece>& all, const Chosen& chosen, const Exercise& exercise,
                   const fs::path& folder) {
    Assembled result{{.origin = by_name.begin()->second.front().item.path()}};
    std::map<std::string, Piece> own;
    try {
        for (const std::string& name : exercise.own_files()) {
            if (!by_name.contains(name)) {
                throw Refused(fmt::format("There is no {}. The answer needs all of {}.", name,
                                          in_a_list(exercise.own_files())));
            }
            own.emplace(name, only_one_of(by_name.at(name), exercise, name));
        }
    } catch (const Refused& refusal) {
        result.answer.problem = refusal.what();
        return result;
    }
    result.answer.origin = own.at(exercise.own_files().front()).item.path();
    try {
        const auto [texts, headers] = with_headers(exercise, own, all, chosen);
        result.answer.file = write_answer(exercise, texts, folder / exercise.file_name());
        result.paths = headers;
        for (const auto& [name, file] : own) result.paths.insert(file.item.path());
    } catch (const Refused& refusal) {
        result.answer.problem =
            fmt::format("{} was refused: {}.", result.answer.origin, refusal.what());
    }
    return result;
}

/// Whether it is an unchanged copy of a lab's own file, such as its lesson or a test.
bool is_lab_material(const Piece& file, const Assignment& assignment) try {
    std::set<fs::path> folders;
    for (const Task& task : assignment.tasks) {
        const fs::path lab = task.exercise.starter.parent_path();
        folders.insert({lab, lab.parent_path()});
    }
    const auto is_copy_of = [&](const fs::path& ours) {
        std::error_code absent;
        return fs::file_size(ours, absent) == file.item.size() && !absent &&
               read_file(ours) == file.item.read(limits::answer_bytes);
    };
    // As in 01-indexing/tests/squares.cpp.
    constexpr int deepest = 3;
    fs::path rest = file.item.path();
    fs::path ending;
    for (int depth = 0; depth < deepest && rest.has_filename();
         ++depth, rest = rest.parent_path()) {
        ending = depth == 0 ? rest.filename() : rest.filename() / ending;
        if (std::ranges::any_of(
                folders, [&](const fs::path& folder) { return is_copy_of(folder / ending); }))
            return true;
    }
    return false;
} catch (const Refused&) {
    return false;
}

/// Takes out what cudalab itself put among a student's files: the pages of `cudalab view`, a lab's
/// own files, and the source and manual in a copy of the whole workbook.
void drop_our_files(std::vector<Piece>& files, const Assignment& assignment) {
    const std::vector<std::string> all = paths_of(files);
    const std::set<std::string> paths(all.begin(), all.end());
    std::vector<std::string> prefixes;
    std::set<std::string> launchers;
    for (const std::string& path : paths) {
        const std::string top = path.substr(0, path.rfind('/') + 1);
        if (path != top + "cudalab" || !paths.contains(top + "labs/explanations.toml")) continue;
        for (const char* prefix :
             {"common/", "docs/", "labs/", "course-labs/", "solutions/", "tests/", ".", "README.md",
              "CHANGELOG.md", "LICENSE", "CMake", "environment.yml", "biome.json"})
            prefixes.push_back(top + prefix);
        launchers.insert(path);
    }
    std::erase_if(files, [&](const Piece& file) {
        const std::string& path = file.item.path();
        const auto is_below = [&](const std::string& prefix) { return path.starts_with(prefix); };
        if (path.ends_with(".html") && paths.contains(fs::path(path).replace_extension(".cu")))
            return true;
        if (own_file_of(file, assignment).exercise != nullptr) return false;
        // Some students work in the lab's folder itself.
        const auto is_work_for = [&](const Task& task) {
            return is_source(file.name) &&
                   fs::path(path).parent_path().filename() == task.exercise.lab;
        };
        return launchers.contains(path) || is_lab_material(file, assignment) ||
               (std::ranges::any_of(prefixes, is_below) &&
                std::ranges::none_of(assignment.tasks, is_work_for));
    });
}

Inspected inspect(const Piece& file, const Assignment& assignment) {
    Inspected inspected{.path = file.item.path(),
                        .name = file.name,
                        .digest = std::to_string(file.item.size()),
                        .exercise = own_file_of(file, assignment).exercise};
    try {
        const std::string bytes = file.item.read(limits::inspected_bytes);
        inspected.digest = fingerprint(bytes);
        inspected.has_content = !trimmed(bytes).empty() && !bytes.starts_with("\177ELF") &&
                                !is_editors_own(inspected.path);
        if (!inspected.has_content) return inspected;
        inspected.is_opaque = bytes.find('\0') != std::string::npos || bytes.starts_with("%PDF");
        inspected.outline = outline_of(bytes);
    } catch (const Refused&) {
        inspected.is_opaque = true;
        inspected.has_content = !is_editors_own(inspected.path);
        inspected.is_unread = inspected.has_content && !is_document(file.name);
    }
    return inspected;
}

std::vector<Inspected> inspect(const Walk& walk, const Assignment& assignment) {
    std::vector<Inspected> files;
    files.reserve(walk.files.size() + walk.unopened.size() + walk.tools_copies.size());
    for (const Piece& file : walk.files) files.push_back(inspect(file, assignment));
    for (const Piece& archive : walk.unopened)
        files.emplace_back(inspect(archive, assignment)).is_unread = true;
    for (const Piece& piece : walk.tools_copies) {
        Inspected& copy = files.emplace_back(inspect(piece, assignment));
        copy.is_tools_copy = true;
        copy.exercise = nullptr;
    }
    return files;
}

/// Covers every file but the chosen answer that a mark by hand could have been given for. Paths are
/// left out, since a platform may number the same files differently next time.
std::string hash_of_other_files(const Exercise& exercise, const HandedIn& answer,
                                const std::vector<Inspected>& files, const Assignment& assignment) {
    std::set<std::string> digests;
    for (const Inspected& file : files) {
        const bool is_anothers = !file.part_of.contains(&exercise) && !file.part_of.empty();
        if (file.exercise == &exercise ? !answer.problem.empty()
                                       : (file.exercise == nullptr && !is_anothers) ||
                                             has_function_of(exercise.name, file, assignment))
            digests.insert(file.digest);
    }
    return digests.empty() ? "" : fingerprint(fmt::to_string(fmt::join(digests, " ")));
}

/// The subfolders of one folder that each have a file for the same exercise, if there are several.
std::vector<std::string> folders_with_the_same_answers(
    const std::map<const Exercise*, std::vector<Piece>>& named) {
    std::set<std::string> all;
    for (const auto& [exercise, files] : named) {
        std::map<fs::path, std::set<std::string>> by_top;
        for (const Piece& file : files) {
            const fs::path folder = fs::path(file.item.path()).parent_path();
            if (exercise != nullptr && folder.has_parent_path())
                by_top[*folder.begin()].insert(folder);
        }
        for (const auto& [top, folders] : by_top)
            if (folders.size() > 1) all.insert(folders.begin(), folders.end());
    }
    return {all.begin(), all.end()};
}

/// Names the folder that the files share only once.
std::string unmatched_message(std::vector<std::string> paths) {
    const auto [first, last] = std::ranges::minmax(paths);
    const std::string common(first.begin(), std::ranges::mismatch(first, last).in1);
    const std::string folder = common.substr(0, common.rfind('/') + 1);
    for (std::string& path : paths) path.erase(0, folder.size());
    return fmt::format("Named for no exercise, so not graded{}: {}.",
                       folder.empty() ? "" : ", in " + folder, in_a_list(paths));
}

/// Whether a file that is named for no exercise of the assignment has a plain reason to be there.
/// @param is_complete Whether every exercise has a file. If not, it may be the wrong week's work.
bool needs_no_review(const Inspected& file, const Assignment& assignment, bool is_complete) {
    if (!file.part_of.empty() || is_editors_own(file.path)) return true;
    if (file.is_opaque || !is_for_other_exercise(file.name, assignment)) return false;
    return assignment.course_starters.contains(file.outline.code) ||
           (is_complete && has_function_of(fs::path(file.name).stem(), file, assignment));
}

std::vector<Notice> read_delivery(Submission& submission, const std::vector<ChosenFile>& choices,
                                  const Assignment& assignment, const fs::path& folder) {
    Walk walk(submission.delivery->pieces);
    std::vector<Piece> choosable = walk.files;
    choosable.insert(choosable.end(), walk.tools_copies.begin(), walk.tools_copies.end());
    drop_our_files(walk.files, assignment);
    const std::vector<Piece> includable = walk.files;
    const std::vector<std::string> changed = drop_all_but_own_files(walk.files, assignment);
    constexpr std::size_t most_problems = 5;
    if (walk.problems.size() > most_problems) {
        const std::size_t rest = walk.problems.size() - most_problems;
        walk.problems.resize(most_problems);
        walk.problems.push_back(fmt::format("{} more could not be read.", rest));
    }
    submission.problem = fmt::format("{}", fmt::join(walk.problems, " "));

    std::map<const Exercise*, std::vector<Piece>> named;
    for (Piece& file : walk.files) named[own_file_of(file, assignment).exercise].push_back(file);
    std::vector<Inspected> files = inspect(walk, assignment);
    std::map<const Exercise*, Assembled> assembled;
    for (const Task& task : assignment.tasks) {
        const Exercise& exercise = task.exercise;
        const auto chosen = chosen_for(exercise, choices, choosable);
        std::map<std::string, std::vector<Piece>> by_name;
        for (const Piece& file : named[&exercise])
            by_name[own_file_of(file, assignment).name].push_back(file);
        for (const auto& [name, pieces] : chosen.own) by_name[name] = pieces;
        Assembled& made = assembled[&exercise] =
            by_name.empty() ? Assembled{{.problem = submission.problem}}
                            : assemble(by_name, includable, chosen, exercise, folder);
        made.is_chosen = !chosen.own.empty();
        for (Inspected& file : files)
            if (made.paths.contains(file.path)) file.part_of.insert(&exercise);
    }

    bool problem_is_told = false;
    bool is_complete = true;
    submission.answers.clear();
    for (const Task& task : assignment.tasks) {
        const Exercise& exercise = task.exercise;
        auto& [answer, paths, is_chosen] = assembled[&exercise];
        problem_is_told |= answer.problem == submission.problem;
        is_complete &= !answer.file.empty();
        std::optional<Outline> outline;
        if (!answer.file.empty()) {
            const Answer read = read_answer(exercise, answer.file);
            outline = outline_of(read.text);
            if (read.files.size() > exercise.own_files().size())
                answer.problem = doubt_about_headers(exercise, read, files);
        }
        if (answer.problem.empty() && !is_chosen)
            answer.problem = doubt_about(exercise, outline, files, assignment);
        answer.other_files = hash_of_other_files(exercise, answer, files, assignment);
        if (!answer.problem.empty() || !answer.file.empty() || !answer.other_files.empty())
            submission.answers[exercise.name] = answer;
    }

    std::vector<Notice> notices;
    const std::string& id = submission.student.id;
    if (!submission.problem.empty() && !problem_is_told)
        notices.push_back({id, "", submission.problem});
    if (!changed.empty()) {
        notices.push_back(
            {id, "",
             fmt::format(
                 "Given files always come from the course, so the changes in {} were not used.",
                 in_a_list(changed, 5))});
    }
    // A platform says whose each file is. A plain folder may be a class's or a section's.
    if (const auto folders = folders_with_the_same_answers(named);
        !folders.empty() && !id.empty() && id == submission.student.name) {
        notices.push_back({id, "",
                           fmt::format("This was taken for one student, but {} answer the same "
                                       "exercise. If they are several students, move them to the "
                                       "top of the download.",
                                       in_a_list(folders, 5))});
    }
    std::vector<std::string> unmatched;
    for (std::size_t at = 0; at < walk.files.size(); ++at) {
        if (files[at].exercise == nullptr && !needs_no_review(files[at], assignment, is_complete))
            unmatched.push_back(files[at].path);
    }
    if (!unmatched.empty()) {
        std::ranges::stable_partition(
            unmatched, [](const std::string& path) { return folded(path).ends_with(".cu"); });
        notices.push_back({id, unmatched_files, unmatched_message(unmatched)});
    }
    return notices;
}

}  // namespace

Outline outline_of(const Piece& file) try {
    return is_source(file.name) || file.name.ends_with(".txt")
               ? outline_of(file.item.read(limits::answer_bytes))
               : Outline();
} catch (const Refused&) {
    return {};
}

std::vector<std::string> paths_of(const std::vector<Piece>& files) {
    std::vector<std::string> paths;
    paths.reserve(files.size());
    for (const Piece& file : files) paths.push_back(file.item.path());
    return paths;
}

std::vector<Notice> find_answers(Submission& submission, const std::vector<Piece>& pieces,
                                 const Assignment& assignment, const fs::path& folder) {
    submission.delivery = std::make_shared<Delivery>(Delivery{pieces, folder});
    return read_delivery(submission, {}, assignment, folder);
}

std::vector<Notice> choose_answers(Submission& submission, const std::vector<ChosenFile>& choices,
                                   const Assignment& assignment) {
    if (!submission.delivery) throw BadChoice(choices.front(), "they handed nothing in");
    const fs::path& folder = submission.delivery->folder;
    Submission as_found = submission;
    read_delivery(as_found, {}, assignment, folder);
    const Submission before = submission;
    std::vector<Notice> notices = read_delivery(submission, choices, assignment, folder / "chosen");
    // A doubt that came from elsewhere, such as a partner's different work, needs its own choice.
    for (const Task& task : assignment.tasks) {
        const Exercise& exercise = task.exercise;
        const HandedIn earlier = before.answer_to(exercise);
        if (earlier.problem != as_found.answer_to(exercise).problem &&
            std::ranges::count(choices, exercise.name, &ChosenFile::exercise) == 0)
            submission.answers[exercise.name] = earlier;
    }
    return notices;
}

}  // namespace cudalab::grading
