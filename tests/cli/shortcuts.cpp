// What is kept from one check for the next saves work, and never changes a verdict.
#include "cli/session.hpp"

using namespace cudalab;
using namespace cudalab::testing;

namespace {

struct Editing : UserSession {
    Editing() {
        replace_file(home / "bin/nvcc", "#!/bin/sh\necho \"$@\" >>'" + calls.string() +
                                            "'\nexec '" + real.path().string() + "' \"$@\"\n");
        fs::permissions(home / "bin/nvcc", fs::perms::owner_all);
    }

    nlohmann::json check(const std::string& name, const std::string& text,
                         const char* cache = "cache") const {
        replace_file(calls, "");
        replace_file(home / "answer.cu", text);
        const Finished finished = cudalab({"check", name, "--file", "answer.cu", "--json"},
                                          {{"PATH", (home / "bin:").string() + real.search_path()},
                                           {"XDG_CACHE_HOME", home / cache}});
        INFO(finished.errors);
        return nlohmann::json::parse(finished.output).at("exercises").at(0);
    }

    /// What the last check had nvcc make.
    std::string compiled() const {
        const std::string words = read_file(calls);
        if (words.find("-shared") == std::string::npos) return "nothing";
        const std::string last = words.substr(words.rfind("-gencode"));
        return last.find("-ptx") != std::string::npos ? "device" : "whole";
    }

    int whole_compiles() const {
        std::istringstream lines(read_file(calls));
        int count = 0;
        for (std::string line; std::getline(lines, line);)
            count +=
                line.find("-shared") != std::string::npos && line.find("-ptx") == std::string::npos;
        return count;
    }

    const Toolchain real{installation()};
    const fs::path calls = home / "calls";
};

const char* const negate = R"(__global__ void negate(int* data, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) data[i] = -data[i];
}
void negate_all(int* data, int n) {
    if (n > 0) negate<<<(n + 255) / 256, 256>>>(data, n);
}
)";

}  // namespace

TEST_CASE_METHOD(Editing, "an edit inside a kernel keeps the host half, and is still judged") {
    CHECK(check("grid_size", negate)["passed"] == true);
    CHECK(compiled() == "whole");
    CHECK(check("grid_size", negate)["passed"] == true);
    CHECK(compiled() == "nothing");

    const auto overrun = check("grid_size", replaced(negate, "i < n", "i <= n"));
    CHECK(compiled() == "device");
    CHECK(overrun["findings"][0]["kind"] == "global-out-of-bounds");
    CHECK(overrun["findings"][0]["locations"][0]["line"] == 3);
    CHECK(check("grid_size", replaced(negate, "-data[i]", "0 - data[i]"))["passed"] == true);
    CHECK(compiled() == "device");
    CHECK(check("grid_size", replaced(negate, "-data[i]", "-datum[i]"))["compiled"] == false);

    CHECK(check("grid_size", replaced(negate, "n + 255", "n + 254"))["passed"] == false);
    CHECK(compiled() == "whole");
}

TEST_CASE_METHOD(Editing,
                 "an answer with only device code is compiled whole until its outline is known") {
    const std::string right = solution("squares");
    check("squares", right);
    CHECK(compiled() == "whole");
    CHECK(check("squares", "// Moved.\n\n" + replaced(right, "{", "{;"))["passed"] == true);
    CHECK(compiled() == "device");
    // Only the host compiler objects to this.
    CHECK(check("squares", "constexpr int mask = -1 << 5;\n" + right)["compiled"] == false);
}

TEST_CASE_METHOD(Editing, "traffic is counted the same with the ordinary build's host half") {
    // The workbook cannot tell what the macro does to the host half, so it compiles both builds
    // whole.
    const std::string wrong =
        read_file(catalogue().exercise("coalesce").starter) + "void host() {}\n";
    const auto long_way = check("coalesce", wrong + "// __CUDACC_DEBUG__\n");
    CHECK(whole_compiles() == 2);
    CHECK(long_way["passed"] == false);
    CHECK(check("coalesce", wrong)["tests"] == long_way["tests"]);
    CHECK(whole_compiles() == 1);
}

TEST_CASE_METHOD(Editing, "kernels in an unnamed namespace keep the host half too") {
    const std::string right = solution("bias_gelu");
    REQUIRE_THAT(right, ContainsSubstring("namespace {"));
    CHECK(check("bias_gelu", right)["passed"] == true);
    CHECK(whole_compiles() == 1);
    const std::string wrong = replaced(right, "threadIdx.x", "threadIdx.x + 1");
    const auto short_way = check("bias_gelu", wrong);
    CHECK(whole_compiles() == 0);
    CHECK(short_way["passed"] == false);
    CHECK(short_way == check("bias_gelu", wrong, "empty"));
}

