#include "grading/outputs/statistics.hpp"

#include <numeric>

namespace cudalab::grading {
namespace {

std::optional<Mistake> mistake_in(const ExerciseMark& mark) {
    if (mark.state == State::uncompilable)
        return Mistake{.title = "Does not compile", .example = {.message = mark.reason}};
    const auto test = std::ranges::find(mark.tests, worker::Status::failed, &TestMark::status);
    if (mark.state != State::tested || test == mark.tests.end()) return std::nullopt;
    return Mistake{.title = test->kind.empty() ? "Fails \"" + test->name + "\"" : test->kind,
                   .example = *test};
}

}  // namespace

Distribution distribution_of(const std::vector<Score>& scores, double max_score) {
    std::vector<double> marks;
    for (const Score& score : scores)
        if (score) marks.push_back(*score);
    Distribution spread{marks.size()};
    if (marks.empty()) return spread;
    std::ranges::sort(marks);
    spread.mean = std::reduce(marks.begin(), marks.end()) / static_cast<double>(marks.size());
    spread.median = (marks[(marks.size() - 1) / 2] + marks[marks.size() / 2]) / 2;
    for (const double mark : marks) {
        constexpr double rounding_error = 1e-9;
        const double tenth = max_score > 0 ? 10 * mark / rounded(max_score) + rounding_error : 10;
        ++spread.tenths.at(static_cast<std::size_t>(std::clamp(tenth, 0.0, 10.0)));
    }
    return spread;
}

std::vector<Mistake> mistakes_in(const GradedClass& graded, std::size_t task) {
    std::vector<Mistake> mistakes;
    for (std::size_t student = 0; student < graded.students.size(); ++student) {
        const std::optional<Mistake> made = mistake_in(graded.students[student].exercises.at(task));
        if (!made) continue;
        auto known = std::ranges::find(mistakes, made->title, &Mistake::title);
        if (known == mistakes.end()) known = mistakes.insert(known, *made);
        known->students.push_back(student);
    }
    std::ranges::stable_sort(mistakes, std::greater(),
                             [](const Mistake& mistake) { return mistake.students.size(); });
    return mistakes;
}

}  // namespace cudalab::grading
