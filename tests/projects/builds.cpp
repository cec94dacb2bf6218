// `run --build COMMAND PROGRAM`.
#include <sys/syscall.h>
#include <unistd.h>

#include "base/landlock.hpp"
#include "projects/project_session.hpp"

using namespace cudalab;
using namespace cudalab::testing;

namespace {

const std::string cmake = std::string("'") + CMAKE_COMMAND + "'";

/// As the user would, with no help from us.
void build_ordinarily(const fs::path& folder, const std::string& command) {
    const Toolchain toolchain(installation());
    const Finished finished =
        run({{"sh", "-c", command},
             folder,
             {{"PATH", toolchain.search_path()}, {"CUDA_HOME", toolchain.toolkit().folder}}});
    INFO(finished.output << finished.errors);
    REQUIRE(finished.status == 0);
}

void require_heat_is_right(const ProjectSession& session, const std::string& device) {
    const ProgramRun run =
        session.run_in("lab", {"--build", "make", "../bin/heat", "--", "out.txt"}, device);
    CHECK(run.output == "src/main.cpp: 3 steps on 8 cells\n");
    CHECK(run.report["findings"].empty());
    CHECK(run.report["devices"].back() == device);
    CHECK(read_file(session.home / "lab/out.txt") == "10 60 150 200 151 67 31 35 ");
}

}  // namespace

TEST_CASE_METHOD(ProjectSession, "a makefile's program is checked, and only its output is left") {
    copy_project("heat");
    const auto before = snapshot();
    require_heat_is_right(*this, "cpu");
    fs::remove(home / "lab/out.txt");
    CHECK(snapshot() == before);
}

TEST_CASE_METHOD(ProjectSession, "a CUDA_HOME that leads nowhere does not stop a makefile") {
    copy_project("heat");
    environment = {{"PATH", Toolchain(installation()).search_path()},
                   {"CUDA_HOME", home / "removed"}};
    require_heat_is_right(*this, "cpu");
}

TEST_CASE_METHOD(ProjectSession, "a makefile's program runs on a GPU", "[gpu]") {
    require_gpu();
    copy_project("heat");
    require_heat_is_right(*this, "gpu");
}

TEST_CASE_METHOD(ProjectSession, "an earlier build is neither used nor changed") {
    copy_project("heat");
    build_ordinarily(home / "lab", "make obj/stencil.o ../common/libio.a steps.txt");
    const auto before = snapshot();
    const ProgramRun run =
        run_in("lab", {"--build", "make DEFINES=-DBUG", "../bin/heat", "--", "/dev/null"});
    CHECK(first_finding(run) ==
          "global-out-of-bounds lab/src/stencil.cu:4 lab/src/main.cpp:17 lab/src/stencil.cu:12");
    CHECK(snapshot() == before);
}

TEST_CASE_METHOD(ProjectSession, "CMake's folder is built again, with a linked shared library") {
    copy_project("histogram");
    build_ordinarily(home, cmake + " -B build -DDEFINES=BUG -DCMAKE_CUDA_ARCHITECTURES=90");
    const auto before = snapshot();
    const ProgramRun run = run_in("build", {"--build", cmake + " --build .", "./histogram"});
    CHECK_THAT(first_finding(run), Catch::Matchers::StartsWith("global-race src/bins.cu:6"));
    CHECK(snapshot() == before);
}

TEST_CASE_METHOD(ProjectSession, "CMake finds its compilers and its card, on a GPU too", "[gpu]") {
    require_gpu();
    copy_project("histogram");
    const std::string command =
        cmake + " -B build -DCMAKE_CUDA_ARCHITECTURES=native && " + cmake + " --build build";
    const ProgramRun run = run_in(".", {"--build", command, "build/histogram"}, "gpu");
    CHECK(run.output == "9 8 13 5\n");
    CHECK(run.status == 0);
}

TEST_CASE_METHOD(ProjectSession, "a failed build shows its first error, and blames only the code") {
    replace_file(home / "src/bad (1).cpp", "\nint main() { return absent; }\nint f() { no; }\n");
    replace_file(home / "lonely.cpp", "void helper(int);\nint main() {\n    helper(1);\n}\n");
    replace_file(home / "fails.cpp", "int main() { return 7; }\n");
    replace_file(home / "Makefile", "app:\n    echo spaces\n");
    const auto expect = [&](const std::string& command, int status,
                            const std::vector<std::string>& words) {
        const ProgramRun run = run_in(".", {"--build", command, "./app"});
        CHECK(run.status == status);
        for (const std::string& part : words) CHECK_THAT(run.errors, ContainsSubstring(part));
        CHECK_THAT(run.errors, !ContainsSubstring("cudalab-source"));
    };
    expect("g++ lonely.cpp 2>/dev/null; cd src && g++ bad*.cpp", 1,
           {"src/bad (1).cpp:2", "'absent' was not declared"});
    expect("g++ lonely.cpp -o app", 1, {"lonely.cpp:3", "`helper(int)` is used, but no file"});
    expect("make", 1, {"Makefile:2: *** missing separator"});
    expect("cd src && make", 2, {"finds nothing to build"});
    expect("no-such-tool", 3, {"cannot find", "no-such-tool"});
    expect("g++ fails.cpp -o other", 2, {"did not make ./app. It made other."});
    expect("g++ fails.cpp -lcuda -o app && ./app", 1, {"the program exited with 7"});

    const ScratchFolder elsewhere;
    const std::string out = elsewhere.path() / "out";
    const std::string command =
        "mkdir " + out + " && g++ '" + home.string() + "/fails.cpp' -o " + out + "/app";
    CHECK(run_in(".", {"--build", command, out + "/app"}).report["exit_code"] == 7);
    CHECK(fs::is_empty(elsewhere.path()));

    if (syscall(landlock::create_ruleset, nullptr, 0, landlock::ask_version) < 2) return;
    expect("touch " + (elsewhere.path() / "stamp").string(), 3, {"may write nowhere else"});
    CHECK(fs::is_empty(elsewhere.path()));
}

TEST_CASE_METHOD(ProjectSession, "a build runs its own tools, and g++'s code is watched") {
    replace_file(home / "tool.cpp", R"(#include <atomic>
#include <cstdio>
int main() { std::atomic<int> count{3}; std::printf("%d\n", ++count); })");
    replace_file(home / "main.cpp", R"(#include <cuda_runtime.h>
int main() {
    int values[
#include "count.h"
    ];
    int* unwritten;
    cudaMalloc(&unwritten, sizeof values);
    cudaMemcpy(values, unwritten, sizeof values, cudaMemcpyDeviceToHost);
    cudaFree(unwritten);
    return values[3] == 7;
})");
    const ProgramRun run = run_in(
        ".", {"--build", "g++ tool.cpp -o tool && ./tool > count.h && g++ -O2 main.cpp -lcudart",
              "a.out"});
    CHECK_THAT(first_finding(run),
               Catch::Matchers::StartsWith("unwritten-result") && ContainsSubstring("main.cpp:10"));
}

TEST_CASE_METHOD(ProjectSession, "a program is checked even if the build's own test of it fails") {
    replace_file(home / "main.cu",
                 "#include <cstdio>\nint main() { puts(cudaFree(0) ? \"no\" : \"PASS\"); }");
    const ProgramRun run =
        run_in(".", {"--build", "nvcc main.cu -o app && ./app | grep -q NEVER", "app"});
    CHECK(run.status == 0);
    CHECK(run.output == "PASS\n");
}
