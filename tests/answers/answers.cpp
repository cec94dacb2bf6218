// Proves that each exercise's tests tell right from wrong, and for the right reasons.
// docs/writing-exercises.md describes the files in the folders beside this one.
#include "authoring/damage.hpp"
#include "authoring/known_answers.hpp"
#include "authoring/trial_report.hpp"
#include "authoring/validation.hpp"
#include "support/support.hpp"

using namespace cudalab;
using namespace cudalab::testing;

namespace {

void check_quote_in_lesson(const Trial& trial) {
    const Exercise& exercise = *trial.result.exercise;
    const std::string lesson = read_file(exercise.lesson);
    const std::size_t quote =
        lesson.find("<!-- wrong answer to " + exercise.name + ": " + trial.name + " -->");
    if (quote == std::string::npos || !trial.result.failed()) return;
    std::string shown = fenced_block(lesson, quote, "text");
    if (lesson.find("\n<!-- CUDA 13 -->", quote) == lesson.find('\n', quote))
        shown = with_this_toolkits_refusal(shown);
    CHECK(single_spaced(shown) ==
          single_spaced(trial.result.first_problem()->result.failure.message));
}

void check_every_exercise(Devices devices) {
    const Checker checker(installation(), devices);
    for (const Exercise& exercise : catalogue().exercises()) {
        DYNAMIC_SECTION(exercise.lab << "/" << exercise.name) {
            try_known_answers(checker, exercise, [](const Trial& trial) {
                INFO(report::trial_report(trial, {}));
                CHECK(trial.objection.empty());
                check_quote_in_lesson(trial);
            });
        }
    }
}

}  // namespace

TEST_CASE("on the simulator, each answer gets its verdict", "[answers][cpu]") {
    check_every_exercise(Devices::cpu);
}

TEST_CASE("with a GPU as well, each answer gets the same verdict", "[answers][gpu]") {
    require_gpu();
    check_every_exercise(Devices::gpu);
}

TEST_CASE("every exercise has hints, and right and wrong answers to prove it", "[coverage]") {
    for (const Exercise& exercise : catalogue().exercises()) {
        INFO(exercise.name);
        CHECK((exercise.hints.size() == 2 || exercise.hints.size() == 3));
        const KnownAnswers known = read_known_answers(exercise);
        CHECK(!known.right.empty());
        CHECK(known.wrong.size() >= 2);
        const std::vector<Damage> possible =
            damaged_files(files_to_damage(read_answer(exercise, exercise.solution).texts(), known));
        for (const std::string& name : known.harmless) {
            // Those come from running the tests, so `validate --damage` checks their names.
            if (name.starts_with(hard_coded_prefix)) continue;
            INFO("harmless: " << name);
            CHECK(std::ranges::count(possible, name, &Damage::name) == 1);
        }
    }
}

TEST_CASE("each message that a lesson quotes belongs to a wrong answer", "[coverage]") {
    for (const Exercise& exercise : catalogue().exercises()) {
        const std::string lesson = read_file(exercise.lesson);
        const std::string mark = "<!-- wrong answer to " + exercise.name + ": ";
        const std::vector<KnownAnswer> wrong = read_known_answers(exercise).wrong;
        for (auto at = lesson.find(mark); at != std::string::npos; at = lesson.find(mark, at)) {
            at += mark.size();
            const std::string name = lesson.substr(at, lesson.find(" -->", at) - at);
            INFO(exercise.name << ": " << name);
            CHECK(std::ranges::count(wrong, name, &KnownAnswer::name) == 1);
        }
    }
}

TEST_CASE("a file that is proved elsewhere is another exercise's solution", "[coverage]") {
    for (const Exercise& exercise : catalogue().exercises()) {
        for (const std::string& name : read_known_answers(exercise).proved_elsewhere) {
            INFO(exercise.name << ": copy the solution that " << name << " came from over it");
            const std::string text = read_file(exercise.file_in(exercise.solution, name));
            CHECK(std::ranges::any_of(catalogue().exercises(), [&](const Exercise& other) {
                return !other.is_folder() && read_file(other.solution) == text;
            }));
        }
    }
}
