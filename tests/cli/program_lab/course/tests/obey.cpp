// A test whose name starts with "passes" must pass. Any other must have its name in its message.
#include <labkit/labkit.hpp>
#include <labkit/programs/program.hpp>

using namespace labkit;

namespace {

ProgramRun obey(std::vector<std::string> orders) {
    return Program().run({.arguments = std::move(orders)});
}

ProgramRun obey_and_exit(std::vector<std::string> orders) {
    return Program().with({.may_exit = true}).run({.arguments = std::move(orders)});
}

}  // namespace

TEST_CASE("passes with arguments, stdin, input files and given files", "[points=1]") {
    const ProgramRun run = Program().run({.arguments = {"print", "a $b `c`  ", "show", "-", "show",
                                                        "in/x", "show", "data/given.txt"},
                                          .input = "typed\n",
                                          .files = {{"in/x", "supplied\r\n"}}});
    REQUIRE_THAT(run, Prints("a $b `c`\ntyped\nsupplied\n" + given_file("data/given.txt")));
}

TEST_CASE("passes with a new folder for each run") {
    const ProgramRun run = obey({"folder", "out", "write", "out/x", "write", "data/given.txt"});
    REQUIRE_THAT(obey({"show", "out/x", "show", "data/given.txt"}), Prints("given"));
    REQUIRE_THAT(run.file("out/x"), HasText("never closed"));
}

TEST_CASE("passes with the statuses that it expects") {
    for (const int status : {3, 139, 255})
        REQUIRE_THAT(obey_and_exit({"return", show(status)}), ExitsWith(status));
    REQUIRE_THAT(obey_and_exit({"complain", "no", "return", "1"}), ExitsWithAnError());
}

TEST_CASE("passes with numbers that are near enough") {
    REQUIRE_THAT(obey({"print", "x1 =   1.001e2, -0.5"}),
                 Prints("x1 = 100, -0.50").within({.relative = 0.01}));
}

TEST_CASE("passes with exact budgets") {
    const ProgramRun run = obey({"count", "4"});
    REQUIRE_THAT(run.file("counts"), HasValues<int>({1, 2, 3}).after(bytes_of<int>({0})));
    REQUIRE_THAT(run.file("counts"), ComesFromKernels());
    REQUIRE_THAT(run, UploadsAtMost(16) && DownloadsAtMost(16) && LaunchesAtMost(1));
}

TEST_CASE("Line 1 of the output is wrong at column 1") {
    REQUIRE_THAT(obey({"print", "b", "print", "a"}), Prints("a\nb"));
}

TEST_CASE("has 1 line, but should have 2") {
    REQUIRE_THAT(obey({"print", "a"}), Prints("a\nb"));
}

TEST_CASE("The first extra one is") {
    REQUIRE_THAT(obey({"print", "a", "print", "b"}), Prints("a"));
}

TEST_CASE("is wrong at column 5") {
    REQUIRE_THAT(obey({"print", "x = 102"}), Prints("x = 100").within({.relative = 0.01}));
}

TEST_CASE("did not write absent") {
    REQUIRE_THAT(obey({}).file("absent"), HasText(""));
}

TEST_CASE("must be a plain file") {
    REQUIRE_THAT(obey({"folder", "out"}).file("out"), HasText(""));
}

TEST_CASE("Value 3 of counts is 0") {
    REQUIRE_THAT(obey({"count", "3"}).file("counts"), HasValues<int>({0, 1, 2, 3}));
}

TEST_CASE("There are 16 bytes in counts") {
    REQUIRE_THAT(obey({"count", "4"}).file("counts"), HasValues<int>({0, 1, 2}));
}

TEST_CASE("must be done by a kernel") {
    REQUIRE_THAT(obey({"count", "4", "print", "a"}).printed(), ComesFromKernels());
}

TEST_CASE("copies 32 bytes to the device") {
    REQUIRE_THAT(obey({"count", "4", "count", "4"}), UploadsAtMost(31));
}

TEST_CASE("copies 16 bytes to the host") {
    REQUIRE_THAT(obey({"count", "4"}), DownloadsAtMost(15));
}

TEST_CASE("launches 2 kernels") {
    REQUIRE_THAT(obey({"count", "4", "count", "4"}), LaunchesAtMost(1));
}

TEST_CASE("wrote data[4]") {
    obey({"count", "5"});
}

TEST_CASE("so the status should be 0") {
    obey({"return", "2"});
}

TEST_CASE("The status should be 3") {
    REQUIRE_THAT(obey_and_exit({"return", "2"}), ExitsWith(3));
}

TEST_CASE("should also say on stderr") {
    REQUIRE_THAT(obey_and_exit({"return", "2"}), ExitsWithAnError());
}

TEST_CASE("that all went well") {
    REQUIRE_THAT(obey_and_exit({"complain", "no"}), ExitsWithAnError());
}

TEST_CASE("crashed with an abort") {
    REQUIRE_THAT(obey_and_exit({"complain", "no", "abort", ""}), ExitsWithAnError());
}

TEST_CASE("could not hand over its findings") {
    obey({"vanish", ""});
}
