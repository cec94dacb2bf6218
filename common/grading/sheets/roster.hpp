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

/// One match for each author. No row is given twice, nor to an author with another name.
std::vector<Match> match(const std::vector<Author>& authors, const Layout& layout);

}  // namespace cudalab::grading
