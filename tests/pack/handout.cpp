#include "pack/course.hpp"

using namespace cudalab;
using namespace cudalab::testing;

namespace {

struct Handout : Course {
    Finished student(std::vector<std::string> arguments) const {
        arguments.insert(arguments.begin(), {"bash", "cudalab"});
        return run({arguments, folder, {{"PATH", Toolchain(installation()).search_path()}}});
    }

    Finished run_workflow() const {
        const std::string workflow = read_file(folder / ".github/workflows/cudalab.yml");
        const std::size_t step = workflow.find("run: ") + 5;
        return run({{"bash", "-ec", workflow.substr(step, workflow.find('\n', step) - step)},
                    folder,
                    {{"GITHUB_STEP_SUMMARY", home / "summary.md"},
                     {"PATH", Toolchain(installation()).search_path()}}});
    }

    void check_nothing_leaks() const {
        std::string everything;
        for (const fs::path& file : fs::recursive_directory_iterator(folder)) {
            if (fs::is_regular_file(file)) everything += read_file(file);
        }
        check_no_secret(everything);
        CHECK(everything.find(starter("squares")) != std::string::npos);
        for (const Exercise& exercise : catalogue().exercises()) {
            INFO(exercise.name);
            for (const auto& [name, text] : read_answer(exercise, exercise.solution).texts())
                CHECK(everything.find(text) == std::string::npos);
        }
    }

    /// Grades the whole folder, as if a student had handed it in, and returns `review.csv`.
    std::string review_of_folder(const std::string& assignment) const {
        fs::create_directories(home / "class");
        fs::rename(folder.parent_path(), home / "class/a");
        cudalab({"--labs", "labs", "grade", "class", "--assignment", assignment, "--out", "marks"});
        fs::rename(home / "class/a", folder.parent_path());
        return read_file(home / "marks/review.csv");
    }

    const fs::path folder = home / "désk top/cudalab";
};

}  // namespace

TEST_CASE_METHOD(Handout, "a handout has no secrets, and next week's extends its workspace") {
    pack({"handout", "--lab", "01-indexing", "--lab", "14-convolution", "--out", "week-1.zip"});
    unzip("week-1.zip", folder.parent_path());
    CHECK_THAT(student({"list"}).output,
               ContainsSubstring("grid_stride") && !ContainsSubstring("flush"));
    replace_file(folder / "my-labs/01-indexing/squares.cu", solution("squares") + "// Mine.\n");
    CHECK(student({"check", "squares"}).status == 0);
    CHECK_THAT(student({"hint"}).output, ContainsSubstring("Hint 1 of"));
    CHECK(student({"explain", "global-race"}).status == 0);
    const Finished refusal = student({"solution", "squares"});
    CHECK(refusal.status == 2);
    CHECK_THAT(refusal.errors, ContainsSubstring("without a solution to squares"));
    CHECK_THAT(read_file(folder / "labs/01-indexing/README.md"),
               ContainsSubstring("(tests/squares.cpp)") && !ContainsSubstring("solutions/"));
    CHECK(fs::exists(folder / "labs/14-convolution/programs/picture.cu"));

    pack({"handout", "--assignment", "week-2.toml", "--out", "week-2.zip"});
    unzip("week-2.zip", folder.parent_path());
    const auto listed = nlohmann::json::parse(student({"list", "--json"}).output)["exercises"];
    CHECK(listed.front()["state"] == "done");
    CHECK(listed.back()["name"] == "doubles");
    CHECK_THAT(student({"hint", "global_index"}).output, ContainsSubstring("Hint 2 of"));
    CHECK_THAT(student({"hint", "doubles"}).output, !ContainsSubstring("solution"));
    replace_file(folder / "my-labs/week-2/doubles.cu", partly_right);
    CHECK_THAT(student({"check", "doubles"}).output, ContainsSubstring("passed, 1 point"));
    CHECK_THAT(review_of_folder("week-2.toml"), !ContainsSubstring("course-labs"));
    CHECK_THAT(read_file(home / "marks/grades.csv"), ContainsSubstring(",graded,"));

    // Whatever zips the folder would follow a link.
    for (const fs::path& file : fs::recursive_directory_iterator(folder)) {
        if (fs::is_symlink(file)) FAIL_CHECK(file << " is a link");
    }

    fs::remove_all(folder / "my-labs");
    check_nothing_leaks();

    // Building it would take minutes, but planning the build shows that no file is missing.
    const fs::path source =
        folder / ".workbook" / read_file(folder / ".workbook/current") / "source";
    fs::create_directory_symlink(folder / "labs", source / "labs");
    const Finished planned = run({{CMAKE_COMMAND, "--preset", "default"}, source});
    INFO(planned.errors);
    CHECK(planned.status == 0);
}

