/// @file
/// The debugger behind an editor, which speaks the Debug Adapter Protocol on stdin and stdout.
#pragma once

#include "debugger/subject.hpp"

namespace cudalab::debugger {

/// What an editor's launch configuration says. What it leaves out is empty.
struct LaunchRequest {
    std::string program;
    std::vector<std::string> files;
    std::vector<std::string> arguments;
    std::string build;
    std::vector<std::string> nvcc_flags;
    std::string test;
    std::string input;
};

using SubjectMaker = std::function<Subject(const LaunchRequest&)>;

/// Serves until the editor disconnects.
void serve_editor(const SubjectMaker& make_subject);

}  // namespace cudalab::debugger
