// An installed copy, on a machine that has neither the checkout nor the build's libraries.
#include <unistd.h>

#include "support/bare_machine.hpp"

using namespace cudalab;
using namespace cudalab::testing;

namespace {

struct Copy {
    static void must_run(std::vector<std::string> words) {
        const Finished finished = run({std::move(words)});
        INFO(finished.output << finished.errors);
        REQUIRE(finished.status == 0);
    }

    /// Runs the copy as an ordinary user, who cannot write to it. Returns what it printed.
    std::string cudalab(const std::vector<std::string>& arguments, int status = 0) const {
        std::vector<std::string> words = bare_machine(disk, "/elsewhere");
        words.insert(words.end(), {"--ro-bind", copy, "/opt/cuda lab", "--chdir", "/elsewhere/home",
                                   "--setenv", "HOME", "/elsewhere/home"});
        if (geteuid() == 0)
            words.insert(words.end(),
                         {"setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"});
        words.insert(words.end(), {"/opt/cuda lab/bin/cudalab", "--device", "cpu"});
        words.insert(words.end(), arguments.begin(), arguments.end());
        const Finished finished = run({words});
        INFO(finished.output << finished.errors);
        REQUIRE(finished.status == status);
        return finished.output + finished.errors;
    }

    void require_it_works() const {
        replace_file(home / "class/student/squares.cu",
                     read_file(catalogue().exercise("squares").solution));
        replace_file(home / "overrun.cu",
                     "__global__ void fill(int* data) { data[threadIdx.x] = 1; }\n"
                     "int main() { int* data; cudaMalloc(&data, 8); fill<<<1, 3>>>(data); }\n");
        fs::permissions(disk, fs::perms::all);
        fs::permissions(home, fs::perms::all);

        cudalab({"init", "answers"});
        CHECK(fs::exists(home / "answers/01-indexing/squares.cu"));
        CHECK_THAT(cudalab({"--workspace", "answers", "check"}, 1),
                   ContainsSubstring("/opt/cuda lab/share/cudalab/labs/01-indexing/README.md"));
        cudalab({"check", "round_trip", "--answers", "solutions"});
        CHECK_THAT(cudalab({"run", "overrun.cu"}, 1), ContainsSubstring("data[2]"));
        cudalab({"grade", "class", "--lab", "squares", "--out", "marks"});
        CHECK_THAT(read_file(home / "marks/grades.csv"), ContainsSubstring(",3,3"));
    }

    const fs::path build = fs::canonical(program_path()).parent_path().parent_path();
    ScratchFolder scratch;
    const fs::path copy = scratch.path() / "copy";
    const fs::path disk = scratch.path() / "disk";
    const fs::path home = disk / "home";
};

}  // namespace

TEST_CASE_METHOD(Copy, "no program loads a library from the current folder") {
    replace_file(home / "libstdc++.so.6", "A student could hand this in.");
    CHECK(run({{program_path(), "--version"}, home}).status == 0);
    CHECK(run({{installation().worker()}, home}).status == 2);
}

TEST_CASE_METHOD(Copy, "an installed copy works elsewhere, and builds an instructor's tests") {
    must_run({CMAKE_PROGRAM, "--install", build, "--prefix", copy});
    require_it_works();
    cudalab({"pack", "handout", "--lab", "01", "--out", "handout.zip"});
    CHECK_THAT(read_file(home / "handout.zip"),
               ContainsSubstring("cudalab/LICENSE") && ContainsSubstring("devcontainer.json"));
    cudalab({"--labs", "mine", "new", "doubles"});
    cudalab({"--labs", "mine", "check", "doubles", "--answers", "solutions"});
}

TEST_CASE_METHOD(Copy, "an archive works elsewhere, and holds no link to this machine") {
    must_run({CPACK_PROGRAM, "--config", build / "CPackConfig.cmake", "-B", scratch.path(), "-D",
              "CPACK_PACKAGE_FILE_NAME=copy"});
    must_run({"tar", "--extract", "--file", scratch.path() / "copy.tar.gz", "-C", scratch.path()});
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(copy)) {
        if (entry.is_symlink()) CHECK(!fs::read_symlink(entry).has_parent_path());
    }
    CHECK(fs::exists(copy / "share/cmake/cudalab/cudalab-config.cmake"));
    require_it_works();
}
