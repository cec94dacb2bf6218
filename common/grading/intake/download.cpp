#include "grading/intake/download.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/errors.hpp"
#include "grading/intake/answers.hpp"
#include "grading/intake/file_names.hpp"
#include "grading/names.hpp"
#include "report/text.hpp"

namespace cudalab::grading {
namespace {

using Kind = Item::Kind;

bool is_container(const Item& item) {
    return item.kind() == Kind::folder || item.is_archive();
}

std::vector<Item> contents_of(const Item& item) {
    std::vector<Item> items =
        (item.kind() == Kind::folder ? item : item.opened(limits::files_in_download)).children();
    std::erase_if(items, [](const Item& child) { return is_litter(child.name()); });
    return items;
}

/// Whether a folder's contents are one student's: answers, or the folders of a workspace.
bool are_answers(const std::vector<Item>& items, const Assignment& assignment) {
    return std::ranges::any_of(items, [&](const Item& item) {
        const auto is_its_folder = [&](const Task& task) {
            const Exercise& exercise = task.exercise;
            return exercise.lab == item.name() ||
                   (exercise.is_folder() && exercise.name == item.name());
        };
        return own_file_named(item.name(), item.name(), assignment).exercise != nullptr ||
               item.name() == "my-labs" || std::ranges::any_of(assignment.tasks, is_its_folder);
    });
}

/// What the only folder or zip among `items` holds, if it is a wrapper around the whole class.
std::optional<std::vector<Item>> unwrapped(const Item& only, const std::string& download,
                                           const Assignment& assignment, int depth = 0) try {
    if (platform_name(only.name()) || depth > limits::zip_depth) return std::nullopt;
    std::vector<Item> inside = contents_of(only);
    if (are_answers(inside, assignment)) return std::nullopt;
    const auto from_platform = std::ranges::count_if(
        inside, [](const Item& item) { return platform_name(item.name()).has_value(); });
    if (2 * from_platform > std::ssize(inside)) return inside;
    if (inside.size() == 1 && is_container(inside.front())) {
        if (auto deeper = unwrapped(inside.front(), download, assignment, depth + 1)) return deeper;
    }
    // Folders in a folder may as well be the one student's, so something else must say "class".
    const std::string name = folded(archive_stem(only.name()));
    const bool named_as_class =
        name == folded(archive_stem(download)) || name.find("submission") != name.npos;
    const auto folders = std::ranges::count_if(inside, is_container);
    if (named_as_class ? folders > 0 : folders > 1 && depth == 0 && only.in_zip()) return inside;
    return std::nullopt;
} catch (const Refused&) {
    return std::nullopt;  // It is then a student's, and is refused in their name.
}

/// The files and folders that are each one student's, and any that lie beside them.
std::vector<Item> class_in(const fs::path& source, const Assignment& assignment) {
    const std::string name = report::shown(source);
    if (!fs::exists(source))
        throw UsageError(fmt::format("cannot read {}: it does not exist", name));
    const Item top(source);
    std::vector<Item> items;
    try {
        items = contents_of(top);
    } catch (const Refused& refusal) {
        throw UsageError(fmt::format("cannot read {}: {}", name, refusal.what()));
    }
    if (std::ranges::count_if(items, is_container) == 1) {
        const auto only = std::ranges::find_if(items, is_container);
        if (const auto inside = unwrapped(*only, top.name(), assignment)) {
            items.erase(only);
            items.insert(items.end(), inside->begin(), inside->end());
        }
    }
    return items;
}

/// Sorts the top of a download by student.
class Roll {
public:
    explicit Roll(const std::vector<Item>& items) {
        for (const Item& item : items) {
            if (const auto name = platform_name(item.name()))
                names_of_id_[name->student.id].insert(folded(name->student.name));
        }
        for (const Item& item : items) add(item);
    }

    std::map<std::string, std::pair<Submission, std::vector<Piece>>> students;  ///< By id.
    std::vector<Notice> notices;

private:
    void add(const Item& item) {
        const auto name = platform_name(item.name());
        // Where two people share an id, it is a date or the like, and no platform's.
        if (name && names_of_id_[name->student.id].size() == 1) {
            Submission& submission = give(name->student, {item, name->file});
            submission.flagged_late |= name->late;
            // Items come in order of name, so partners on Canvas get the same attachment.
            if (submission.address.attachment.empty()) submission.address = name->address;
            if (name->several_readings) {
                notices.push_back({name->student.id, item.path(),
                                   fmt::format("Its name has several numbers. {} was taken for the "
                                               "student's Canvas ID.",
                                               name->student.id)});
            }
        } else if (item.kind() == Kind::other) {
            notices.push_back({"", item.path(),
                               item.in_zip() ? "It was refused: its path leads out of the zip."
                                             : "It is not an ordinary file, and was not read."});
        } else if (item.kind() != Kind::file || item.is_archive() ||
                   is_other_archive(item.name())) {
            const std::string stem = item.kind() == Kind::file ? archive_stem(item.name()) : "";
            const std::string id = !stem.empty() ? stem : item.name().empty() ? "?" : item.name();
            give({id, id}, {item, item.name()});
        } else {
            notices.push_back({"", item.path(),
                               "It is unmatched: it is in no student's folder or zip, and its name "
                               "does not say whose it is as Canvas or Moodle would."});
        }
    }

    Submission& give(const Student& student, Piece piece) {
        auto& [submission, pieces] = students[student.id];
        // A platform's name for a student says more than a folder named for their id.
        if (pieces.empty() || student.name != student.id) submission.student = student;
        pieces.push_back(std::move(piece));
        return submission;
    }

    std::map<std::string, std::set<std::string>> names_of_id_;
};

/// Whether a plain folder's answers are in doubt, or come from several folders.
bool might_be_a_class(const Submission& submission) {
    if (submission.student.name != submission.student.id) return false;
    std::set<fs::path> folders;
    for (const auto& [exercise, answer] : submission.answers) {
        if (!answer.problem.empty()) return true;
        if (!answer.file.empty()) folders.insert(fs::path(answer.origin).parent_path());
    }
    return folders.size() > 1;
}

}  // namespace

Download find_submissions(const fs::path& source, const Assignment& assignment,
                          const fs::path& scratch) {
    const std::vector<Item> items = class_in(source, assignment);
    Roll roll(items);
    if (roll.students.empty()) {
        throw UsageError(fmt::format(
            "{} holds {}. Give a folder with a folder or zip for each student, or a download from "
            "Canvas or Moodle.",
            report::shown(source),
            are_answers(items, assignment) ? "one student's answers" : "no submissions"));
    }
    Download download{.notices = std::move(roll.notices)};
    for (auto& [id, student] : roll.students) {
        auto& [submission, pieces] = student;
        const fs::path folder = scratch / std::to_string(download.submissions.size());
        for (Notice& notice : find_answers(submission, pieces, assignment, folder))
            download.notices.push_back(std::move(notice));
        download.submissions.push_back(std::move(submission));
    }
    if (const Submission& first = download.submissions.front();
        download.submissions.size() == 1 && might_be_a_class(first)) {
        download.notices.push_back({first.student.id, "",
                                    "This was taken for the only student. If it holds the whole "
                                    "class, give it to the command in place of its folder."});
    }
    std::ranges::stable_sort(download.submissions, {}, [](const Submission& submission) {
        return folded(submission.student.name);
    });
    return download;
}

}  // namespace cudalab::grading
