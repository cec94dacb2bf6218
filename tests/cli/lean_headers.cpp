// Leaving headers out saves time, and changes neither what compiles nor what it compiles to.
#include "toolchain/lean_headers.hpp"

#include <fmt/ranges.h>

#include "cli/session.hpp"
#include "support/programs.hpp"
#include "toolchain/halves.hpp"

using namespace cudalab;
using namespace cudalab::testing;

namespace {

SourceMap one_source(const std::string& text) {
    return {{{"a.cu", {"a.cu", text}}}, {"a.cu"}};
}

bool leaves_out(const std::string& text, const std::string& flag) {
    return std::ranges::count(lean_flags(one_source(text)), flag) != 0;
}

}  // namespace

TEST_CASE("a header is left out only of a source that has none of its names") {
    const Toolchain toolchain(installation());
    const ScratchFolder scratch;
    const fs::path source = scratch.path() / "a.cu";
    const Flags optional = lean_flags(one_source(""));
    replace_file(source, "");
    // The first flag hides only names in namespace std.
    const auto names_with = [&](const std::string& flag) {
        const Finished preprocessed = toolchain.nvcc(
            {"-arch=compute_80", "-E", "-Xcompiler", "-dD,-P", optional.front(), flag, source});
        REQUIRE(preprocessed.status == 0);
        return names_in_header(preprocessed.output);
    };
    const Names all = names_with(optional.front());
    Names thought_free;
    for (const std::string& flag : std::span(optional).subspan(1)) {
        INFO(flag);
        const Names kept = names_with(flag);
        CHECK(kept.size() < all.size());
        for (const std::string& name : all) {
            if (!kept.contains(name) && !name.starts_with('_') && leaves_out(name, flag))
                thought_free.insert(name);
        }
    }
    // They are only the names of parameters and the like, so a program may take each for itself.
    REQUIRE(!thought_free.empty());
    replace_file(source, fmt::format("int {};\n", fmt::join(thought_free, ";\nint ")));
    const Finished compiled =
        toolchain.nvcc({"-arch=compute_80", "-ptx", source, "-o", scratch.path() / "a.ptx"});
    INFO(compiled.errors);
    CHECK(compiled.status == 0);
}

TEST_CASE("lean headers give the PTX that full ones give") {
    const Toolchain toolchain(installation());
    const Compiler compiler(installation(), toolchain);
    const Compilation job{one_source(R"(#include <cmath>
#include <cudalab/check.hpp>
__global__ void mixed(float* x, double* y) {
    x[threadIdx.x] = std::exp(x[0]) + std::pow(x[1], 2) + min(y[0], 1.0) + isnan(x[2]);
})"),
                          "a.cu",
                          {"-arch=compute_80"}};
    REQUIRE(lean_flags(job.sources) == lean_flags(one_source("")));
    const auto ptx_with = [&](Headers headers) {
        const Compiled compiled = compiler.attempt(job, headers, Stage::ptx);
        INFO(compiled.diagnostics);
        return read_file(compiled.artifact.value_or(worker::Artifact{}).ptx.value_or("none"));
    };
    CHECK(ptx_with(Headers::lean) == ptx_with(Headers::full));
}

TEST_CASE("a source that may need an optional header gets it") {
    const std::string loads = "-D__SM_32_INTRINSICS_H__";
    CHECK(leaves_out("#include <cuda_runtime.h>\n#include <cstdio>\nint n;", loads));
    for (const char* text : {"x = __ldg(p);", "__stcs(p, 1);", "#include <cuda_fp16.h>",
                             "#include \"cub/cub.cuh\"", "#define LOAD __l ## dg", "__l\\\ndg(p);",
                             "#ifdef __SM_32_INTRINSICS_H__", "__CONCAT(__l, dg)(p);"}) {
        INFO(text);
        CHECK_FALSE(leaves_out(text, loads));
    }
    CHECK_FALSE(leaves_out("atomicAdd(total, 1.0);", "-D__SM_60_ATOMIC_FUNCTIONS_H__"));
    CHECK(std::ranges::count(lean_flags(one_source(""), "-DLOAD=__ldg"), loads) == 0);
}

TEST_CASE("a program that asks for the special functions finds them") {
    CHECK(run_text("#include <cmath>\n"
                   "#ifdef __cpp_lib_math_special_functions\n"
                   "int main() { return 0; }\n"
                   "#else\n"
                   "int main() { return 1; }\n"
                   "#endif\n",
                   "cpu")
              .report.at("exit_code") == 0);
}