TEST_CASE("ptxas alone counts the registers that a whole compile does") {
    const Exercise& exercise = catalogue().exercise("tiled_matmul");
    Plan plan;
    plan.sources.files["a.cu"] = {exercise.solution, read_file(exercise.solution)};
    plan.sources.units = {"a.cu"};
    const Pipeline pipeline(installation(), Devices::cpu);
    const sim::ResourceTable long_way = pipeline.count_resources(plan);
    REQUIRE(long_way.size() == 1);
    plan.edited_file = "a.cu";
    CHECK(sim::resources_as_text(pipeline.count_resources(plan)) ==
          sim::resources_as_text(long_way));
}

TEST_CASE_METHOD(Editing, "a complaint is the same whatever was checked before") {
    check("grid_size", negate);
    for (const char* slip :
         {"assert(n >= 0);", "__shared__ int cells[n];", "long double wide = n; n = wide; n == 3;",
          "n += SEEK_CUR;", "n += sizeof(fpos_t);"}) {
        INFO(slip);
        const std::string text = replaced(negate, "if (i < n)", std::string(slip) + " if (i < n)");
        fs::remove_all(home / "empty");
        CHECK(check("grid_size", text) == check("grid_size", text, "empty"));
    }
    check("hello_threads", solution("hello_threads"));
    const auto forgotten =
        check("hello_threads", replaced(solution("hello_threads"), "#include <cstdio>", ""));
    CHECK_THAT(forgotten["tests"][0]["message"], ContainsSubstring("#include <cstdio>"));
}

TEST_CASE_METHOD(Editing,
                 "a macro's line number is the same when only the device half is compiled") {
    const std::string text =
        "#include <cassert>\n" + replaced(negate, "if (i", "assert(\n__LINE__ == 5\n); if (i");
    CHECK(check("grid_size", text)["passed"] == true);
    CHECK(check("grid_size", replaced(text, "i < n", "n > i"))["passed"] == true);
    CHECK(compiled() == "device");
}

TEST_CASE_METHOD(Editing, "an edit to a function that a macro gives to the host is judged") {
    const std::string text =
        "#define BOTH __host__\n__device__ BOTH int blocks(int n) { return (n + 255) / 256; }\n" +
        replaced(negate, "(n + 255) / 256", "blocks(n)");
    CHECK(check("grid_size", text)["passed"] == true);
    CHECK(check("grid_size", replaced(text, "n + 255", "n + 254"))["passed"] == false);
}

TEST_CASE_METHOD(Editing, "a header of the user's is read again") {
    const std::string text =
        "#include \"" + (home / "mine.h").string() + "\"\n" + solution("squares");
    replace_file(home / "mine.h", "");
    CHECK(check("squares", text)["passed"] == true);
    replace_file(home / "mine.h", "#error\n");
    CHECK(check("squares", text)["compiled"] == false);
}

TEST_CASE_METHOD(Editing, "leaving out special functions changes nothing about what compiles") {
    const std::string right = solution("squares");
    CHECK(check("squares", right + "double f() { return std::beta(1.0, 2.0); }\n")["passed"] ==
          true);
    CHECK(
        check("squares",
              right + "using namespace std;\nint beta;\nint f() { return beta; }\n")["compiled"] ==
        false);
}

TEST_CASE_METHOD(Editing, "an unchanged answer is run again only if the machine had a part") {
    const fs::path diary = home / "diary";
    const auto runs_again = [&](const std::string& ending) {
        const std::string text =
            "#include <csignal>\n#include <fstream>\n" +
            replaced(negate, "if (n > 0)",
                     "std::ofstream(\"" + diary.string() + "\");" + ending + "if (n > 0)");
        const nlohmann::json first = check("grid_size", text);
        CHECK(first["passed"] == ending.empty());
        REQUIRE(fs::remove(diary));
        CHECK(check("grid_size", text) == first);
        return fs::remove(diary);
    };
    CHECK_FALSE(runs_again(""));
    CHECK_FALSE(runs_again("++n;"));
    CHECK(runs_again("std::raise(SIGKILL);"));
    CHECK(runs_again("throw std::bad_alloc();"));
    CHECK(runs_again("std::signal(SIGPROF, SIG_DFL); std::raise(SIGPROF);"));
}

TEST_CASE_METHOD(Editing, "an answer's own failed assertion is tried for only one newer card") {
    CHECK(check("squares", "static_assert(false);\n")["passed"] == false);
    CHECK_THAT(read_file(calls),
               ContainsSubstring("--list-gpu-code") && !ContainsSubstring("compute_86"));
}

TEST_CASE_METHOD(Editing, "one command asks nvcc about its toolkit once") {
    cudalab({"check", "squares"}, {{"PATH", (home / "bin:").string() + real.search_path()}});
    const std::string words = read_file(calls);
    REQUIRE_THAT(words, ContainsSubstring("--dryrun"));
    CHECK(words.find("--dryrun") == words.rfind("--dryrun"));
}

TEST_CASE_METHOD(UserSession, "a remembered toolkit is the one that nvcc describes") {
    const auto report = [&] {
        return cudalab({"doctor"}, {{"XDG_CACHE_HOME", home / "empty"}}).output;
    };
    const std::string asked = report();
    CHECK_THAT(asked, ContainsSubstring(Toolchain(installation()).toolkit().version));
    CHECK(report() == asked);
}
