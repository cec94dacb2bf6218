#include "workbook/source_text.hpp"

#include "support/support.hpp"
#include "workbook/damage.hpp"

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

TEST_CASE("damage is done to code, one place at a time") {
    const std::vector<Damage> copies = damaged_copies(R"(#include <cstdio>
template <typename T> void f() {  // i < n
    k<<<1, 1 << 2>>>(static_cast<unsigned int*>(p), "a.x < b");
    if (i<n && j <= m && k < blockDim.x) __syncthreads();  // why
})");
    const std::string line = " in: if (i<n && j <= m && k < blockDim.x) __syncthreads();";
    REQUIRE(copies.size() == 5);
    CHECK(copies[0].name == "no __syncthreads" + line);
    CHECK(copies[1].name == "<= for <" + line);
    CHECK(copies[2].name == "<= for <" + line + " (2)");
    CHECK_THAT(copies[2].text, testing::ContainsSubstring("(i<n && j <= m && k <= blockDim.x)"));
    CHECK_THAT(copies[3].text, testing::ContainsSubstring("k < gridDim.x)"));
    CHECK_THAT(copies[4].text, testing::ContainsSubstring("k < blockDim.y)"));
}
