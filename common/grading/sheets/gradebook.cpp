#include "grading/sheets/gradebook.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "grading/names.hpp"
#include "grading/sheets/comments.hpp"
#include "grading/sheets/dates.hpp"
#include "grading/sheets/moodle_status.hpp"
#include "grading/sheets/roster.hpp"

namespace cudalab::grading {
namespace {

/// Makes each team's submission, and the notices about it, one for each member.
void share_among_members(Download& download, const std::vector<Match>& matches) {
    std::vector<Submission> submissions;
    std::multimap<std::string, std::string> new_ids;
    std::set<std::string> members;
    for (const Match& found : matches) {
        for (const Enrolled* row : found.rows)
            if (found.is_team) members.insert(row->id);
    }
    for (std::size_t i = 0; i < matches.size(); ++i) {
        const Submission& whole = download.submissions[i];
        const auto add = [&](const Student& student) -> Submission& {
            new_ids.emplace(whole.student.id, student.id);
            submissions.emplace_back(whole).student = student;
            return submissions.back();
        };
        const auto& [name, id] = whole.student;
        if (!matches[i].is_team) {
            // The number of a group that the sheet lacks may be some member's too.
            add({name, members.contains(id) ? "group-" + id : id});
            continue;
        }
        for (const Enrolled* row : matches[i].rows) {
            Submission& share =
                add({row->name.empty() ? "Member of " + name : tidy_name(row->name), row->id});
            share.team = name;
            share.address.is_group = true;
        }
    }
    download.submissions = std::move(submissions);
    readdress(download.notices, new_ids);
}

/// Decides each cell of the column of marks.
class Filler {
public:
    Filler(const Sheet& sheet, const Layout& layout, double full_marks)
        : sheet_(sheet), layout_(layout), full_marks_(full_marks) {}

    void fill(const StudentMarks& marks, const Enrolled& enrolled) {
        const Row& row = sheet_.rows()[enrolled.row];
        const std::string& old = row[layout_.mark_column];
        const auto note = [&](const std::string& message) {
            notices.push_back({marks.student.id, "Gradebook", message});
        };
        if (folded(old) == "ex") return note("The sheet has EX for excused, which was kept.");
        if (enrolled.locked) return note("The sheet says that the mark is locked, so it was kept.");
        if (!marks.score) {
            if (!old.empty()) note(fmt::format("Not graded, so the sheet's {} was kept.", old));
            return;
        }
        const double maximum = enrolled.maximum.value_or(0);
        const bool scales = maximum > 0 && full_marks_ > 0;
        unscaled |= !scales;
        const double mark = rounded(scales ? *marks.score * maximum / full_marks_ : *marks.score);
        std::string text = to_text(mark);
        std::ranges::replace(text, '.', decimal_mark_);
        if (scales && mark > maximum)
            note(fmt::format("{} is above the sheet's maximum{}.", text,
                             layout_.participant.empty() ? "" : ", which Moodle would skip"));
        if (!old.empty() && !holds(row, mark))
            note(fmt::format("The sheet's {} was replaced by {}.", old, text));
        changes.push_back({&row, layout_.mark_column, text});
        ++marks_entered;
        if (const auto column = layout_.comment_column) {
            changes.push_back({&row, *column, with_comment(row[*column], marks, full_marks_)});
            if (has_edited_comment(row[*column]))
                note(
                    "An earlier automatic comment was edited by hand, so it was kept beside the "
                    "new one. Delete what is out of date in it.");
        }
    }

    std::vector<CellChange> changes;
    std::vector<Notice> notices;
    std::size_t marks_entered = 0;
    bool unscaled = false;

private:
    bool holds(const Row& row, double mark) const try {
        return sheet_.number(row, layout_.mark_column) == mark;
    } catch (const UsageError&) {
        return false;  // A letter grade, say.
    }

