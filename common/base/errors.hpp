/// @file
/// The two ways in which a command can fail that are not the fault of the code under test.
#pragma once

#include <stdexcept>

namespace cudalab {

/// The user asked for something impossible, or gave a bad file.
class UsageError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// The machine or the workbook is at fault.
class ToolError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

}  // namespace cudalab
