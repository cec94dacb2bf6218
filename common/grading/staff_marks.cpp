#include "grading/staff_marks.hpp"

#include <fmt/format.h>

#include <ranges>

#include "grading/adjusting/class_list.hpp"
#include "grading/adjustments.hpp"
#include "grading/changes.hpp"
#include "grading/names.hpp"
#include "grading/sheets/csv.hpp"

namespace cudalab::grading {
namespace {

class StaffSheet {
public:
    explicit StaffSheet(const fs::path& file) : sheet_(file) {
        // A title may come before the header.
        header_ = std::ranges::find_if(
            sheet_.rows(), [](const Row& row) { return !row.columns_named("id").empty(); });
        if (header_ == sheet_.rows().end()) {
            throw UsageError(sheet_.name() +
                             " has no column 'id'. Delete the file to get a blank one.");
        }
    }

    void read(const StaffPart& part, Download& download) const {
        const std::size_t marks = column(part.name);
        if (marks == absent) {
            download.notices.push_back(
                {"", staff_sheet_name, fmt::format("Add a column named {}.", part.name)});
            return;
        }
        std::map<const Submission*, std::size_t> marked_on_line;
        for (const Row& row : std::ranges::subrange(header_ + 1, sheet_.rows().end())) {
            const Score mark = mark_in(row, marks, part);
            if (!mark) continue;
            const std::vector<const Submission*> found = students_in(row, download);
            if (found.empty()) {
                download.notices.push_back(
                    {"", fmt::format("{}:{}", staff_sheet_name, row.line),
                     fmt::format("Nobody in the download is {:?}, so the mark for {} was not used.",
                                 who_is_in(row), part.name)});
            }
            for (const Submission* whose : found) {
                if (const auto [first, is_new] = marked_on_line.emplace(whose, row.line); !is_new)
                    throw sheet_.error(row,
                                       fmt::format("line {} already sets this", first->second));
                download.submissions[whose - download.submissions.data()].staff[part.name] = {
                    *mark, valid_text(row[column(comment_heading(part.name))])};
            }
        }
    }

private:
    /// It lies past the end of every row, and so is empty.
    static constexpr std::size_t absent = SIZE_MAX;

    std::size_t column(const std::string& heading) const {
        const std::vector<std::size_t> found = header_->columns_named(heading);
        if (found.size() > 1) throw sheet_.error(*header_, "two columns are named " + heading);
        return found.empty() ? absent : found.front();
    }

    Score mark_in(const Row& row, std::size_t marks, const StaffPart& part) const {
        for (std::size_t at = 0; at < row.cells.size(); ++at) {
            if (row[at].empty() || !(*header_)[at].empty()) continue;
            throw sheet_.error(row, fmt::format("the cell {:?} is under no heading. Put quotes "
                                                "around a cell that has a comma in it",
                                                row[at]));
        }
        const bool comment_follows = marks + 1 == column(comment_heading(part.name));
        if (comment_follows && is_digits(row[marks]) && is_digits(row[marks + 1])) {
            throw sheet_.error(row, fmt::format("{0},{1} is in two cells. Write {0}.{1}, or give "
                                                "the comment in words",
                                                row[marks], row[marks + 1]));
        }
        const Score mark = sheet_.number(row, marks);
        if (!mark) return mark;
        if (*mark >= 0 && *mark <= part.weight) return rounded(*mark);
        throw sheet_.error(row,
                           fmt::format("{} must be from 0 to {}", part.name, to_text(part.weight)));
    }

    std::string who_is_in(const Row& row) const {
        return tidy_name(row[column("id")].empty() ? row[column("student")] : row[column("id")]);
    }

    std::vector<const Submission*> students_in(const Row& row, const Download& download) const {
        const std::string who = who_is_in(row);
        if (who.empty()) throw sheet_.error(row, "the row names no student");
        std::vector<const Submission*> found = submissions_of(download, who);
        if (found.empty()) found = submissions_of(download, bare_id(who));
        // csv_line() puts this before an id that would start a formula.
        if (found.empty() && who.starts_with('\'')) found = submissions_of(download, who.substr(1));
        if (found.empty() || folded(found.front()->team) == folded(who)) return found;
        if (found.size() > 1)
            throw sheet_.error(row, "several students have that name, so give the id");
        // As happens when a spreadsheet sorts one column without the others.
        const std::string name = bare_id(tidy_name(row[column("student")]));
        const std::string& known_as = found.front()->student.name;
        if (!name.empty() && !name.ends_with(known_as) && !names_agree(name, known_as)) {
            throw sheet_.error(row,
                               fmt::format("the id {} is {:?}, not {:?}", who, known_as, name));
        }
        return found;
    }

