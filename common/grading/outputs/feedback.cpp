#include <fmt/chrono.h>

#include "grading/outputs/report.hpp"
#include "grading/rubric.hpp"
#include "grading/staff_marks.hpp"
#include "running/score.hpp"
#include "simulator/wording.hpp"

namespace cudalab::grading {
namespace {

using worker::Status;

constexpr std::size_t longest_message = 4000;
constexpr std::size_t longest_line = 300;

Markup score_markup(Score score, double max_score, bool is_for_staff = false) {
    if (!score)
        return markup(R"(<span class="warn">{}</span>)", is_for_staff ? "Pending" : "Not graded");
    const char* tone = *score >= rounded(max_score) ? "good" : *score > 0 ? "" : "bad";
    return markup(R"(<span class="{}">{} / {}</span>)", tone, to_text(score), to_text(max_score));
}

Markup note(const char* tone, const Markup& content) {
    return markup("<div class=\"note {}\">{}</div>\n", tone, content);
}

Markup lateness(const StudentMarks& marks) {
    const std::string how_late = marks.days_late > 0 ? counted(marks.days_late, "day") + " " : "";
    if (marks.penalty <= 0) return markup("Handed in {}late, with no penalty.", how_late);
    return markup("Handed in {}late, which costs {}% of the marks earned.", how_late,
                  to_text(marks.penalty));
}

Markup overview(const StudentMarks& marks, const Assignment& assignment) {
    Markup notes;
    if (marks.time) {
        const TimeZone zone = assignment.clocks();
        const std::time_t local = zone.clock_at(*marks.time).time_since_epoch().count();
        notes += markup("<p class=\"faint\">Handed in on {}{}{}.</p>\n",
                        fmt::format("{:%F at %R}", fmt::gmtime(local)),
                        zone.name().empty() ? "" : " (" + zone.name() + ")",
                        marks.used_grace ? ", within the grace period" : "");
    }
    if (marks.raw && marks.raw != marks.score)
        notes += markup("<p>The tests gave {}.</p>\n", to_text(marks.raw));
    if (marks.late) notes += note("warn", lateness(marks));
    for (const std::string& adjustment : marks.adjustments)
        notes += note("warn", markup("{}", adjustment));
    if (awaits_staff(marks)) {
        notes += note("warn", markup("Staff have yet to mark some of this work, so there is no "
                                     "total. That is not a zero."));
    } else if (!marks.score) {
        notes += note("warn", markup("Some of this work could not be graded automatically. That is "
                                     "not a zero: it is on your instructor's list to review."));
    }
    Markup rows;
    const auto add_row = [&](const std::string& name, const Markup& score) {
        rows += markup("<tr><td><a href=\"#{0}\">{0}</a></td><td class=\"number\">{1}</td></tr>\n",
                       name, score);
    };
    for (const ExerciseMark& mark : marks.exercises)
        add_row(mark.exercise, score_markup(counted_score(mark), mark.max_score));
    for (const StaffMark& mark : marks.staff)
        add_row(mark.name, score_markup(mark.score, mark.max_score, true));
    return markup(
        "<section class=\"card\">\n<div "
        "class=\"mark\">{}</div>\n{}<table>\n{}</table>\n</section>\n",
        score_markup(marks.score, assignment.max_score(), awaits_staff(marks)), notes, rows);
}

std::string worth_of(const TestMark& test, const ExerciseMark& mark) {
    if (!mark.rubric) return test.points == 0 ? "must pass" : counted(test.points, "point");
    if (test.hidden) return "";
    if (!test.is_about_speed) return "results, " + counted(std::max(test.points, 1), "point");
    return test.points == 0 ? "speed, must be kept" : "speed, " + counted(test.points, "point");
}

Markup parts_markup(const ExerciseMark& mark) {
    if (!mark.parts) return {};
    Markup rows;
    for (const auto& [name, part] : mark.parts->named()) {
        rows += markup("<tr><td>{}</td><td>{}</td><td class=\"number\">{}</td></tr>\n", name,
                       part.reason, score_markup(part.score, part.max_score));
    }
    return markup("<table>\n{}</table>\n", rows);
}

/// @param previous The last test that failed, whose account need not be given twice.
Markup test_markup(const TestMark& test, const TestMark* previous, const ExerciseMark& mark) {
    const bool passed = test.status == Status::passed;
    const bool failed = test.status == Status::failed;
    const char* tone = passed ? "good" : failed ? "bad" : "warn";
    Markup text = markup(
        R"(<div class="split"><span><b class="{}">{}</b> {}</span><span class="faint">{}</span></div>)",
        tone,
        passed   ? "✓ Passed"
        : failed ? "✗ Failed"
                 : "? Not judged",
        test.name, worth_of(test, mark));
    if (!passed && !test.message.empty()) {
        const bool repeats = previous != nullptr && previous->message == test.message;
        text += repeats ? markup(R"(<p class="faint">For the same reason.</p>)")
                        : note(tone, account_of(test));
    }
    if (const std::string earned = mark.rubric ? threshold_note(*mark.rubric, test) : "";
        !earned.empty())
        text += markup("<p>{}</p>", earned);
    return markup("<div class=\"test\">{}</div>\n", text);
}

Markup tests_markup(const ExerciseMark& mark) {
    Markup text = parts_markup(mark);
    const TestMark* previous = nullptr;
    for (const TestMark& test : mark.tests) {
        text += test_markup(test, previous, mark);
        if (test.status != Status::passed) previous = &test;
    }
    if (mark.rubric) return text;
    const Points points = score(mark.tests);
    if (points.possible != 0 && to_text(points.possible) != to_text(mark.max_score)) {
        text += markup("<p class=\"faint\">The tests' {} are scaled to a mark out of {}.</p>\n",
                       counted(points.possible, "point"), to_text(mark.max_score));
    }
    if (points.broke_guard && points.passed > 0) {
        text += markup(
            "<p>The starter passes every test marked \"must pass\". An answer that breaks "
            "one earns nothing for the exercise.</p>\n");
    }
    return text;
}

Markup record_of(const ExerciseMark& mark) {
    if (mark.sha256.empty()) return {};
    const auto& [workbook, nvcc, isolation, gpu] = mark.made_with;
    const Markup tools = mark.tests.empty()
                             ? Markup{}
                             : markup("<br>cudalab {}, nvcc {}, on the simulator{}", workbook, nvcc,
                                      gpu.empty() ? "" : " and " + gpu);
    return markup("<p class=\"faint small\">{}<br>SHA-256 {}{}</p>\n", mark.origin, mark.sha256,
                  tools);
}

Markup exercise_markup(const ExerciseMark& mark, const Exercise& exercise) {
    Markup notes;
    // Where tests ran, they give the reason, and know which of it is hidden.
    if (mark.tests.empty() && !mark.reason.empty()) {
        const std::string reason = shortened(mark.reason, longest_message);
        notes += note(mark.score ? "bad" : "warn", mark.state == State::uncompilable
                                                       ? markup("<pre>{}</pre>", reason)
                                                       : markup("{}", reason));
    }
    if (mark.adjusted) notes += note("warn", markup("Your instructor adjusted this mark."));
    return markup(
        "<section class=\"card\" id=\"{0}\">\n<div class=\"split\"><h2>{0}</h2><b>{1}</b></div>\n"
        "<p class=\"faint\">{2}</p>\n{3}{4}{5}</section>\n",
        mark.exercise, score_markup(counted_score(mark), mark.max_score), exercise.title, notes,
        tests_markup(mark), record_of(mark));
}

Markup staff_markup(const StaffMark& mark, const StaffPart& part) {
    return markup(
        "<section class=\"card\" id=\"{0}\">\n<div class=\"split\"><h2>{0}</h2><b>{1}</b></div>\n"
        "<p class=\"faint\">{2}</p>\n<p class=\"message\">{3}</p>\n</section>\n",
        mark.name, score_markup(mark.score, mark.max_score, true),
        part.title == part.name ? "Marked by staff" : part.title + ", marked by staff",
        mark.comment());
}

}  // namespace

std::string shared_page(const StudentMarks& marks, const Assignment& assignment) {
    Markup body = markup(
        "<h1>{}</h1>\n<p>This is what the tests found in the work that was handed in. Your own "
        "mark "
        "is in the gradebook, with any late penalty, adjustment or part that staff mark.</p>\n",
        assignment.title);
    for (std::size_t i = 0; i < marks.exercises.size(); ++i) {
        ExerciseMark mark = as_shown_to_student(marks.exercises[i]);
        mark.adjusted.reset();
        // Canvas's name for a file says who handed it in, and whether that was late.
        mark.origin = assignment.tasks.at(i).exercise.file_name();
        body += exercise_markup(mark, assignment.tasks.at(i).exercise);
    }
    return page(assignment.title, body);
}

Markup account_of(const TestMark& test) {
    Markup text;
    if (!test.call.empty())
        text += markup("<p>Call: <code>{}</code></p>", shortened(test.call, longest_line));
    if (test.line != 0) {
        text += markup("<pre class=\"line\"><span class=\"faint\">{}{} │</span> {}</pre>",
                       test.file.empty() ? "" : test.file + ":", test.line,
                       shortened(trimmed(test.source), longest_line));
    }
    // A message with runs of spaces holds a table or a picture.
    const std::string message = shortened(trimmed(test.message), longest_message);
    text += message.find("  ") == message.npos ? markup(R"(<p class="message">{}</p>)", message)
                                               : markup("<pre>{}</pre>", message);
    if (!test.kind.empty())
        text += markup(R"(<p class="faint">More: <code>cudalab explain {}</code></p>)", test.kind);
    return text;
}

std::string feedback_page(const StudentMarks& marks, const Assignment& assignment) {
    const StudentMarks shown = as_shown_to_student(marks);
    const auto& [name, id] = shown.student;
    Markup body = markup("<h1>{}</h1>\n<p>Feedback for <bdi>{}</bdi>{}</p>\n", assignment.title,
                         name, id == name ? "" : " (" + id + ")");
    body += overview(shown, assignment);
    for (std::size_t i = 0; i < shown.exercises.size(); ++i)
        body += exercise_markup(shown.exercises[i], assignment.tasks.at(i).exercise);
    for (std::size_t i = 0; i < shown.staff.size(); ++i)
        body += staff_markup(shown.staff[i], assignment.staff_parts.at(i));
    return page(assignment.title + ": " + name, body);
}

}  // namespace cudalab::grading
