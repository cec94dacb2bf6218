// An instructor's own exercises, from `new` to a learner's check.
#include "authoring/damage.hpp"
#include "course/lab_file.hpp"
#include "session.hpp"

using namespace cudalab;
using namespace cudalab::testing;

namespace {

class Author : public UserSession {
public:
    Finished with_labs(std::vector<std::string> arguments) const {
        return cudalab(std::move(arguments), {{"CUDALAB_LABS", labs}});
    }
    void edit(const std::string& file, const std::string& from, const std::string& to) const {
        replace_file(labs / file, replaced(read_file(labs / file), from, to));
    }

    const fs::path labs = home / "my course $x `id`";
};

}  // namespace

TEST_CASE("a blank exercise is valid, and works with the learner's commands") {
    const Author author;
    REQUIRE(author.with_labs({"new", "twice"}).status == 0);
    const Finished validated = author.with_labs({"validate"});
    CHECK(validated.status == 0);
    CHECK_THAT(validated.output, ContainsSubstring("4 of 4 answers got the intended verdict"));

    CHECK(author.with_labs({"check", "twice"}).status == 1);
    CHECK_THAT(author.with_labs({"hint", "twice"}).output, ContainsSubstring("Ask a question"));
    replace_file(author.workspace / "course/twice.cu",
                 author.with_labs({"solution", "twice"}).output);
    CHECK(author.with_labs({"check", "course"}).status == 0);

    // Progress in the instructor's lab outlasts a command that does not know of it.
    author.cudalab({"hint", "squares"});
    CHECK_THAT(author.with_labs({"list", "course"}).output, ContainsSubstring("1 of 1 done"));

    author.edit("course/twice.cu", "// TODO",
                "int i = blockIdx.x * blockDim.x + threadIdx.x; out[i] = 2 * in[i]; //");
    author.edit("course/tests/twice.answers.toml", "read in[0]", "something else");
    // A file of answers need not give its format.
    author.edit("course/tests/twice.answers.toml", "format = 1", "");
    const Finished objected = author.with_labs({"validate", "twice"});
    CHECK(objected.status == 1);
    CHECK_THAT(single_spaced(objected.output), ContainsSubstring("must carry no points"));
    CHECK_THAT(objected.output, ContainsSubstring("must say \"something else\""));

    author.edit("course/solutions/twice.cu", "int i =", "__syncthreads(); int i =");
    const std::string damaged = author.with_labs({"validate", "--damage"}).output;
    CHECK_THAT(damaged, ContainsSubstring("✓ a damaged solution fails: <= for <"));
    CHECK_THAT(damaged, ContainsSubstring("✗ a damaged solution passes: no __syncthreads"));
    CHECK_THAT(damaged, ContainsSubstring("✓ a damaged solution fails: a constant for n"));
    CHECK_THAT(damaged, ContainsSubstring("✓ a damaged solution fails: unsigned short for int"));
}

TEST_CASE("a blank program is valid, and damage reaches each of the learner's files") {
    const Author author;
    REQUIRE(author.with_labs({"new", "scale", "--program"}).status == 0);
    const Finished validated = author.with_labs({"validate"});
    CHECK(validated.status == 0);
    CHECK_THAT(validated.output, ContainsSubstring("4 of 4 answers got the intended verdict"));

    const Finished blank = author.with_labs({"view", "scale"});
    CHECK(blank.status == 0);
    CHECK_THAT(read_file(author.workspace / "course/scale.html"), ContainsSubstring("no main"));

    const Exercise scale = read_instructors_lab(author.labs / "course").front();
    std::set<std::string> names;
    for (const Damage& damage : damaged_files(read_answer(scale, scale.solution).texts()))
        names.insert(damage.name);
    CHECK(names.contains("<= for < in scale.cuh: if (i < count) numbers[i] *= factor;"));
    CHECK(names.contains("no cudaFree in scale.cu: CUDA_CHECK(cudaFree(on_device));"));
}

