/// @file
/// Small assignments and classes, for testing what grading reads and writes without compiling.
#pragma once

#include "grading/assignment_file.hpp"
#include "grading/marks.hpp"
#include "support/support.hpp"

namespace cudalab::testing {

/// Two exercises, worth 4 and 6.
inline grading::Assignment small_assignment() {
    static const auto course = [] {
        auto exercises = grading::assignment_for(catalogue(), "squares").course_exercises;
        exercises["sum_of_squares"] = {"sum_of_squares"};
        return exercises;
    }();
    return {
        .title = "Lab 1",
        .tasks = {{catalogue().exercise("squares"), 4}, {catalogue().exercise("round_trip"), 6}},
        .course_exercises = course};
}

/// The assignment that a file with this text describes. Its first line is given.
inline grading::Assignment assignment_of(const std::string& text) {
    const ScratchFolder scratch;
    replace_file(scratch.path() / "week.toml", "format = 1\n" + text);
    return grading::read_assignment(scratch.path() / "week.toml", catalogue());
}

/// A student who handed in nothing for either exercise, but has a score.
inline grading::StudentMarks student_with(const std::string& name, const std::string& id,
                                          grading::Score score) {
    return {.student = {name, id},
            .exercises = {{.exercise = "squares", .score = 0, .max_score = 4},
                          {.exercise = "round_trip", .score = 0, .max_score = 6}},
            .raw = score,
            .score = score};
}

/// Each notice on a line, as "ID|SUBJECT|MESSAGE".
inline std::string listed(const std::vector<grading::Notice>& notices) {
    std::string text;
    for (const auto& [id, subject, message] : notices)
        text.append(id).append("|").append(subject).append("|").append(message).append("\n");
    return text;
}

}  // namespace cudalab::testing
