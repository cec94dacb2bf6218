// The nvcc that the program finds: behind a script, from another release, or broken.
#include "cli/session.hpp"

using namespace cudalab;
using namespace cudalab::testing;

namespace {

struct OtherNvcc : UserSession {
    /// The environment in which this script is the first nvcc.
    std::map<std::string, std::string> with_nvcc(const std::string& script) const {
        replace_file(bin / "nvcc", "#!/bin/sh\n" + script + "\n");
        fs::permissions(bin / "nvcc", fs::perms::owner_all);
        return {{"PATH", bin.string() + ":" + real.search_path()}};
    }

    std::map<std::string, std::string> with_release(const std::string& version) const {
        return with_nvcc("echo Cuda compilation tools, release x, V" + version);
    }

    const Toolchain real{installation()};
    const fs::path bin = home / "wrapper/bin";
};

}  // namespace

TEST_CASE_METHOD(OtherNvcc, "the toolkit is found behind a script that starts its nvcc") {
    const auto environment = with_nvcc("exec '" + real.path().string() + "' \"$@\"");
    REQUIRE(cudalab({"init", workspace}, environment).status == 0);
    CHECK(fs::exists(real.toolkit().headers / "cuda_runtime.h"));
    CHECK_THAT(read_file(workspace / ".cudalab/editors/clangd/compile_flags.txt"),
               ContainsSubstring(real.toolkit().headers.string()));

    replace_file(home / "class/student/squares.cu", solution("squares"));
    const Finished graded =
        cudalab({"grade", "class", "--lab", "squares", "--out", "marks"}, environment);
    INFO(graded.errors);
    REQUIRE(graded.status == 0);
    CHECK_THAT(read_file(home / "marks/grades.csv"), ContainsSubstring(",3,3"));
}

TEST_CASE_METHOD(OtherNvcc, "a toolkit that cannot be used is named, and nobody is blamed") {
    const std::string other_major = real.toolkit().major == 12 ? "13.0.88" : "12.9.86";
    for (const auto& [version, reason] :
         {std::pair<std::string, std::string>("11.5.119", "works with CUDA 12 and 13"),
          {"14.0.1", "works with CUDA 12 and 13"},
          {other_major, "was built for CUDA"}}) {
        const Finished checked = cudalab({"check", "squares"}, with_release(version));
        CHECK(checked.status == 3);
        CHECK(checked.errors.find(reason) == checked.errors.rfind(reason));
        CHECK_THAT(checked.errors,
                   ContainsSubstring("is from CUDA " + version) && ContainsSubstring(reason));
        const Finished examined = cudalab({"doctor"}, with_release(version));
        CHECK(examined.status == 3);
        CHECK_THAT(single_spaced(examined.output), ContainsSubstring(reason));
    }
}

TEST_CASE_METHOD(OtherNvcc, "an nvcc with no host compiler says so") {
    const Finished finished =
        cudalab({"check", "squares", "--answers", "solutions"}, {{"NVCC_CCBIN", home / "absent"}});
    CHECK(finished.status == 3);
    CHECK_THAT(finished.errors, ContainsSubstring("It needs a g++"));
}
