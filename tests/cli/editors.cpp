// A workspace's settings for editors.
#include "cli/session.hpp"

using namespace cudalab;
using namespace cudalab::testing;

namespace {

/// Parses a file as an editor would, and tries no refactoring beyond its first line.
Finished clangd(const fs::path& file) {
    if (run({{"sh", "-c", "command -v clangd"}}).status != 0) SKIP("clangd is not installed");
    return run({{"clangd", "--check=" + file.string(), "--check-lines=1-1", "--log=error"}});
}

}  // namespace

TEST_CASE_METHOD(UserSession, "clangd understands a workspace's CUDA, and sees real mistakes") {
    REQUIRE(cudalab({"init", workspace}).status == 0);
    fs::copy(installation().checkout() / ".clang-tidy", home);
    const std::string program = R"(// All that the course uses.
#include <cooperative_groups.h>
#include <cassert>
#include <cstdio>
#include <cudalab/check.hpp>
__constant__ float table[4];
__global__ void kernel(float* data, int n) {
    extern __shared__ float tile[];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    assert(i < n);
    printf("%d", min(i, warpSize));
    __syncthreads();
    cooperative_groups::this_thread_block().sync();
    atomicAdd(data, sqrtf(__shfl_down_sync(__activemask(), tile[i], 1)) + table[0]);
}
void launch(float* data) {
    CUDA_CHECK(cudaMalloc(&data, 4));
    CUDA_CHECK_LAUNCH(kernel<<<max(1, 2), 1>>>(data, 1));
})";
    replace_file(workspace / "my_own.cu", program);
    const Finished right = clangd(workspace / "my_own.cu");
    INFO(right.errors);
    CHECK(right.status == 0);

    replace_file(answer("squares"), replaced(program, "threadIdx.x", "threadIdx.w"));
    CHECK_THAT(clangd(answer("squares")).errors, ContainsSubstring("no member named 'w'"));
}

TEST_CASE_METHOD(UserSession, "the commands that VS Code is given compile an answer") {
    REQUIRE(cudalab({"list"}).status == 0);
    const auto json_in = [](const fs::path& file) {
        return nlohmann::json::parse(read_file(file));
    };
    const std::string database = json_in(
        workspace / ".vscode/c_cpp_properties.json")["configurations"][0]["compileCommands"];
    const auto commands = json_in(replaced(database, "${workspaceFolder}", workspace));
    std::size_t files = 0;
    for (const Exercise& exercise : catalogue().exercises()) files += exercise.own_files().size();
    CHECK(commands.size() == files);
    CHECK(commands[0]["file"] == answer("squares").string());

    replace_file(answer("squares"), "#include <cudalab/check.hpp>\n");
    std::vector<std::string> words = commands[0]["arguments"];
    const Toolchain toolchain(installation());
    CHECK(words[0] == toolchain.path());
    std::ranges::replace(words, std::string("-c"), std::string("-ptx"));
    // nvcc may hand the name of its folder to a shell.
    fs::copy(answer("squares"), home);
    CHECK(toolchain.compile({words, home}, home).status == 0);
}

TEST_CASE_METHOD(UserSession, "an older workspace gains settings, and a user's own are kept") {
    replace_file(workspace / ".cudalab/editors/clangd/compile_flags.txt", "-I/moved/away\n");
    replace_file(workspace / ".vscode/settings.json", "// mine\n");
    replace_file(workspace / "compile_flags.txt", "-DMINE\n");
    CHECK(cudalab({"list"}).errors.empty());
    CHECK(read_file(workspace / ".vscode/settings.json") == "// mine\n");
    CHECK(fs::exists(workspace / ".vscode/c_cpp_properties.json"));
    CHECK(!fs::exists(workspace / ".clangd"));
    CHECK_THAT(read_file(workspace / ".cudalab/editors/clangd/compile_flags.txt"),
               ContainsSubstring("-xcuda") && !ContainsSubstring("moved"));

    fs::remove(workspace / "compile_flags.txt");
    cudalab({"list"});
    CHECK_THAT(read_file(workspace / ".clangd"), ContainsSubstring("CompilationDatabase"));
    replace_file(workspace / ".clangd", "# mine\n");
    cudalab({"list"});
    CHECK(read_file(workspace / ".clangd") == "# mine\n");
}
