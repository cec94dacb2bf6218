/// @file
/// What grading says to the instructor while it runs, and when it is done.
#pragma once

#include "grading/grader.hpp"
#include "grading/outputs/outputs.hpp"

namespace cudalab::grading {

/// Draws on stderr: one bar on a terminal, and otherwise a line for each tenth.
class ProgressBar {
public:
    ProgressBar();
    /// Clears the bar.
    ~ProgressBar();
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;

    void show(std::size_t done, std::size_t total, const std::string& note);

private:
    bool on_terminal_;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
    std::string last_milestone_;
};

/// The totals, the marks that changed, what needs review, and which files to open.
std::string closing_report(const Grading& grading, const Outputs& outputs);

/// One student's every test, hash and version, set against what was recorded for them.
std::string replay_report(const StudentMarks& marks, const Assignment& assignment,
                          const std::vector<StudentMarks>& recorded);

}  // namespace cudalab::grading
