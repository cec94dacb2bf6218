// Each package, run by its own scripts in its platform's folders, in a private mount namespace.
#include <unistd.h>

#include <fstream>
#include <iostream>

#include "base/process_table.hpp"
#include "pack/course.hpp"
#include "packaging/platforms.hpp"
#include "support/bare_machine.hpp"

using namespace cudalab;
using namespace cudalab::testing;
using Json = nlohmann::json;

namespace {

/// Pages that processes share count once for each, so this errs on the high side.
std::size_t memory_of_descendants() {
    std::multimap<int, int> children;
    for (const fs::path& process : fs::directory_iterator("/proc")) {
        std::ifstream status(process / "status");
        for (std::string line; std::getline(status, line);) {
            if (!line.starts_with("PPid:")) continue;
            if (std::isdigit(process.filename().c_str()[0]) != 0)
                children.emplace(std::stoi(line.substr(5)), std::stoi(process.filename()));
            break;
        }
    }
    std::size_t memory = 0;
    for (std::vector<int> parents{getpid()}; !parents.empty();) {
        const auto [first, last] = children.equal_range(parents.back());
        parents.pop_back();
        for (auto child = first; child != last; ++child) {
            memory += usage_of(child->second).memory;
            parents.push_back(child->second);
        }
    }
    return memory;
}

struct Platform : Course {
    void run_inside(std::vector<std::string> words, const std::string& script) {
        words.insert(words.end(), {"bash", "-c", script});
        auto running = std::async(std::launch::async, [&] { return run({words}); });
        std::size_t peak = 0;
        while (running.wait_for(std::chrono::milliseconds(50)) != std::future_status::ready)
            peak = std::max(peak, memory_of_descendants());
        const Finished finished = running.get();
        std::cout << script << ": at most " << peak / 1'000'000 << " MB\n" << finished.output;
        log = finished.output;
        INFO(finished.errors);
        CHECK(finished.status == 0);
        CHECK(peak > 0);
        CHECK(peak < 768'000'000);
    }

    Json results() const { return Json::parse(read_file(disk / "results/results.json")); }

    const fs::path disk = home / "disk";
    std::string log;
};

struct Gradescope : Platform {
    /// @param subject The options that say what to pack.
    void set_up(std::vector<std::string> subject) {
        if (as_another_user) image.insert(image.end(), {"--setenv", "CUDALAB_ISOLATION", "user"});
        subject.insert(subject.begin(), {"gradescope", "--out", "autograder.zip"});
        pack(subject);
        unzip("autograder.zip", disk / "source");
        run_inside(image, "bash /autograder/source/setup.sh");
        fs::copy(disk / "source/run_autograder", disk);
    }

    std::vector<std::string> image = bare_machine(disk, "/autograder");
    /// The last resort, and so the likeliest in a container with no privileges.
    const bool as_another_user =
        geteuid() == 0 && Toolchain(installation()).path().string().starts_with("/usr/");
};

}  // namespace

TEST_CASE_METHOD(Gradescope, "the Gradescope package marks a submission within 768 MB") {
    set_up({"--assignment", "week-2.toml"});
    const auto submit = [&](const std::string& text, const std::string& metadata) {
        replace_file(disk / "submission/my-labs/Doubles (1).cu", text);
        replace_file(disk / "submission_metadata.json", metadata);
        run_inside(image, "/autograder/run_autograder");
        return results();
    };
    Json marked = submit(partly_right, R"({"created_at": "2027-01-15T07:59:59.365935-08:00"})");
    CHECK(marked["score"] == 6);
    REQUIRE(marked["tests"].size() == 2);
    CHECK(marked["tests"][0]["score"] == 2);
    CHECK(marked["tests"][1]["score"] == 4);
    CHECK(marked["tests"][1]["max_score"] == 6);
    CHECK(marked["tests"][1]["visibility"] == "after_published");
    CHECK(marked["stdout_visibility"] == "hidden");
    CHECK_THAT(log, ContainsSubstring("SECRET_IN_FILE"));
    if (as_another_user) CHECK_THAT(log, ContainsSubstring("isolation user"));
    check_no_secret(marked.dump());

    // Three days late, with two days' extension.
    marked = submit(right, R"({"created_at": "2027-01-18T07:00:00-08:00",
        "assignment": {"due_date": "2027-01-15T08:00:00.000000-08:00"},
        "users": [{"assignment": {"due_date": "2027-01-17T08:00:00.000000-08:00"}}]})");
    CHECK(marked["score"] == 7.2);

    marked = submit("#include \"/autograder/source/workbook/secret\"\n", "{}");
    CHECK(marked["score"] == 0);
    CHECK_THAT(marked.dump(),
               !ContainsSubstring(read_file(disk / "source/workbook/secret").substr(8)));
    // A larger machine might have compiled it.
    CHECK_THAT(submit("#include \"/dev/zero\"\n", "{}")["output"], ContainsSubstring("NOT GRADED"));
}

