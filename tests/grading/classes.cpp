// Whole classes, graded by the real program.
#include "grading/classroom.hpp"
#include "grading/generated_class.hpp"
#include "grading/identity.hpp"

using namespace cudalab;
using namespace cudalab::testing;

namespace {

void require_expected_marks(const Classroom& room, const std::string& device) {
    const std::vector<InventedAnswer> answers = invent_class(catalogue(), 3);
    hand_in(answers, room.submissions);
    room.grade({"--lab", "01", "--device", device, "--jobs", "3"});
    const std::vector<std::string> faults = wrong_marks(answers, room.out / "grades.csv");
    CAPTURE(faults);
    CHECK(faults.empty());
}

std::string all_feedback(const fs::path& out) {
    std::string pages;
    for (const fs::path& page : fs::directory_iterator(out / "feedback")) pages += read_file(page);
    return pages;
}

std::string queue(const std::string& format) {
    return single_spaced(run({{"squeue", "--noheader", "--array", "--format=" + format}}).output);
}

}  // namespace

TEST_CASE_METHOD(Classroom, "a generated class gets exactly the marks expected") {
    require_expected_marks(*this, "cpu");
}

TEST_CASE_METHOD(Classroom, "a generated class gets the same marks on a GPU", "[gpu]") {
    const std::string gpu = require_gpu().gpu.name;
    require_expected_marks(*this, "gpu");
    CHECK_THAT(read_file(out / "results.json"), ContainsSubstring(gpu));
}

TEST_CASE_METHOD(Classroom, "a regrade redoes only what changed, and a replay changes nothing") {
    hands_in("a", right);
    hands_in("b", one_thread);
    CHECK_THAT(grade(), ContainsSubstring("2 answers tested"));
    CHECK(marks() == Marks{{"a", "3"}, {"b", "2"}});
    const std::string seed = read_file(out / ".cudalab/seed.json");

    const std::string replay = grade({"--student", "b"});
    CHECK_THAT(replay, ContainsSubstring(grading::sha256(read_file(submissions / "b/squares.cu"))));
    CHECK_THAT(replay, ContainsSubstring("✗ each thread squares just one element"));
    CHECK_THAT(replay, ContainsSubstring("That is the mark that was recorded."));
    CHECK(marks().size() == 2);

    hands_in("b", right);
    replace_file(out / "adjustments.csv", "student,mark,reason\na,1.5,appeal\n");
    const std::string regrade = grade();
    CHECK_THAT(regrade, ContainsSubstring("1 answer tested, and 1 verdict reused"));
    CHECK_THAT(regrade, ContainsSubstring("a: 3 → 1.5 (adjustments.csv)"));
    CHECK_THAT(regrade, ContainsSubstring("b: 2 → 3 (squares: a different file)"));

    const fs::path heavier = scratch.path() / "heavier.toml";
    replace_file(heavier, "format = 1\n[[exercise]]\nname = 'squares'\nweight = 10\n");
    CHECK_THAT(grade({"--assignment", heavier}), ContainsSubstring("0 answers tested"));
    CHECK(marks() == Marks{{"a", ""}, {"b", "10"}});
    CHECK_THAT(read_file(out / "review.csv"), ContainsSubstring("maximum has gone from 3 to 10"));
    CHECK(read_file(out / ".cudalab/seed.json") == seed);

    CHECK_THAT(grade({"--lab", "histogram"}, 2), ContainsSubstring("another assignment"));
    CHECK_THAT(grade({"--student", "c"}, 2), ContainsSubstring("nobody in the download"));
    replace_file(out / ".cudalab/seed.json", R"({"format": 2})");
    CHECK_THAT(grade({}, 2), ContainsSubstring("needs another release"));
}

TEST_CASE_METHOD(Classroom, "a regrade that forgets the groups is refused") {
    hands_in("a", one_thread);
    const fs::path groups = scratch.path() / "groups.csv";
    replace_file(groups, "student,partner\na,b\n");
    grade({"--groups", groups});
    CHECK_THAT(grade({}, 2), ContainsSubstring("was graded with --groups"));
    CHECK(marks() == Marks{{"a", "2"}, {"b", "2"}});
}

TEST_CASE_METHOD(Classroom, "after a kill, two graders at once finish only what is left") {
    for (const char* student : {"a", "b", "c"}) hands_in(student, one_thread);
    {
        const Background doomed(command({"--jobs", "1"}));
        // The reference solution's comes first.
        wait_until([&] { return verdicts().size() >= 2; });
    }
    const std::size_t left = 4 - verdicts().size();
    Background first(command());
    const std::string printed = grade() + first.finish().output;
    CHECK_THAT(printed,
               ContainsSubstring(fmt::format("{} answer{} tested", left, left == 1 ? "" : "s")));
    CHECK_THAT(printed, ContainsSubstring("0 answers tested"));
    CHECK(marks() == Marks{{"a", "2"}, {"b", "2"}, {"c", "2"}});
}

