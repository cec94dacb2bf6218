#include "grading/staff_marks.hpp"

#include <fmt/format.h>

#include <ranges>

#include "grading/adjusting/class_list.hpp"
#include "grading/changes.hpp"
#include "grading/names.hpp"
#include "grading/sheets/csv.hpp"

namespace cudalab::grading {
namespace {

class StaffSheet {
public:
    StaffSheet(const fs::path& file, ClassList class_list)
        : sheet_(file), class_list_(std::move(class_list)) {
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
            const std::vector<Submission*> found = submissions_in(row, download);
            if (found.empty()) {
                download.notices.push_back(
                    {"", fmt::format("{}:{}", staff_sheet_name, row.line),
                     fmt::format(
                         "Nobody in the download is {:?}, so the mark for {} was not used. If they "
                         "handed nothing in, give 'none' as their file in adjustments.csv.",
                         who_is_in(row), part.name)});
            }
            for (Submission* whose : found) {
                if (const auto [first, is_new] = marked_on_line.emplace(whose, row.line); !is_new)
                    throw sheet_.error(
                        row, fmt::format("line {} already sets this{}", first->second,
                                         whose->team.empty()
                                             ? ""
                                             : ". If a group's members differ, give each a row"));
                whose->staff[part.name] = {*mark,
                                           valid_text(row[column(comment_heading(part.name))])};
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

    /// Whether the row's name, if it has one beside its id, is that student's.
    bool name_fits(const Row& row, const Student& student) const {
        const std::string name = bare_id(tidy_name(row[column("student")]));
        return row[column("id")].empty() || name.empty() || name.ends_with(student.name) ||
               names_agree(name, student.name);
    }

    std::vector<Student> students_in(const Row& row) const {
        const std::string who = who_is_in(row);
        if (who.empty()) throw sheet_.error(row, "the row names no student");
        NamedStudents found = class_list_.find(who);
        // csv_line() puts this before an id that would start a formula.
        if (found.students.empty() && found.ambiguity.empty() && who.starts_with('\''))
            found = class_list_.find(who.substr(1));
        if (!found.ambiguity.empty()) {
            // A student's name beside the id shows that no group is meant.
            std::vector<Student> alone = class_list_.find("student " + who).students;
            if (alone.size() == 1 && !row[column("id")].empty() &&
                !row[column("student")].empty() && name_fits(row, alone.front()))
                return alone;
            throw sheet_.error(row, found.ambiguity);
        }
        // As happens when a spreadsheet sorts one column without the others.
        if (!found.is_group && !found.students.empty() && !name_fits(row, found.students.front())) {
            throw sheet_.error(
                row, fmt::format("the id {} is {:?}, not {:?}", who, found.students.front().name,
                                 tidy_name(row[column("student")])));
        }
        return found.students;
    }

    std::vector<Submission*> submissions_in(const Row& row, Download& download) const {
        const std::vector<Student> students = students_in(row);
        std::vector<Submission*> found;
        for (Submission& each : download.submissions) {
            // A Moodle group and a participant can have the same number.
            const auto is_theirs = [&](const Student& student) {
                return student.id == each.student.id && student.name == each.student.name;
            };
            if (std::ranges::any_of(students, is_theirs)) found.push_back(&each);
        }
        return found;
    }

    Sheet sheet_;
    ClassList class_list_;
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

void read_staff_sheet(const fs::path& file, const Assignment& assignment, Download& download,
                      const Layout* gradebook) {
    const StaffSheet sheet(file, ClassList(download, gradebook));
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
