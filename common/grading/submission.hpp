/// @file
/// What was found in a download: who handed in which file for which exercise.
#pragma once

#include <memory>

#include "grading/assignment.hpp"

namespace cudalab::grading {

/// Both fields are untrusted text, in valid UTF-8.
struct Student {
    std::string name;
    std::string id;  ///< Unique in the class, and the same in every download. Never empty.
};

/// What a platform's download calls a submission, by which feedback finds its way back.
struct ReturnAddress {
    enum class Platform { none, canvas, anonymous_canvas, moodle };

    Platform platform = Platform::none;
    std::string id;          ///< Empty for Moodle's default group.
    std::string attachment;  ///< Canvas's number for one of its files; empty if it has none.
    bool is_group = false;   ///< The platform is known to treat the work as a group's.
};

/// What a student handed in for one exercise.
struct HandedIn {
    fs::path file;       ///< A file or folder on this machine; empty if none could be chosen.
    std::string origin;  ///< Its name in the download, or its first file's.
    /// Why it must not be graded, such as another file that also fits.
    std::string problem;
    std::string other_files;  ///< A hash of the other files that may bear on its mark, if any.
    /// Why it must not be graded if it loses marks. Another file may be what would earn them.
    std::string problem_if_marks_lost;
};

/// What a platform says about when work was due.
struct PlatformDeadline {
    std::optional<Time> due;  ///< For this student, with any extension or override.
    std::optional<std::chrono::seconds> late_by;  ///< Rounded down, by up to an hour.
    bool says_on_time = false;                    ///< It would have said "late", and did not.
    bool is_set = false;                          ///< It is known to have a due date at all.
};

/// By exercise, a text that changes whenever the files that were handed in for it do.
using FileVersions = std::map<std::string, std::string>;

/// What staff wrote for one part of one student's work.
struct StaffEntry {
    double mark = 0;
    std::string comment;
    double out_of = 0;   ///< When it was first read.
    FileVersions files;  ///< The same.
};

struct Delivery;

struct Submission {
    Student student;
    std::map<std::string, HandedIn> answers;  ///< By exercise. One that is absent is missing.
    std::optional<Time> time;                 ///< When it was handed in, if that is known.
    bool flagged_late = false;                ///< The platform says so, as Canvas does.
    /// Why some of it could not be read, such as a refused archive. An exercise that is absent is
    /// then not graded.
    std::string problem;
    PlatformDeadline platform;
    ReturnAddress address;
    std::string team;  ///< The group whose work it is; empty if it is the student's own.
    std::map<std::string, StaffEntry> staff;  ///< By part. One that is absent is pending.
    /// What `time` may be instead, if it lies in an hour that the clocks repeated.
    std::optional<Time> later_time;
    /// All that was handed in, which partners share. Null if there is nothing.
    std::shared_ptr<const Delivery> delivery;
    /// They handed nothing in and name no partner, so the work counts only if all partners agree.
    bool has_any_partners_work = false;
    /// By exercise, the version of its files before the instructor chose among them, if they did.
    FileVersions versions_as_found;

    HandedIn answer_to(const Exercise& exercise) const {
        const auto found = answers.find(exercise.name);
        return found == answers.end() ? HandedIn{.problem = problem} : found->second;
    }
};

/// Something for the instructor to look at.
struct Notice {
    std::string student_id;  ///< Empty if it is about nobody in particular.
    std::string subject;     ///< A file or an exercise; may be empty.
    std::string message;
};

/// The subject of a notice that lists the files which answer no exercise.
inline constexpr const char* unmatched_files = "Unmatched files";

struct Download {
    std::vector<Submission> submissions;  ///< One for each student, in a fixed order.
    std::vector<Notice> notices;          ///< Files that matched no student or no exercise.
    /// The members of the groups that handed nothing in, by the group's folded name.
    std::multimap<std::string, Student> absent_groups;
    /// The same students, by each of their own ids, logins and names, folded.
    std::multimap<std::string, Student> absent_members;
};

}  // namespace cudalab::grading
