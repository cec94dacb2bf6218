// What a lesson shows must be what really happens, and its links must lead somewhere.
// The failure messages that it quotes are checked along with the wrong answers that earn them.
#include <set>
#include <sstream>

#include "support/programs.hpp"
#include "toolchain/pattern.hpp"

using namespace cudalab;
using namespace cudalab::testing;

namespace {

std::multiset<std::string> lines_in(const std::string& text) {
    std::multiset<std::string> lines;
    std::istringstream stream(text);
    for (std::string line; std::getline(stream, line);) lines.insert(line);
    return lines;
}

void check_examples_in(const fs::path& page, const std::string& device) {
    const std::string text = read_file(page);
    const std::string opening = "\n<!-- example";
    for (std::size_t mark = text.find(opening); mark != std::string::npos;
         mark = text.find(opening, mark + 1)) {
        INFO(page << ", line " << std::count(text.data(), &text[mark], '\n') + 2);
        const ProgramRun run = run_text(fenced_block(text, mark, "cuda"), device);
        const std::string shown = fenced_block(text, mark, "text");
        INFO(run.errors);
        const std::string build_error = run.report["build_error"];
        INFO(build_error);
        CHECK(build_error.empty());
        if (text.find(opening + ": in any order", mark) == mark) {
            CHECK(lines_in(run.output) == lines_in(shown));
        } else if (text.find(opening + ": CUDA 13", mark) == mark && cuda_major() != 13) {
            // The lesson's text says how they differ.
            CHECK(single_spaced(run.output) == single_spaced(with_this_toolkits_refusal(shown)));
        } else {
            CHECK(run.output == shown);
        }
    }
}

void check_examples(const std::string& device) {
    for (const fs::path& lab : fs::directory_iterator(installation().labs())) {
        if (!fs::exists(lab / "lab.toml")) continue;
        DYNAMIC_SECTION(lab.filename().string()) {
            REQUIRE(read_file(lab / "README.md").find("\n<!-- example") != std::string::npos);
            check_examples_in(lab / "README.md", device);
        }
    }
}

}  // namespace

TEST_CASE("worked examples print what the lessons say, on the simulator", "[lessons][cpu]") {
    check_examples("cpu");
}

TEST_CASE("worked examples print what the lessons say, on a GPU", "[lessons][gpu]") {
    check_examples("gpu");
}

TEST_CASE("each lesson sets its exercises, and links to their files", "[links]") {
    for (const Exercise& exercise : catalogue().exercises()) {
        const std::string lesson = read_file(exercise.lesson);
        for (const fs::path& file :
             {exercise.starter, exercise.solution,
              exercise.lesson.parent_path() / "tests" / (exercise.name + ".cpp")}) {
            CHECK_THAT(
                lesson,
                ContainsSubstring(
                    "(" + file.lexically_relative(exercise.lesson.parent_path()).string() + ")"));
        }
    }
}

TEST_CASE("every link in the lessons and the manual leads to a file", "[links]") {
    std::set<fs::path> pages(fs::directory_iterator(installation().checkout() / "docs"), {});
    pages.insert(installation().checkout() / "README.md");
    for (const Exercise& exercise : catalogue().exercises()) pages.insert(exercise.lesson);

    constexpr Pattern link(R"(\]\(([\w./-]+)[#)])");
    for (const fs::path& page : pages) {
        if (page.extension() != ".md") continue;
        const std::string text = read_file(page);
        for (const Pattern::Match& match : link.all_in(text)) {
            INFO(page << " links to " << match[1]);
            CHECK(fs::exists(page.parent_path() / match[1]));
        }
    }
}

TEST_CASE("each symptom leads to an exercise of the lesson that it links to", "[links]") {
    const std::string text = read_file(installation().checkout() / "docs/impossible.md");
    constexpr Pattern link(R"(\[`(\w+)`\]\(\.\./labs/([\w-]+)/)");
    const std::vector<Pattern::Match> links = link.all_in(text);
    CHECK(!links.empty());
    for (const Pattern::Match& match : links)
        CHECK(catalogue().exercise(std::string(match[1])).lab == match[2]);
}
