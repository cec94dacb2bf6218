#include "grading/outputs/outputs.hpp"

#include <set>

#include "grading/copying/similarity.hpp"
#include "grading/outputs/report.hpp"
#include "grading/outputs/uploads.hpp"

namespace cudalab::grading {
namespace {

std::vector<std::string> page_names(const std::vector<StudentMarks>& students) {
    std::vector<std::string> names = file_stems(students);
    for (std::string& name : names) name = fmt::format("feedback/{}.html", name);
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
    remove_pages(folder / "feedback");
    for (std::size_t i = 0; i < graded.students.size(); ++i)
        replace_file(folder / report.pages[i],
                     feedback_page(graded.students[i], graded.assignment));
}

}  // namespace

std::vector<std::string> file_stems(const std::vector<StudentMarks>& students) {
    std::vector<std::string> names;
    std::map<std::string, int> uses;
    for (const StudentMarks& marks : students) {
        const auto& [name, id] = marks.student;
        names.push_back(file_name_for(name) + (id == name ? "" : "-" + file_name_for(id)));
        ++uses[folded(names.back())];
    }
    for (std::size_t i = 0; i < names.size(); ++i) {
        // By id and not by turn, so that a newcomer never takes over another student's page.
        if (uses[folded(names[i])] > 1) names[i] += "." + fingerprint(students[i].student.id);
    }
    return names;
}

void remove_pages(const fs::path& folder) {
    fs::create_directories(folder);
    for (const fs::path& file : std::set<fs::path>(fs::directory_iterator(folder), {})) {
        if (file.extension() == ".html" && fs::is_regular_file(file) &&
            read_file(file).find(page_signature) != std::string::npos) {
            fs::remove(file);
        }
    }
}

Outputs write_outputs(const GradedClass& graded, const fs::path& folder, const Gradebook* gradebook,
                      const Download* download) {
    Outputs outputs{folder / "grades.csv", folder / "summary.html", folder / "review.csv",
                    folder / "feedback"};
    outputs.notices = graded.notices;
    fs::create_directories(folder);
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

    if (download != nullptr) {
        const fs::path zip = folder / "feedback-upload.zip";
        std::ranges::move(write_feedback_zip(graded, *download, gradebook, zip),
                          std::back_inserter(outputs.notices));
        if (fs::exists(zip)) outputs.upload = zip;
        write_for_similarity(graded, folder / "similarity");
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
