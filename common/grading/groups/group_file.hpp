/// @file
/// Reads who works with whom, from Canvas's export of a group set or the instructor's own list.
#pragma once

#include "grading/sheets/layout.hpp"
#include "grading/submission.hpp"

namespace cudalab::grading {

struct GroupMember {
    Student student;  ///< Its name is its id, if neither the file nor the gradebook gives one.
    std::set<std::string> known_as;  ///< Their ids, logins and names, folded.
    std::string group;
    std::string work_of;  ///< The partner whose work counts for them; may be empty.
    std::size_t line = 0;
    const Enrolled* row = nullptr;  ///< In the gradebook, if they are in one.
};

/// Each student once. Those who are in no group are left out.
/// @param gradebook May be null.
/// @throws UsageError naming the line of a mistake.
std::vector<GroupMember> read_group_members(const Sheet& sheet, const Layout* gradebook);

}  // namespace cudalab::grading
