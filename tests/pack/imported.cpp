// Assignments that a course already has: see docs/existing-assignments.md.
#include "course/cases.hpp"
#include "pack/course.hpp"

using namespace cudalab;
using namespace cudalab::testing;

namespace {

struct Importer : Course {
    Finished shell(const std::string& script) const {
        return run({{"bash", "-ec", script},
                    home,
                    {{"PATH", Toolchain(installation()).search_path()},
                     {"CUDALAB_LABS", home / "course/labs"},
                     {"CUDALAB_WORKSPACE", workspace}}});
    }

    Finished import(std::vector<std::string> arguments) const {
        arguments.insert(arguments.begin(), {"--labs", "labs", "new", "total", "--import", "old/hw",
                                             "--starter", "kernel.cu", "--solution", "answer.cu"});
        return cudalab(arguments);
    }

    /// The tests of one answer, by their names.
    std::map<std::string, nlohmann::json> tests_of(const std::string& kernel) const {
        replace_file(home / "mine/total/kernel.cu", kernel);
        const auto results = exercises({"--labs", "labs", "check", "total", "--answers", "mine"});
        std::map<std::string, nlohmann::json> tests;
        for (const nlohmann::json& test : results.at(0).at("tests")) tests[test["name"]] = test;
        return tests;
    }

    /// Its library lies outside its folder, and it reads stdin and prints.
    void write_old_course() const {
        replace_file(home / "old/lib/io.h", "int read_number();\n");
        replace_file(home / "old/lib/io.cpp",
                     "#include <stdio.h>\n#include \"io.h\"\n"
                     "int read_number() { int n = 0; return scanf(\"%d\", &n) == 1 ? n : 0; }\n");
        replace_file(home / "old/hw/Makefile",
                     "app: main.o libio.a\n\t@nvcc main.o -L. -lio -lm -o $@\n"
                     "main.o: main.cu\n\tnvcc -O3 -I ../lib \\\n -D SCALE=3 -c $<\n"
                     "libio.a:\n\tg++ -c ../lib/io.cpp && ar rcs $@ io.o\n");
        replace_file(home / "old/hw/main.cu", R"(#include <io.h>
#include <stdio.h>
#include <time.h>
#include "kernel.cu"
int main(int argc, char** argv) {
    const int n = read_number();
    if (n < 0) return 3;
    const float result = total(n) / 7.0F;
    printf("Elapsed %ld\nresult: %f\n", clock(), result);
    if (argc == 1) return 0;
    FILE* file = fopen(argv[1], "wb");
    fputs("F\n", file);
    fwrite(&result, sizeof result, 1, file);
})");
        replace_file(home / "old/hw/kernel.cu", "int total(int n) { return -1; }\n");
        replace_file(home / "old/hw/answer.cu", right_total);
        replace_file(home / "old/hw/notes.txt", "SECRET_ANSWER\n");
        for (const auto& [n, result] : {std::pair{"0", "0.0"}, {"2", "0.8571"}, {"10", "4.2857"}}) {
            replace_file(home / "old/hw/t" / (std::string(n) + ".in"), n);
            replace_file(home / "old/hw/t" / (std::string(n) + ".out"),
                         std::string("Elapsed 1\r\nresult: ") + result + "\r\n");
        }
    }

    static constexpr const char* right_total = R"(__managed__ int sum;
__global__ void count() { atomicAdd(&sum, SCALE); }
int total(int n) {
    if (n == 0) return 0;
    count<<<1, n>>>();
    cudaDeviceSynchronize();
    return sum;
}
)";
    const fs::path lab = home / "labs/course";
    const fs::path cases = lab / "tests/total.cases.toml";
};

}  // namespace

