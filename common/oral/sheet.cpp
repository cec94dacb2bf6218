#include "oral/sheet.hpp"

#include <sstream>

#include "course/answer.hpp"
#include "grading/outputs/outputs.hpp"
#include "grading/outputs/report.hpp"

namespace cudalab::oral {
namespace {

using grading::Markup;
using grading::markup;

constexpr std::size_t longest_line = 300;

class SheetWriter {
public:
    SheetWriter(const grading::StudentMarks& marks, const grading::Assignment& assignment,
                const std::vector<Question>& questions)
        : marks_(marks), assignment_(assignment), questions_(questions) {}

    std::string page() const {
        const auto& [name, id] = marks_.student;
        Markup body = markup("<h1>{}: oral check</h1>\n<p><bdi>{}</bdi>{}</p>\n", assignment_.title,
                             name, id == name ? "" : " (" + id + ")");
        if (!marks_.team.empty())
            body += markup("<p class=\"faint\">In the group <bdi>{}</bdi></p>\n", marks_.team);
        if (questions_.size() < questions_on_a_sheet) {
            body += markup(
                "<div class=\"note warn\">This student's work gave {} of {} questions. Too little "
                "of it runs, or it is too short or too long to vary.</div>\n",
                questions_.size(), questions_on_a_sheet);
        }
        Markup answers;
        std::set<std::size_t> tasks;
        for (std::size_t at = 0; at < questions_.size(); ++at) {
            body += asked(at);
            answers += answered(at);
            tasks.insert(questions_[at].task);
        }
        // The cause of a fault may lie in any file of the answer.
        for (const std::size_t task : tasks)
            for (const auto& [file, text] : texts_of(task)) body += listing(task, file, text);
        if (!questions_.empty()) {
            body += markup(
                "<h1 style=\"break-before: page\">For the examiner</h1>\n<p>Each answer is what "
                "the simulator found when it ran that code. Listen for the cause, not for the "
                "numbers. Then ask how the student would find such a fault.</p>\n{}",
                answers);
        }
        return grading::page(fmt::format("{}: oral check for {}", assignment_.title, name), body);
    }

private:
    const Exercise& exercise_of(std::size_t task) const { return assignment_.tasks[task].exercise; }

    Texts texts_of(std::size_t task) const {
        return read_answer(exercise_of(task), marks_.exercises[task].file).texts();
    }

    std::string title_of(std::size_t task, const std::string& file) const {
        const Exercise& exercise = exercise_of(task);
        return file == exercise.file_name() ? file : exercise.name + ", " + file;
    }

    Markup asked(std::size_t at) const {
        const Question& question = questions_[at];
        Markup change;
        if (!question.changed_line.empty()) {
            change = markup("<p class=\"faint\">It would read:</p><pre class=\"line\">{}</pre>",
                            grading::shortened(question.changed_line, longest_line));
        }
        return markup(
            "<section class=\"card\">\n<h2>{}. {}</h2>\n<p class=\"faint\">In "
            "{}</p>{}\n</section>\n",
            at + 1, question.text, title_of(question.task, question.file), change);
    }

    Markup answered(std::size_t at) const {
        const Question& question = questions_[at];
        Markup evidence;
        if (const auto& test = question.evidence) {
            evidence = markup("<p>{}: {}</p>\n<div class=\"note bad\">{}</div>",
                              test->hidden ? "A hidden test, not to be read out" : "Test",
                              test->name, grading::account_of(*test));
        }
        return markup(
            "<section class=\"card\">\n<h2>{}. {}</h2>\n<p>{}</p>\n{}\n<p class=\"faint\">☐ "
            "Explained &emsp; ☐ With a hint &emsp; ☐ Not explained</p>\n</section>\n",
            at + 1, question.text, question.outcome, evidence);
    }

    Markup listing(std::size_t task, const std::string& file, const std::string& text) const {
        Markup lines;
        std::istringstream source(text);
        int number = 0;
        for (std::string line; std::getline(source, line);) {
            ++number;
            const bool is_asked = std::ranges::any_of(questions_, [&](const Question& question) {
                return question.task == task && question.file == file && question.line == number;
            });
            const Markup code = markup("{}", grading::shortened(line, longest_line));
            lines += markup("<span class=\"faint\">{}</span> {}\n",
                            fmt::format("{}{:4} │", is_asked ? "▶" : " ", number),
                            is_asked ? markup("<b>{}</b>", code) : code);
        }
        return markup(
            "<h2>{}</h2>\n<pre>{}</pre>\n<p class=\"faint small\">SHA-256 of the whole answer: "
            "{}</p>\n",
            title_of(task, file), lines, marks_.exercises[task].sha256);
    }

    const grading::StudentMarks& marks_;
    const grading::Assignment& assignment_;
    const std::vector<Question>& questions_;
};

}  // namespace

void write_sheets(const grading::GradedClass& graded,
                  const std::vector<std::vector<Question>>& questions, const fs::path& folder) {
    grading::remove_pages(folder);
    const std::vector<std::string> names = grading::file_stems(graded.students);
    for (std::size_t at = 0; at < names.size(); ++at) {
        replace_file(folder / (names[at] + ".html"),
                     SheetWriter(graded.students[at], graded.assignment, questions.at(at)).page());
    }
}

}  // namespace cudalab::oral
