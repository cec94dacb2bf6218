#include "oral/questions.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "grading/identity.hpp"
#include "oral/question_kinds.hpp"
#include "simulator/wording.hpp"

namespace cudalab::oral {
namespace {

using grading::ExerciseMark;
using grading::State;
using grading::TestMark;
using worker::Status;

/// What makes a variation a worse choice, on the scale of Variation::Kind.
namespace cost {
constexpr int starters_line = 4;
constexpr int flawed_answer = 3;  ///< Its own faults may hide the change.
constexpr int same_kind = 3;
constexpr int same_line = 6;
constexpr int same_exercise = 2;
constexpr int chance = 3;  ///< So that the next student cannot be told the questions.
}  // namespace cost

struct Candidate {
    std::size_t task = 0;
    Variation variation;
    int cost = 0;
    std::uint64_t lot = 0;  ///< Decides ties.
};

/// Removes the best of some candidates, and makes those that are like it worse.
Candidate take_best(std::vector<Candidate>& candidates) {
    const auto best = std::ranges::min_element(
        candidates, {}, [](const Candidate& each) { return std::pair(each.cost, each.lot); });
    Candidate taken = std::move(*best);
    candidates.erase(best);
    for (Candidate& other : candidates) {
        if (other.variation.kind == taken.variation.kind) other.cost += cost::same_kind;
        if (other.task != taken.task) continue;
        other.cost += cost::same_exercise;
        if (other.variation.file == taken.variation.file &&
            other.variation.line == taken.variation.line)
            other.cost += cost::same_line;
    }
    return taken;
}

std::vector<Candidate> best_of(std::vector<Candidate> candidates) {
    std::vector<Candidate> best;
    while (best.size() < most_tries && !candidates.empty()) best.push_back(take_best(candidates));
    return best;
}

bool passes(const TestMark& test) {
    return test.status == Status::passed;
}

/// The failure that says most: a visible test before a hidden one, and then one with a finding.
const TestMark& most_telling(const std::vector<TestMark>& failures) {
    return *std::ranges::min_element(failures, {}, [](const TestMark& test) {
        return std::pair(test.hidden, test.kind.empty());
    });
}

/// One student's questions, as they are found.
class Interview {
public:
    Interview(const grading::StudentMarks& marks, const grading::Assignment& assignment,
              const std::string& secret)
        : marks_(marks), assignment_(assignment) {
        std::vector<Candidate> all;
        for (std::size_t task = 0; task < marks.exercises.size(); ++task) {
            if (marks.exercises[task].state != State::tested) continue;
            ask_about_failure(task);
            std::vector<Candidate> found = candidates_in(task, secret);
            // Only the best are kept, as each holds a whole file.
            for (const Candidate& kept : best_of(found)) {
                all.push_back(*std::ranges::find(found, kept.lot, &Candidate::lot));
            }
        }
        untried_ = best_of(std::move(all));
    }

    /// Takes as many candidates as are likely to fill the sheet.
    /// @param spares How many to take for each question that it lacks.
    std::vector<Candidate> next_tries(std::size_t spares) {
        const std::size_t found = telling_.size() + std::min<std::size_t>(failures_.size(), 1);
        const std::size_t lacking = questions_on_a_sheet - std::min(found, questions_on_a_sheet);
        const auto end = untried_.begin() +
                         static_cast<std::ptrdiff_t>(std::min(lacking * spares, untried_.size()));
        std::vector<Candidate> tries(untried_.begin(), end);
        untried_.erase(untried_.begin(), end);
        return tries;
    }

    Texts texts_of(std::size_t task) const {
        return read_answer(assignment_.tasks[task].exercise, marks_.exercises[task].file).texts();
    }

    void record(const Candidate& tried, const ExerciseMark& after) {
        const std::vector<TestMark>& before = marks_.exercises[tried.task].tests;
        // It did not compile, or the simulator could not judge it.
        if (after.state != State::tested || after.tests.size() != before.size()) return;
        std::vector<TestMark> broken;
        for (std::size_t at = 0; at < before.size(); ++at) {
            if (passes(before[at]) && after.tests[at].status == Status::failed)
                broken.push_back(after.tests[at]);
        }
        const Variation& variation = tried.variation;
        Question question{tried.task, variation.file, variation.line, variation.question,
                          variation.changed_line};
        if (broken.empty()) {
            if (!std::ranges::all_of(after.tests, passes)) return;
            question.outcome =
                "Every test passes. The change may be harmless, or matter only for inputs that the "
                "tests do not try.";
            return harmless_.push_back(std::move(question));
        }
        question.outcome =
            fmt::format("It fails {} of the {} that the student's code passes.", broken.size(),
                        counted(std::ranges::count_if(before, passes), "test"));
        question.evidence = with_true_line(most_telling(broken), tried);
        telling_.push_back(std::move(question));
    }