TEST_CASE_METHOD(Classroom, "what cannot be judged is blank, listed, and tried again") {
    hands_in("lacking", right + "static int closed = cudaIpcCloseMemHandle(nullptr);\n");
    hands_in("header", "#include \"helper_cuda.h\"\n" + right);
    hands_in("typo", "not CUDA");
    replace_file(scratch.path() / "export.csv", "Student,ID,Week 4 (7)\ntypo,1,\n");
    CHECK_THAT(grade({"--gradebook", scratch.path() / "export.csv"}),
               ContainsSubstring("1 mark in the column \"Week 4 (7)\""));
    CHECK(marks() == Marks{{"header", ""}, {"lacking", ""}, {"typo", "0"}});
    CHECK_THAT(read_file(out / "review.csv"), ContainsSubstring("cudaIpcCloseMemHandle") &&
                                                  ContainsSubstring("helper_cuda.h") &&
                                                  ContainsSubstring("Scored 0."));
    CHECK_THAT(grade(), ContainsSubstring("2 answers tested"));
}

TEST_CASE_METHOD(Classroom,
                 "only what really stopped a build excuses it, whatever its error says") {
    hands_in("absent", "#include <absent.h>\n" + right);
    hands_in("noisy", R"(#define TEN(x) x x x x x x x x x x
#define WARN _Pragma("GCC warning \"One of enough warnings to pass the limit on output.\"")
TEN(TEN(TEN(TEN(WARN WARN))))
)" + right);
    hands_in("quotes-absent", "#error No such file or directory\n" + right);
    hands_in("quotes-limit", "static_assert(false, \"nvcc was stopped\");\n" + right);
    grade();
    CHECK(marks() ==
          Marks{{"absent", ""}, {"noisy", ""}, {"quotes-absent", "0"}, {"quotes-limit", "0"}});
    CHECK_THAT(read_file(out / "review.csv"),
               ContainsSubstring("a file that the grader does not have") &&
                   ContainsSubstring("passed one of the grader's limits"));
}

TEST_CASE_METHOD(Classroom, "an answer that has nothing to run is listed") {
    hands_in("renamed", "__global__ void square(int*) {}");
    hands_in("undefined",
             "__device__ int f();\n__global__ void squares(int* data) { *data = f(); }");
    hands_in("c-linkage", replaced(right, "__global__", "extern \"C\" __global__"));
    hands_in("c-extra",
             "extern \"C\" __global__ void squares(int* data, int n) { data[threadIdx.x] = n; }");
    grade();
    CHECK(marks() ==
          Marks{{"renamed", "0"}, {"undefined", "0"}, {"c-linkage", "3"}, {"c-extra", "0"}});
    CHECK_THAT(read_file(out / "review.csv"), ContainsSubstring("Scored 0. The tests launch") &&
                                                  ContainsSubstring("never defines it") &&
                                                  !ContainsSubstring("c-extra"));
}

TEST_CASE_METHOD(Classroom, "tests that fail the reference solution give nobody a mark") {
    const fs::path built = fs::canonical(program).parent_path().parent_path();
    const fs::path damaged = scratch.path() / "damaged";
    program = damaged / "bin/cudalab";
    fs::create_directories(damaged / "bin");
    fs::copy(built / "bin/cudalab", program);
    fs::create_directory_symlink(built / "libexec", damaged / "libexec");
    replace_file(damaged / "share/cudalab/solutions/01-indexing/squares.cu", one_thread);
    for (const fs::path& part : fs::directory_iterator(built / "share/cudalab")) {
        if (part.filename() != "solutions")
            fs::create_symlink(part, damaged / "share/cudalab" / part.filename());
    }
    hands_in("a", right);
    CHECK_THAT(grade({}, 3), ContainsSubstring("The reference solution of squares does not pass"));
    CHECK(marks() == Marks{{"a", ""}});
}

TEST_CASE_METHOD(Classroom, "hidden tests count, and feedback gives nothing of them away") {
    replace_file(scratch.path() / "more.cpp", R"(#include <labkit/labkit.hpp>
using namespace labkit;
TEST_CASE("a secret size works", "[points=3]") {
    DeviceArray data("secret_array", std::vector<int>(77, 4321));
    Kernel<int*>("squares").launch({1, 77}, data);
    REQUIRE_THAT(data, Holds(std::vector<int>(77, 4321 * 4321)));
})");
    const fs::path file = scratch.path() / "week.toml";
    const std::string assignment =
        "format = 1\n[[exercise]]\nname = 'squares'\nweight = 6\nhidden_files = ['more.cpp']\n";
    replace_file(file, assignment + "hidden = ['each thread squares just one element']\n");
    hands_in("a", one_thread);
    grade({"--assignment", file});
    CHECK(marks() == Marks{{"a", "2"}});
    const std::string feedback = all_feedback(out);
    CHECK_THAT(feedback, ContainsSubstring("0 of their 4 points"));
    for (const char* secret : {"a secret size", "secret_array", "just one element"}) {
        CHECK_THAT(read_file(out / "results.json"), ContainsSubstring(secret));
        CHECK_THAT(feedback, !ContainsSubstring(secret));
    }

    replace_file(file, assignment + "hidden = ['each thread squares one element']\n");
    CHECK_THAT(grade({"--assignment", file}, 2),
               ContainsSubstring("each thread squares one element"));
}

