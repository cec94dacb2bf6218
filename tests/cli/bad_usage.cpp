// Mistakes on the command line and faults of the machine, each with its own exit status.
#include "cli/session.hpp"

using namespace cudalab;
using namespace cudalab::testing;

TEST_CASE_METHOD(UserSession, "bad usage exits 2, and says what was probably meant") {
    replace_file(home / "plain", "");
    const std::vector<std::pair<std::vector<std::string>, std::string>> cases{
        {{"check", "sqares"}, "Did you mean squares?"},
        {{"hint", "ticket"}, "Did you mean take_a_ticket?"},
        {{"check", "04-atomic"}, "Did you mean 04-atomics?"},
        {{"bogus"}, "`cudalab --help` lists them"},
        {{"check", "squares", "--file", ""}, "it is empty"},
        {{"explain", "globl-race"}, "Did you mean global-race?"},
        {{"run", "absent.cu"}, "absent.cu"},
        {{"chek"}, "Did you mean `check`?"},
        {{"squares"}, "Did you mean `check squares`?"},
        {{"reset", "atomics"}, "04-atomics is a lab"},
        {{"check", "squares", "--file", "absent.cu"}, "there is no file"},
        {{"check", "--answers", "absent"}, "there is no folder"},
        {{"check", "squares", "--all"}, "excludes"},
        {{"--device", "tpu"}, "tpu"},
        {{"init", ""}, "it is empty"},
        {{"run", "plain", "--max-steps", "0"}, "not in range"},
        {{"run", "plain", "--max-steps", "1e9"}, "not a whole number"},
        {{"pack", "floppy", "--out", "x"}, "floppy"},
        {{"grade", ".", "--out", "x", "--tasks", "2"}, "requires --slurm"},
        {{"grade", ".", "--out", "x", "--sandbox-read", "plain"}, "--sandbox-read"},
        {{"test", "--quick"}, "in a checkout"},
        {{"init", "plain"}, "cannot make a workspace"},
        {{"init", installation().labs()}, "is course material"},
    };
    for (const auto& [arguments, message] : cases) {
        const Finished finished = cudalab(arguments);
        CHECK_THAT(finished.errors, ContainsSubstring(message));
        CHECK(finished.status == 2);
        CHECK(finished.output.empty());
    }
}

TEST_CASE_METHOD(UserSession, "progress that cannot be read is left as it is") {
    for (const auto& [text, message] :
         {std::pair("{\"form", "is damaged"), {"{\"format\": 2}", "a newer cudalab"}}) {
        replace_file(workspace / ".cudalab/progress.json", text);
        const Finished finished = cudalab({"hint"});
        CHECK(finished.status == 2);
        CHECK_THAT(finished.errors, ContainsSubstring(message));
        CHECK(read_file(workspace / ".cudalab/progress.json") == text);
    }
}

TEST_CASE_METHOD(UserSession, "without a GPU, auto uses the simulator and gpu exits 3") {
    const std::map<std::string, std::string> hidden{{"CUDA_VISIBLE_DEVICES", ""}};
    const Finished required =
        cudalab({"check", "squares", "--answers", "solutions", "--device", "gpu"}, hidden);
    CHECK(required.status == 3);
    CHECK_THAT(required.errors, ContainsSubstring("no usable GPU"));

    const Finished optional =
        cudalab({"check", "squares", "--answers", "solutions", "--device", "auto"}, hidden);
    CHECK(optional.status == 0);
    CHECK_THAT(optional.output, ContainsSubstring("GPU skipped"));
}

TEST_CASE_METHOD(UserSession, "a broken compiler is not blamed on the answer") {
    const Finished finished =
        cudalab({"check", "squares"}, {{"NVCC_APPEND_FLAGS", "-ccbin /no/such/compiler"}});
    CHECK(finished.status == 3);
    CHECK_THAT(finished.errors, ContainsSubstring("cannot compile even an empty file"));
}
