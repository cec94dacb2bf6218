#include <sys/stat.h>

#include "base/errors.hpp"
#include "support/support.hpp"

using namespace cudalab;

TEST_CASE("only a file is ever replaced, and no draft is left behind") {
    const ScratchFolder scratch;
    REQUIRE(mkfifo((scratch.path() / "pipe").c_str(), 0600) == 0);
    fs::create_directory(scratch.path() / "folder");
    for (const char* name : {"pipe", "folder"})
        CHECK_THROWS_AS(replace_file(scratch.path() / name, "text"), UsageError);
    CHECK(fs::is_fifo(scratch.path() / "pipe"));
    CHECK(std::distance(fs::directory_iterator(scratch.path()), {}) == 2);
}

TEST_CASE("a file can be written by its bare name") {
    const ScratchFolder scratch;
    const fs::path before = fs::current_path();
    fs::current_path(scratch.path());
    CHECK_NOTHROW(replace_file("bare", "text"));
    fs::current_path(before);
    CHECK(read_file(scratch.path() / "bare") == "text");
}
