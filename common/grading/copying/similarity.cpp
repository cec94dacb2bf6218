#include "grading/copying/similarity.hpp"

#include <fmt/ranges.h>

#include "course/answer.hpp"
#include "grading/names.hpp"
#include "grading/outputs/outputs.hpp"

namespace cudalab::grading {
namespace {

/// No student's name gives this, since their full stops become hyphens.
constexpr const char* public_solution = "public.solution";

/// Dolos takes one file for each answer, so several are joined.
std::string as_one_file(const Exercise& exercise, const fs::path& answer) {
    std::string text;
    for (const auto& [name, file] : read_answer(exercise, answer).texts())
        text += valid_text(file.starts_with("\xEF\xBB\xBF") ? file.substr(3) : file) + "\n";
    return text;
}

}  // namespace

void write_for_similarity(const GradedClass& graded, const fs::path& folder) {
    const std::vector<std::string> names = file_stems(graded.students);
    for (std::size_t task = 0; task < graded.assignment.tasks.size(); ++task) {
        const Exercise& exercise = graded.assignment.tasks[task].exercise;
        const fs::path top = folder / exercise.name;
        // None of the three takes a .cu file for C++.
        const std::string file = exercise.name + ".cpp";
        fs::remove_all(top / "answers");
        const std::string starter = as_one_file(exercise, exercise.starter);
        replace_file(top / "starter" / file, starter);

        std::map<std::string, std::set<std::string>> texts;
        std::map<std::string, std::string> team_folders;
        for (std::size_t at = 0; at < graded.students.size(); ++at) {
            const StudentMarks& marks = graded.students[at];
            const std::string& name =
                marks.team.empty()
                    ? names[at]
                    : team_folders.try_emplace(marks.team, names[at] + ".group").first->second;
            const ExerciseMark& mark = marks.exercises.at(task);
            if (mark.file.empty() || mark.state == State::empty || mark.state == State::untouched)
                continue;
            // An answer in doubt may be untouched too.
            if (const std::string text = as_one_file(exercise, mark.file); text != starter)
                texts[name].insert(text);
        }
        // An instructor's solution is private, and MOSS is a service on the web.
        if (!exercise.is_instructors && fs::exists(exercise.solution))
            texts[public_solution] = {as_one_file(exercise, exercise.solution)};
        for (const auto& [name, versions] : texts)
            replace_file(top / "answers" / name / file, fmt::to_string(fmt::join(versions, "")));
    }
}

}  // namespace cudalab::grading