TEST_CASE("validate refuses tests that an answer can pass without doing the work") {
    const Author author;
    const fs::path lab = author.labs / "course";
    replace_file(lab / "lab.toml",
                 "format = 1\ntitle = 'Course'\n[[exercise]]\nname = 'clear'\ntitle = 'Clear'\n"
                 "points = 1\nhints = ['Use threadIdx.']\ncounts_traffic = true\n");
    replace_file(lab / "README.md", "");
    replace_file(lab / "clear.cu", "void clear(int* data) { cudaMemset(data, 0, 128); }\n");
    replace_file(lab / "solutions/clear.cu",
                 "__global__ void zero(int* data) { data[threadIdx.x] = 0; }\n"
                 "void clear(int* data) { zero<<<1, 32>>>(data); }\n");
    replace_file(lab / "tests/clear.driver.cu",
                 "#include \"clear.cu\"\n#include <labkit_driver.cuh>\n"
                 "LABKIT_EXPORT(clear, void(int*));\n");
    replace_file(lab / "tests/clear.cpp", R"(#include <labkit/labkit.hpp>
using namespace labkit;
const Function<void(int*)> clear("clear");
TEST_CASE("only a call") {
    DeviceArray data("data", distinct_ints(32));
    clear(data);
}
TEST_CASE("only a budget", "[points=1]") {
    DeviceArray data("data", distinct_ints(32));
    REQUIRE_THAT(clear.with({.counts_traffic = true})(data),
                 StaysWithin(Counter::global_store_sectors, 4));
})");
    const Finished validated = author.with_labs({"validate"});
    const std::string output = single_spaced(validated.output);
    CHECK(validated.status == 1);
    // It launches no kernel.
    CHECK_THAT(output, ContainsSubstring("✓ the starter fails"));
    CHECK_THAT(output,
               ContainsSubstring("\"only a call\": The test makes calls but asserts nothing"));
    CHECK_THAT(output, ContainsSubstring("It passes \"only a budget\", so that test's budget"));
    // Learners still get their verdicts from such tests.
    replace_file(author.workspace / "course/clear.cu", read_file(lab / "solutions/clear.cu"));
    CHECK(author.with_labs({"check", "clear"}).status == 0);
}

TEST_CASE("a copy of one of our exercises brings its driver, and joins an existing lab") {
    const Author author;
    REQUIRE(author.with_labs({"new", "first", "--lab", "week-2", "--from", "transpose"}).status ==
            0);
    REQUIRE(author.with_labs({"new", "second", "--lab", "week-2", "--from", "grid_size"}).status ==
            0);
    CHECK(fs::exists(author.labs / "week-2/tests/transposing.hpp"));
    CHECK_THAT(read_file(author.labs / "week-2/tests/first.timing.cu"),
               ContainsSubstring("#include \"first.cu\""));
    CHECK(author.with_labs({"check", "second", "--answers", "solutions"}).status == 0);

    Catalogue both = catalogue();
    both.add_own_labs(author.labs);
    CHECK(both.exercise("first").hints == both.exercise("transpose").hints);
    CHECK(both.exercise("first").counts_traffic);

    author.edit("week-2/tests/second.cpp", "using namespace labkit;", "#error slip");
    const Finished broken = author.with_labs({"check", "second"});
    CHECK(broken.status == 2);
    CHECK_THAT(broken.errors, ContainsSubstring("#error slip"));
}

TEST_CASE("a copy brings the headers that its tests' headers include") {
    const Author author;
    REQUIRE(author.with_labs({"new", "chances", "--from", "softmax"}).status == 0);
    CHECK(fs::exists(author.labs / "course/tests/reference.hpp"));
    CHECK(!fs::exists(author.labs / "course/tests/attending.hpp"));
}

TEST_CASE("a verdict is reached afresh when a file beside the tests changes") {
    const Author author;
    REQUIRE(author.with_labs({"new", "twice"}).status == 0);
    const fs::path size = author.labs / "course/tests/size.txt";
    author.edit("course/tests/twice.cpp", "#include", "#include <fstream>\n#include");
    author.edit("course/tests/twice.cpp", "require_doubled(512, 128);",
                "int size = 0; std::ifstream(\"" + size.string() +
                    "\") >> size; require_doubled(512, size);");
    replace_file(size, "128");
    CHECK(author.with_labs({"check", "twice", "--answers", "solutions"}).status == 0);
    replace_file(size, "2048");
    CHECK(author.with_labs({"check", "twice", "--answers", "solutions"}).status == 1);
}

TEST_CASE("new refuses what would clash, and replaces nothing") {
    const Author author;
    replace_file(author.labs / "course/mine.cu", "precious");
    const auto refusal = [&](std::vector<std::string> arguments) {
        const Finished finished = author.with_labs(std::move(arguments));
        CHECK(finished.status == 2);
        return finished.errors;
    };
    CHECK_THAT(refusal({"new", "mine"}), ContainsSubstring("exists already"));
    CHECK_THAT(refusal({"new", "squares"}), ContainsSubstring("01-indexing has"));
    CHECK_THAT(refusal({"new", "$(id)"}), ContainsSubstring("cannot name an exercise"));
    CHECK_THAT(refusal({"new", "x", "--lab", "../up"}), ContainsSubstring("cannot name a lab"));
    CHECK_THAT(refusal({"new", "x", "--lab", "01-indexing"}), ContainsSubstring("workbook's labs"));
    CHECK_THAT(refusal({"new", "x", "--from", "sqares"}),
               ContainsSubstring("Did you mean squares"));
    CHECK_THAT(refusal({"list", "--labs", "nowhere"}), ContainsSubstring("no folder of labs"));
    CHECK_THAT(author.cudalab({"new", "x"}).errors, ContainsSubstring("--labs"));
    CHECK(read_file(author.labs / "course/mine.cu") == "precious");
    CHECK(!fs::exists(author.labs / "course/lab.toml"));
}