TEST_CASE_METHOD(Importer, "the manual's walk takes an assignment from its Makefile to marks") {
    const std::string page = read_file(installation().manual() / "existing-assignments.md");
    const auto block = [&](const char* heading, const char* language) {
        return fenced_block(page, page.find(heading), language);
    };
    const auto follow = [&](const std::string& script) {
        const Finished finished = shell(script);
        INFO(finished.output << finished.errors);
        REQUIRE(finished.status == 0);
        return finished.output;
    };
    fs::create_directory_symlink(installation().labs() / "template", home / "labs/template");
    replace_file(home / "cudalab", "exec '" + program_path().string() + "' --device cpu \"$@\"\n");
    fs::permissions(home / "cudalab", fs::perms::owner_all);

    follow(block("### 1.", "sh"));
    replace_file(home / "mp1.toml", block("### 3.", "toml"));
    // This one has every case, and the next goes over it.
    follow(block("### 3.", "sh"));
    replace_file(home / "course/labs/mp1/tests/vector_add.cases.toml", block("### 2.", "toml"));
    follow(block("### 3.", "sh"));
    const std::string hidden = read_file(home / "labs/template/mp1/data/3/input0.raw");
    for (const fs::path& file :
         fs::recursive_directory_iterator(home / "mp1-handout/course-labs")) {
        if (!fs::is_regular_file(file)) continue;
        CHECK_THAT(read_file(file), !ContainsSubstring(hidden) && !ContainsSubstring("<<<"));
    }

    follow(block("### 4.", "sh"));
    const auto marks = [&] {
        std::map<std::string, double> scores;
        const auto results = nlohmann::json::parse(read_file(home / "mp1-marks/results.json"));
        for (const nlohmann::json& each : results["students"])
            scores[each["student"]] = each["score"];
        return scores;
    };
    using Marks = std::map<std::string, double>;
    CHECK(marks() == Marks{{"right", 20}, {"one-block", 10}, {"no-guard", 6}});
    for (const fs::path& feedback : fs::directory_iterator(home / "mp1-marks/feedback"))
        CHECK_THAT(read_file(feedback), !ContainsSubstring("data/3"));

    const std::string student = follow(R"(unset CUDALAB_LABS CUDALAB_WORKSPACE; cd mp1-handout
./cudalab list; cp ../class/no-guard/template.cu my-labs/mp1/vector_add; ls my-labs/mp1/vector_add/*
./cudalab --device cpu check vector_add || true
printf 'break 5\nrun\nprint n + 41\nquit\n' | ./cudalab debug vector_add)");
    CHECK_THAT(single_spaced(student),
               ContainsSubstring("2 of 3 tests fail") && ContainsSubstring("template.cu:5") &&
                   ContainsSubstring("data: 0 1 2 my-labs") && ContainsSubstring("Makefile") &&
                   ContainsSubstring("= 42"));

    // A change to the data alone is tested again.
    for (const char* name : {"input0.raw", "input1.raw", "output.raw"}) {
        const fs::path data = home / "course/labs/mp1/tests/vector_add/data";
        replace_file(data / "3" / name, read_file(data / "1" / name));
    }
    follow(
        "rm -r class/no-guard class/right; ./cudalab grade class --assignment mp1.toml --out "
        "mp1-marks");
    CHECK(marks().at("one-block") == 20);
}

TEST_CASE_METHOD(Importer, "cases compare stdout or binary files, and need a kernel") {
    write_old_course();
    const Finished imported =
        import({"--run", "./app < t/{case}.in > out.txt", "--expected", "t/{case}.out"});
    INFO(imported.errors);
    REQUIRE(imported.status == 0);
    CHECK_THAT(imported.output, !ContainsSubstring("notes") && !ContainsSubstring("Makefile"));
    CHECK_THAT(read_file(lab / "lab.toml"),
               ContainsSubstring(R"(sources = ["main.cu", "lib/io.cpp"])") &&
                   ContainsSubstring(R"(nvcc_flags = ["-Ilib", "-DSCALE=3"])"));
    CHECK_THAT(imported.output, ContainsSubstring("left out:\n  -O3\n"));
    CHECK(!fs::exists(home / "old/hw/main.o"));

    const float near = 4.2857F;
    replace_file(lab / "tests/total/near.bin",
                 "F\n" + std::string(reinterpret_cast<const char*>(&near), sizeof near));
    replace_file(lab / "tests/total/t/bad.in", "-1");
    replace_file(lab / "tests/total/t/bad.out", "");
    const std::string binary =
        "stdin = 't/10.in'\narguments = ['out/a.bin']\noutput = 'out/a.bin'\n"
        "expected = 'near.bin'\nvalues = 'float32'\nheader_lines = 1\nignore_lines_with = []\n";
    replace_file(cases, replaced(read_file(cases), "# ignore_lines_with = [\"Time\"]",
                                 "ignore_lines_with = ['Elapsed']") +
                            "[[case]]\nname = 'bad'\nexit_status = 3\n" +
                            "[[case]]\nname = 'near'\n" + binary +
                            "[[case]]\nname = 'tight'\ntolerance.absolute = 1e-7\n" + binary +
                            "[[case]]\nname = 10\ntitle = 'few calls'\nlimits.cuda_calls = 1\n");

    auto tests = tests_of(right_total);
    for (const char* name : {"case 0", "case 2", "case 10", "case bad", "case near"}) {
        INFO(tests[name]);
        CHECK(tests[name]["status"] == "passed");
    }
    CHECK_THAT(tests["case tight"].dump(), ContainsSubstring("Value 0 of out/a.bin is 4.28571"));
    CHECK(tests["few calls"]["status"] != "passed");

    tests = tests_of("int total(int n) { return n == 2 ? 5 : SCALE * n; }\n");
    CHECK_THAT(tests["case 2"].dump(), ContainsSubstring("Line 1 of the output is wrong"));
    for (const char* name : {"case 0", "case 10", "case near"})
        CHECK_THAT(tests[name].dump(), ContainsSubstring("must be done by a kernel"));

    // Its kernel is wrong for every case but the empty one, which needs none.
    tests = tests_of(replaced(right_total, "<<<1, n>>>", "<<<1, 1>>>"));
    CHECK(tests["case 10"]["status"] == "failed");
    CHECK(tests["case 0"]["status"] == "passed");

    REQUIRE(cudalab({"--labs", "labs", "new", "again", "--from", "total"}).status == 0);
    CHECK(read_cases(lab / "tests/again.cases.toml").size() == 7);
}

TEST_CASE_METHOD(Importer, "a mistake in an import or a cases file is named") {
    write_old_course();
    const auto check_refused = [&](const char* command, const char* expected, const char* words) {
        const Finished finished = import({"--run", command, "--expected", expected});
        CHECK(finished.status == 2);
        CHECK_THAT(finished.errors, ContainsSubstring(words));
        CHECK(!fs::exists(lab));
    };
    check_refused("./app", "t/0.out", "must have {case}");
    check_refused("./app", "t/{case}.txt", "no file in");
    check_refused("./app -e t/{case}.out", "t/{case}.out", "t/0.out is the expected output");
    check_refused("./app < t/{case}.txt", "t/{case}.out", "case 0 needs the file");
    check_refused("./app | sort", "t/{case}.out", "must be one command");
    check_refused("./other", "t/{case}.out", "does not compile ./other");
    for (const auto& [rule, words] : {std::pair{"main.cu -lwb", "links -lwb"},
                                      {"main.cu answer.cu", "students build"},
                                      {R"(main.cu -DTAG=\"bin\")", "The quotes in its value"},
                                      {"main.cu '-DA=`id`'", "cannot have the flag"}}) {
        replace_file(home / "old/hw/Makefile", std::string("all:\n\tnvcc -o app ") + rule + "\n");
        check_refused("./app", "t/{case}.out", words);
    }

    for (const auto& [keys, words] :
         {std::pair{"tolerance = 0.1", ":5: 'tolerance' must be a table"},
          {"tolerance.relative = 5", "from 0 to 0.5"},
          {"hiden = true", "Did you mean hidden?"},
          {"points = 1.5", "whole number"},
          {"stdin = '../lib/io.h'", "no .. in it"},
          {"header_bytes = 4", "name its 'values'"},
          {"[[case]]\nname = '2'", "is there twice"}}) {
        replace_file(
            cases,
            std::string("format = 1\nexpected = 't/{case}.out'\n[[case]]\nname = 2\n") + keys);
        CHECK_THROWS_WITH(read_cases(cases, home / "old/hw"), ContainsSubstring(words));
    }
    replace_file(cases,
                 "format = 1\nexpected = 't/2.out'\narguments = ['-i=t/2.in,t/0.in', 't']\n"
                 "[[case]]\nname = 2\n");
    CHECK(read_cases(cases, home / "old/hw").at(0).inputs ==
          std::set<std::string>{"t/0.in", "t/2.in"});
}
