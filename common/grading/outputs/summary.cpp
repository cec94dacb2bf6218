#include "grading/outputs/report.hpp"
#include "grading/outputs/statistics.hpp"
#include "grading/staff_marks.hpp"
#include "simulator/wording.hpp"

namespace cudalab::grading {
namespace {

Markup card(const char* id, const std::string& heading, const Markup& content) {
    return markup("<section class=\"card\" id=\"{}\">\n<h2>{}</h2>\n{}</section>\n", id, heading,
                  content);
}

Markup table(const Markup& headings, const Markup& rows) {
    return markup("<div class=\"scroll\"><table>\n<tr>{}</tr>\n{}</table></div>\n", headings, rows);
}

Markup number_cell(Score score) {
    return score ? markup(R"(<td class="number">{}</td>)", to_text(score))
                 : markup(R"(<td class="number warn">no mark</td>)");
}

Markup link_to(const ClassReport& report, std::size_t student, const std::string& exercise = "") {
    const auto& [name, id] = report.graded.students[student].student;
    return markup(R"(<a href="{}{}"><bdi>{}</bdi></a>{})", report.pages[student],
                  exercise.empty() ? "" : "#" + exercise, name,
                  id == name ? Markup{} : markup(R"( <span class="faint word">{}</span>)", id));
}

Markup links_to(const ClassReport& report, const std::vector<std::size_t>& students,
                const std::string& exercise) {
    Markup links;
    for (const std::size_t student : students)
        links += markup("{}{}", links.text.empty() ? "" : ", ", link_to(report, student, exercise));
    return links;
}

Markup distribution(const ClassReport& report) {
    const GradedClass& graded = report.graded;
    std::vector<Score> scores;
    scores.reserve(graded.students.size());
    for (const StudentMarks& marks : graded.students) scores.push_back(marks.score);
    const double max_score = graded.assignment.max_score();
    const Distribution spread = distribution_of(scores, max_score);

    const auto figure = [](const auto& value, const std::string& label) {
        return markup(R"(<div><b>{}</b><span class="faint">{}</span></div>)", value, label);
    };
    Markup figures = figure(spread.graded, "graded");
    const std::size_t pending = std::ranges::count_if(graded.students, awaits_staff);
    figures += figure(scores.size() - spread.graded - pending, "not graded");
    if (pending != 0) figures += figure(pending, "pending");
    if (spread.mean) {
        figures += figure(to_text(spread.mean), "mean, out of " + to_text(max_score));
        figures += figure(to_text(spread.median), "median");
    }
    constexpr std::size_t tallest_bar = 120;
    const std::size_t most = std::max<std::size_t>(std::ranges::max(spread.tenths), 1);
    Markup bars;
    for (std::size_t tenth = 0; tenth < spread.tenths.size(); ++tenth) {
        const std::size_t count = spread.tenths.at(tenth);
        bars +=
            markup("<div class=\"bar\">{}<i style=\"height: {}px\"></i><small>{}</small></div>\n",
                   count == 0 ? "" : std::to_string(count), tallest_bar * count / most,
                   tenth == 10 ? "100" : fmt::format("{}–{}", 10 * tenth, 10 * tenth + 9));
    }
    return card("scores", "Score distribution",
                markup("<div class=\"figures\">{}</div>\n<div class=\"bars\">\n{}</div>\n"
                       "<p class=\"faint small\">Students by per cent of full marks, after "
                       "penalties and adjustments.</p>\n",
                       figures, bars));
}

Markup review(const ClassReport& report) {
    Markup rows;
    for (const auto& [id, subject, message] : report.notices) {
        const auto student = report.student_with_id.find(id);
        rows += markup("<tr><td>{}</td><td class=\"subject\">{}</td><td>{}</td></tr>\n",
                       student == report.student_with_id.end() ? markup("{}", id)
                                                               : link_to(report, student->second),
                       subject, shortened(message, 2000));
    }
    if (rows.text.empty()) return card("review", "To review", markup("<p>Nothing.</p>\n"));
    return card("review", fmt::format("To review ({})", report.notices.size()),
                table(markup("<th>Student</th><th>About</th><th>What happened</th>"), rows));
}

Markup changes(const ClassReport& report) {
    Markup rows;
    for (const auto& [student, before, after, cause] : report.graded.changes) {
        const auto found = report.student_with_id.find(student.id);
        rows += markup("<tr><td>{}</td>{}{}<td>{}</td></tr>\n",
                       found == report.student_with_id.end() ? markup("{}", student.name)
                                                             : link_to(report, found->second),
                       number_cell(before), number_cell(after), cause);
    }
    if (rows.text.empty()) return {};
    return card("changes", "Marks changed since the last grading",
                table(markup(R"(<th>Student</th><th class="number">Before</th>)"
                             R"(<th class="number">After</th><th>Why</th>)"),
                      rows));
}

/// The means for correctness and for speed, or "" if they are not marked apart.
std::string tally_of_parts(const GradedClass& graded, std::size_t task) {
    double correctness = 0;
    double speed = 0;
    double count = 0;
    for (const StudentMarks& marks : graded.students) {
        const ExerciseMark& mark = marks.exercises.at(task);
        count += mark.rubric && mark.score ? 1 : 0;
        correctness += mark.parts ? mark.parts->correctness.score : 0;
        speed += mark.parts ? mark.parts->speed.score : 0;
    }
    if (count == 0) return "";
    return fmt::format(" Mean for correctness: {}. For speed: {}.", to_text(correctness / count),
                       to_text(speed / count));
}

/// "Mean 2.5 of 4. Full marks: 12. Missing: 3."
std::string tally(const GradedClass& graded, std::size_t task) {
    std::vector<Score> scores;
    std::map<State, std::size_t> states;
    for (const StudentMarks& marks : graded.students) {
        scores.push_back(marks.exercises.at(task).score);
        ++states[marks.exercises.at(task).state];
    }
    const double weight = graded.assignment.tasks[task].weight;
    const Distribution spread = distribution_of(scores, weight);
    std::string text = !spread.mean
                           ? ""
                           : fmt::format("Mean {} of {}. Full marks: {}.", to_text(spread.mean),
                                         to_text(weight), spread.tenths.back());
    text += tally_of_parts(graded, task);
    for (const auto& [state, count] : states) {
        if (state == State::tested || state == State::uncompilable) continue;
        std::string word = capitalised(std::string(name_of(state)));
        std::ranges::replace(word, '-', ' ');
        text += fmt::format(" {}: {}.", word, count);
    }
    return text;
}

Markup mistakes(const ClassReport& report) {
    Markup text;
    for (std::size_t task = 0; task < report.graded.assignment.tasks.size(); ++task) {
        const std::string& exercise = report.graded.assignment.tasks[task].exercise.name;
        text += markup("<h3>{}</h3>\n<p class=\"faint\">{}</p>\n", exercise,
                       tally(report.graded, task));
        for (const auto& [title, students, example] : mistakes_in(report.graded, task)) {
            const std::string gist =
                shortened(example.message.substr(0, example.message.find('\n')), 160);
            text += markup(
                "<details class=\"test\"><summary><b>{}</b>: {}<br><span "
                "class=\"faint\">{}</span></summary>\n"
                "<div class=\"note bad\">{}</div>\n<p>{}</p></details>\n",
                counted(students.size(), "student"), title, gist, account_of(example),
                links_to(report, students, exercise));
        }
    }
    return card("mistakes", "Commonest mistakes",
                markup("<p class=\"faint\">Each answer counts once, for the first test that it "
                       "fails. Open a line for an example and the names.</p>\n{}",
                       text));
}

bool is_instructors(const ClassReport& report, const std::string& exercise) {
    return std::ranges::any_of(report.graded.assignment.tasks, [&](const Task& task) {
        return task.exercise.name == exercise && task.exercise.is_instructors;
    });
}

Markup copying(const ClassReport& report) {
    Markup rows;
    for (const auto& [exercise, is_solution, students] : report.copying.groups) {
        const char* solution =
            is_instructors(report, exercise) ? "your solution" : "the public solution";
        rows += markup("<tr><td class=\"word\">{}</td><td class=\"word\">{}</td><td>{}</td></tr>\n",
                       exercise, is_solution ? solution : "each other",
                       links_to(report, students, exercise));
    }
    Markup text =
        rows.text.empty()
            ? markup("<p>No answers match the solution or each other.</p>\n")
            : markup(
                  "<p>These answers are the same once comments, layout and names are "
                  "ignored. That is a reason to look, and no proof: people who follow "
                  "the same hints write alike. No mark was changed.</p>\n{}",
                  table(markup("<th>Exercise</th><th>Match</th><th>Students</th>"), rows));
    if (!report.copying.skipped.empty()) {
        text += markup("<p class=\"faint\">Too short to differ, so not compared: {}.</p>\n",
                       in_a_list(report.copying.skipped, report.copying.skipped.size()));
    }
    return card("copying", "Possible copying", text);
}

Markup everyone(const ClassReport& report) {
    Markup rows;
    for (std::size_t i = 0; i < report.graded.students.size(); ++i) {
        const StudentMarks& marks = report.graded.students[i];
        Markup notes;
        for (const StaffMark& mark : marks.staff)
            notes += markup("{}: {}. ", mark.name, mark.score ? to_text(mark.score) : "pending");
        if (marks.used_grace) notes += markup("Within the grace period. ");
        if (marks.late) notes += markup("Late, −{}%. ", to_text(marks.penalty));
        for (const std::string& adjustment : marks.adjustments)
            notes += markup("{}{} ", adjustment, adjustment.ends_with('.') ? "" : ".");
        rows += markup("<tr><td>{}</td>{}{}<td>{}</td></tr>\n", link_to(report, i),
                       number_cell(marks.raw), number_cell(marks.score), notes);
    }
    return card("students", "Students",
                table(markup(R"(<th>Student</th><th class="number">Raw</th>)"
                             R"(<th class="number">Score</th><th>Notes</th>)"),
                      rows));
}

}  // namespace

std::string summary_page(const ClassReport& report) {
    const std::string& title = report.graded.assignment.title;
    Markup body = markup(
        "<h1>{}</h1>\n<p>Summary of {}, for the instructor only: it names students and hidden "
        "tests.</p>\n<p><a href=\"#review\">To review</a> · <a href=\"#mistakes\">Mistakes</a> · "
        "<a href=\"#copying\">Copying</a> · <a href=\"#students\">Students</a></p>\n",
        title, counted(report.graded.students.size(), "submission"));
    for (const auto section : {distribution, review, changes, mistakes, copying, everyone})
        body += section(report);
    return page(title + ": class summary", body);
}

}  // namespace cudalab::grading
