/// @file
/// Which rows of a gradebook belong to each submission.
#pragma once

#include "grading/sheets/layout.hpp"
#include "grading/submission.hpp"

namespace cudalab::grading {

/// A student's row, or each row of a team, or why there is none.
struct Match {
    std::vector<const Enrolled*> rows;
    bool is_team = false;
    std::string problem;  ///< Follows "This student".
};

/// Whose work a submission or a mark is.
struct Author {
    Student student;
    bool is_team_member = false;  ///< If so, it is one person, even one whose team has their name.
};

/// What a folder may be called: an id, a login, an address or a name, in either order. All folded.
std::set<std::string> folder_names_for(const Enrolled& student);

/// One match for each author. No row is given twice, nor to an author with another name.
std::vector<Match> match(const std::vector<Author>& authors, const Layout& layout);

/// @param people Each has a `student` and a `team`.
template <typename People>
std::vector<Match> rows_of(const People& people, const Layout& layout) {
    std::vector<Author> authors;
    authors.reserve(people.size());
    for (const auto& person : people) authors.push_back({person.student, !person.team.empty()});
    return match(authors, layout);
}

/// Gives each notice to all the students who now stand for the one that it was about.
/// @param new_ids By the old id. A notice about anyone else stays as it is.
void readdress(std::vector<Notice>& notices,
               const std::multimap<std::string, std::string>& new_ids);

}  // namespace cudalab::grading
