/// @file
/// Mechanical damage to a solution: the small slips that its tests ought to catch.
#pragma once

#include <string>
#include <vector>

namespace cudalab {

struct Damage {
    /// What was done, and to which line's code, so that it survives edits elsewhere in the file:
    /// "<= for < in: if (i < n) data[i] += 1;".
    std::string name;
    std::string text;  ///< The whole damaged file.
};

/// One copy of the source for each place where a barrier, a wait or a free can be dropped, `<`
/// made `<=`, `blockDim` made `gridDim`, `.x` made `.y`, or an atomic made a plain update.
std::vector<Damage> damaged_copies(const std::string& source);

}  // namespace cudalab
