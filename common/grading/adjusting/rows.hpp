/// @file
/// Reads the rows of `adjustments.csv`, without regard to who is in the class.
#pragma once

#include "grading/adjustments.hpp"
#include "grading/sheets/csv.hpp"

namespace cudalab::grading {

struct AdjustmentRows {
    std::vector<Adjustment> rows;
    /// The headings of the instructor's own columns, but for those that begin with `#`.
    std::vector<std::string> unread_columns;
};

/// @throws UsageError naming the line of a mistake.
AdjustmentRows adjustment_rows(const Sheet& sheet, const Assignment& assignment);

}  // namespace cudalab::grading