    /// One about a fault of the student's own, if there is one, and then the changes that matter.
    std::vector<Question> questions() const {
        std::vector<Question> all = failures_;
        all.insert(all.begin() + (all.empty() ? 0 : 1), telling_.begin(), telling_.end());
        all.insert(all.end(), harmless_.begin(), harmless_.end());
        all.resize(std::min(all.size(), questions_on_a_sheet));
        return all;
    }

private:
    /// Some damage puts lines before the file, so the wrong one may have been quoted.
    TestMark with_true_line(TestMark test, const Candidate& tried) const {
        const Variation& variation = tried.variation;
        if (test.line == 0 || file_of(test, tried.task) != variation.file) return test;
        test.source = test.line == variation.line && !variation.changed_line.empty()
                          ? variation.changed_line
                          : line_of(texts_of(tried.task)[variation.file], test.line);
        return test;
    }

    std::string file_of(const TestMark& test, std::size_t task) const {
        return test.file.empty() ? assignment_.tasks[task].exercise.own_files().front() : test.file;
    }

    void ask_about_failure(std::size_t task) {
        std::vector<TestMark> failed = marks_.exercises[task].tests;
        std::erase_if(failed, [](const TestMark& test) {
            return test.status != Status::failed || test.hidden || test.nothing_ran;
        });
        if (failed.empty()) return;
        const TestMark& test = most_telling(failed);
        failures_.push_back(
            {.task = task,
             .file = file_of(test, task),
             .text = fmt::format("Your code fails the test \"{}\". Why, and how would you fix it?",
                                 test.name),
             .outcome = "This is what the grading found.",
             .evidence = test});
    }

    std::vector<Candidate> candidates_in(std::size_t task, const std::string& secret) const {
        const std::vector<TestMark>& tests = marks_.exercises[task].tests;
        if (std::ranges::none_of(tests, passes)) return {};
        const Exercise& exercise = assignment_.tasks[task].exercise;
        const std::string starter = read_answer(exercise, exercise.starter).text;
        const int flaws = std::ranges::all_of(tests, passes) ? 0 : cost::flawed_answer;
        std::vector<Candidate> found;
        for (const auto& [file, text] : texts_of(task)) {
            for (Variation& variation : variations_of(file, text)) {
                const std::string hash = grading::sha256(fmt::format(
                    "oral {} {} {} {}", secret, marks_.student.id, exercise.name, found.size()));
                const std::uint64_t lot = std::stoull(hash.substr(0, 16), nullptr, 16);
                const bool is_given = starter.find(line_of(text, variation.line)) != starter.npos;
                const int total = static_cast<int>(variation.kind) + flaws +
                                  (is_given ? cost::starters_line : 0) +
                                  static_cast<int>(lot % cost::chance);
                found.push_back({task, std::move(variation), total, lot});
            }
        }
        return found;
    }

    const grading::StudentMarks& marks_;
    const grading::Assignment& assignment_;
    std::vector<Candidate> untried_;
    std::vector<Question> failures_;
    std::vector<Question> telling_;
    std::vector<Question> harmless_;
};

/// Tests the whole class's changed answers at once, each as a submission of its own.
void try_next(std::vector<Interview>& interviews, const grading::Assignment& assignment,
              std::size_t spares, const Tester& test) {
    const ScratchFolder scratch;
    grading::Download changed;
    std::vector<std::pair<Interview*, Candidate>> tries;
    for (Interview& interview : interviews) {
        for (Candidate& candidate : interview.next_tries(spares)) {
            const Exercise& exercise = assignment.tasks[candidate.task].exercise;
            Texts texts = interview.texts_of(candidate.task);
            texts[candidate.variation.file] = candidate.variation.text;
            const std::string id = std::to_string(tries.size());
            const fs::path file =
                write_answer(exercise, texts, scratch.path() / id / exercise.file_name());
            changed.submissions.push_back({{id, id}, {{exercise.name, {file}}}});
            tries.emplace_back(&interview, std::move(candidate));
        }
    }
    if (tries.empty()) return;
    const std::vector<grading::StudentMarks> results = test(changed);
    for (std::size_t at = 0; at < tries.size(); ++at) {
        const auto& [interview, candidate] = tries[at];
        interview->record(candidate, results.at(at).exercises.at(candidate.task));
    }
}

}  // namespace

std::vector<std::vector<Question>> find_questions(const grading::GradedClass& graded,
                                                  const std::string& secret, const Tester& test) {
    std::vector<Interview> interviews;
    interviews.reserve(graded.students.size());
    for (const grading::StudentMarks& marks : graded.students)
        interviews.emplace_back(marks, graded.assignment, secret);
    // Two rounds only, since on a cluster each waits in the queue.
    for (const std::size_t spares : {1, 2}) try_next(interviews, graded.assignment, spares, test);

    std::vector<std::vector<Question>> questions;
    questions.reserve(interviews.size());
    for (const Interview& interview : interviews) questions.push_back(interview.questions());
    return questions;
}

}  // namespace cudalab::oral
