// Where `view` puts its page, and what it refuses.
#include "pictures/browser.hpp"

using namespace cudalab;
using namespace cudalab::testing;

TEST_CASE("the page goes beside the answer, and replaces only an earlier page") {
    const UserSession user;
    const fs::path page = user.answer("bounds_guard").replace_extension(".html");
    CHECK(user.cudalab({"view", "bounds_guard"}).output == page.string() + "\n");
    const std::string first = read_file(page);
    CHECK(first.find("src=") == std::string::npos);
    CHECK(user.cudalab({"view", "bounds_guard"}).status == 0);
    CHECK(read_file(page) == first);

    replace_file(page, "My notes");
    const Finished refused = user.cudalab({"view", "bounds_guard"});
    CHECK(refused.status == 2);
    CHECK_THAT(refused.errors, ContainsSubstring("is not one of view's pages"));
    CHECK(read_file(page) == "My notes");
}

TEST_CASE("view names what is wrong with its arguments") {
    const UserSession user;
    replace_file(user.home / "mine.cu", "int main() {}\n");
    const auto check_refused = [&](const std::vector<std::string>& words, const char* reason) {
        const Finished finished = user.cudalab(words);
        CHECK(finished.status == 2);
        CHECK_THAT(finished.errors, ContainsSubstring(reason));
    };
    check_refused({"view", "sqares"}, "Did you mean");
    check_refused({"view", "absent.cu"}, "there is no file");
    check_refused({"view", "mine.cu", "--out", "mine.cu"}, "the place of a CUDA source");
    check_refused({"view", "mine.cu", "--out", "."}, "is a folder");
    check_refused({"view", "squares", "--", "7"}, "for a whole program");
    CHECK(read_file(user.home / "mine.cu") == "int main() {}\n");
}

TEST_CASE("an answer that is a folder can be drawn") {
    const fs::path folder = catalogue().exercise("game_of_life").solution;
    CHECK_THAT(page_from(UserSession(), {"game_of_life", "--file", folder}),
               ContainsSubstring(R"("kernel":"next_generation")"));
}

TEST_CASE("code that does not compile gets its error, and no page") {
    const UserSession user;
    replace_file(user.home / "mine.cu", "int main() { return missing; }\n");
    const Finished finished = user.cudalab({"view", "mine.cu"});
    CHECK(finished.status == 1);
    CHECK_THAT(finished.errors, ContainsSubstring("missing"));
    CHECK(!fs::exists(user.home / "mine.html"));
}

TEST_CASE("nothing is recorded unless a page is wanted") {
    const Exercise& exercise = catalogue().exercise("bounds_guard");
    const Checker checker(installation(), Devices::cpu);
    const auto recordings = [&](bool draws) {
        return std::ranges::count_if(
            checker.check(exercise, exercise.starter, {.draws = draws}).tests,
            [](const TestOutcome& test) { return !test.result.recording.accesses.empty(); });
    };
    CHECK(recordings(false) == 0);
    CHECK(recordings(true) == 1);
}
