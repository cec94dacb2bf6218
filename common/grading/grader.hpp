/// @file
/// Grades a class: works out which answers lack a verdict, gets those tested, and adds up.
#pragma once

#include "grading/adjustments.hpp"
#include "grading/marker.hpp"
#include "grading/slurm.hpp"

namespace cudalab::grading {

struct GraderOptions {
    MarkerOptions marker;
    unsigned jobs = 1;              ///< Answers tested at once, here or in one Slurm task.
    std::optional<JobArray> slurm;  ///< Nothing to do all the work here.
};

struct Grading {
    GradedClass graded;
    std::size_t tested = 0;  ///< Distinct answers that were tested now.
    std::size_t reused = 0;  ///< Those whose verdict was in the store.
    /// What kept whole exercises, or Slurm's share, from being graded.
    std::vector<std::string> faults;
};

class Grader {
public:
    /// @throws ToolError if nvcc, the isolation or a required GPU is missing.
    Grader(const Installation& installation, const Assignment& assignment, const Store& store,
           const GraderOptions& options);

    /// @param recorded The marks of the last grading, which say what each adjustment was made for.
    /// @param progress Called by one thread at a time.
    /// @throws UsageError if the assignment's hidden tests are faulty.
    Grading grade(const Download& download, const Adjustments& adjustments,
                  const std::vector<StudentMarks>& recorded, const Progress& progress) const;

    /// Tests answers on this machine, and stores each verdict as it is reached.
    /// @throws ToolError if the work was planned with other tools or tests.
    void work_through(const std::vector<Work>& work, const Progress& progress) const;

private:
    const Task& task_named(const std::string& exercise) const;
    Work work_for(const ExerciseMark& mark, const MarkerOptions& options) const;
    /// False if it needs testing, in which case any old verdict is forgotten.
    bool reuse_verdict(const Work& work, ExerciseMark& mark) const;
    std::vector<ExerciseMark> glance_at(const Submission& submission) const;
    /// Returns why some work has no verdict, or "".
    std::string get_verdicts(const std::vector<Work>& work, const Progress& progress) const;
    /// Tries the tests on our own files before they judge anybody's.
    /// @return By exercise, why its tests cannot be trusted here.
    std::map<std::string, std::string> try_tests(const std::vector<Work>& work,
                                                 const Progress& progress) const;

    const Assignment& assignment_;
    const Store& store_;
    GraderOptions options_;
    MarkerOptions here_;  ///< With Slurm, this machine only tries the tests.
    Marker marker_;
    std::map<std::string, std::string> identities_;  ///< Of the tools and tests, by exercise.
};

}  // namespace cudalab::grading
