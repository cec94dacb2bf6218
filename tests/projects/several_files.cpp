// `run A.cu B.cpp`.
#include "projects/project_session.hpp"

using namespace cudalab;
using namespace cudalab::testing;

namespace {

const std::vector<std::string> linking_files{"main.cu", "left/part.cu", "right/part.cu",
                                             "host.cpp"};
constexpr const char* linking_output =
    "tickets 0 1 2\ntotals 200 144 324 72\nlaunches 1, sum 72\nsecrets 11 -20\n";

std::vector<std::string> linking_with(const std::string& argument) {
    std::vector<std::string> words = linking_files;
    words.insert(words.end(), {"shapes.cuh", "--", argument});
    return words;
}

}  // namespace

TEST_CASE_METHOD(ProjectSession, "device code is linked across files, and findings name theirs") {
    copy_project("linking");
    const ProgramRun right = run_in(".", linking_files);
    CHECK(right.output == linking_output);
    CHECK(right.report["findings"].empty());
    CHECK(right.status == 0);
    CHECK(right.report["launches"].back()["kernel"] == "reveal");

    CHECK(first_finding(run_in(".", linking_with("device.cu"))) ==
          "global-out-of-bounds left/part.cu:19 main.cu:27 main.cu:30");
    CHECK(first_finding(run_in(".", linking_with("host"))) == "copy-size host.cpp:15 main.cu:27");
}

TEST_CASE_METHOD(ProjectSession, "host code that uses a thread's variable is told so") {
    replace_file(home / "main.cu", "int main() { return blockIdx.x; }\n");
    replace_file(home / "other.cu", "int one() { return 1; }\n");
    for (const ProgramRun& run : {run_in(".", {"main.cu"}), run_in(".", {"main.cu", "other.cu"}),
                                  run_in(".", {"--build", "nvcc main.cu -o main", "./main"})}) {
        CHECK_THAT(run.errors, ContainsSubstring("Host code uses `blockIdx`"));
        CHECK(run.status == 1);
    }
}

TEST_CASE_METHOD(ProjectSession, "several files run on a GPU", "[gpu]") {
    require_gpu();
    copy_project("linking");
    const ProgramRun run = run_in(".", linking_files, "gpu");
    CHECK(run.output == linking_output);
    CHECK(run.report["devices"] == nlohmann::json{"cpu", "gpu"});
}

TEST_CASE_METHOD(ProjectSession, "a second file is built, refused, or named as an argument") {
    replace_file(home / "main.c",
                 "#include <stdio.h>\n#include \"inner.c\"\nint two(void);\n"
                 "int main(int argc, char** argv) {\n"
                 "    printf(\"%d %s\", one() + two(), argv[argc - 1]);\n}\n");
    replace_file(home / "inner.c", "int one(void) { return 1; }\n");
    replace_file(home / "it's $two.c", "int two(void) { int new = 2; return new; }\n");
    replace_file(home / "data.txt", "");
    const ProgramRun all = run_in(".", {"main.c", "inner.c", "--nvcc=it's $two.c", "data.txt"});
    CHECK(all.output == "3 data.txt");
    CHECK_THAT(all.errors, ContainsSubstring("data.txt is not a source file"));

    replace_file(home / "again.c", "\nint one(void) { return 1; }\n");
    const ProgramRun twice = run_in(".", {"main.c", "again.c"});
    CHECK(twice.status == 1);
    CHECK_THAT(twice.errors, ContainsSubstring("again.c:2") &&
                                 ContainsSubstring("`one` is defined in more than one file"));

    replace_file(home / "given.c",
                 "int count = 2;\nint* where(void) { return &count; }\nint two(void) { return "
                 "*where(); }\n");
    REQUIRE(run({{"sh", "-c", "gcc -c -fPIC given.c && gcc -c -fno-pic given.c -o fixed.o"},
                 home,
                 {{"PATH", Toolchain(installation()).search_path()}}})
                .status == 0);
    CHECK(run_in(".", {"main.c", "given.o", "--", "x"}).output == "3 x");
    const ProgramRun fixed = run_in(".", {"main.c", "fixed.o"});
    CHECK(fixed.status == 3);
    CHECK_THAT(fixed.errors, ContainsSubstring("fixed.o came ready-made"));

    fs::copy_file(installation().wrapper_hook(), home / "app");
    for (const auto& [words, message] : std::map<std::vector<std::string>, std::string>{
             {{"main.c", "absent.cu"}, "there is no file \"absent.cu\""},
             {{"./app"}, "run --build make ./app"},
             {{"--build", "true", "./app"}, "did not compile ./app"},
             {{"--build", "true", "./other"}, "did not make ./other"},
             {{"--build", "make", "main.c"}, "name the program that the command makes"},
             {{"--build", "make", "./app", "main.c"}, "--build takes no files"},
             {{"."}, "--build make ./app"}}) {
        const ProgramRun refused = run_in(".", words);
        CHECK(refused.status == 2);
        CHECK_THAT(refused.errors, ContainsSubstring(message));
    }
}
