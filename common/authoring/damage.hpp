/// @file
/// Mechanical damage to a solution: the small slips that its tests ought to catch.
#pragma once

#include "course/answer.hpp"

namespace cudalab {

struct Damage {
    /// What was done, and to which line's code, so that it survives edits elsewhere in the file:
    /// "<= for < in: if (i < n) data[i] += 1;".
    std::string name;
    std::string text;  ///< The whole damaged file.
    std::string file;  ///< Which of an answer's files that is.
    std::string slip;  ///< What was done: "<= for <".
    int line = 0;      ///< Where, from 1.
};

/// Starts the name of all damage that depends on the tests' calls.
inline constexpr const char* hard_coded_prefix = "a constant for ";

/// One copy of the source for each place where a barrier, a wait or a free can be dropped, `<`
/// made `<=`, `blockDim` made `gridDim`, `.x` made `.y`, an atomic made a plain update, a type
/// made narrower, or a parameter made a constant.
/// @param calls Calls that the tests make, as C++. The constants come from them.
std::vector<Damage> damaged_copies(const std::string& source,
                                   const std::vector<std::string>& calls = {});

/// The same for each file of an answer. If it has several, each name says which: "... in FILE:
/// ...".
std::vector<Damage> damaged_files(const Texts& files, const std::vector<std::string>& calls = {});

/// The source with nothing in the bodies of its kernels.
std::string with_idle_kernels(const std::string& source);

}  // namespace cudalab
