/// @file
/// A folder of submissions and an `adjustments.csv`, read as `grade` reads them.
#pragma once

#include "course/answer.hpp"
#include "examples.hpp"
#include "grading/adjustments.hpp"
#include "grading/intake/download.hpp"
#include "grading/marker.hpp"
#include "grading/sheets/gradebook.hpp"

namespace cudalab::testing {

struct HandedInClass {
    /// Replaces the whole download.
    void hand_in(const Texts& files) {
        fs::remove_all(source);
        for (const auto& [path, text] : files) replace_file(source / path, text);
    }

    void use_gradebook(const std::string& bytes) {
        replace_file(scratch.path() / "export.csv", bytes);
        gradebook =
            std::make_unique<grading::Gradebook>(scratch.path() / "export.csv", "", assignment);
    }

    /// Each answer that would be tested earns `share_earned`.
    grading::StudentMarks as_if_tested(const grading::Submission& submission) const {
        grading::StudentMarks theirs{submission.student};
        for (const grading::Task& task : assignment.tasks) {
            grading::ExerciseMark& mark = theirs.exercises.emplace_back(
                at_a_glance(task, submission.answer_to(task.exercise)));
            if (mark.state == grading::State::tested) mark.score = task.weight * share_earned;
        }
        return theirs;
    }

    /// "ID=MARK" for each student.
    std::string marks(const std::string& adjustments_csv = "") {
        using namespace grading;
        download = find_submissions(source, assignment, scratch.path() / "answers");
        if (gradebook) gradebook->check_and_add_times(download, assignment);
        replace_file(scratch.path() / "adjustments.csv", adjustments_csv);
        Adjustments adjustments =
            read_adjustments(scratch.path() / "adjustments.csv", assignment, download,
                             gradebook ? &gradebook->layout() : nullptr);
        const GradedClass last = std::exchange(graded, {assignment, {}, download.notices});
        std::string text;
        for (const Submission& submission : download.submissions) {
            const std::string& id = submission.student.id;
            StudentMarks& theirs = graded.students.emplace_back(as_if_tested(submission));
            const auto before = std::ranges::find(last.students, id,
                                                  [](const auto& each) { return each.student.id; });
            const bool is_regrade = remembers && before != last.students.end();
            std::ranges::copy(add_up(theirs, submission, assignment, adjustments[id],
                                     is_regrade ? &*before : nullptr),
                              std::back_inserter(graded.notices));
            text.append(text.empty() ? "" : " ").append(id + "=").append(to_text(theirs.score));
        }
        return text;
    }

    std::string review() const { return listed(graded.notices); }

    /// What would be compiled for the first student's first exercise.
    Texts first_answer() const {
        const Exercise& exercise = assignment.tasks.at(0).exercise;
        return read_answer(exercise, download.submissions.at(0).answer_to(exercise).file).texts();
    }

    ScratchFolder scratch;
    fs::path source = scratch.path() / "class";
    grading::Assignment assignment = small_assignment();
    std::unique_ptr<grading::Gradebook> gradebook;
    double share_earned = 0.5;  ///< By each answer that would be tested.
    bool remembers = false;     ///< Whether each grading is a regrade of the one before.
    grading::Download download;
    grading::GradedClass graded;

    const std::string squares = "__global__ void squares(int* d) { d[0] *= d[0]; }\n";
    const std::string other_squares = "__global__ void squares(int* d) { d[1] *= d[1]; }\n";
    const std::string round_trip = "int something_new;\n";
};

}  // namespace cudalab::testing
