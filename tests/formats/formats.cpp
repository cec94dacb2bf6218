// What users stored under an earlier release still opens whole.
//
// That release ran `new`, `hint`, `reset`, `check` and `grade` to make release-e3b6b4e/. The
// assignment, its hidden test and the submissions were its input. Pages, editor settings and
// untouched starters are left out, since they are written again. Never edit those files.
#include "cli/session.hpp"
#include "course/workspace.hpp"
#include "grading/assignment_file.hpp"
#include "grading/classroom.hpp"
#include "grading/identity.hpp"
#include "grading/store.hpp"

using namespace cudalab;
using namespace cudalab::testing;

namespace {

const fs::path& stored() {
    static const fs::path folder = tests_folder() / "formats/release-e3b6b4e";
    return folder;
}

struct EarlierRelease : UserSession {
    EarlierRelease() { fs::copy(stored(), home, fs::copy_options::recursive); }

    bool is_unchanged(const fs::path& file) const {
        return read_file(home / file) == read_file(stored() / file);
    }
};

}  // namespace

TEST_CASE_METHOD(EarlierRelease, "a workspace keeps its answers, progress, hints and backups") {
    Workspace opened(home / "my-labs", catalogue());
    for (const Exercise& exercise : catalogue().exercises()) {
        INFO(exercise.name);
        CHECK(opened.is_done(exercise) == (exercise.name == "squares"));
        CHECK(opened.hints_shown(exercise) == (exercise.name == "bounds_guard" ? 2 : 0));
    }
    const Exercise& tried = catalogue().exercise("bounds_guard");
    replace_file(opened.answer(tried), "// A second try.\n");
    CHECK(opened.reset(tried) == home / "my-labs/.cudalab/backups/bounds_guard.2.cu");
    CHECK(is_unchanged("my-labs/.cudalab/backups/bounds_guard.1.cu"));
    CHECK(is_unchanged("my-labs/01-indexing/squares.cu"));
}

TEST_CASE_METHOD(EarlierRelease, "an assignment and its lab keep every setting") {
    using namespace std::chrono;
    const auto assignment = grading::read_assignment(home / "week-3.toml", catalogue());
    CHECK(assignment.title == "Week 3");
    CHECK((assignment.deadline == sys_days(2027y / 1 / 15) + 16h));
    CHECK(std::vector{assignment.late.flat, assignment.late.per_day, assignment.late.most} ==
          std::vector{10.0, 5.0, 50.0});
    REQUIRE(assignment.tasks.size() == 1);
    const grading::Task& task = assignment.tasks[0];
    CHECK(task.weight == 12);
    CHECK(task.hidden_tests == std::vector<std::string>{"any number of elements is doubled"});
    CHECK(task.hidden_files == std::vector{home / "hidden/large.cpp"});
    CHECK(task.exercise.lab == "week-3");
    CHECK(task.exercise.points == 3);
    CHECK(task.exercise.hints.size() == 3);
}

// One test, because an instructor's tests take long to compile.
TEST_CASE_METHOD(EarlierRelease, "a regrade keeps the marks, until what the tests use changes") {
    const Finished validated = cudalab({"--labs", "labs", "validate"});
    INFO(validated.output << validated.errors);
    CHECK(validated.status == 0);

    Classroom room;
    room.out = home / "marks";
    const auto regrade = [&] {
        const Finished finished =
            cudalab({"grade", "submissions", "--assignment", "week-3.toml", "--out", "marks"});
        INFO(finished.output << finished.errors);
        REQUIRE(finished.status == 0);
        return grading::Sheet(room.out / "changes.csv").rows().size() - 1;
    };
    const std::string secret = grading::Store(room.out / ".cudalab").secret();
    CHECK_THAT(read_file(stored() / "marks/.cudalab/seed.json"),
               ContainsSubstring('"' + secret + '"'));
    CHECK(grading::Store(room.out / ".cudalab").last_marks().size() == 3);

    // Ben's answer is wrong for this size alone. Cy's mark is an adjustment.
    replace_file(home / "hidden/size.txt", "4321\n");
    CHECK(regrade() == 1);
    CHECK(room.marks() == Classroom::Marks{{"ada", "12"}, {"ben", "6"}, {"cy", "5"}});
    CHECK_THAT(read_file(room.out / "changes.csv"),
               ContainsSubstring("ben") && ContainsSubstring("12,6"));
    CHECK(grading::Store(room.out / ".cudalab").secret() == secret);
    CHECK(is_unchanged("marks/adjustments.csv"));

    replace_file(home / "hidden/size.txt", "100\n");
    CHECK(regrade() == 1);
    CHECK(room.marks().at("ben") == "12");

    const auto identity = [&] {
        const auto assignment = grading::read_assignment(home / "week-3.toml", catalogue());
        return grading::identity_of(assignment.tasks.at(0), installation());
    };
    std::set<std::string> identities{identity()};
    CHECK(identities.contains(identity()));
    for (const char* header : {"hidden/value.cuh", "common/block.hpp"}) {
        INFO(header);
        replace_file(home / header, replaced(read_file(home / header), ";", " + 1;"));
        CHECK(identities.insert(identity()).second);
    }
}
