#include "grading/outputs/outputs.hpp"

#include <set>

#include "grading/outputs/report.hpp"

namespace cudalab::grading {
namespace {

/// A page for each student. No two names are alike, even where letter case does not count.
std::vector<std::string> page_names(const std::vector<StudentMarks>& students) {
    std::vector<std::string> names;
    std::map<std::string, int> uses;
    for (const StudentMarks& marks : students) {
        const auto& [name, id] = marks.student;
        names.push_back(file_name_for(name) + (id == name ? "" : "-" + file_name_for(id)));
        ++uses[folded(names.back())];
    }
    for (std::size_t i = 0; i < names.size(); ++i) {
        // By id and not by turn, so that a newcomer never takes over another student's page.
        const bool shared = uses[folded(names[i])] > 1;
        names[i] = fmt::format("feedback/{}{}.html", names[i],
                               shared ? "." + fingerprint(students[i].student.id) : "");
    }
    return names;
}

/// Makes one notice of those that differ only in subject, and puts the most pressing first.
std::vector<Notice> review_list(const std::vector<Notice>& notices, const GradedClass& graded) {
    std::vector<Notice> list;
    for (const Notice& notice : notices) {
        if (!list.empty() && !notice.student_id.empty() &&
            list.back().student_id == notice.student_id && list.back().message == notice.message) {
            list.back().subject += ", " + notice.subject;
        } else {
            list.push_back(notice);
        }
    }
    enum Urgency { no_mark, about_nobody, work_missing, the_rest };
    std::map<std::string, Urgency> urgency{{"", about_nobody}};
    for (const StudentMarks& marks : graded.students) {
        const bool missing =
            std::ranges::count(marks.exercises, State::missing, &ExerciseMark::state) != 0;
        urgency[marks.student.id] = !marks.score ? no_mark : missing ? work_missing : the_rest;
    }
    std::ranges::stable_sort(list, {}, [&](const Notice& notice) {
        // Why there is no mark comes before the list of a student's other files.
        return std::pair(urgency[notice.student_id], notice.subject == unmatched_files);
    });
    return list;
}

void write_feedback(const ClassReport& report, const fs::path& folder) {
    const GradedClass& graded = report.graded;
    const std::set<fs::path> current(report.pages.begin(), report.pages.end());
    fs::create_directories(folder / "feedback");
    for (const fs::directory_entry& entry : fs::directory_iterator(folder / "feedback")) {
        const fs::path& file = entry.path();
        if (file.extension() == ".html" && entry.is_regular_file() &&
            !current.contains("feedback" / file.filename()) &&
            read_file(file).find(page_signature) != std::string::npos) {
            fs::remove(file);
        }
    }
    for (std::size_t i = 0; i < graded.students.size(); ++i)
        replace_file(folder / report.pages[i],
                     feedback_page(graded.students[i], graded.assignment));
}

}  // namespace

Outputs write_outputs(const GradedClass& graded, const fs::path& folder,
                      const Gradebook* gradebook) {
    Outputs outputs{folder / "grades.csv", folder / "summary.html", folder / "review.csv",
                    folder / "feedback"};
    outputs.notices = graded.notices;
    const fs::path sheet = folder / "gradebook-filled.csv";
    if (gradebook != nullptr) {
        const FilledSheet filled = gradebook->filled(graded);
        replace_file(sheet, filled.bytes);
        outputs.gradebook = sheet;
        outputs.column = tidy_name(gradebook->column());
        outputs.marks_in_gradebook = filled.marks;
        outputs.notices.insert(outputs.notices.end(), filled.notices.begin(), filled.notices.end());
    } else {
        fs::remove(sheet);  // Its marks may be out of date, and it must not be imported.
    }

    outputs.notices = review_list(outputs.notices, graded);
    ClassReport report{graded, outputs.notices, find_copying(graded), page_names(graded.students)};
    for (std::size_t i = 0; i < graded.students.size(); ++i)
        report.student_with_id[graded.students[i].student.id] = i;
    outputs.copying = report.copying.groups.size();

    replace_file(outputs.grades, grades_csv(report));
    replace_file(outputs.review, review_csv(report));
    replace_file(folder / "changes.csv", changes_csv(report));
    replace_file(folder / "results.json", results_json(report));
    replace_file(folder / "junit.xml", junit_xml(graded));
    write_feedback(report, folder);
    replace_file(outputs.summary, summary_page(report));
    return outputs;
}

}  // namespace cudalab::grading
