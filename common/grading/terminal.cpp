#include "grading/terminal.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "grading/changes.hpp"
#include "grading/rubric.hpp"
#include "grading/staff_marks.hpp"
#include "report/text.hpp"

namespace cudalab::grading {
namespace {

using report::wrapped;

constexpr std::size_t bar_width = 24;
constexpr std::size_t most_listed = 10;

std::string counted(std::size_t count, const char* one, const char* several) {
    return fmt::format("{} {}", count, count == 1 ? one : several);
}

std::string spoken(Score score) {
    return score ? to_text(score) : "no mark";
}

std::string named(const Student& student) {
    return student.name == student.id ? student.id
                                      : fmt::format("{} ({})", student.name, student.id);
}

auto marks_of(const std::vector<StudentMarks>& students, const std::string& id) {
    return std::ranges::find(students, id,
                             [](const StudentMarks& each) { return each.student.id; });
}

std::string time_left(std::chrono::duration<double> spent, std::size_t done, std::size_t total) {
    const double seconds =
        spent.count() / static_cast<double>(done) * static_cast<double>(total - done);
    return seconds < 90 ? fmt::format("about {:.0f} s left", seconds)
                        : fmt::format("about {:.0f} min left", seconds / 60);
}

/// The first few items under a heading, or nothing if there are none.
template <typename Item>
std::string listed(const std::string& heading, const std::vector<Item>& items, const char* file,
                   const auto& describe) {
    if (items.empty()) return "";
    std::string text = "\n" + heading + "\n";
    for (std::size_t at = 0; at < std::min(items.size(), most_listed); ++at) {
        const std::string item = describe(items[at]);
        text += wrapped(item.substr(0, item.find('\n')), "  - ");
    }
    if (items.size() > most_listed)
        text += fmt::format("  and {} more, in {}\n", items.size() - most_listed, file);
    return text;
}

std::string describe_change(const Change& change) {
    if (!change.before && !change.after)
        return fmt::format("{}: no total yet ({})", named(change.student), change.cause);
    return fmt::format("{}: {} → {} ({})", named(change.student), spoken(change.before),
                       spoken(change.after), change.cause);
}

std::string describe_notice(const std::vector<StudentMarks>& students, const Notice& notice) {
    const auto whose = marks_of(students, notice.student_id);
    const std::string student = whose == students.end() ? notice.student_id : named(whose->student);
    std::string text;
    for (const std::string& part : {student, notice.subject})
        text += part.empty() ? "" : part + ": ";
    return text + notice.message;
}

std::string totals(const Grading& grading) {
    const GradedClass& graded = grading.graded;
    double sum = 0;
    std::size_t marked = 0;
    for (const StudentMarks& marks : graded.students) {
        sum += marks.score.value_or(0);
        marked += marks.score ? 1 : 0;
    }
    const auto pending =
        static_cast<std::size_t>(std::ranges::count_if(graded.students, awaits_staff));
    std::string text = fmt::format("{}: {} of {} graded", graded.assignment.title, marked + pending,
                                   counted(graded.students.size(), "student", "students"));
    if (pending != 0) text += fmt::format(". Staff marks are pending for {}", pending);
    if (pending != 0 && marked != 0) text += fmt::format(". There is a total for {}", marked);
    if (marked != 0) {
        text +=
            fmt::format(", with a mean of {} out of {}", to_text(sum / static_cast<double>(marked)),
                        to_text(graded.assignment.max_score()));
    }
    return wrapped(fmt::format("{}.\n{} tested, and {} reused.", text,
                               counted(grading.tested, "answer", "answers"),
                               counted(grading.reused, "verdict", "verdicts")),
                   "");
}

std::string describe_exercise(const ExerciseMark& mark) {
    std::string text =
        fmt::format("\n{}: {} of {}\n", mark.exercise, spoken(mark.score), to_text(mark.max_score));
    if (!mark.sha256.empty())
        text += wrapped(mark.origin, "  File     ") + "  SHA-256  " + mark.sha256 + "\n";
    if (const Provenance& tools = mark.made_with; !tools.isolation.empty()) {
        text += wrapped(
            fmt::format("cudalab {}, nvcc {}, isolation: {}{}{}", tools.workbook, tools.nvcc,
                        tools.isolation, tools.gpu.empty() ? "" : ", ", tools.gpu),
            "  Tools    ");
    }
    text += wrapped(mark.reason) + wrapped(mark.detail);
    if (mark.parts) {
        for (const auto& [name, part] : mark.parts->named()) {
            text += wrapped(fmt::format("{}: {} of {}. {}", name, to_text(part.score),
                                        to_text(part.max_score), part.reason));
        }
    }
    for (const TestMark& test : mark.tests) {
        const char* sign = test.status == worker::Status::passed   ? "  ✓ "
                           : test.status == worker::Status::failed ? "  ✗ "
                                                                   : "  ? ";
        text += wrapped(fmt::format("{} ({}{})", test.name, counted(test.points, "point", "points"),
                                    test.hidden ? ", hidden" : ""),
                        sign);
        text += wrapped(test.line == 0 ? test.message : line_name(test) + ": " + test.message,
                        "      ");
        if (mark.rubric) text += wrapped(threshold_note(*mark.rubric, test), "      ");
    }
    return text;
}

}  // namespace

ProgressBar::ProgressBar() : on_terminal_(isatty(STDERR_FILENO) != 0) {}

ProgressBar::~ProgressBar() {
    if (on_terminal_) std::fputs("\r\033[K", stderr);
}

void ProgressBar::show(std::size_t done, std::size_t total, const std::string& note) {
    if (total == 0) return;
    if (done == 0) start_ = std::chrono::steady_clock::now();
    std::string text = fmt::format("{} of {} answers", done, total);
    if (!note.empty()) {
        text += fmt::format(", {:.30}", report::printable(note));
    } else if (done != 0 && done != total) {
        text += ", " + time_left(std::chrono::steady_clock::now() - start_, done, total);
    }
    if (on_terminal_) {
        std::string bar;
        for (std::size_t at = 0; at < bar_width; ++at)
            bar += at < bar_width * done / total ? "█" : "░";
        fmt::print(stderr, "\r{} {}\033[K", bar, text);
    } else if (const std::string milestone = fmt::format("{} {}", 10 * done / total, note);
               std::exchange(last_milestone_, milestone) != milestone) {
        fmt::print(stderr, "{}\n", text);
    }
}

std::string closing_report(const Grading& grading, const Outputs& outputs) {
    const std::vector<Change>& changes = grading.graded.changes;
    std::string text =
        totals(grading) +
        listed(counted(changes.size(), "mark has changed:", "marks have changed:"), changes,
               "changes.csv", describe_change) +
        listed(counted(outputs.notices.size(), "thing to review:", "things to review:"),
               outputs.notices, "review.csv",
               std::bind_front(describe_notice, std::cref(grading.graded.students)));
    const auto has_blank = [](const StudentMarks& marks) {
        return !std::ranges::all_of(marks.exercises, [](const ExerciseMark& mark) {
            return counted_score(mark).has_value();
        });
    };
    if (std::ranges::any_of(grading.graded.students, has_blank))
        text += "\nTo settle a blank, name the right file or give a mark in adjustments.csv.\n";
    if (outputs.copying != 0) {
        text += fmt::format("\nThe summary points out {} of matching answers.\n",
                            counted(outputs.copying, "group", "groups"));
    }
    text += fmt::format("\n  Marks     {}\n  Summary   {}\n  Feedback  {}\n",
                        report::shown(outputs.grades), report::shown(outputs.summary),
                        report::shown(outputs.feedback));
    if (!outputs.upload.empty())
        text += fmt::format("  Upload    {}\n", report::shown(outputs.upload));
    if (outputs.gradebook.empty()) return text;
    return text + fmt::format("  Import    {}, with {} in the column \"{}\"\n",
                              report::shown(outputs.gradebook),
                              counted(outputs.marks_in_gradebook, "mark", "marks"), outputs.column);
}

std::string replay_report(const StudentMarks& marks, const Assignment& assignment,
                          const std::vector<StudentMarks>& recorded) {
    std::string text = wrapped(fmt::format("{}: {}", assignment.title, named(marks.student)), "");
    for (const ExerciseMark& mark : marks.exercises) text += describe_exercise(mark);
    text += fmt::format("\nFrom the tests: {}\n", spoken(marks.raw));
    for (const StaffMark& mark : marks.staff) {
        text += fmt::format("From staff, for {}: {}\n", mark.name,
                            mark.score ? to_text(mark.score) : "pending");
    }
    if (marks.late) text += fmt::format("Late penalty: {}%\n", to_text(marks.penalty));
    for (const std::string& adjustment : marks.adjustments) text += wrapped(adjustment, "");
    text += fmt::format("Final: {} of {}\n", spoken(marks.score), to_text(assignment.max_score()));

    const auto old = marks_of(recorded, marks.student.id);
    if (old == recorded.end()) return text + "No mark has been recorded for this student.\n";
    const std::vector<Change> changes = changes_between({*old}, {marks});
    if (changes.empty()) return text + "That is the mark that was recorded.\n";
    return text + wrapped(fmt::format("The recorded mark is {} ({}). A replay leaves it as it is.",
                                      spoken(old->score), changes.front().cause),
                          "");
}

}  // namespace cudalab::grading
