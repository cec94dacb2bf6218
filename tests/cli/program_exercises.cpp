// Exercises that are programs, as a learner meets them.
#include "session.hpp"

using namespace cudalab;
using namespace cudalab::testing;

TEST_CASE_METHOD(UserSession, "tests judge a program's status, output, files and budgets") {
    const auto tests =
        exercises({"check", "obey", "--labs", tests_folder() / "cli/program_lab"})[0]["tests"];
    CHECK(tests.size() == 24);
    for (const auto& test : tests) {
        const std::string name = test["name"];
        const std::string message = single_spaced(test["message"]);
        INFO(name << ": " << message);
        if (name.starts_with("passes")) {
            CHECK(test["status"] == "passed");
        } else {
            CHECK(test["status"] == (name.starts_with("could not") ? "not-judged" : "failed"));
            CHECK_THAT(message, ContainsSubstring(name));
        }
    }
}

TEST_CASE_METHOD(UserSession, "a learner runs, views, checks and resets a program") {
    const Exercise& exercise = catalogue().exercise("ray_tracer");
    const fs::path folder = answer(exercise.name);
    REQUIRE(cudalab({"list"}).status == 0);
    const auto state = [&] {
        for (const auto& listed : exercises({"list", exercise.lab})) {
            if (listed["name"] == exercise.name) return listed["state"];
        }
        return nlohmann::json();
    };
    const Texts solution = read_answer(exercise, exercise.solution).texts();
    write_answer(exercise, solution, folder);

    const Finished ran = cudalab({"run", exercise.name, "--", "spheres.txt", "8", "4", "a.bmp"});
    CHECK(ran.status == 0);
    CHECK_THAT(ran.errors, ContainsSubstring("It wrote") && ContainsSubstring("ray_tracer/a.bmp"));
    CHECK(fs::file_size(folder / "a.bmp") == 54 + 8 * 4 * 4);

    replace_file(folder / "scene.h", "#error The course's copy is the one that counts.\n");
    const Finished checked = cudalab({"check", folder / "shapes.cuh"});
    CHECK(checked.status == 0);
    CHECK_THAT(checked.output, ContainsSubstring("Your copy of scene.h differs"));
    CHECK(state() == "done");

    CHECK(cudalab({"view", exercise.name, "--", "spheres.txt", "8", "4", "a.bmp"}).status == 0);
    CHECK_THAT(read_file(home / "ray_tracer.html"), ContainsSubstring("distance_to_floor"));

    replace_file(folder / "shapes.cuh", "\n#error in the header\n");
    CHECK(state() == "todo");
    CHECK_THAT(cudalab({"check", exercise.name}).output,
               ContainsSubstring("ray_tracer/shapes.cuh:2"));

    replace_file(home / "half/render.cu", solution.at("render.cu"));
    const Finished half = cudalab({"check", exercise.name, "--file", "half"});
    CHECK(half.status == 1);
    CHECK_THAT(half.output, ContainsSubstring("shapes.cuh: There is no answer"));

    CHECK(cudalab({"reset", exercise.name}).status == 0);
    const fs::path backup = workspace / ".cudalab/backups/ray_tracer.1";
    for (const char* name : {"render.cu", "shapes.cuh", "scene.h"}) {
        CHECK(read_file(folder / name) == read_file(exercise.starter / name));
        CHECK(read_file(backup / name) != read_file(folder / name));
    }
    CHECK(fs::exists(folder / "a.bmp"));
    CHECK_THAT(cudalab({"solution", exercise.name}).output,
               ContainsSubstring(solution.at("render.cu")) &&
                   ContainsSubstring(solution.at("shapes.cuh")));
}
