#include "grading/intake/answers.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "course/answer.hpp"
#include "grading/intake/choices.hpp"
#include "grading/intake/course_files.hpp"
#include "grading/intake/doubts.hpp"
#include "grading/intake/exercise_folders.hpp"
#include "grading/intake/file_names.hpp"
#include "grading/intake/headers.hpp"
#include "grading/intake/walk.hpp"
#include "grading/names.hpp"

namespace cudalab::grading {
namespace {

/// The one file among those that have one name.
/// @throws Refused with a whole sentence.
Piece only_one_of(std::vector<Piece> files, const Exercise& exercise, const std::string& name) {
    try {
        drop_course_material(files, exercise, name);
        const std::string text = files.front().item.read(limits::answer_bytes);
        const auto differs = [&](const Piece& other) {
            return other.item.size() > limits::answer_bytes ||
                   !is_same_text(other.item.read(limits::answer_bytes), text);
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
    bool has_chosen_header = false;
    /// As in WithHeaders, but for those that the instructor chose.
    std::map<std::string, std::string> unchosen_headers;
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
            const Piece file = only_one_of(by_name.at(name), exercise, name);
            if (!chosen.own.contains(name) && is_workbooks_solution(file, exercise, name)) {
                throw Refused(
                    fmt::format("{} is the workbook's own solution, and there is no other {}.",
                                file.item.path(), name));
            }
            own.emplace(name, file);
        }
    } catch (const Refused& refusal) {
        result.answer.problem = refusal.what();
        return result;
    }
    result.answer.origin = own.at(exercise.own_files().front()).item.path();
    try {
        const auto [texts, headers] = with_headers(exercise, own, all, chosen);
        for (const Piece& header : chosen.headers) {
            if (headers.contains(header.item.path())) continue;
            throw Refused(
                fmt::format("{} was chosen as its header, but it does not include {}. Delete that "
                            "row of adjustments.csv, or choose another answer",
                            header.item.path(), header.name));
        }
        result.answer.file = write_answer(exercise, texts, folder / exercise.file_name());
        for (const auto& [path, name] : headers) result.paths.insert(path);
        result.unchosen_headers = headers;
        for (const Piece& header : chosen.headers) {
            result.unchosen_headers.erase(header.item.path());
            // The versions that it replaces are accounted for.
            for (const Piece& file : all) {
                if (is_named_as(file.name, headers.at(header.item.path())))
                    result.paths.insert(file.item.path());
            }
        }
        for (const auto& [name, file] : own) result.paths.insert(file.item.path());
    } catch (const Refused& refusal) {
        result.answer.problem =
            fmt::format("{} cannot be used: {}.", result.answer.origin, refusal.what());
    }
    return result;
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

std::vector<Inspected> inspect(const Contents& contents, const Assignment& assignment) {
    std::vector<Inspected> files;
    files.reserve(contents.files.size() + contents.unopened.size() + contents.tools_copies.size());
    for (const Piece& file : contents.files) files.push_back(inspect(file, assignment));
    for (const Piece& archive : contents.unopened)
        files.emplace_back(inspect(archive, assignment)).is_unread = true;
    for (const Piece& piece : contents.tools_copies) {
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
            if (exercise != nullptr && folder.has_parent_path() &&
                !is_among_course_files(file, *exercise))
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

/// Gives an answer a problem if one of the student's other files may be what they meant.
void add_doubts(Assembled& made, const Exercise& exercise, const std::vector<Inspected>& files,
                const Assignment& assignment) {
    HandedIn& answer = made.answer;
    std::optional<Outline> outline;
    if (!answer.file.empty()) {
        const Answer read = read_answer(exercise, answer.file);
        outline = outline_of(read.text);
        if (read.files.size() > exercise.own_files().size())
            answer.problem = doubt_about_headers(exercise, read, files);
    }
    if (answer.problem.empty() && !made.is_chosen)
        answer.problem = doubt_about(exercise, outline, files, assignment);
    if (answer.problem.empty()) {
        const auto [likely, possible] =
            doubts_about_versions(exercise, made.unchosen_headers, files, assignment);
        answer.problem = likely;
        if (!made.has_chosen_header) answer.problem_if_marks_lost = possible;
    }
    if (answer.problem.empty() && answer.problem_if_marks_lost.empty() && !made.is_chosen)
        answer.problem_if_marks_lost = doubt_if_marks_lost(exercise, outline, files, assignment);
}

std::vector<Notice> read_delivery(Submission& submission, const std::vector<ChosenFile>& choices,
                                  const Assignment& assignment, const fs::path& folder) {
    Contents contents = contents_of(submission.delivery->pieces);
    std::vector<Piece> choosable = contents.files;
    choosable.insert(choosable.end(), contents.tools_copies.begin(), contents.tools_copies.end());
    drop_our_files(contents.files, assignment);
    const std::vector<Piece> includable = contents.files;
    const std::vector<std::string> changed = drop_all_but_own_files(contents.files, assignment);
    constexpr std::size_t most_problems = 5;
    if (contents.problems.size() > most_problems) {
        const std::size_t rest = contents.problems.size() - most_problems;
        contents.problems.resize(most_problems);
        contents.problems.push_back(fmt::format("{} more could not be read.", rest));
    }
    submission.problem = fmt::format("{}", fmt::join(contents.problems, " "));

    std::map<const Exercise*, std::vector<Piece>> named;
    for (Piece& file : contents.files)
        named[own_file_of(file, assignment).exercise].push_back(file);
    std::vector<Inspected> files = inspect(contents, assignment);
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
        made.has_chosen_header = !chosen.headers.empty();
        for (Inspected& file : files)
            if (made.paths.contains(file.path)) file.part_of.insert(&exercise);
    }

    bool problem_is_told = false;
    bool is_complete = true;
    submission.answers.clear();
    for (const Task& task : assignment.tasks) {
        const Exercise& exercise = task.exercise;
        Assembled& made = assembled[&exercise];
        HandedIn& answer = made.answer;
        problem_is_told |= answer.problem == submission.problem;
        is_complete &= !answer.file.empty();
        add_doubts(made, exercise, files, assignment);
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
    for (std::size_t at = 0; at < contents.files.size(); ++at) {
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
    return is_document(file.name) ? Outline() : outline_of(file.item.read(limits::answer_bytes));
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
