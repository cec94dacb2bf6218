// A CUDA library that the simulator cannot stand in for leaves a program unjudged.
#include "cli/session.hpp"
#include "support/programs.hpp"
#include "toolchain/toolchain.hpp"

using namespace cudalab;
using namespace cudalab::testing;

TEST_CASE_METHOD(UserSession, "run names a CUDA library, and lets a host library work") {
    // Mocks, since a toolkit need not have the real ones.
    const Toolchain toolchain(installation());
    replace_file(home / "mock.c", "int cublasCreate_v2(void) { return 0; }\n");
    replace_file(home / "mine.c", "int mine(void) { return 0; }\n");
    const auto build = [&](const char* source, const char* kind, const char* library) {
        REQUIRE(toolchain
                    .nvcc({kind, "-cudart", "none", "-Xcompiler", "-fPIC", home / source, "-o",
                           home / library})
                    .status == 0);
    };
    build("mock.c", "-shared", "libcublas.so");
    build("mock.c", "-lib", "libcublas_static.a");
    build("mine.c", "-shared", "libmine.so");

    const auto check_names = [](const ProgramRun& run, const std::string& library) {
        INFO(run.errors);
        CHECK(run.status == 3);
        REQUIRE(run.report["findings"].size() == 1);
        CHECK(run.report["findings"][0]["kind"] == "unsupported");
        CHECK_THAT(run.report["findings"][0]["message"], ContainsSubstring(library));
    };
    const std::string folder = "--nvcc=-L" + home.string();
    const std::string user =
        "extern \"C\" int cublasCreate_v2();\nint main() { return cublasCreate_v2(); }\n";
    check_names(run_text(user, "cpu"), "cuBLAS");
    check_names(run_text(user, "cpu", {folder, "--nvcc=-lcublas_static"}), "cuBLAS");

    const std::string opener = R"(#include <dlfcn.h>
extern "C" int mine();
int main(int, char** argv) { return mine() + !dlopen(argv[1], RTLD_NOW); }
)";
    const auto open = [&](const std::string& library) {
        return run_text(
            opener, "cpu",
            {folder, "--nvcc=-Xlinker=-rpath," + home.string(), "--nvcc=-lmine,m,dl", library});
    };
    check_names(open("libcublas.so"), "cuBLAS");
    check_names(open("libcuda.so.1"), "driver API");
    CHECK(open("libmine.so").status == 0);
}