    const Sheet& sheet_;
    const Layout& layout_;
    double full_marks_;
    char decimal_mark_ = sheet_.decimal_mark();
};

}  // namespace

Gradebook::Gradebook(const fs::path& file, const std::string& column, const Assignment& assignment,
                     const std::string& comments)
    : sheet_(file), layout_(layout_of(sheet_, column, assignment.title, comments)) {}

void Gradebook::check_and_add_times(Download& download, const Assignment& assignment) const {
    std::vector<Match> matches = rows_of(download.submissions, layout_);
    const auto is_unmatched = [](const Match& found) { return found.rows.empty(); };
    if (!matches.empty() && std::ranges::all_of(matches, is_unmatched)) {
        const Student& first = download.submissions.front().student;
        throw UsageError(fmt::format(
            "{} has none of the download's students: the first, {} (id {}), {}. Is it the sheet of "
            "another course or assignment? Groups on Canvas or in folders need --groups.",
            sheet_.name(), first.name, first.id, matches.front().problem));
    }
    share_among_members(download, matches);
    matches = rows_of(download.submissions, layout_);
    const bool has_due_date = std::ranges::any_of(layout_.students, [](const Enrolled& row) {
        return !row.due.empty() || moodle_status(row.status).shows_due_date;
    });
    for (std::size_t i = 0; i < matches.size(); ++i) {
        if (is_unmatched(matches[i])) continue;
        const Enrolled& row = *matches[i].rows.front();
        Submission& submission = download.submissions[i];
        add_times(submission, row, assignment);
        submission.platform.is_set = has_due_date;
        if (row.is_draft) {
            download.notices.push_back({submission.student.id, "Draft",
                                        "Moodle does not show this work as submitted. Its files "
                                        "were graded as they are."});
        }
    }
}

void Gradebook::add_times(Submission& submission, const Enrolled& row,
                          const Assignment& assignment) const {
    const MoodleStatus status = moodle_status(row.status);
    submission.flagged_late |= status.is_late;
    submission.platform = {.late_by = status.late_by, .says_on_time = !status.is_late};
    // Where a time has two readings, the student gets the better one.
    const TimeZone zone = assignment.clocks();
    for (const Time due : times_in(status.extension.empty() ? row.due : status.extension, zone))
        submission.platform.due = due;
    if (row.handed_in.empty()) return;
    const std::vector<Time> times = times_in(row.handed_in, zone);
    if (!times.empty()) submission.time = times.front();
    if (times.size() > 1) submission.later_time = times.back();
    if (times.empty() && !times_in(row.handed_in, TimeZone()).empty()) {
        throw sheet_.error(
            sheet_.rows()[row.row],
            fmt::format("the clocks in {} skip \"{}\". Is the sheet in another zone?", zone.name(),
                        tidy_name(row.handed_in)));
    }
    if (times.empty() && assignment.deadline) {
        throw sheet_.error(sheet_.rows()[row.row],
                           fmt::format("the deadline needs the time \"{}\", which is unclear. "
                                       "Write it as 2026-03-06 23:58, or export the sheet again.",
                                       tidy_name(row.handed_in)));
    }
}

FilledSheet Gradebook::filled(const GradedClass& graded) const {
    const std::vector<Match> matches = rows_of(graded.students, layout_);
    Filler filler(sheet_, layout_, graded.assignment.max_score());
    std::set<const Enrolled*> matched;
    for (std::size_t i = 0; i < matches.size(); ++i) {
        const StudentMarks& marks = graded.students[i];
        for (const Enrolled* row : matches[i].rows) {
            matched.insert(row);
            filler.fill(marks, *row);
        }
        if (matches[i].rows.empty()) {
            filler.notices.push_back(
                {marks.student.id, "Gradebook",
                 fmt::format("This student {}, so no mark was entered.", matches[i].problem)});
        }
    }
    for (const Enrolled& row : layout_.students) {
        if (matched.contains(&row)) continue;
        filler.notices.push_back(
            {"", "Gradebook",
             fmt::format("No submission was matched to {} (id {}, line {}). The row is as it was.",
                         tidy_name(row.name), tidy_name(row.id), sheet_.rows()[row.row].line)});
    }
    if (filler.unscaled) {
        filler.notices.push_back({"", "Gradebook",
                                  fmt::format("The sheet gives no maximum, so marks are out of {}.",
                                              to_text(graded.assignment.max_score()))});
    }
    const Sheet whole(sheet_.name(), sheet_.with(filler.changes));
    return {whole.without(layout_.stale_columns), filler.marks_entered, filler.notices};
}

}  // namespace cudalab::grading
