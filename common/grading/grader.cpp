#include "grading/grader.hpp"

#include <fmt/format.h>

#include <atomic>
#include <mutex>
#include <set>

#include "base/errors.hpp"
#include "grading/identity.hpp"
#include "grading/rubric.hpp"
#include "grading/staff_marks.hpp"

namespace cudalab::grading {
namespace {

MarkerOptions options_here(const GraderOptions& options) {
    MarkerOptions here = options.marker;
    if (!options.slurm) return here;
    // A login node may have neither a GPU nor isolation, and runs no student's code.
    here.devices = Devices::cpu;
    here.sandbox.isolation = Isolation::none;
    return here;
}

/// Calls `act` with each index below `count`, on several threads. An exception stops them all.
void in_parallel(std::size_t count, unsigned jobs, const std::function<void(std::size_t)>& act) {
    std::atomic<std::size_t> next = 0;
    std::vector<std::future<void>> threads(std::min<std::size_t>(jobs, count));
    for (std::future<void>& thread : threads) {
        thread = std::async(std::launch::async, [&] {
            try {
                for (std::size_t at = next++; at < count; at = next++) act(at);
            } catch (...) {
                next = count;
                throw;
            }
        });
    }
    for (std::future<void>& thread : threads) thread.get();
}

bool awaits_verdict(const ExerciseMark& mark) {
    return mark.state == State::tested && !mark.score;
}

/// Why a reference solution's mark shows that the tests cannot be trusted, or "".
std::string fault_shown_by(const ExerciseMark& solution) {
    const auto failed =
        std::ranges::find(solution.tests, worker::Status::failed, &TestMark::status);
    if (solution.state == State::tested && failed == solution.tests.end()) return "";
    return fmt::format("The reference solution of {} does not pass here. {}", solution.exercise,
                       solution.state == State::tested ? failed->name + ": " + failed->message
                       : solution.detail.empty()       ? solution.reason
                                                       : solution.detail);
}

void require_no_free_points(const ExerciseMark& starter) {
    for (const TestMark& test : starter.tests) {
        if (test.status != worker::Status::passed || test.points == 0) continue;
        throw UsageError(
            fmt::format("the starter of {} passes {:?}, so that test must carry no points.",
                        starter.exercise, test.name));
    }
}

void note_unknown_times(const Download& download, GradedClass& graded) {
    const LatePenalty& late = graded.assignment.late;
    const auto says_when = [](const Submission& each) { return each.time || each.flagged_late; };
    if (late.flat + late.per_day == 0 || std::ranges::any_of(download.submissions, says_when))
        return;
    graded.notices.push_back({.message =
                                  "The assignment has a late penalty, but the download gives "
                                  "no times and flags nobody as late."});
}

}  // namespace

Grader::Grader(const Installation& installation, const Assignment& assignment, const Store& store,
               const GraderOptions& options)
    : assignment_(assignment),
      store_(store),
      options_(options),
      here_(options_here(options)),
      marker_(installation, here_) {
    const Provenance& tools = marker_.made_with();
    for (const Task& task : assignment.tasks) {
        identities_[task.exercise.name] =
            fmt::format("{} {} {}", tools.workbook, tools.nvcc, identity_of(task, installation));
    }
}

const Task& Grader::task_named(const std::string& exercise) const {
    const auto task = std::ranges::find(assignment_.tasks, exercise,
                                        [](const Task& each) { return each.exercise.name; });
    if (task == assignment_.tasks.end()) throw ToolError("the assignment has lost " + exercise);
    return *task;
}

Work Grader::work_for(const ExerciseMark& mark, const MarkerOptions& options) const {
    const std::string all_that_matters =
        fmt::format("{} {} {} {} {} {}", mark.sha256, identities_.at(mark.exercise), options.secret,
                    options.devices == Devices::cpu, options.sandbox.isolation == Isolation::none,
                    options.sandbox.memory_mib);
    return {mark.exercise, mark.sha256, sha256(all_that_matters)};
}

bool Grader::reuse_verdict(const Work& work, ExerciseMark& mark) const {
    ExerciseMark stored = mark;
    // The machine may have been mended since it gave no verdict.
    const bool is_stored = store_.load_verdict(work.key, stored);
    if (is_stored) set_score(stored);
    if (!is_stored || stored.state == State::not_graded) {
        store_.forget_verdict(work.key);
        return false;
    }
    mark = std::move(stored);
    return true;
}

std::vector<ExerciseMark> Grader::glance_at(const Submission& submission) const {
    std::vector<ExerciseMark> marks;
    for (const Task& task : assignment_.tasks) {
        ExerciseMark& mark =
            marks.emplace_back(at_a_glance(task, submission.answer_to(task.exercise)));
        mark.made_with = {marker_.made_with().workbook, marker_.made_with().nvcc};
        if (!mark.file.empty()) store_.keep_answer(task.exercise, mark);
    }
    return marks;
}

void Grader::work_through(const std::vector<Work>& work, const Progress& progress) const {
    std::mutex reporting;
    std::size_t done = 0;
    progress(0, work.size(), "");
    in_parallel(work.size(), options_.jobs, [&](std::size_t at) {
        const Task& task = task_named(work[at].exercise);
        const ExerciseMark mark =
            at_a_glance(task, {store_.answer(task.exercise, work[at].sha256)});
        if (work_for(mark, here_).key != work[at].key) {
            throw ToolError(
                fmt::format("the tests, the workbook ({}) or nvcc ({}) here are not those that "
                            "grading began with.",
                            marker_.made_with().workbook, marker_.made_with().nvcc));
        }
        store_.save_verdict(work[at].key, marker_.test(task, mark));
        const std::lock_guard lock(reporting);
        progress(++done, work.size(), "");
    });
}

std::map<std::string, std::string> Grader::try_tests(const std::vector<Work>& work,
                                                     const Progress& progress) const {
    struct Trial {
        ExerciseMark mark;
        bool is_solution = false;
    };
    std::vector<Trial> trials;
    std::vector<Work> untried;
    const auto add = [&](const Task& task, const fs::path& file, bool is_solution) {
        ExerciseMark mark = at_a_glance(task, {file});
        store_.keep_answer(task.exercise, mark);
        trials.push_back({mark, is_solution});
        if (const Work trial = work_for(mark, here_); !reuse_verdict(trial, mark))
            untried.push_back(trial);
    };
    for (const Task& task : assignment_.tasks) {
        const bool has_work = std::ranges::count(work, task.exercise.name, &Work::exercise) != 0;
        if (has_work && fs::exists(task.exercise.solution)) add(task, task.exercise.solution, true);
        // New thresholds change marks with no new testing.
        if (task.has_thresholds() || (has_work && !task.hidden_files.empty()))
            add(task, task.exercise.starter, false);
    }
    work_through(untried, [&](const auto&...) { progress(0, work.size(), "trying the tests"); });

    std::map<std::string, std::string> faults;
    for (auto& [mark, is_solution] : trials) {
        const std::string key = work_for(mark, here_).key;
        store_.load_verdict(key, mark);
        if (!is_solution) {
            require_no_free_points(mark);
            require_starter_misses_thresholds(mark);
        } else if (const std::string fault = fault_shown_by(mark); !fault.empty()) {
            faults[mark.exercise] = fault;
            store_.forget_verdict(key);
        }
    }
    return faults;
}

Grading Grader::grade(const Download& download, const Adjustments& adjustments,
                      const std::vector<StudentMarks>& recorded, const Progress& progress) const {
    Grading grading{{.assignment = assignment_, .notices = download.notices}};
    std::vector<StudentMarks>& students = grading.graded.students;
    std::vector<Work> work;
    std::set<std::string> seen;
    for (const Submission& submission : download.submissions) {
        students.push_back({submission.student, glance_at(submission), submission.time});
        for (ExerciseMark& mark : students.back().exercises) {
            if (!awaits_verdict(mark)) continue;
            const Work needed = work_for(mark, options_.marker);
            const bool is_known = reuse_verdict(needed, mark);
            if (seen.insert(needed.key).second && !is_known) work.push_back(needed);
        }
    }
    grading.reused = seen.size() - work.size();

    const std::map<std::string, std::string> broken = try_tests(work, progress);
    for (const auto& [exercise, fault] : broken) grading.faults.push_back(fault);
    std::erase_if(work, [&](const Work& each) { return broken.contains(each.exercise); });
    const std::string lost = get_verdicts(work, progress);
    if (!lost.empty()) grading.faults.push_back(lost);
    grading.tested =
        std::ranges::count_if(work, [&](const Work& each) { return store_.has_verdict(each.key); });

    for (std::size_t at = 0; at < students.size(); ++at) {
        for (ExerciseMark& mark : students[at].exercises) {
            if (!awaits_verdict(mark)) continue;
            if (!store_.load_verdict(work_for(mark, options_.marker).key, mark))
                blame_machine(mark,
                              broken.contains(mark.exercise) ? broken.at(mark.exercise) : lost);
            set_score(mark);
        }
        const auto theirs = adjustments.find(students[at].student.id);
        const auto last =
            std::ranges::find(recorded, students[at].student.id,
                              [](const StudentMarks& each) { return each.student.id; });
        std::ranges::move(
            add_up(students[at], download.submissions[at], assignment_,
                   theirs == adjustments.end() ? std::vector<Adjustment>() : theirs->second,
                   last == recorded.end() ? nullptr : &*last),
            std::back_inserter(grading.graded.notices));
    }
    note_unknown_times(download, grading.graded);
    for (const std::vector<Notice>& more :
         {rubric_notices(students), pending_notices(grading.graded)})
        std::ranges::copy(more, std::back_inserter(grading.graded.notices));
    return grading;
}

std::string Grader::get_verdicts(const std::vector<Work>& work, const Progress& progress) const {
    if (options_.slurm) return work_on_slurm(*options_.slurm, work, store_, progress);
    work_through(work, progress);
    return "";
}

}  // namespace cudalab::grading
