// Gives each row of `adjustments.csv` to the students whom it names.
#include <fmt/format.h>

#include <algorithm>

#include "grading/adjusting/class_list.hpp"
#include "grading/adjusting/rows.hpp"
#include "grading/groups/partners.hpp"
#include "grading/intake/answers.hpp"
#include "grading/marker.hpp"
#include "grading/names.hpp"

namespace cudalab::grading {
namespace {

bool clash(const Adjustment& one, const Adjustment& other) {
    if ((one.extension && other.extension) || (one.days_late && other.days_late)) return true;
    // The same change for the same reason is a row that was pasted twice.
    const bool is_repeat = !one.arithmetic.is_empty() && one.arithmetic == other.arithmetic &&
                           one.reason == other.reason;
    return one.exercise == other.exercise && ((one.mark && other.mark) || is_repeat);
}

bool gives_marks(const Adjustment& row) {
    return row.mark || row.arithmetic.add.value_or(0) > 0 || row.arithmetic.extra_credit ||
           row.handed_in_nothing;
}

class Distributor {
public:
    Distributor(const Sheet& sheet, const Assignment& assignment, Download& download,
                const Layout* gradebook)
        : sheet_(sheet),
          assignment_(assignment),
          download_(download),
          class_list_(download, gradebook),
          has_gradebook_(gradebook != nullptr) {}

    Adjustments distribute(const std::vector<Adjustment>& rows) {
        for (const Adjustment& row : rows)
            if (gives_marks(row) && !row.is_for_everyone()) enrol_if_absent(row);
        for (const Adjustment& row : rows) give(row);
        const std::vector<Submission> as_found = download_.submissions;
        for (Submission& submission : download_.submissions) take_chosen_files(submission);
        compare_after_choices(download_.submissions, as_found, adjustments_, assignment_);
        return adjustments_;
    }

private:
    Submission* submission_of(const Student& student) {
        const auto found =
            std::ranges::find(download_.submissions, student.id,
                              [](const Submission& each) { return each.student.id; });
        return found == download_.submissions.end() ? nullptr : &*found;
    }

    std::vector<Student> students_of(const Adjustment& row) {
        const NamedStudents found = class_list_.find(row.student);
        if (!found.ambiguity.empty()) throw sheet_.error({row.line}, found.ambiguity);
        for (const Student& student : found.students) {
            // A Moodle group and a participant can have the same number.
            const Submission* same_id = submission_of(student);
            if (same_id == nullptr || same_id->student.name == student.name) continue;
            throw sheet_.error({row.line},
                               fmt::format("the gradebook gives {} the id {}, but in the download "
                                           "that is {}. Name them as grades.csv does",
                                           student.name, student.id, same_id->student.name));
        }
        return found.students;
    }

    void enrol_if_absent(const Adjustment& row) {
        std::vector<Student> students = students_of(row);
        if (students.empty() && row.handed_in_nothing)
            students.push_back({bare_id(row.student), bare_id(row.student)});
        for (const Student& student : students) {
            if (submission_of(student) != nullptr) continue;
            const auto place = std::ranges::find_if(download_.submissions, [&](const auto& each) {
                return folded(each.student.name) > folded(student.name);
            });
            download_.submissions.insert(place, {.student = student});
        }
    }

    std::vector<const Submission*> recipients_of(const Adjustment& row) {
        std::set<std::string> ids;
        std::set<std::shared_ptr<const Delivery>> shared_work;
        for (const Student& student : students_of(row)) {
            const Submission* submission = submission_of(student);
            if (submission == nullptr) continue;
            ids.insert(student.id);
            if (submission->delivery) shared_work.insert(submission->delivery);
        }
        if (row.handed_in_nothing && !shared_work.empty())
            throw sheet_.error({row.line}, "the file is 'none', but the download has their work");
        std::vector<const Submission*> recipients;
        for (const Submission& each : download_.submissions) {
            const bool shares_file = !row.file.empty() && shared_work.contains(each.delivery);
            if (row.is_for_everyone() || ids.contains(each.student.id)) {
                recipients.push_back(&each);
            } else if (shares_file) {
                // Partners have one answer, but each has their own marks.
                adjustments_[each.student.id].push_back({.line = row.line,
                                                         .student = row.student,
                                                         .exercise = row.exercise,
                                                         .file = row.file});
            }
        }
        return recipients;
    }

    void give(const Adjustment& row) {
        const std::vector<const Submission*> recipients = recipients_of(row);
        if (recipients.empty()) {
            const char* advice = has_gradebook_
                                     ? " Nor is anyone in the gradebook."
                                     : " If they handed nothing in, use --gradebook, or give "
                                       "'none' as their file.";
            download_.notices.push_back(
                {"", fmt::format("{}:{}", fs::path(sheet_.name()).filename().string(), row.line),
                 fmt::format("Nobody in the download is {:?}, so this row was not applied.{}",
                             row.student, gives_marks(row) ? advice : "")});
        }
        for (const Submission* submission : recipients) {
            std::vector<Adjustment>& theirs = adjustments_[submission->student.id];
            for (const Adjustment& other : theirs) {
                if (!clash(row, other)) continue;
                const bool may_be_exception =
                    !submission->team.empty() && other.student != row.student;
                throw sheet_.error(
                    {row.line},
                    fmt::format(
                        "line {} already sets this{}", other.line,
                        may_be_exception ? ". If a group's members differ, give each a row" : ""));
            }
            theirs.push_back(row);
        }
    }

    void take_chosen_files(Submission& submission) {
        const std::string id = submission.student.id;
        if (!adjustments_.contains(id)) return;
        std::vector<ChosenFile> chosen;
        for (const Adjustment& row : adjustments_[id])
            if (!row.file.empty()) chosen.push_back({row.exercise, row.file, row.line});
        if (chosen.empty()) return;
        for (const Task& task : assignment_.tasks) {
            submission.versions_as_found[task.exercise.name] =
                version_of(at_a_glance(task, submission.answer_to(task.exercise)));
        }
        std::erase_if(download_.notices, [&](const Notice& notice) {
            return notice.student_id == id && notice.subject == unmatched_files;
        });
        try {
            for (Notice& notice : choose_answers(submission, chosen, assignment_))
                if (notice.subject == unmatched_files)
                    download_.notices.push_back(std::move(notice));
        } catch (const BadChoice& bad) {
            const auto has_other_upload = [&](const Submission& partner) {
                return partner.team == submission.team && partner.delivery != submission.delivery;
            };
            if (submission.team.empty() ||
                std::ranges::none_of(download_.submissions, has_other_upload))
                throw sheet_.error({bad.line}, bad.what());
            throw sheet_.error({bad.line},
                               fmt::format("for {}, {}. To use one partner's upload for the whole "
                                           "group, give work_of in the groups file",
                                           submission.student.name, bad.what()));
        }
    }

    const Sheet& sheet_;
    const Assignment& assignment_;
    Download& download_;
    ClassList class_list_;
    bool has_gradebook_;
    Adjustments adjustments_;
};

}  // namespace

Adjustments read_adjustments(const fs::path& file, const Assignment& assignment, Download& download,
                             const Layout* gradebook) {
    const Sheet sheet(file);
    const auto [rows, unread_columns] = adjustment_rows(sheet, assignment);
    if (!unread_columns.empty()) {
        download.notices.push_back(
            {"", file.filename().string(),
             fmt::format("These columns change no mark: {}. Begin a heading with # to show that it "
                         "is your own.",
                         in_a_list(unread_columns))});
    }
    return Distributor(sheet, assignment, download, gradebook).distribute(rows);
}

}  // namespace cudalab::grading
