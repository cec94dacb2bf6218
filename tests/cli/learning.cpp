// A learner's way through the commands.
#include "cli/session.hpp"

using namespace cudalab;
using namespace cudalab::testing;

TEST_CASE_METHOD(UserSession, "a learner is told what to open, fixes it, and moves on") {
    const Finished first = cudalab({});
    CHECK(first.status == 1);
    CHECK_THAT(first.output,
               ContainsSubstring("✗ squares") && ContainsSubstring("No thread wrote it.") &&
                   ContainsSubstring("Edit:   my läbs $HOME `id`/01-indexing/squares.cu"));
    CHECK_THAT(first.errors, Catch::Matchers::StartsWith("Made a new workspace in"));
    CHECK(read_file(answer("squares")) == starter("squares"));

    replace_file(answer("squares"), solution("squares"));
    const Finished second = cudalab({});
    CHECK(second.status == 0);
    CHECK_THAT(second.output,
               ContainsSubstring("✓ squares") && ContainsSubstring("Next is global_index"));
    CHECK(exercises({"list"})[0]["state"] == "done");
    CHECK_THAT(cudalab({}).output, ContainsSubstring("✗ global_index"));

    // Someone who starts in the middle goes on from there.
    replace_file(answer("spmv_csr"), solution("spmv_csr"));
    CHECK_THAT(cudalab({"check", "spmv_csr"}).output, ContainsSubstring("Next is spmv_warp"));

    replace_file(answer("squares"), solution("squares") + "// an edit\n");
    CHECK(exercises({"list"})[0]["state"] == "todo");
}

TEST_CASE_METHOD(UserSession, "a failure shows the line, the thread and the cause") {
    CHECK(cudalab({"init", "course"}).status == 0);
    CHECK_THAT(
        cudalab({"check", "bounds_guard", "--workspace", "course"}).output,
        Catch::Matchers::StartsWith(
            R"(✗ bounds_guard   3 of 4 tests fail                        simulator; GPU skipped

  Test: 1024 threads touch only the 1000 elements
  Call: add_one<<<4, 256>>>(data, 1000)

  course/01-indexing/bounds_guard.cu:7
  7 │     data[i] += 1;
  Thread 232 of block 3 read data[1000], but data has 1000 elements (0 to 999).
  23 more threads did the same.
)"));
    CHECK(!fs::exists(workspace));
}

TEST_CASE_METHOD(UserSession, "check --json has the documented fields, and partial credit") {
    replace_file(answer("global_index"),
                 replaced(solution("global_index"), "* blockDim.x", "* 256"));
    const auto result = exercises({"check", "global_index"}).at(0);
    CHECK(result["name"] == "global_index");
    CHECK(result["lab"] == "01-indexing");
    CHECK(result["passed"] == false);
    CHECK(result["points"] == 2);
    CHECK(result["max_points"] == 4);
    CHECK(result["devices"] == nlohmann::json::array({"cpu"}));
    CHECK(result["tests"][1]["status"] == "passed");
    CHECK(result["tests"][1]["gpu"] == "skipped");
    CHECK(result["tests"][2]["status"] == "failed");
    CHECK(result["tests"][2]["message"] == result["findings"][0]["message"]);
    CHECK(result["findings"][0]["kind"] == "global-out-of-bounds");
    CHECK(result["findings"][0]["severity"] == "error");
    CHECK(result["findings"][0]["locations"][0] ==
          nlohmann::json{{"file", answer("global_index")}, {"line", 5}});
}

TEST_CASE_METHOD(UserSession, "breaking what the starter got right earns nothing") {
    replace_file(answer("first_assert"),
                 replaced(solution("first_assert"), "in[i] >= 0.0f", "false"));
    const auto result = exercises({"check", "first_assert"}).at(0);
    CHECK(result["tests"][1]["status"] == "passed");
    CHECK(result["points"] == 0);
}

TEST_CASE_METHOD(UserSession, "list --json names the read-only material") {
    const auto listed = exercises({"list"});
    CHECK(listed.size() == catalogue().exercises().size());
    CHECK(listed[0]["starter"] == (installation().labs() / "01-indexing/squares.cu").string());
    CHECK(listed[0]["solution"] ==
          (installation().solutions() / "01-indexing/squares.cu").string());
}

TEST_CASE_METHOD(UserSession, "grading a file or a folder leaves progress alone") {
    replace_file(home / "-a $b `c`.cu", solution("squares"));
    CHECK(cudalab({"check", "squares", "--file", "./-a $b `c`.cu"}).status == 0);
    CHECK(cudalab({"check", "squares", "--answers", "solutions"}).status == 0);
    CHECK(!fs::exists(workspace));
}

TEST_CASE_METHOD(UserSession, "hints come one at a time") {
    CHECK_THAT(cudalab({"hint"}).output,
               ContainsSubstring("Hint 1 of 3 for squares") && !ContainsSubstring("Hint 2"));
    CHECK_THAT(cudalab({"hint"}).output, ContainsSubstring("Hint 1") &&
                                             ContainsSubstring("Hint 2") &&
                                             !ContainsSubstring("Hint 3"));
    CHECK_THAT(cudalab({"hint", "flush"}).output, !ContainsSubstring("Hint 2"));
    CHECK_THAT(cudalab({"hint"}).output, ContainsSubstring("no more hints"));
    CHECK(cudalab({"solution"}).output == solution("squares"));
}

TEST_CASE_METHOD(UserSession, "only reset replaces an answer, and it keeps every version") {
    replace_file(answer("squares"), "first");
    for (const char* command : {"list", "hint", "solution", "check"}) cudalab({command});
    CHECK(cudalab({"init", workspace}).status == 0);
    CHECK(read_file(answer("squares")) == "first");

    CHECK_THAT(cudalab({"reset", "squares"}).output, ContainsSubstring("squares.1.cu"));
    replace_file(answer("squares"), "second");
    CHECK(cudalab({"reset", "squares"}).status == 0);
    CHECK_THAT(cudalab({"reset", "squares"}).output, ContainsSubstring("already the starter"));
    CHECK(read_file(answer("squares")) == starter("squares"));
    CHECK(read_file(workspace / ".cudalab/backups/squares.1.cu") == "first");
    CHECK(read_file(workspace / ".cudalab/backups/squares.2.cu") == "second");
}

TEST_CASE_METHOD(UserSession, "progress in format 1 opens whole") {
    replace_file(answer("squares"), "passed once\n");
    replace_file(
        workspace / ".cudalab/progress.json",
        R"({"format": 1, "exercises": {"squares": {"passed": "641cbbdb20f35dfc", "hints_shown": 2},
                                                "retired": {"passed": "", "hints_shown": 1}}})");
    CHECK(exercises({"list"})[0]["state"] == "done");
    CHECK_THAT(cudalab({"hint", "squares"}).output, ContainsSubstring("Hint 3"));
    CHECK_THAT(read_file(workspace / ".cudalab/progress.json"), ContainsSubstring("retired"));
}
