#include "grading/copying/copying.hpp"

#include <fmt/ranges.h>

#include <unordered_map>

#include "course/answer.hpp"
#include "grading/copying/shape.hpp"

namespace cudalab::grading {
namespace {

Shape shape_in(const Exercise& exercise, const fs::path& answer) {
    return fs::exists(answer) ? shape_of(read_answer(exercise, answer).text) : Shape();
}

std::string hash_of(const Shape& shape) {
    return fingerprint(fmt::format("{}", fmt::join(shape, "\n")));
}

}  // namespace

Copying find_copying(const GradedClass& graded) {
    Copying copying;
    for (std::size_t task = 0; task < graded.assignment.tasks.size(); ++task) {
        const Exercise& exercise = graded.assignment.tasks[task].exercise;
        const Shape starter = shape_in(exercise, exercise.starter);
        const Shape solution = shape_in(exercise, exercise.solution);
        if (!solution.empty() && tokens_added(solution, starter) < shortest_telling_answer) {
            copying.skipped.push_back(exercise.name);
            continue;
        }
        std::vector<Likeness> groups;
        std::unordered_map<std::string, std::size_t> group_of;
        for (std::size_t student = 0; student < graded.students.size(); ++student) {
            const Shape answer =
                shape_in(exercise, graded.students[student].exercises.at(task).file);
            if (tokens_added(answer, starter) < shortest_telling_answer) continue;
            const auto [entry, is_new] = group_of.try_emplace(hash_of(answer), groups.size());
            if (is_new) groups.push_back({exercise.name, answer == solution});
            groups[entry->second].students.push_back(student);
        }
        for (Likeness& group : groups) {
            // A team's members hand in one file between them.
            const std::string& team = graded.students[group.students.front()].team;
            const auto is_outsider = [&](std::size_t student) {
                return team.empty() || graded.students[student].team != team;
            };
            if (group.is_solution ||
                std::any_of(group.students.begin() + 1, group.students.end(), is_outsider))
                copying.groups.push_back(std::move(group));
        }
    }
    return copying;
}

}  // namespace cudalab::grading
