/// @file
/// A graded class: the one value from which every export is made.
#pragma once

#include "grading/submission.hpp"
#include "worker/job.hpp"

namespace cudalab::grading {

/// Marks, rounded to two decimal places. Nothing means "not graded", which is never a zero.
using Score = std::optional<double>;

/// One test of one answer. All its text is untrusted.
struct TestMark {
    std::string name;
    worker::Status status = worker::Status::failed;
    int points = 0;  ///< What it is worth. Failing a test worth none loses the whole exercise.
    bool hidden = false;
    std::string call;          ///< The call that went wrong, as C++.
    std::string message;       ///< Why it did not pass.
    std::string kind;          ///< The finding behind that, such as `global-race`; may be empty.
    int line = 0;              ///< In the answer; 0 if no line is to blame.
    std::string source;        ///< The text of that line.
    bool nothing_ran = false;  ///< The answer lacks what the test calls.
    std::string file;          ///< The one that has the line, if that is a header or in a folder.
    bool is_about_speed = false;
    /// If it failed only for a count above its budget: the one divided by the other.
    std::optional<double> times_budget;
};

/// "Line 7", or "Line 7 of render.cu".
std::string line_name(const TestMark& test);

enum class State { tested, missing, empty, untouched, uncompilable, not_graded };

/// The public name of each State, in the same order.
inline constexpr auto state_names = std::to_array<std::string_view>(
    {"tested", "missing", "empty", "untouched", "uncompilable", "not-graded"});

constexpr std::string_view name_of(State state) {
    return state_names.at(static_cast<std::size_t>(state));
}

/// What a result was made with, for appeals.
struct Provenance {
    std::string workbook;   ///< Its version.
    std::string nvcc;       ///< Its version.
    std::string isolation;  ///< How the answer was confined.
    std::string gpu;        ///< Empty if only the simulator ran it.
};

/// The mark for correctness, or for speed.
struct PartMark {
    double score = 0;
    double max_score = 0;
    std::string reason;  ///< A sentence for the student.
};

struct PartMarks {
    PartMark correctness;
    PartMark speed;

    /// Those that carry marks, as they are shown.
    std::vector<std::pair<std::string, PartMark>> named() const;
};

/// One student's result for one exercise.
struct ExerciseMark {
    std::string exercise;
    State state = State::missing;
    std::string reason;  ///< A sentence for every state but `tested`; the compiler's error, say.
    std::string detail;  ///< More about why it is not graded, for the instructor alone.
    Score score;         ///< What the tests earned, scaled to the weight.
    double max_score = 0;
    Score adjusted;               ///< Set only if the instructor has replaced the score.
    std::vector<TestMark> tests;  ///< Empty unless the answer was compiled and run.
    fs::path file;                ///< The answer on this machine; empty if there is none.
    std::string origin;           ///< Its name in the download.
    std::string sha256;
    Provenance made_with;
    std::string other_files;         ///< As in HandedIn.
    std::optional<Rubric> rubric;    ///< As in Task.
    std::optional<PartMarks> parts;  ///< They add up to `score`. Set if a rubric marked the tests.
};

/// What an exercise counts for: the instructor's mark if there is one, or else the tests'.
inline Score counted_score(const ExerciseMark& mark) {
    return mark.adjusted ? mark.adjusted : mark.score;
}

/// One student's result for a part that staff mark.
struct StaffMark {
    std::string name;
    Score score;  ///< Nothing while it is pending.
    double max_score = 0;
    std::optional<StaffEntry> entry;  ///< Even if it is out of date, and so does not count.

    std::string comment() const { return score && entry ? entry->comment : ""; }
};

inline std::string version_of(const ExerciseMark& mark) {
    return mark.sha256 + "/" + mark.other_files + "/";
}

struct StudentMarks {
    Student student;
    std::vector<ExerciseMark> exercises;  ///< In the assignment's order.
    std::optional<Time> time;
    bool late = false;   ///< After any extension.
    int days_late = 0;   ///< Days begun; 0 if on time, or if the download gives no time.
    double penalty = 0;  ///< In per cent.
    Score raw;           ///< The sum of the tests' marks.
    Score score;         ///< After the penalty and adjustments: what goes in the gradebook.
    /// Each adjustment as a sentence, with the instructor's reason.
    std::vector<std::string> adjustments;
    std::string team;    ///< As in Submission.
    FileVersions files;  ///< Those that were graded.
    /// By an adjustment's sentence, the files that it was made for.
    std::map<std::string, FileVersions> adjusted_files;
    /// The same for what each mark by hand was out of.
    std::map<std::string, double> adjusted_maxima;
    std::vector<StaffMark> staff;  ///< In the assignment's order.
    bool used_grace = false;       ///< It came after its deadline, but within the grace period.
};

/// A student whose mark is not what the last grading gave.
struct Change {
    Student student;
    Score before;
    Score after;
    std::string cause;
};

struct GradedClass {
    Assignment assignment;
    std::vector<StudentMarks> students;  ///< In the download's order.
    /// All that needs review: unmatched files, whatever is not graded, and doubts about lateness.
    std::vector<Notice> notices;
    std::vector<Change> changes;
};

/// The marks as their student may see them. Each exercise's hidden tests become one last test,
/// "Hidden tests", which carries their points and says only how many of those were earned.
StudentMarks as_shown_to_student(StudentMarks marks);

/// The same for one exercise.
ExerciseMark as_shown_to_student(ExerciseMark mark);

/// "7.5", "10", or "" for not graded.
std::string to_text(Score score);

/// Rounds to two decimal places.
double rounded(double marks);

}  // namespace cudalab::grading
