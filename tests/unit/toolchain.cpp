#include "support/support.hpp"

using namespace cudalab;
using namespace cudalab::testing;

TEST_CASE("code for a GPU is built for the nearest architecture that nvcc knows") {
    const auto target = [](int architecture) {
        return target_for({"Card", architecture}, "sm_75\nsm_80\nsm_86\nsm_90\n");
    };
    CHECK(target(90).gencode == "arch=compute_90,code=sm_90");
    CHECK(target(89).gencode == "arch=compute_86,code=sm_86");
    CHECK(target(120).gencode == "arch=compute_90,code=compute_90");
    CHECK_THAT(target(61).gpu.problem, ContainsSubstring("install CUDA 12"));
}

TEST_CASE("a compile is reused only for the same text and flags") {
    const Toolchain toolchain(installation());
    const Compiler compiler(installation(), toolchain);
    const auto library = [&](const std::string& text, const std::string& macro) {
        const Compiled compiled =
            compiler.compile({{{{"a.cu", {.text = text}}}}, "a.cu", {"-g", "-D" + macro}});
        const fs::path path = compiled.artifact.value_or(worker::Artifact{}).host.value_or("");
        REQUIRE(fs::exists(path));
        return path;
    };
    const fs::path first = library("int a;\n", "A");
    // Each compile names its own scratch folder in the library, so equal bytes mean no recompile.
    const std::string bytes = read_file(first);
    CHECK((read_file(library("int a;\n", "A")) == bytes));
    CHECK(library("int b;\n", "A") != first);
    CHECK(library("int a;\n", "B") != first);
}
