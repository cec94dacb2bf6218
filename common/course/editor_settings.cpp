#include "course/editor_settings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "base/errors.hpp"
#include "simulator/card.hpp"
#include "toolchain/toolchain.hpp"

namespace cudalab {
namespace {

constexpr const char* clangd_settings = R"(# Yours to change: cudalab never rewrites this file.
CompileFlags:
  CompilationDatabase: .cudalab/editors/clangd
Diagnostics:
  # Otherwise the rules for the workbook's own code, in a folder above, would apply to yours.
  ClangTidy:
    Remove: "*"
)";

constexpr const char* nvcc_functions = R"(// nvcc has these for the host too, and for every number.
template <class A, class B> __host__ __device__ auto min(A a, B b) -> decltype(a * b);
template <class A, class B> __host__ __device__ auto max(A a, B b) -> decltype(a * b);
)";

constexpr const char* vscode_settings = R"({
  "files.associations": { "*.cu": "cuda-cpp", "*.cuh": "cuda-cpp" },
  "files.exclude": { ".cudalab/editors": true },
  "clangd.arguments": ["--header-insertion=never"]
}
)";

constexpr const char* vscode_properties = R"({
  "version": 4,
  "configurations": [{
    "name": "cudalab",
    "cppStandard": "c++17",
    "compileCommands": "${workspaceFolder}/.cudalab/editors/nvcc/compile_commands.json"
  }]
}
)";

constexpr const char* vscode_extensions = R"({
  "recommendations": ["llvm-vs-code-extensions.vscode-clangd"]
}
)";

constexpr const char* vscode_launch = R"({
  "version": "0.2.0",
  "configurations": [
    { "name": "Debug this file's kernels", "type": "cudalab", "request": "launch", "program": "${file}" }
  ]
}
)";

constexpr const char* extension_manifest =
#include "package.json.inc"
    ;
constexpr const char* extension_script =
#include "extension.js.inc"
    ;

/// Leaves a file that is already right alone, since an editor reloads whenever it changes.
void update_file(const fs::path& path, const std::string& text) {
    if (!fs::exists(path) || read_file(path) != text) replace_file(path, text);
}

/// clang only recognises toolkits that are older than itself, and complete. So it is told where
/// everything is, and not to look.
void write_clangd_flags(const fs::path& folder, const fs::path& toolkit_headers,
                        const std::vector<std::string>& includes) {
    // clang's own CUDA header includes these two, and nothing in a first course uses them.
    for (const char* absent : {"curand_mtgp32_kernel.h", "texture_fetch_functions.h"})
        update_file(folder / "absent" / absent,
                    "// Stands in for a header that a toolkit may lack.\n");
    update_file(folder / "absent/nvcc_functions.h", nvcc_functions);
    update_file(folder / "compile_flags.txt",
                fmt::format(R"(-xcuda
-std=c++17
--cuda-host-only
--cuda-gpu-arch=sm_{2}
-nocudainc
-nocudalib
-Wno-unknown-cuda-version
-Xclang
-target-sdk-version=11.5
-Xclang
-fcuda-allow-variadic-functions
-include__clang_cuda_runtime_wrapper.h
-includenvcc_functions.h
-idirafter{0}
-idirafter{0}/cccl
-idirafterabsent
{1}
)",
                            toolkit_headers.string(), fmt::join(includes, "\n"),
                            sim::default_card.architecture));
}

void write_nvcc_commands(const fs::path& folder, const fs::path& nvcc,
                         const std::vector<std::string>& includes, const Workspace& workspace) {
    nlohmann::json commands = nlohmann::json::array();
    for (const Exercise& exercise : workspace.catalogue().exercises()) {
        for (const std::string& name : exercise.own_files()) {
            std::vector<std::string> words{nvcc, "-std=c++17", "-c", name};
            words.insert(words.end(), includes.begin(), includes.end());
            words.insert(words.end(), exercise.nvcc_flags.begin(), exercise.nvcc_flags.end());
            const fs::path file = exercise.file_in(workspace.answer(exercise), name);
            commands.push_back(
                {{"directory", file.parent_path()}, {"file", file}, {"arguments", words}});
        }
    }
    update_file(folder / "compile_commands.json",
                commands.dump(1, ' ', false, nlohmann::json::error_handler_t::replace) + "\n");
}

/// VS Code offers to install an extension that it finds in this folder of a workspace.
void write_vscode_extension(const Workspace& workspace, const Installation& installation) {
    const fs::path extension = workspace.folder() / ".vscode/extensions/cudalab";
    update_file(extension / "package.json", extension_manifest);
    update_file(extension / "extension.js", extension_script);

    const fs::path checkout = installation.checkout();
    std::vector<std::string> command{
        checkout.empty() ? installation.program() : checkout / "cudalab", "--workspace",
        workspace.folder(), "--device", "cpu"};
    if (const char* labs = std::getenv("CUDALAB_LABS"))
        command.insert(command.end(), {"--labs", labs});
    nlohmann::json answers = nlohmann::json::object();
    for (const Exercise& exercise : workspace.catalogue().exercises()) {
        const fs::path answer = workspace.answer(exercise);
        for (const std::string& name : exercise.own_files()) {
            answers
                [exercise.file_in(answer, name).lexically_relative(workspace.folder()).string()] = {
                    {"name", exercise.name}, {"path", answer}};
        }
    }
    const nlohmann::json settings{{"command", command}, {"answers", answers}};
    update_file(workspace.state_folder() / "editors/vscode.json",
                settings.dump(1, ' ', false, nlohmann::json::error_handler_t::replace) + "\n");
}

Toolchain toolchain_for_editors(const Installation& installation) try {
    return Toolchain(installation);
} catch (const ToolError&) {
    // A command that needs nvcc is about to give the whole reason.
    throw ToolError("there is no nvcc that can be used. `cudalab doctor` says why.");
}

}  // namespace

void write_editor_settings(const Workspace& workspace, const Installation& installation) try {
    const fs::path& folder = workspace.folder();
    // A .clangd would overrule either of these, which someone has made for themselves.
    if (!fs::exists(folder / "compile_commands.json") && !fs::exists(folder / "compile_flags.txt"))
        create_file(folder / ".clangd", clangd_settings);
    create_file(folder / ".vscode/settings.json", vscode_settings);
    create_file(folder / ".vscode/c_cpp_properties.json", vscode_properties);
    create_file(folder / ".vscode/extensions.json", vscode_extensions);
    create_file(folder / ".vscode/launch.json", vscode_launch);
    write_vscode_extension(workspace, installation);

    std::vector<std::string> includes;
    for (const fs::path& headers : installation.include_folders())
        includes.push_back("-I" + fs::canonical(headers).string());
    const Toolchain toolchain = toolchain_for_editors(installation);
    const fs::path generated = workspace.state_folder() / "editors";
    write_clangd_flags(generated / "clangd", toolchain.toolkit().headers, includes);
    write_nvcc_commands(generated / "nvcc", toolchain.path(), includes, workspace);
} catch (const std::runtime_error& error) {
    // No command needs them, so none should fail for want of them.
    fmt::print(stderr, "The workspace's settings for editors were not written: {}\n", error.what());
}

}  // namespace cudalab
