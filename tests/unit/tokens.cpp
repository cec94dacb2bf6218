#include "toolchain/tokens.hpp"

#include "support/support.hpp"
#include "toolchain/includes.hpp"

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

TEST_CASE("includes are found however they are spaced, but not in comments or literals") {
    std::vector<std::string> found;
    for (const auto& [name, is_quoted] : includes_in("\xEF\xBB\xBF#include \"first.h\"\r\n"
                                                     "  #  include<a//b.h>\n"
                                                     "// #include \"gone.h\"\n"
                                                     "/*\n#include \"gone.h\"\n*/\n"
                                                     "auto text = R\"(\n#include <gone>\n)\";\n"
                                                     "#include NAME\n"
                                                     "#include /* why */ \"folder\\last.h\""))
        found.push_back(fmt::format("{} {}", name, is_quoted));
    CHECK(found == std::vector<std::string>{"first.h true", "a//b.h false", "folder\\last.h true"});
}
