#include "grading/groups/partners.hpp"

#include <algorithm>

#include "course/answer.hpp"
#include "grading/names.hpp"

namespace cudalab::grading {
namespace {

bool has_choice(const Submission& submission, const Exercise& exercise,
                const Adjustments& adjustments) {
    const auto rows = adjustments.find(submission.student.id);
    return rows != adjustments.end() &&
           std::ranges::any_of(rows->second, [&](const Adjustment& row) {
               return !row.file.empty() && row.exercise == exercise.name;
           });
}

}  // namespace

bool hold_same_work(const Submission& one, const Submission& other, const Exercise& exercise) {
    const auto texts_of = [&](const HandedIn& answer) {
        return answer.file.empty() ? Texts() : read_answer(exercise, answer.file).texts();
    };
    const auto is_in_doubt = [](const HandedIn& answer) {
        return !answer.problem.empty() || !answer.problem_if_marks_lost.empty();
    };
    const HandedIn first = one.answer_to(exercise);
    const HandedIn second = other.answer_to(exercise);
    return is_in_doubt(first) == is_in_doubt(second) &&
           (!is_in_doubt(first) || first.other_files == second.other_files) &&
           are_same_texts(texts_of(first), texts_of(second));
}

void compare_after_choices(std::vector<Submission>& submissions,
                           const std::vector<Submission>& as_found, const Adjustments& adjustments,
                           const Assignment& assignment) {
    const std::vector<Submission> chosen = submissions;
    const auto compare = [&](std::size_t member, std::size_t partner, const Exercise& exercise) {
        const bool is_chosen_too = has_choice(chosen[member], exercise, adjustments);
        if ((!is_chosen_too && !has_choice(chosen[partner], exercise, adjustments)) ||
            hold_same_work(chosen[member], chosen[partner], exercise))
            return;
        if (chosen[member].has_any_partners_work) {
            submissions[member].answers[exercise.name] = {.problem = partners_differ};
        } else if (!is_chosen_too &&
                   hold_same_work(as_found[member], as_found[partner], exercise)) {
            submissions[member].answers[exercise.name] = {
                .problem =
                    "A partner handed in the same answer, but another file was chosen for them "
                    "alone. In adjustments.csv, name the group in that row, or add a row for this "
                    "student."};
        }
    };
    for (std::size_t member = 0; member < chosen.size(); ++member) {
        if (chosen[member].team.empty()) continue;
        for (std::size_t partner = 0; partner < chosen.size(); ++partner) {
            if (chosen[partner].team != chosen[member].team ||
                chosen[partner].has_any_partners_work ||
                chosen[partner].delivery == chosen[member].delivery)
                continue;
            for (const Task& task : assignment.tasks) compare(member, partner, task.exercise);
        }
    }
}

}  // namespace cudalab::grading
