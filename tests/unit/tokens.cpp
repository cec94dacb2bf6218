#include "toolchain/tokens.hpp"

#include "support/support.hpp"

using namespace cudalab;

TEST_CASE("comments and literals of every form are blanked, and lines stay in place") {
    for (const std::string prose : {"// it's", "/* \" \n */", "/*/ */", R"("a\"//")", R"('\'')",
                                    "'\"'", R"--(R"(a"b)")--", "u8R\"x(\n)\" */ )x\""}) {
        std::string blank = prose;
        std::ranges::replace_if(blank, [](char c) { return c != '\n'; }, ' ');
        CHECK(code_only("a " + prose + "\nb") == "a " + blank + "\nb");
    }
    CHECK(code_only("1'000 + FOUR\"(\" + L'{';") == "1'000 + FOUR    + L   ;");
    CHECK(code_only("a \"open\nb /* open") == "a      \nb        ");
    CHECK(code_only("'\\") == "  ");
}
