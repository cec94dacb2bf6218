#include "workbook/compiler.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "simulator/control.hpp"
#include "workbook/errors.hpp"

namespace cudalab {
namespace {

constexpr std::size_t most_cache_files = 4000;
constexpr std::array cache_parts{".key", ".so", ".log"};
constexpr int timed_out = 124;
constexpr const char* library_name = "answer.so";

}  // namespace

fs::path Sources::write_into(const fs::path& parent) const {
    fs::path folder = parent / sim::own_source_folder;
    for (const auto& [name, text] : files) replace_file(folder / name, text);
    for (const auto& [name, target] : folders) fs::create_directory_symlink(target, folder / name);
    return folder;
}

Compiler::Compiler(const Installation& installation, const Toolchain& toolchain)
    : toolchain_(toolchain),
      include_folders_(installation.include_folders()),
      cache_(cache_folder() / "compiled") {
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

Compiled Compiler::compile(const Sources& sources, const std::vector<std::string>& flags,
                           const fs::path& private_folder) const {
    // The whole key is stored and compared, so two answers can never share a result by accident.
    const auto once_only =
        sources.folders.empty() ? 0 : std::chrono::system_clock::now().time_since_epoch().count();
    const std::string key = fmt::format("{} {}\n{}\n{}\n{}", once_only, environment_key_, flags,
                                        sources.main, sources.files);
    const fs::path entry = (private_folder.empty() ? cache_ : private_folder) / fingerprint(key);
    const auto part = [&](const char* extension) { return fs::path(entry).concat(extension); };
    const auto is_there = [&](const char* extension) { return fs::exists(part(extension)); };
    if (std::ranges::all_of(cache_parts, is_there) && read_file(part(".key")) == key) {
        for (const char* extension : cache_parts)
            fs::last_write_time(part(extension), fs::file_time_type::clock::now());
        return {part(".so"), read_file(part(".log"))};
    }

    const ScratchFolder scratch;
    const Finished finished = run_nvcc(sources, flags, scratch.path());
    if (finished.status == timed_out)
        return {.diagnostics = "nvcc was still compiling after two minutes, and was stopped."};
    if (finished.status != 0) {
        const std::string diagnostics = finished.errors + finished.output;
        const bool names_a_source = std::ranges::any_of(sources.files, [&](const auto& file) {
            return diagnostics.starts_with(file.first + "(") ||
                   diagnostics.starts_with(file.first + ":");
        });
        if (!names_a_source &&
            run_nvcc({{{"empty.cu", ""}}, "empty.cu"}, flags, ScratchFolder().path()).status != 0) {
            throw ToolError("nvcc cannot compile even an empty file on this machine:\n" +
                            diagnostics.substr(0, 2000));
        }
        return {.diagnostics = diagnostics};
    }
    replace_file(part(".so"), read_file(scratch.path() / library_name));
    replace_file(part(".log"), finished.errors);
    replace_file(part(".key"), key);
    if (private_folder.empty()) prune_cache();
    return {part(".so"), read_file(part(".log"))};
}

void Compiler::prune_cache() const {
    const std::vector<fs::directory_entry> files(fs::directory_iterator(cache_), {});
    if (files.size() <= most_cache_files) return;
    // What another process may be using right now is recent, and so is kept.
    const auto cutoff = fs::file_time_type::clock::now() - std::chrono::hours(1);
    std::error_code already_gone;
    for (const fs::directory_entry& file : files) {
        if (file.last_write_time(already_gone) < cutoff) fs::remove(file, already_gone);
    }
}

}  // namespace cudalab