TEST_CASE_METHOD(Gradescope, "the Gradescope package marks a program that writes files") {
    const Exercise& exercise = catalogue().exercise("game_of_life");
    set_up({"--lab", exercise.name});
    replace_file(disk / "submission/life.cu", read_file(exercise.solution / "life.cu"));
    replace_file(disk / "submission_metadata.json", "{}");
    run_inside(image, "/autograder/run_autograder");
    CHECK(results()["score"] == exercise.points);
}

TEST_CASE_METHOD(Platform, "the PrairieLearn package marks a submission") {
    const std::vector<std::string> image = bare_machine(disk, "/grade");
    pack({"prairielearn", "--lab", "01-indexing", "--out", "question"});
    const Json info = Json::parse(read_file(home / "question/info.json"));
    const std::string entry = info["externalGradingOptions"]["entrypoint"];
    CHECK_THAT(read_file(home / "question/question.html"), ContainsSubstring("squares.cu, "));
    fs::create_directories(disk);
    fs::rename(home / "question/tests", disk / "tests");
    // As after a trip through a service that keeps no permissions.
    for (const fs::path& file : fs::recursive_directory_iterator(disk)) {
        if (fs::is_regular_file(file)) fs::permissions(file, static_cast<fs::perms>(0644));
    }

    replace_file(disk / "student/squares.cu", "not C++");
    run_inside(image, "chmod +x " + entry + " && " + entry);
    CHECK(results()["gradable"] == false);
    CHECK_THAT(results()["format_errors"][0], ContainsSubstring("does not compile"));

    replace_file(disk / "student/bounds_guard.cu", solution("bounds_guard"));
    run_inside(image, entry);
    double points = 0;
    for (const Exercise* exercise : catalogue().select("01-indexing")) points += exercise->points;
    CHECK(results()["score"] == catalogue().exercise("bounds_guard").points / points);

    replace_file(disk / "student/bounds_guard_v2.cu", "__global__ void add_one(int*, int) {}");
    run_inside(image, entry);
    CHECK_THAT(results()["format_errors"][0], ContainsSubstring("bounds_guard_v2.cu"));

    const fs::path limit = disk / "tests/workbook/time-limit";
    CHECK(std::stoi(read_file(limit)) == info["externalGradingOptions"]["timeout"]);
    replace_file(limit, "0");
    replace_file(disk / "student/squares.cu",
                 "static int never = [] { for (volatile int i = 1; i;) {} return 0; }();");
    run_inside(image, entry);
    CHECK(results()["gradable"] == false);
    CHECK_THAT(log, ContainsSubstring("The grader ended with status"));

    fs::remove(disk / "tests/workbook/conda.sh");
    run_inside(image, "sleep 0.1; " + entry);
    CHECK_THAT(results()["format_errors"], ContainsSubstring("could not start"));
}

TEST_CASE("what could not be graded is never shown as a zero") {
    using namespace grading;
    const StudentMarks marks{.exercises = {{.exercise = "first",
                                            .state = State::not_graded,
                                            .reason = "It broke.",
                                            .detail = "SECRET_IN_FILE",
                                            .max_score = 5},
                                           {.exercise = "second",
                                            .state = State::tested,
                                            .score = 5,
                                            .max_score = 5,
                                            .tests = {{"works", worker::Status::passed, 1}}}}};
    const Json gradescope = Json::parse(gradescope_results(marks, {}));
    CHECK_FALSE(gradescope["tests"][0].contains("score"));
    CHECK_THAT(gradescope["output"], ContainsSubstring("NOT GRADED"));
    CHECK(gradescope["score"] == 5);
    const std::string prairielearn = prairielearn_results(marks, {});
    CHECK(Json::parse(prairielearn)["gradable"] == false);
    CHECK(Json::parse(prairielearn)["tests"][0]["points"] == 5);
    Course::check_no_secret(prairielearn);
}