TEST_CASE_METHOD(Handout, "a handout holds what was set, with its marks and deadline") {
    replace_file(home / "a.toml",
                 "format = 1\ntitle = 'Lab 1 <a>'\ndeadline = 2027-01-15T17:00:00-03:30\n"
                 "late = {flat = 5, per_day = 10, most = 50}\n"
                 "[[exercise]]\nname = 'bounds_guard'\nweight = 7.5\n"
                 "[[exercise]]\nname = 'squares'\nweight = 2\n"
                 "[[staff]]\nname = 'report'\nweight = 3\n");
    pack({"handout", "--assignment", "a.toml", "--out", folder});
    for (const fs::path& file : fs::recursive_directory_iterator(folder / "labs"))
        CHECK_THAT(file.filename().string(), !ContainsSubstring("global_index"));
    CHECK_THAT(read_file(folder / "assignments/Lab-1-a.md"),
               ContainsSubstring("# Lab 1 \\<a\\>\n\n- Marks: 12.5\n") &&
                   ContainsSubstring("Due: Friday 2027-01-15 17:00 UTC-03:30") &&
                   ContainsSubstring("5% of its marks, and 10% for each day begun, up to 50%") &&
                   ContainsSubstring("| report, which staff mark | 3 |") &&
                   ContainsSubstring("| 7.5 | `my-labs/01-indexing/bounds_guard.cu` |"));
    CHECK_THAT(single_spaced(student({"list"}).output),
               ContainsSubstring("0 of 2 done") &&
                   ContainsSubstring("Lab 1 <a>: marked out of 12.5, due Friday 2027-01-15 17:00 "
                                     "UTC-03:30 squares 2 bounds_guard 7.5"));

    replace_file(folder / "my-labs/01-indexing/squares.cu", solution("squares"));
    CHECK_THAT(review_of_folder("a.toml"), !ContainsSubstring("cudalab/"));
    CHECK_THAT(read_file(home / "marks/grades.csv"), ContainsSubstring("feedback/a.html,0,2,"));
    const fs::path page = folder / "assignments/Lab-1-a.md";
    replace_file(page, read_file(page) + solution("bounds_guard"));
    CHECK_THAT(review_of_folder("a.toml"), ContainsSubstring("Lab-1-a.md may hold the answer"));

    pack({"handout", "--lab", "global_index", "--out", folder});
    const auto listed = nlohmann::json::parse(student({"list", "--json"}).output)["exercises"];
    REQUIRE(listed.size() == 3);
    CHECK(listed[0]["assignment"]["marks"] == 2);
    CHECK(listed[1]["name"] == "global_index");
    CHECK(!listed[1].contains("assignment"));
    CHECK(listed[2]["assignment"]["total_marks"] == 12.5);
}

TEST_CASE_METHOD(Handout, "the GitHub workflow pins a mistake to its line") {
    pack({"github", "--lab", "01-indexing", "--out", folder});
    replace_file(folder / "my-labs/01-indexing/squares.cu", solution("squares"));
    replace_file(folder / "my-labs/01-indexing/global_index.cu", "\n\n#error <b>100%</b>\n");
    replace_file(folder / "my-labs/01-indexing/bounds_guard.cu", starter("bounds_guard"));
    replace_file(home / "summary.md", "Earlier.\n");

    const Finished finished = run_workflow();
    INFO(finished.errors);
    CHECK(finished.status == 1);
    CHECK_THAT(finished.output,
               ContainsSubstring("::error file=my-labs/01-indexing/global_index.cu,line=3,") &&
                   ContainsSubstring("100%25") && !ContainsSubstring("bounds_guard"));
    CHECK_THAT(read_file(home / "summary.md"),
               ContainsSubstring("Earlier.\n| Exercise") && ContainsSubstring("| passed |") &&
                   ContainsSubstring("| untouched |") && ContainsSubstring("&lt;b&gt;"));
}

