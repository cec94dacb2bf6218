// The given half of tiny_transformer: its file of weights, its arguments, and the lesson's texts.
#include "session.hpp"

using namespace cudalab;
using namespace cudalab::testing;

TEST_CASE_METHOD(UserSession,
                 "the trained model writes what the lesson shows, and bad input is refused") {
    const Exercise& exercise = catalogue().exercise("tiny_transformer");
    const fs::path folder = workspace / exercise.lab / exercise.name;
    REQUIRE(cudalab({"list"}).status == 0);
    write_answer(exercise, read_answer(exercise, exercise.solution).texts(), folder);
    const auto run_with = [&](std::vector<std::string> arguments) {
        arguments.insert(arguments.begin(), {"run", exercise.name, "--"});
        return cudalab(arguments);
    };

    for (const Finished& ran : {run_with({"weights.bin", "Each thread ", "80"}),
                                run_with({"weights.bin", "A kernel ", "80", "7"})}) {
        CHECK(ran.status == 0);
        CHECK(ran.output.size() > 80);
        CHECK_THAT(read_file(exercise.lesson), ContainsSubstring(ran.output));
    }

    const std::string weights = read_file(exercise.starter / "weights.bin");
    CHECK(weights.size() < 1'000'000);
    const auto with_byte = [&](std::size_t at, char byte) {
        return std::string(weights).replace(at, 1, 1, byte);
    };
    for (const auto& [bytes, problem] : {
             std::pair{with_byte(0, 'X'), "it holds no weights"},
             {with_byte(4, 2), "it has format 2, and this program reads format 1"},
             {with_byte(20, 0), "sizes are not usable"},
             {weights.substr(0, 1000), "it ends too early"},
             {weights + "x", "longer than its sizes say"},
         }) {
        replace_file(folder / "bad.bin", bytes);
        CHECK_THAT(run_with({"bad.bin", "a", "1"}).errors, ContainsSubstring(problem));
    }
    CHECK_THAT(run_with({"weights.bin", "aé", "1"}).errors, ContainsSubstring("its character 2"));
    CHECK_THAT(run_with({"weights.bin", "ab", "127"}).errors, ContainsSubstring("from 0 to 126"));
}