TEST_CASE_METHOD(Classroom, "a program of several files is graded with the course's given files") {
    const Exercise& exercise = catalogue().exercise("ray_tracer");
    Texts texts = read_answer(exercise, exercise.solution).texts();
    write_answer(exercise, texts, submissions / "a/my-labs/ray_tracer");
    replace_file(submissions / "a/my-labs/ray_tracer/main.cpp", "#error never compiled\n");
    write_answer(exercise, {{"render.cu", texts["render.cu"]}}, submissions / "b");
    texts["shapes.cuh"] = "\n#error in the header\n";
    write_answer(exercise, texts, submissions / "c");
    write_answer(exercise, read_answer(exercise, exercise.starter).texts(), submissions / "d");

    grade({"--lab", exercise.name});
    CHECK(marks() == Marks{{"a", "10"}, {"b", ""}, {"c", "0"}, {"d", "0"}});
    CHECK_THAT(read_file(out / "review.csv"), ContainsSubstring("main.cpp were not used") &&
                                                  ContainsSubstring("There is no shapes.cuh") &&
                                                  ContainsSubstring("Line 2 of shapes.cuh"));

    // Only the second file changes.
    fs::copy(exercise.solution / "shapes.cuh", submissions / "c",
             fs::copy_options::overwrite_existing);
    grade({"--lab", exercise.name});
    CHECK(marks().at("c") == "10");
}

TEST_CASE_METHOD(Classroom, "Slurm gives the marks of a local run, even if a task is lost",
                 "[slurm]") {
    const char* cluster = std::getenv("SLURM_CONF");
    if (cluster == nullptr || !fs::exists(fs::path(cluster).replace_filename("munge.key")))
        SKIP("This needs the cluster that tests/grading/with-slurm starts.");
    hands_in("a", right);
    hands_in("b", one_thread);
    hands_in("c", "not CUDA");
    CHECK_THAT(grade({"--slurm", "--gres", "gpu:1"}, 2), ContainsSubstring("(gres)"));

    // Held tasks wait for the test to say which of them runs.
    Background grader(
        command({"--slurm", "--tasks", "2", "--partition", "teaching", "--sbatch=--hold"}));
    wait_until([] { return queue("%P") == "teaching teaching"; });
    const std::string jobs = queue("%F");
    const std::string job = jobs.substr(0, jobs.find(' '));
    REQUIRE(run({{"scancel", job + "_1"}}).status == 0);
    REQUIRE(run({{"scontrol", "release", job + "_0"}}).status == 0);
    std::string again;
    wait_until([&] { return !(again = queue("%F")).empty() && !again.starts_with(job); });
    REQUIRE(run({{"scontrol", "release", again}}).status == 0);
    const Finished finished = grader.finish();
    INFO(finished.errors);
    REQUIRE(finished.status == 0);
    CHECK(marks() == Marks{{"a", "3"}, {"b", "2"}, {"c", "0"}});

    const std::string on_slurm = read_file(out / "grades.csv");
    out = scratch.path() / "local";
    grade();
    CHECK(read_file(out / "grades.csv") == on_slurm);
}

TEST_CASE_METHOD(Classroom, "an answer is compiled with its headers, and a row can choose it") {
    replace_file(submissions / "a/week 4.cu", "#include \"lib/my kernels.cuh\"\n");
    replace_file(submissions / "a/lib/my kernels.cuh", right);
    hands_in("b", "#include \"kernels.cuh\"\n");
    replace_file(submissions / "b/kernels.cuh",
                 "\n__global__ void squares(int* data) { data[threadIdx.x + 1] = 0; }\n");
    replace_file(out / "adjustments.csv",
                 "student,exercise,file,extra_credit\na,squares,week 4.cu,1\nc,,none,2\n");
    grade();
    CHECK(marks() == Marks{{"a", "4"}, {"b", "0"}, {"c", "2"}});
    CHECK_THAT(read_file(out / marks("feedback").at("b")), ContainsSubstring("kernels.cuh:2"));
    CHECK_THAT(grade(), ContainsSubstring("0 answers tested"));
}
