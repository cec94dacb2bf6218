/// @file
/// A download, its gradebook and its groups, read as `grade` reads them but never compiled.
#pragma once

#include "examples.hpp"
#include "grading/groups/groups.hpp"
#include "grading/intake/download.hpp"

namespace cudalab::testing {

struct PlatformClass {
    using ById = std::map<std::string, std::string>;

    void has_file(const std::string& name, const std::string& text = "// work") const {
        replace_file(scratch.path() / "download" / name, text);
    }

    /// A text that is empty stands for no such file.
    void settle(const std::string& groups, const std::string& sheet = "") {
        const fs::path& folder = scratch.path();
        replace_file(folder / "groups.csv", groups);
        replace_file(folder / "sheet.csv", sheet);
        gradebook.reset();
        if (!sheet.empty())
            gradebook = std::make_unique<grading::Gradebook>(folder / "sheet.csv", "", assignment);
        download = grading::find_submissions(folder / "download", assignment, folder / "unpacked");
        grading::settle_authors(download, assignment, groups.empty() ? "" : folder / "groups.csv",
                                gradebook ? &*gradebook : nullptr);
    }

    /// Each student's group and answer to `squares`, with "?" for one in doubt.
    ById work() const {
        ById found;
        for (const grading::Submission& each : download.submissions) {
            const grading::HandedIn answer = each.answer_to(assignment.tasks[0].exercise);
            const std::string text = answer.file.empty() ? "" : read_file(answer.file);
            found[each.student.id] = each.team + "|" + (answer.problem.empty() ? text : "?") +
                                     (each.flagged_late ? "|late" : "");
        }
        return found;
    }

    /// Everyone has 5 marks, and an adjustment that names them.
    grading::GradedClass graded() const {
        grading::GradedClass result{assignment};
        for (const grading::Submission& each : download.submissions) {
            auto& marks =
                result.students.emplace_back(student_with(each.student.name, each.student.id, 5));
            marks.team = each.team;
            marks.adjustments = {"Private to " + each.student.id + "."};
            marks.exercises[0].state = grading::State::tested;
            marks.exercises[0].file = each.answer_to(assignment.tasks[0].exercise).file;
        }
        return result;
    }

    const std::string canvas_sheet =
        "Student,ID,SIS Login ID,Lab 1 (45)\nPoints Possible,,,10\n\"A, Student\",101,login-a,\n"
        "\"B, Student\",102,login-b,\n\"C, Student\",103,login-c,\n\"D, Student\",104,login-d,\n";
    const std::string canvas_groups =
        "name,canvas_user_id,user_id,login_id,sections,group_name,canvas_group_id,group_id\n"
        "\"A, Student\",101,s1,login-a,One,Team #1,51,\n"
        "\"B, Student\",102,s2,login-b,One,Team #1,51,\n"
        "\"C, Student\",103,s3,login-c,One,,,\n"
        "\"D, Student\",104,s4,login-d,One,Team 2,52,\n";

    ScratchFolder scratch;
    grading::Assignment assignment = small_assignment();
    std::unique_ptr<grading::Gradebook> gradebook;
    grading::Download download;
};

}  // namespace cudalab::testing
