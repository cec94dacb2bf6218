/// @file
/// Who is meant by an id, a login or a name that the instructor typed.
#pragma once

#include "grading/sheets/layout.hpp"
#include "grading/submission.hpp"

namespace cudalab::grading {

/// One student, or the members of a team.
struct NamedStudents {
    std::vector<Student> students;
    /// If the name fits several who are not one team: that, and what to write instead.
    std::string ambiguity;
    bool is_group = false;
};

/// The students of a download, and those who are only in its gradebook.
class ClassList {
public:
    /// @param gradebook May be null.
    ClassList(const Download& download, const Layout* gradebook);

    NamedStudents find(const std::string& who) const;

private:
    std::vector<Student> with_id(const std::string& id) const;
    std::vector<Student> students_called(const std::string& who) const;
    std::vector<Student> members_of(const std::string& group) const;

    const Download& download_;
    /// The gradebook's students, as the download knows them if it does.
    std::multimap<std::string, Student> by_id_;
    std::multimap<std::string, Student> by_any_name_;
    std::multimap<std::string, Student> by_team_;
    std::string participant_ = "participant ";  ///< Moodle's word before an id, folded.
};

/// An id as it was before a spreadsheet made `1003.0` of it, or Moodle `Participant 1003`.
std::string bare_id(const std::string& who);

}  // namespace cudalab::grading
