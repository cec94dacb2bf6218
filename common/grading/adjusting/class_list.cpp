#include "grading/adjusting/class_list.hpp"

#include <algorithm>

#include "grading/adjustments.hpp"
#include "grading/names.hpp"
#include "grading/sheets/roster.hpp"

namespace cudalab::grading {
namespace {

/// Canvas makes `lastfirst` of "Last, First".
std::string run_together(const std::string& name) {
    std::string key = folded(name);
    std::erase_if(key,
                  [](char c) { return std::string_view(" ,.'-_").find(c) != std::string::npos; });
    return key;
}

Student student_in(const Enrolled& row) {
    const std::string id =
        tidy_name(row.id.empty() && !row.aliases.empty() ? row.aliases[0] : row.id);
    return {row.name.empty() || row.id.empty() ? id : tidy_name(row.name), id};
}

}  // namespace

std::string bare_id(const std::string& who) {
    constexpr std::string_view participant = "participant ";
    std::string id = folded(who);
    if (id.starts_with(participant)) id.erase(0, participant.size());
    id = without_decimals(id);
    return is_digits(id) ? id : who;
}

std::vector<const Submission*> submissions_of(const Download& download, const std::string& who) {
    std::vector<const Submission*> namesakes;
    std::vector<const Submission*> team;
    const std::string name = folded(who);
    for (const Submission& submission : download.submissions) {
        if (submission.student.id == who) return {&submission};
        if (folded(submission.student.name) == name) namesakes.push_back(&submission);
        if (!submission.team.empty() && folded(submission.team) == name)
            team.push_back(&submission);
    }
    return namesakes.empty() ? team : namesakes;
}

ClassList::ClassList(const Download& download, const Layout* gradebook) : download_(download) {
    if (gradebook == nullptr) return;
    const std::vector<Match> matches = rows_of(download.submissions, *gradebook);
    std::map<const Enrolled*, Student> handed_in;
    for (std::size_t at = 0; at < matches.size(); ++at) {
        for (const Enrolled* row : matches[at].rows)
            handed_in[row] = download.submissions[at].student;
    }
    for (const Enrolled& row : gradebook->students) {
        const Student student = handed_in.contains(&row) ? handed_in[&row] : student_in(row);
        if (student.id.empty()) continue;
        by_id_.emplace(row.id, student);
        for (const std::string& name : folder_names_for(row)) by_any_name_.emplace(name, student);
        for (const std::string& team : row.teams) by_team_.emplace(folded(team), student);
    }
}

NamedStudents ClassList::find(const std::string& who) const {
    for (const std::string& spelling : {who, bare_id(who)}) {
        if (NamedStudents found = in_download(spelling); !found.students.empty()) return found;
        if (NamedStudents found = in_gradebook(spelling); !found.students.empty()) return found;
    }
    if (NamedStudents found = among_absent(who); !found.students.empty()) return found;
    NamedStudents found;
    // With a gradebook, its own spelling has been tried. A number is never a name.
    if (const std::string name = run_together(who); by_id_.empty() && !is_digits(name)) {
        for (const Submission& each : download_.submissions) {
            if (!name.empty() && run_together(each.student.name) == name)
                found.students.push_back(each.student);
        }
    }
    found.is_ambiguous = found.students.size() > 1;
    return found;
}

NamedStudents ClassList::in_download(const std::string& who) const {
    const std::vector<const Submission*> submissions = submissions_of(download_, who);
    NamedStudents found;
    for (const Submission* each : submissions) found.students.push_back(each->student);
    found.is_ambiguous = submissions.size() > 1 && folded(submissions[0]->team) != folded(who);
    return found;
}

NamedStudents ClassList::among_absent(const std::string& who) const {
    const std::string name = folded(bare_id(who));
    const auto students_in = [&](const std::multimap<std::string, Student>& names) {
        const auto [first, last] = names.equal_range(name);
        std::vector<Student> students;
        for (auto each = first; each != last; ++each) students.push_back(each->second);
        return students;
    };
    if (download_.absent_groups.contains(name)) return {students_in(download_.absent_groups)};
    if (by_team_.contains(name)) return {students_in(by_team_)};
    return {students_in(download_.absent_members), download_.absent_members.count(name) > 1};
}

NamedStudents ClassList::in_gradebook(const std::string& who) const {
    const auto [first, last] =
        by_id_.contains(who) ? by_id_.equal_range(who) : by_any_name_.equal_range(folded(who));
    NamedStudents found;
    for (auto each = first; each != last; ++each) found.students.push_back(each->second);
    found.is_ambiguous = found.students.size() > 1;
    return found;
}

}  // namespace cudalab::grading
