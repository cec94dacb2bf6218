#include "grading/marks.hpp"

#include <fmt/format.h>

#include <cmath>
#include <functional>

#include "running/score.hpp"

namespace cudalab::grading {

using worker::Status;

std::string line_name(const TestMark& test) {
    return fmt::format("Line {}{}{}", test.line, test.file.empty() ? "" : " of ", test.file);
}

std::vector<std::pair<std::string, PartMark>> PartMarks::named() const {
    std::vector<std::pair<std::string, PartMark>> parts{{"Correctness", correctness},
                                                        {"Speed", speed}};
    std::erase_if(parts, [](const auto& part) { return part.second.max_score == 0; });
    return parts;
}

ExerciseMark as_shown_to_student(ExerciseMark mark) {
    mark.detail.clear();
    if (std::ranges::none_of(mark.tests, &TestMark::hidden)) return mark;
    std::vector<TestMark> hidden = mark.tests;
    std::erase_if(hidden, std::not_fn(&TestMark::hidden));
    const Points points = score(hidden);
    TestMark together{"Hidden tests", Status::passed, points.possible, true};
    for (const TestMark& test : hidden) {
        if (test.status != Status::passed && together.status != Status::not_judged)
            together.status = test.status;
    }
    if (together.status == Status::failed && mark.rubric) {
        together.message = "Not all of them passed.";
    } else if (together.status == Status::failed) {
        together.message =
            points.broke_guard ? "The answer breaks something that the starter got right."
            : together.points == 1
                ? "Their one point was not earned."
                : fmt::format("{} of their {} points were earned.", points.passed, together.points);
    }
    std::erase_if(mark.tests, std::mem_fn(&TestMark::hidden));
    mark.tests.push_back(together);
    return mark;
}

StudentMarks as_shown_to_student(StudentMarks marks) {
    for (ExerciseMark& mark : marks.exercises) mark = as_shown_to_student(std::move(mark));
    return marks;
}

std::string to_text(Score score) {
    return score ? fmt::format("{}", rounded(*score)) : "";
}

double rounded(double marks) {
    // A decimal half, such as 8.325, may be stored as a little less, and must still go up.
    return std::round(marks * 100 + 1e-7) / 100;
}

}  // namespace cudalab::grading
