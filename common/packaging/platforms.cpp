#include "packaging/platforms.hpp"

#include <fmt/ranges.h>

#include <nlohmann/json.hpp>
#include <sstream>

#include "grading/names.hpp"
#include "grading/rubric.hpp"
#include "report/html.hpp"
#include "running/score.hpp"
#include "toolchain/pattern.hpp"

namespace cudalab::grading {
namespace {

using Json = nlohmann::json;
using worker::Status;

constexpr std::size_t longest_reason = 2000;

/// One line of a platform's list of tests.
struct Row {
    std::string name;
    Score score;
    double max_score = 0;
    bool passed = false;
    std::string text;
    bool hidden = false;
};

std::string account_of(const TestMark& test) {
    return (test.call.empty() ? "" : "Call: " + test.call + "\n") +
           (test.line == 0 ? "" : fmt::format("{}: {}\n", line_name(test), test.source)) +
           test.message;
}

/// The two parts carry the marks, and the tests after them say why.
std::vector<Row> rows_by_rubric(const ExerciseMark& mark, const Rubric& rubric,
                                const PartMarks& parts) {
    const bool tells_of_hidden = std::ranges::any_of(mark.tests, &TestMark::hidden);
    std::vector<Row> rows;
    for (const auto& [name, part] : parts.named()) {
        rows.push_back({mark.exercise + ": " + name, part.score, part.max_score,
                        part.score == part.max_score, part.reason, tells_of_hidden});
    }
    for (const TestMark& test : mark.tests) {
        rows.push_back({mark.exercise + ": " + test.name, 0, 0, test.status == Status::passed,
                        trimmed(account_of(test) + "\n" + threshold_note(rubric, test)),
                        test.hidden});
    }
    return rows;
}

std::vector<Row> rows_of(const ExerciseMark& whole) {
    const ExerciseMark mark = as_shown_to_student(whole);
    if (mark.state != State::tested) {
        return {{mark.exercise + (mark.score ? "" : ": NOT GRADED"), mark.score, mark.max_score,
                 false, mark.reason}};
    }
    if (mark.rubric && mark.parts) return rows_by_rubric(mark, *mark.rubric, *mark.parts);
    const int possible = score(mark.tests).possible;

    // Running totals are rounded, and not the parts, so that the parts add up.
    std::vector<Row> rows;
    double points = 0;
    double offered = 0;
    double left = mark.score.value_or(0);
    for (const TestMark& test : mark.tests) {
        points += test.points;
        const double worth = rounded(mark.max_score * points / std::max(possible, 1) - offered);
        offered += worth;
        const bool passed = test.status == Status::passed;
        const double earned = passed || test.hidden ? rounded(std::min(worth, left)) : 0;
        left -= earned;
        std::string text = account_of(test);
        if (!passed && test.points == 0 && !test.hidden)
            text += "\nThe starter passes this test, so failing it loses the whole exercise.";
        rows.push_back(
            {mark.exercise + ": " + test.name, earned, worth, passed, text, test.hidden});
    }
    return rows;
}

double graded_total(const StudentMarks& marks) {
    double total = 0;
    for (const ExerciseMark& mark : marks.exercises) total += mark.score.value_or(0);
    return total;
}

std::vector<std::string> reasons_for(const StudentMarks& marks, State state) {
    std::vector<std::string> reasons;
    for (const ExerciseMark& mark : marks.exercises) {
        if (mark.state == state)
            reasons.push_back(mark.exercise + ": " + shortened(mark.reason, longest_reason));
    }
    return reasons;
}

/// Staff mark their parts on the platform itself.
std::vector<std::string> with_pending_parts(std::vector<std::string> remarks,
                                            const StudentMarks& marks) {
    for (const StaffMark& mark : marks.staff) {
        remarks.insert(remarks.begin() + (&mark - marks.staff.data()),
                       fmt::format("PENDING: staff mark {}, out of {}. It is not in this score.",
                                   mark.name, to_text(mark.max_score)));
    }
    return remarks;
}

std::string dump(const Json& json) {
    return json.dump(1, ' ', false, Json::error_handler_t::replace) + "\n";
}

/// As in 2027-01-15T14:22:32.365935-07:00.
Time time_from(const std::string& text) {
    std::tm local{};
    std::tm zone{};
    const char* rest = strptime(text.c_str(), "%Y-%m-%dT%H:%M:%S", &local);
    if (rest == nullptr ||
        strptime(rest + std::strspn(rest, ".0123456789"), "%z", &zone) == nullptr)
        throw std::invalid_argument(text + " is not a time");
    return Time(std::chrono::seconds(timegm(&local) - zone.tm_gmtoff));
}

std::optional<Time> due_date_of(const Json& holder) {
    const Json date = holder.value("/assignment/due_date"_json_pointer, Json());
    return date.is_null() ? std::nullopt : std::optional(time_from(date));
}

std::string for_workflow_command(const std::string& text, std::string_view special) {
    std::string escaped;
    for (const char letter : text) {
        escaped += special.find(letter) == std::string_view::npos
                       ? std::string(1, letter)
                       : fmt::format("%{:02X}", static_cast<int>(letter));
    }
    return escaped;
}

/// One line of HTML, since a blank line would let Markdown back in.
std::string preformatted(const std::string& text) {
    std::string html;
    for (const char letter : report::html_escaped(text))
        html += letter == '\n' ? "&#10;" : std::string(1, letter);
    return "<pre>" + html + "</pre>";
}

}  // namespace

std::string read_gradescope_times(const fs::path& metadata, const Assignment& assignment,
                                  Submission& submission) try {
    const Json json = Json::parse(read_file(metadata));
    const std::optional<Time> for_class = due_date_of(json);
    std::optional<Time> due = for_class;
    for (const Json& user : json.value("users", Json::array()))
        due = std::max(due, due_date_of(user));
    if (json.contains("created_at")) submission.time = time_from(json["created_at"]);
    if (!due) return "";
    submission.flagged_late = submission.time > due;
    // An extension moves a deadline that is later than Gradescope's by as much.
    if (for_class && assignment.deadline)
        due = std::max(*due, *assignment.deadline + (*due - *for_class));
    submission.platform.due = due;
    return "";
} catch (const std::exception& error) {
    return fmt::format("No late penalty was applied, because {} cannot be used: {}",
                       metadata.string(), error.what());
}

std::string staff_record(const ExerciseMark& mark) {
    const Provenance& tools = mark.made_with;
    std::string text =
        fmt::format("{}: {}, sha256 {}, cudalab {}, nvcc {}, isolation {}. {}\n", mark.exercise,
                    name_of(mark.state), mark.sha256, tools.workbook, tools.nvcc, tools.isolation,
                    trimmed(mark.reason + " " + mark.detail));
    for (const TestMark& test : mark.tests) {
        if (test.hidden && test.status != Status::passed)
            text += fmt::format("Hidden test: {}\n{}\n", test.name, account_of(test));
    }
    return text;
}

std::string gradescope_results(const StudentMarks& marks, const std::vector<std::string>& remarks) {
    Json tests = Json::array();
    for (const ExerciseMark& mark : marks.exercises) {
        int number = 0;
        for (const Row& row : rows_of(mark)) {
            Json& test = tests.emplace_back(
                Json{{"name", row.name},
                     {"number", fmt::format("{}.{}", &mark - marks.exercises.data() + 1, ++number)},
                     {"status", row.passed ? "passed" : "failed"},
                     {"output", row.text},
                     {"output_format", "text"},
                     {"visibility", row.hidden ? "after_published" : "visible"}});
            if (row.score) test.update({{"score", *row.score}, {"max_score", row.max_score}});
        }
    }

    std::vector<std::string> lines = with_pending_parts(remarks, marks);
    const std::vector<std::string> not_graded = reasons_for(marks, State::not_graded);
    if (!not_graded.empty()) {
        lines.push_back(fmt::format(
            "NOT GRADED, so the score is not final. If you cannot put this right, please tell your "
            "instructor.\n{}",
            fmt::join(not_graded, "\n")));
    }
    if (marks.used_grace) lines.emplace_back("It came within the grace period, so it is not late.");
    if (marks.penalty > 0)
        lines.push_back(fmt::format("It is late, which costs {:g}% of the marks.", marks.penalty));
    return dump({{"score", rounded(graded_total(marks) * (100 - marks.penalty) / 100)},
                 {"output", fmt::to_string(fmt::join(lines, "\n"))},
                 {"output_format", "text"},
                 {"stdout_visibility", "hidden"},
                 {"extra_data", {{"not_graded", not_graded}}},
                 {"tests", tests}});
}

std::string prairielearn_results(const StudentMarks& marks,
                                 const std::vector<std::string>& remarks) {
    // Neither our fault nor a submission that could not be tried costs an attempt.
    std::vector<std::string> errors = reasons_for(marks, State::not_graded);
    if (errors.empty() && reasons_for(marks, State::tested).empty()) {
        for (const ExerciseMark& mark : marks.exercises)
            errors.push_back(mark.exercise + ": " + mark.reason);
    }
    const std::string output = shortened(
        fmt::to_string(fmt::join(with_pending_parts(remarks, marks), "\n")), longest_reason);

    // PrairieLearn drops a file of over 1 MB, and JSON can take six bytes for one.
    std::size_t room = 120'000;
    Json tests = Json::array();
    double max_score = 0;
    for (const ExerciseMark& mark : marks.exercises) {
        max_score += mark.max_score;
        for (const Row& row : rows_of(mark)) {
            // An attempt that costs nothing must not probe the hidden tests.
            if (!errors.empty() && (row.hidden || !row.score)) continue;
            const std::string text = row.text.substr(0, room);
            room -= text.size();
            tests.push_back({{"name", row.name},
                             {"points", row.score.value_or(0)},
                             {"max_points", row.max_score},
                             {"output", text}});
        }
    }
    if (!errors.empty())
        return dump(
            {{"gradable", false}, {"format_errors", errors}, {"output", output}, {"tests", tests}});
    return dump({{"gradable", true},
                 {"score", std::min(graded_total(marks) / max_score, 1.0)},
                 {"output", output},
                 {"tests", tests}});
}

std::string github_summary(const StudentMarks& marks) {
    std::string table = "| Exercise | Points | State |\n|---|---|---|\n";
    std::string failures;
    for (const ExerciseMark& mark : marks.exercises) {
        const std::vector<Row> rows = rows_of(mark);
        const auto failure = std::ranges::find(rows, false, &Row::passed);
        const char* verdict = failure == rows.end() ? "passed" : "failed";
        table += fmt::format("| `{}` | {} of {} | {} |\n", mark.exercise,
                             mark.score ? to_text(mark.score) : "?", to_text(mark.max_score),
                             mark.state == State::tested ? verdict : name_of(mark.state));
        if (failure != rows.end() && mark.state != State::missing && mark.state != State::untouched)
            failures += "\n" + preformatted(failure->name + "\n\n" + failure->text) + "\n";
    }
    return table + failures;
}

std::string github_annotations(const StudentMarks& marks) {
    std::string commands;
    for (const ExerciseMark& mark : marks.exercises) {
        const auto test = std::ranges::find(mark.tests, Status::failed, &TestMark::status);
        const bool failed = test != mark.tests.end();
        if (!failed && mark.state != State::uncompilable && mark.state != State::not_graded)
            continue;
        int line = failed ? test->line : 0;
        std::string file = failed ? test->file : "";
        if (const auto place =
                Pattern(R"(\ALine (\d{1,9})(?: of ([\w.-]+))?:)").first_in(mark.reason)) {
            line = std::stoi(std::string(place->at(1)));
            file = place->at(2);
        }
        const std::string path =
            file.empty() ? mark.origin : fs::path(mark.origin).replace_filename(file).string();
        commands +=
            fmt::format("::{} file={},line={},title={}::{}\n", mark.score ? "error" : "warning",
                        for_workflow_command(path, "%\r\n:,"), std::max(line, 1), mark.exercise,
                        for_workflow_command(failed ? test->message : mark.reason, "%\r\n"));
    }
    return commands;
}

}  // namespace cudalab::grading
