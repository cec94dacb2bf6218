// One input gives one result, whatever the cache holds and whatever is wrong with the machine.
#include <fmt/format.h>

#include "cli/session.hpp"

using namespace cudalab;
using namespace cudalab::testing;

TEST_CASE_METHOD(UserSession, "run notices every change to what it is built from") {
    const auto define = [&](const std::string& header, int value) {
        replace_file(home / header,
                     fmt::format("const int {} = {};\n", fs::path(header).stem().string(), value));
    };
    const auto archive = [&](int value) {
        replace_file(home / "g.cpp", fmt::format("int g() {{ return {}; }}\n", value));
        REQUIRE(run({{"sh", "-c", "g++ -fPIC -c g.cpp && ar rc lib/libg.a g.o"}, home}).status ==
                0);
    };
    const std::vector<std::string> headers{"system/a.h",   "separate/b.h",  "cpath/sub/c.h",
                                           "appended/d.h", "prepended/e.h", "forced/f.h"};
    for (const std::string& header : headers) define(header, 1);
    fs::create_directory(home / "lib");
    archive(1);
    replace_file(home / "flags", "-optf 'more flags'\n");
    replace_file(home / "more flags", "-L\"lib\"\n-lg");
    replace_file(home / "sum.cu", R"(#include <cstdio>
#include <a.h>
#include <b.h>
#include <sub/c.h>
#include <d.h>
#include <e.h>
int g();
int main() { std::printf("%d", a + b + c + d + e + f + g()); }
)");
    const auto sum = [&] {
        const Finished finished =
            cudalab({"run", "sum.cu", "--nvcc=-isystem", "--nvcc=system", "--nvcc=-I",
                     "--nvcc=" + (home / "separate").string(), "--nvcc=-include",
                     "--nvcc=forced/f.h", "--nvcc=--options-file=flags"},
                    {{"CPATH", (home / "later:cpath").string()},
                     {"NVCC_APPEND_FLAGS", "-Iappended"},
                     {"NVCC_PREPEND_FLAGS", "-isystem " + (home / "prepended").string()},
                     {"XDG_CACHE_HOME", home / "cache"}});
        INFO(finished.errors);
        REQUIRE(finished.status == 0);
        return std::stoi(finished.output);
    };
    // Each compile names its own scratch folder in the library, and so makes a new file.
    const auto cached = [&] {
        return std::set<fs::path>(fs::directory_iterator(home / "cache/cudalab/compiled"), {});
    };
    int expected = 7;
    CHECK(sum() == expected);
    const std::set<fs::path> first = cached();
    CHECK(sum() == expected);
    CHECK(cached() == first);

    for (const std::string& header : headers) {
        INFO(header);
        define(header, 2);
        CHECK(sum() == ++expected);
    }
    archive(2);
    CHECK(sum() == ++expected);
    define("later/sub/c.h", 3);
    CHECK(sum() == ++expected);
}

TEST_CASE_METHOD(UserSession, "a damaged or unusable cache changes no verdict") {
    const auto check = [&](const fs::path& cache) {
        const Finished finished = cudalab({"check", "squares", "--answers", "solutions", "--json"},
                                          {{"XDG_CACHE_HOME", cache}});
        CHECK(finished.status == 0);
        return finished.output;
    };
    const std::string first = check(home / "cache");
    for (const fs::path& file : fs::directory_iterator(home / "cache/cudalab/compiled")) {
        if (file.extension() == ".so") fs::resize_file(file, fs::file_size(file) / 2);
    }
    CHECK(check(home / "cache") == first);
    replace_file(home / "no folder", "");
    CHECK(check(home / "no folder") == first);
}

TEST_CASE_METHOD(UserSession, "a result that cannot be written is the machine's fault") {
    const auto status_of = [&](const std::string& script) {
        return run({{"bash", "-c", script, program_path()}, home}).status;
    };
    const std::string check = R"("$0" check squares --answers solutions --device cpu)";
    for (const char* ending : {" >/dev/full", " --json >/dev/full", " >&-"}) {
        INFO(ending);
        CHECK(status_of(check + ending) == 3);
    }
    CHECK(status_of("exec > >(true); wait $!; " + check) == 3);
    CHECK(status_of(R"("$0" --version >/dev/full)") == 3);
    replace_file(home / "hello.cu", "#include <cstdio>\nint main() { std::puts(\"Hello\"); }\n");
    const std::string hello = R"("$0" run hello.cu --device cpu)";
    CHECK(status_of("exec > >(true); wait $!; " + hello) == 3);
    CHECK(status_of(hello + " >/dev/full") == 3);
    CHECK(status_of(hello + " >&-") == 3);
    // A limit on the size of files stands in for a full disk.
    CHECK(status_of("ulimit -f 100; XDG_CACHE_HOME=$PWD/cache " + check) == 3);
}
