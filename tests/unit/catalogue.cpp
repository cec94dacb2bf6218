#include "base/errors.hpp"
#include "support/support.hpp"

using namespace cudalab;
using namespace cudalab::testing;

namespace {

const std::string good = R"(format = 1
title = "Lab"

[[exercise]]
name = "first"
title = "First"
points = 2
hints = ["a", "b"]
builds.release = ["NDEBUG", "TILE=8"]
)";

Catalogue catalogue_of(const std::string& text) {
    const ScratchFolder labs;
    replace_file(labs.path() / "07-demo/lab.toml", text);
    replace_file(labs.path() / "07-demo/first.cu", "");
    return {labs.path(), "/solutions"};
}

}  // namespace

TEST_CASE("a lab file in format 1 is read whole, with or without a BOM") {
    for (const std::string& text : {good, "\xef\xbb\xbf" + good}) {
        const Exercise exercise = catalogue_of(text).exercise("first");
        CHECK(exercise.lab == "07-demo");
        CHECK(exercise.points == 2);
        CHECK(exercise.hints == std::vector<std::string>{"a", "b"});
        CHECK(exercise.builds.at("release") == std::vector<std::string>{"NDEBUG", "TILE=8"});
        CHECK(exercise.solution == "/solutions/07-demo/first.cu");
    }
}

TEST_CASE("a lab names a card for its exercises, and each of them can name another") {
    const auto card_in = [](const std::string& text) {
        return catalogue_of(text).exercise("first").card->id;
    };
    CHECK(card_in(good) == "default");
    CHECK(card_in("card = 't4'\n" + good) == "t4");
    CHECK(card_in("card = 't4'\n" + good + "card = 'h100'\n") == "h100");
    CHECK_THROWS_WITH(card_in(good + "card = 'T5'\n"),
                      ContainsSubstring("lab.toml:10: 'card' must be one of default, t4"));
}

TEST_CASE("an exercise's folder holds the learner's files, and all the others are given") {
    const ScratchFolder labs;
    const fs::path lab = labs.path() / "07-demo";
    for (const char* name : {"mine.cu", "main.cpp", "data/in.txt", "mine.cu~", ".hidden/file"})
        replace_file(lab / "first" / name, "");
    const auto read_with = [&](const std::string& lines) {
        replace_file(lab / "lab.toml", good + lines);
        return Catalogue(labs.path(), "/solutions").exercise("first");
    };
    const Exercise exercise = read_with("program = true\nfiles = ['mine.cu']\narguments = ['1']");
    CHECK(exercise.given == std::vector<std::string>{"data/in.txt", "main.cpp"});
    CHECK(exercise.arguments == std::vector<std::string>{"1"});
    CHECK(exercise.solution == "/solutions/07-demo/first");

    for (const auto& [lines, message] : std::map<std::string, std::string>{
             {"files = []", "at least one"},
             {"files = ['../mine.cu']", "with no folder"},
             {"files = ['notes.txt']", "a source or a header"},
             {"files = ['mine.cu', 'mine.cu']", "is there twice"},
             {"files = ['other.cu']", "there is no starter first/other.cu"},
             {"arguments = ['1']", "needs program = true"}})
        CHECK_THROWS_WITH(read_with(lines), ContainsSubstring(message));
    replace_file(lab / "first/$(id).h", "");
    CHECK_THROWS_WITH(read_with("files = ['mine.cu']"), ContainsSubstring("must be named with"));
}

TEST_CASE("a mistake in a lab file is named with its line") {
    const auto refused = [](const std::string& from, const std::string& to,
                            const std::string& message) {
        CHECK_THROWS_WITH(catalogue_of(replaced(good, from, to)), ContainsSubstring(message));
    };
    refused("format = 1", "format = 2", "lab.toml:1: format 2 needs another release");
    refused("points", "ponts", "lab.toml:7: unknown key 'ponts'. Did you mean points?");
    refused("= 2", "= \"2\"", "lab.toml:7: 'points' must be a whole number");
    refused("\"b\"", "3", "lab.toml:8: expected a list of strings");
    refused("\"first\"", "\"second\"", "there is no starter second.cu");
    refused("\"first\"", "\"a b\"", "lab.toml:5: 'a b' must be lower-case");
    refused("TILE=8", "TILE=`id`", "lab.toml:9: 'TILE=`id`' must be NAME or NAME=VALUE");
    refused("\"First\"", "First", "lab.toml:6:");
}

TEST_CASE("a lab answers to its name, number, word or path") {
    const Catalogue demo = catalogue_of(good);
    for (const char* name :
         {"07-demo", "07", "7", "demo", "labs/07-demo/", "my-labs/07-demo/first.cu"}) {
        CHECK(demo.select(name).at(0)->name == "first");
    }
    CHECK_THROWS_AS(demo.select("8"), UsageError);
}
