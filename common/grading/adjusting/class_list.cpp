#include "grading/adjusting/class_list.hpp"

#include <fmt/format.h>

#include <algorithm>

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

std::vector<Student> under(const std::string& key,
                           const std::multimap<std::string, Student>& students) {
    std::vector<Student> found;
    for (auto [each, end] = students.equal_range(key); each != end; ++each)
        found.push_back(each->second);
    return found;
}

std::set<std::string> ids_of(const std::vector<Student>& students) {
    std::set<std::string> ids;
    for (const Student& student : students) ids.insert(student.id);
    return ids;
}

}  // namespace

std::string bare_id(const std::string& who) {
    constexpr std::string_view participant = "participant ";
    std::string id = folded(who);
    if (id.starts_with(participant)) id.erase(0, participant.size());
    id = without_decimals(id);
    return is_digits(id) ? id : who;
}

ClassList::ClassList(const Download& download, const Layout* gradebook) : download_(download) {
    if (gradebook == nullptr) return;
    if (!gradebook->participant.empty()) participant_ = folded(gradebook->participant);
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
    const std::string name = folded(who);
    const auto after = [&](const std::string& word) {
        return name.starts_with(word) ? trimmed(name.substr(word.size())) : "";
    };
    std::vector<Student> people = students_called(who);
    for (const std::string& rest : {after("student "), after(participant_), after("participant ")})
        if (people.empty() && !rest.empty()) people = students_called(rest);
    std::vector<Student> group;
    for (const std::string& spelling :
         {name, without_decimals(name), after("group "), without_decimals(after("group "))})
        if (group.empty() && !spelling.empty()) group = members_of(spelling);

    if (people.size() > 1) return {.ambiguity = "several students have that name, so give the id"};
    if (people.empty() || group.empty() || ids_of(people) == ids_of(group))
        return {.students = people.empty() ? group : people, .is_group = !group.empty()};
    return {.ambiguity = fmt::format(
                "that may be a student or a group. Write \"student {}\" or \"group {}\"",
                people.front().id, who)};
}

std::vector<Student> ClassList::with_id(const std::string& id) const {
    for (const Submission& each : download_.submissions)
        if (each.student.id == id) return {each.student};
    return under(id, by_id_);
}

std::vector<Student> ClassList::students_called(const std::string& who) const {
    for (const std::string& id : {who, without_decimals(who)})
        if (std::vector<Student> found = with_id(id); !found.empty()) return found;

    const std::string name = folded(bare_id(who));
    std::vector<Student> found = under(name, by_any_name_);
    for (const Submission& each : download_.submissions) {
        if (folded(each.student.name) == name && !ids_of(found).contains(each.student.id))
            found.push_back(each.student);
    }
    // With a gradebook, its own spelling has been tried. A number is never a name.
    const std::string joined = run_together(who);
    if (found.empty() && by_id_.empty() && !joined.empty() && !is_digits(joined)) {
        for (const Submission& each : download_.submissions)
            if (run_together(each.student.name) == joined) found.push_back(each.student);
    }
    for (const Student& student : under(name, download_.absent_members))
        if (!ids_of(found).contains(student.id)) found.push_back(student);
    return found;
}

std::vector<Student> ClassList::members_of(const std::string& group) const {
    std::vector<Student> found;
    for (const Submission& each : download_.submissions)
        if (folded(each.team) == group) found.push_back(each.student);
    if (found.empty()) found = under(group, download_.absent_groups);
    return found.empty() ? under(group, by_team_) : found;
}

}  // namespace cudalab::grading