    Sheet sheet_;
    std::vector<Row>::const_iterator header_;
};

/// Why a mark no longer fits what it was given to, or "".
std::string change_since(const StaffEntry& entry, const FileVersions& files, double max_score) {
    if (entry.out_of != max_score)
        return fmt::format("the maximum has gone from {} to {}", entry.out_of, max_score);
    return change_in_files(entry.files, files);
}

/// The entry of the last grading, if staff have not changed it since.
std::optional<StaffEntry> same_entry(const StudentMarks* previous, const std::string& part,
                                     const StaffEntry& entry) {
    if (previous == nullptr) return std::nullopt;
    for (const StaffMark& old : previous->staff) {
        if (old.name == part && old.entry && old.entry->mark == entry.mark &&
            old.entry->comment == entry.comment)
            return old.entry;
    }
    return std::nullopt;
}

}  // namespace

std::string comment_heading(const std::string& part) {
    return part + "_comment";
}

std::string blank_staff_sheet(const Assignment& assignment, const Download& download) {
    std::vector<std::string> header{"student", "id"};
    for (const StaffPart& part : assignment.staff_parts)
        header.insert(header.end(), {part.name, comment_heading(part.name)});
    std::string text = csv_line(header);
    for (const Submission& submission : download.submissions) {
        std::vector<std::string> cells{submission.student.name, submission.student.id};
        cells.resize(header.size());
        text += csv_line(cells);
    }
    return text;
}

void read_staff_sheet(const fs::path& file, const Assignment& assignment, Download& download) {
    const StaffSheet sheet(file);
    for (const StaffPart& part : assignment.staff_parts) sheet.read(part, download);
}

std::vector<Notice> set_staff_marks(StudentMarks& marks, const Submission& submission,
                                    const Assignment& assignment, const StudentMarks* previous) {
    std::vector<Notice> notices;
    marks.staff.clear();
    for (const StaffPart& part : assignment.staff_parts) {
        StaffMark& mark = marks.staff.emplace_back(StaffMark{part.name, {}, part.weight});
        const auto entered = submission.staff.find(part.name);
        if (entered == submission.staff.end()) continue;
        const StaffEntry fresh{entered->second.mark, entered->second.comment, part.weight,
                               marks.files};
        const StaffEntry entry = same_entry(previous, part.name, fresh).value_or(fresh);
        mark.entry = entry;
        const std::string change = change_since(entry, marks.files, part.weight);
        if (change.empty()) {
            mark.score = entry.mark;
            continue;
        }
        notices.push_back({marks.student.id, part.name,
                           fmt::format("Staff gave {}, but {} since. It is pending until you "
                                       "change the mark or its comment in {}.",
                                       to_text(entry.mark), change, staff_sheet_name)});
    }
    return notices;
}

Score staff_total(const StudentMarks& marks) {
    double total = 0;
    for (const StaffMark& mark : marks.staff) {
        if (!mark.score) return std::nullopt;
        total += *mark.score;
    }
    return rounded(total);
}

bool awaits_staff(const StudentMarks& marks) {
    return !marks.score && !staff_total(marks) &&
           std::ranges::all_of(marks.exercises, [](const ExerciseMark& mark) {
               return counted_score(mark).has_value();
           });
}

std::vector<Notice> pending_notices(const GradedClass& graded) {
    std::vector<Notice> notices;
    for (const StaffPart& part : graded.assignment.staff_parts) {
        const auto is_pending = [&](const StaffMark& mark) {
            return mark.name == part.name && !mark.score;
        };
        std::vector<std::string> waiting;
        for (const StudentMarks& marks : graded.students) {
            if (!marks.score && std::ranges::any_of(marks.staff, is_pending))
                waiting.push_back(marks.student.name);
        }
        if (waiting.empty()) continue;
        notices.push_back(
            {"", part.name,
             fmt::format("Pending, so there is no total for {}. Give the marks in {}.",
                         in_a_list(waiting, 10), staff_sheet_name)});
    }
    return notices;
}

}  // namespace cudalab::grading
