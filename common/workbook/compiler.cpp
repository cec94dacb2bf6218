#include "workbook/compiler.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <regex>
#include <set>

#include "labkit/exit_status.hpp"
#include "simulator/control.hpp"
#include "workbook/errors.hpp"
#include "workbook/source_text.hpp"

namespace cudalab {
namespace {

constexpr int timed_out = 124;
constexpr const char* library_name = "answer.so";
constexpr const char* lean_flag = "-D_GLIBCXX_BITS_SPECFUN_H";

/// Whether it may include a file of the user's, which can change without its text changing.
bool has_unseen_files(const Sources& sources) {
    static const std::regex by_absolute_path(R"(include[ \t]{0,9}["<]/)");
    return !sources.folders.empty() || std::ranges::any_of(sources.files, [](const auto& file) {
        return std::regex_search(file.second, by_absolute_path);
    });
}

}  // namespace

Headers leanest_headers(const Sources& sources) {
    static const std::regex opening(R"(namespace\s{1,99}(::\s{0,99})?(std|__gnu_cxx)\b)");
    const auto opens_std = [](const auto& file) {
        return std::regex_search(code_only(file.second), opening);
    };
    return has_unseen_files(sources) || std::ranges::any_of(sources.files, opens_std)
               ? Headers::full
               : Headers::lean;
}

fs::path Sources::write_into(const fs::path& parent) const {
    fs::path folder = parent / sim::own_source_folder;
    for (const auto& [name, text] : files) replace_file(folder / name, text);
    for (const auto& [name, target] : folders) fs::create_directory_symlink(target, folder / name);
    return folder;
}

Compiler::Compiler(const Installation& installation, const Toolchain& toolchain)
    : toolchain_(toolchain), include_folders_(installation.include_folders()) {
    std::string headers;
    for (const fs::path& folder : include_folders_) {
        for (const fs::path& file :
             std::set<fs::path>(fs::recursive_directory_iterator(folder), {})) {
            if (fs::is_regular_file(file)) headers += read_file(file);
        }
    }
    environment_key_ = toolchain.identity() + "\n" + fingerprint(headers);
}

std::vector<std::string> Compiler::simulator_flags() {
    // Falling off the end of a function then traps, where it would return rubbish that may be
    // right.
    return {"-gencode",
            "arch=compute_75,code=compute_75",
            "--no-compress",
            "-G",
            "-g",
            "-Xcompiler",
            "-fsanitize=return,-fsanitize-undefined-trap-on-error"};
}

std::vector<std::string> Compiler::traffic_flags() {
    return {"-gencode", "arch=compute_75,code=compute_75", "--no-compress", "-lineinfo", "-g"};
}

std::vector<std::string> Compiler::gpu_flags(const GpuTarget& target) {
    return {"-gencode", target.gencode};
}

Finished Compiler::run_nvcc(const Sources& sources, std::vector<std::string> flags,
                            const fs::path& scratch) const {
    // Links keep the workbook's own path, which may hold any character, away from nvcc.
    for (const fs::path& folder : include_folders_) {
        fs::create_directory_symlink(fs::absolute(folder), scratch / folder.filename());
        flags.push_back("-I../" + folder.filename().string());
    }
    const auto sets_standard = [](const std::string& flag) {
        return flag.find("-std") != std::string::npos;
    };
    if (std::ranges::none_of(flags, sets_standard)) flags.emplace_back("-std=c++17");
    // With no runtime linked in, CUDA calls bind to whichever one the worker has loaded.
    flags.insert(flags.end(), {"-cudart", "none", "-shared", "-Xcompiler", "-fPIC", sources.main,
                               "-o", fmt::format("../{}", library_name)});
    flags.insert(flags.begin(), toolchain_.path());
    return toolchain_.compile({flags, sources.write_into(scratch)}, scratch);
}

std::string Compiler::key_for(const Sources& sources, const std::vector<std::string>& flags) const {
    const auto once_only =
        has_unseen_files(sources) ? std::chrono::system_clock::now().time_since_epoch().count() : 0;
    return fmt::format("{} {}\n{}\n{}\n{}", once_only, environment_key_, flags, sources.main,
                       sources.files);
}

Compiled Compiler::compile(const Sources& sources, const std::vector<std::string>& flags,
                           const fs::path& private_folder) const {
    if (leanest_headers(sources) == Headers::lean) {
        Compiled lean = attempt(sources, flags, Headers::lean, private_folder);
        if (!lean.library.empty() || lean.was_stopped) return lean;
    }
    return attempt(sources, flags, Headers::full, private_folder);
}

Compiled Compiler::attempt(const Sources& sources, std::vector<std::string> flags, Headers headers,
                           const fs::path& private_folder) const {
    if (headers == Headers::lean) flags.emplace_back(lean_flag);
    const Cache cache = private_folder.empty() ? Cache() : Cache(private_folder);
    const std::string key = key_for(sources, flags);
    if (const auto entry = cache.find(key))
        return {fs::is_empty(entry->product) ? "" : entry->product, entry->notes};

    const ScratchFolder scratch;
    const Finished finished = run_nvcc(sources, flags, scratch.path());
    if (finished.status == 0) {
        return {cache.store(key, read_file(scratch.path() / library_name), finished.errors).product,
                finished.errors};
    }
    if (finished.status == timed_out)
        return {{}, "nvcc was still compiling after two minutes, and was stopped.", true};

    const std::string diagnostics = finished.errors + finished.output;
    const auto opens_with_source = [&](const char* separator) {
        return std::ranges::any_of(sources.files, [&](const auto& file) {
            return diagnostics.starts_with(file.first + separator);
        });
    };
    // Only the front end's last words show that the text alone is at fault, and always will be.
    if (opens_with_source("(") &&
        diagnostics.find("detected in the compilation of") != std::string::npos &&
        diagnostics.find("atastrophic") == std::string::npos)
        cache.store(key, "", diagnostics);
    // A lean failure is tried again in full, and that tells whose fault it is.
    if (!opens_with_source("(") && !opens_with_source(":") && headers == Headers::full &&
        run_nvcc({{{"empty.cu", ""}}, "empty.cu"}, flags, ScratchFolder().path()).status != 0) {
        throw ToolError("nvcc cannot compile even an empty file on this machine:\n" +
                        diagnostics.substr(0, 2000));
    }
    return {{}, diagnostics, finished.status == labkit::over_limit_status};
}

}  // namespace cudalab