TEST_CASE_METHOD(Handout, "a program travels with its given files, and without its solution") {
    const Exercise& exercise = catalogue().exercise("ray_tracer");
    pack({"github", "--lab", exercise.name, "--out", folder});
    const fs::path lab = folder / "labs" / exercise.lab;
    CHECK_THAT(read_file(lab / "README.md"),
               ContainsSubstring("(ray_tracer)") && !ContainsSubstring("solutions/"));
    CHECK(read_answer(exercise, lab / exercise.name).text ==
          read_answer(exercise, exercise.starter).text);

    Texts texts = read_answer(exercise, exercise.solution).texts();
    const fs::path answer = folder / "my-labs" / exercise.lab / exercise.name;
    write_answer(exercise, texts, answer);
    CHECK(student({"run", exercise.name, "--", "spheres.txt", "4", "4", "a.bmp"}).status == 0);
    CHECK(fs::exists(answer / "a.bmp"));

    texts["shapes.cuh"] = "\n#error here\n";
    write_answer(exercise, texts, answer);
    CHECK_THAT(run_workflow().output,
               ContainsSubstring("::error file=my-labs/20-projects/ray_tracer/shapes.cuh,line=2,"));
}

TEST_CASE_METHOD(Course, "pack refuses bad requests, and overwrites nothing else") {
    const auto check_refused = [&](std::vector<std::string> arguments, const std::string& words) {
        arguments.insert(arguments.begin(), {"--labs", "labs", "pack"});
        const Finished finished = cudalab(arguments);
        CHECK(finished.status == 2);
        CHECK_THAT(finished.errors, ContainsSubstring(words));
        CHECK_FALSE(fs::exists(home / "a.zip"));
    };
    check_refused({"handout", "--out", "a.zip"}, "say what to pack");
    check_refused({"handout", "--lab", "01-indexng", "--out", "a.zip"}, "Did you mean");
    check_refused({"handout", "--lab", "1", "--out", "labs"}, "holds something else");
    check_refused({"gradescope", "--lab", "1", "--lab", "2", "--out", "a.zip"}, "grades one");
    REQUIRE(cudalab({"--labs", "labs", "new", "twin", "--from", "game_of_life"}).status == 0);
    replace_file(home / "twins.toml",
                 "format = 1\n[[exercise]]\nname = 'twin'\n[[exercise]]\nname = 'game_of_life'\n");
    check_refused({"prairielearn", "--assignment", "twins.toml", "--out", "a.zip"},
                  "two exercises have a file named life.cu");
    replace_file(home / "typo.toml",
                 "format = 1\n[[exercise]]\nname = 'doubles'\nhidden = ['four value']\n");
    check_refused({"handout", "--assignment", "typo.toml", "--out", "a.zip"},
                  "Did you mean four values?");
}

TEST_CASE_METHOD(Course, "tests that read a data file are not packed without it") {
    const fs::path tests = home / "labs/week-2/tests";
    replace_file(tests / "size.txt", "4\n");
    replace_file(tests / "doubles.cpp",
                 read_file(tests / "doubles.cpp") + "\nstd::ifstream size_file();\n");
    for (const char* kind : {"handout", "gradescope"}) {
        const Finished finished =
            cudalab({"--labs", "labs", "pack", kind, "--lab", "week-2", "--out", "package.zip"});
        CHECK(finished.status == 2);
        CHECK_THAT(finished.errors, ContainsSubstring("size.txt, but a package cannot carry data"));
        CHECK(!fs::exists(home / "package.zip"));
    }
}
