// Every page fits every terminal, and loses no text in doing so.
#include "support/support.hpp"
#include "watch/comparison.hpp"
#include "watch/lesson.hpp"
#include "watch/screen.hpp"

using namespace cudalab;
using namespace cudalab::report;
using namespace cudalab::testing;
using namespace cudalab::watch;

TEST_CASE("folding keeps colours and indents, and counts wide characters") {
    CHECK(folded("  one two three", 10) == Lines{"  one two", "  three"});
    CHECK(folded("\033[1mone two\033[0m!", 5) == Lines{"\033[1mone\033[0m", "\033[1mtwo\033[0m!"});
    CHECK(folded("日本語", 5) == Lines{"日本", "語"});
    CHECK(folded("a\xff\u009b\n\nb", 80) == Lines{"a??", "", "b"});
    CHECK(fitted("abcdef", 4) == "abc…");
}

TEST_CASE("a comparison levels equal lines, and marks only code that differs") {
    CHECK(side_by_side("a;\r\nb;\r\nextra;\r\nz;\r\n", "// One\n// two\na;\nc;\nz;\n", 29, {}) ==
          Lines{"Your answer   │ The reference", "              │ // One two", "a;            │ a;",
                "b;            ≠ c;", "extra;        ≠ ", "z;            │ z;"});
}

TEST_CASE("a lesson opens at the part that leads to the exercise, without its markup") {
    const LessonText lesson = lesson_text(
        "# Title\n\n**Now do `a`.**\n\n<!-- example -->\n```cuda\nx[0](**p**);\n\n```\n\n"
        "- See [the `b[0]`\n  page](b.md).\n\n| A | B |\n|---|---|\n| long | 1 |\n\n**Now do "
        "`b`.**\n",
        "b", 40, {});
    CHECK(Lines(lesson.lines.begin() + lesson.start, lesson.lines.end()) ==
          Lines{"  x[0](**p**);", "  ", "", "- See the `b[0]` page.", "", "  A     B", "  long  1",
                "", "Now do `b`.", ""});
}

TEST_CASE("every page of every lab fits the terminal") {
    State state{.verdict = Verdict{.report = std::string(300, 'x')}, .hints_shown = 3};
    for (const Exercise& exercise : catalogue().exercises())
        state.standings.push_back({&exercise, exercise.starter});
    for (std::string lab; state.current < std::ssize(state.standings); ++state.current) {
        if (std::exchange(lab, state.exercise().lab) == state.exercise().lab) continue;
        for (const Size size : {Size{80, 24}, Size{80, 999}, Size{30, 3}}) {
            for (const Page page : {Page::verdict, Page::list, Page::lesson, Page::comparison}) {
                state.page = page;
                const Lines rows = screen_of(state, size, {.colour = true}).rows;
                const std::string widest = std::ranges::max(rows, {}, columns_of);
                INFO(lab << ": " << widest);
                CHECK(std::ssize(rows) == size.rows);
                CHECK(columns_of(widest) <= size.columns);
            }
        }
    }
}

TEST_CASE("a handout has no reference to offer, and a lab need not have a lesson") {
    const ScratchFolder empty;
    Exercise exercise = catalogue().exercise("squares");
    exercise.solution = exercise.lesson = empty.path() / "absent";
    State state{.standings = {{&exercise, exercise.starter, true}},
                .verdict = Verdict{Verdict::passed}};
    const auto text_of = [&](Page page) {
        state.page = page;
        std::string text;
        for (const std::string& row : screen_of(state, {}, {}).rows) text += row;
        return text;
    };
    CHECK_THAT(text_of(Page::verdict), !ContainsSubstring("compare"));
    CHECK_THAT(text_of(Page::comparison), ContainsSubstring("without the reference"));
    CHECK_THAT(text_of(Page::lesson), ContainsSubstring("no lesson"));
}
