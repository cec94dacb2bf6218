/// @file
/// The text of each file that grading writes. All but the feedback pages are the instructor's.
#pragma once

#include "grading/copying/copying.hpp"
#include "grading/outputs/markup.hpp"

namespace cudalab::grading {

/// A graded class, and what is worked out from it for more than one file.
struct ClassReport {
    const GradedClass& graded;
    const std::vector<Notice>& notices;
    Copying copying;
    std::vector<std::string> pages;  ///< Each student's feedback, from the output folder.
    std::map<std::string, std::size_t> student_with_id;

    /// "" for an id that is nobody's.
    std::string name_of(const std::string& id) const {
        const auto found = student_with_id.find(id);
        return found == student_with_id.end() ? "" : graded.students[found->second].student.name;
    }
};

/// A moment as 2026-03-06T23:58:00Z.
std::string time_text(Time time);

/// The headings of `grades.csv`.
std::vector<std::string> grades_header(const Assignment& assignment);

std::string grades_csv(const ClassReport& report);
std::string review_csv(const ClassReport& report);
std::string changes_csv(const ClassReport& report);
std::string results_json(const ClassReport& report);
std::string junit_xml(const GradedClass& graded);
std::string summary_page(const ClassReport& report);

/// It shows nothing of hidden tests but their total.
std::string feedback_page(const StudentMarks& marks, const Assignment& assignment);

/// What the tests found in a student's work, with nothing that their partners may not see.
std::string shared_page(const StudentMarks& marks, const Assignment& assignment);

/// The call, the line and the message of a test that did not pass.
Markup account_of(const TestMark& test);

}  // namespace cudalab::grading
