/// @file
/// Turns one answer into marks.
#pragma once

#include "grading/marks.hpp"
#include "running/checker.hpp"
#include "sandbox/sandbox.hpp"

namespace cudalab::grading {

struct MarkerOptions {
    Devices devices = Devices::cpu;
    std::string secret;  ///< Decides the tests' inputs, which do not give it away.
    SandboxOptions sandbox;
};

/// What can be told without compiling: that an answer is missing, doubtful, empty or untouched.
/// Otherwise its state is `tested`, and it has no score until the tests have run.
ExerciseMark at_a_glance(const Task& task, const HandedIn& answer);

/// Works out the score from the state, the tests, the maximum and any rubric.
void set_score(ExerciseMark& mark);

/// Makes a mark "not graded", with the fault as its detail.
void blame_machine(ExerciseMark& mark, std::string_view fault);

class Marker {
public:
    /// @throws ToolError if nvcc, the isolation or a required GPU is missing.
    Marker(const Installation& installation, const MarkerOptions& options);

    /// A fault of the machine gives "not graded". Safe to call from several threads at once.
    /// @throws UsageError if the task's hidden tests do not exist or do not compile.
    ExerciseMark mark(const Task& task, const HandedIn& answer) const;

    /// The same, but it runs the tests even on the starter.
    ExerciseMark test(const Task& task, ExerciseMark mark) const;

    const Provenance& made_with() const { return made_with_; }

private:
    Sandbox sandbox_;
    Checker checker_;
    Provenance made_with_;
};

}  // namespace cudalab::grading
