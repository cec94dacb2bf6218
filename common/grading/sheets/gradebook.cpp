#include "grading/sheets/gradebook.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "grading/names.hpp"
#include "grading/sheets/dates.hpp"

namespace cudalab::grading {
namespace {

/// A student's row, or why they have none.
struct Match {
    const Enrolled* row = nullptr;
    std::string problem;
};

/// What a folder may be called: an id, a login, an address or a name, in either order.
std::set<std::string> folder_names_for(const Enrolled& student) {
    std::set<std::string> names{folded(student.id), folded(student.name)};
    if (const std::size_t comma = student.name.find(','); comma != std::string::npos)
        names.insert(folded(student.name.substr(comma + 1) + " " + student.name.substr(0, comma)));
    for (const std::string& alias : student.aliases) {
        names.insert(folded(alias));
        names.insert(folded(alias.substr(0, alias.find('@'))));
    }
    return names;
}

/// One match for each of `people`, which have a `student`. No row is given twice.
template <typename People>
std::vector<Match> match(const People& people, const Layout& layout) {
    std::map<std::string, std::vector<const Enrolled*>> by_id;
    std::map<std::string, std::vector<const Enrolled*>> by_folder;
    for (const Enrolled& row : layout.students) {
        by_id[row.id].push_back(&row);
        for (const std::string& name : folder_names_for(row)) by_folder[name].push_back(&row);
    }
    std::vector<Match> matches;
    std::map<const Enrolled*, int> claims;
    for (const auto& person : people) {
        // Only a platform's download gives both a name and an id.
        const auto& [name, id] = person.student;
        const std::vector<const Enrolled*>& rows = name != id ? by_id[id] : by_folder[folded(id)];
        if (rows.size() == 1) ++claims[rows[0]];
        matches.push_back(rows.size() == 1 ? Match{rows[0]}
                          : rows.empty()   ? Match{nullptr, "is not in the sheet"}
                                           : Match{nullptr, "fits more than one row of the sheet"});
    }
    for (Match& found : matches) {
        if (claims[found.row] > 1) found = {nullptr, "fits the same row as another submission"};
    }
    return matches;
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
            note(fmt::format("{} is above the sheet's maximum, which Moodle would skip.", text));
        if (!old.empty() && !holds(row, mark))
            note(fmt::format("The sheet's {} was replaced by {}.", old, text));
        changes.push_back({&row, layout_.mark_column, text});
    }

    std::vector<CellChange> changes;
    std::vector<Notice> notices;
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

Gradebook::Gradebook(const fs::path& file, const std::string& column, const Assignment& assignment)
    : sheet_(file), layout_(layout_of(sheet_, column, assignment.title)) {}

void Gradebook::check_and_add_times(Download& download, const Assignment& assignment) const {
    const std::vector<Match> matches = match(download.submissions, layout_);
    if (!matches.empty() && std::ranges::none_of(matches, &Match::row)) {
        const Student& first = download.submissions.front().student;
        throw UsageError(fmt::format(
            "{} has none of the download's students: the first, {} (id {}), {}. Is it the sheet of "
            "another course or assignment?",
            sheet_.name(), first.name, first.id, matches.front().problem));
    }
    for (std::size_t i = 0; i < matches.size(); ++i) {
        const Enrolled* row = matches[i].row;
        if (row == nullptr) continue;
        Submission& submission = download.submissions[i];
        submission.flagged_late |= row->late;
        if (row->handed_in.empty()) continue;
        submission.time = time_in(row->handed_in, assignment.utc_offset);
        if (!submission.time && assignment.deadline) {
            throw sheet_.error(
                sheet_.rows()[row->row],
                fmt::format("the deadline needs the time \"{}\", which is unclear. "
                            "Write it as 2026-03-06 23:58, or export the sheet again.",
                            tidy_name(row->handed_in)));
        }
    }
}

FilledSheet Gradebook::filled(const GradedClass& graded) const {
    const std::vector<Match> matches = match(graded.students, layout_);
    Filler filler(sheet_, layout_, graded.assignment.max_score());
    std::set<const Enrolled*> matched;
    for (std::size_t i = 0; i < matches.size(); ++i) {
        const StudentMarks& marks = graded.students[i];
        matched.insert(matches[i].row);
        if (matches[i].row != nullptr) {
            filler.fill(marks, *matches[i].row);
        } else {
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
    return {sheet_.with(filler.changes), filler.changes.size(), filler.notices};
}

}  // namespace cudalab::grading
