#include "toolchain/compiler.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>
#include <sstream>

#include "base/errors.hpp"
#include "simulator/control.hpp"
#include "toolchain/compile_failures.hpp"
#include "toolchain/compile_inputs.hpp"
#include "toolchain/library_headers.hpp"
#include "toolchain/messages.hpp"
#include "toolchain/newer_cards.hpp"

namespace cudalab {
namespace {

/// PTX for the simulated card, and no machine code.
std::string simulator_gencode(const sim::Card& card) {
    return fmt::format("arch=compute_{0},code=compute_{0}", card.architecture);
}

constexpr const char* product_name = "answer.so";
/// Findings name the lines of host code, and nothing reads its types or variables.
constexpr const char* host_lines_flag = "-g1";

/// Replaces the names that nvcc saw by paths that outlive the compile, and drops its own files.
void make_absolute(InputReport& report, const SourceMap& sources, const fs::path& scratch) {
    const std::string ours = scratch.string() + "/";
    const std::string really_ours = fs::canonical(scratch).string() + "/";
    const auto lasting_path = [&](const std::string& name) -> std::string {
        if (name.starts_with('/')) return name;
        const std::string first = name.substr(0, name.find('/'));
        if (const auto link = sources.folders.find(first); link != sources.folders.end())
            return link->second.string() + name.substr(first.size());
        return fs::weakly_canonical(scratch / sim::own_source_folder / name);
    };
    const auto convert = [&](std::vector<std::string>& paths) {
        for (std::string& path : paths) path = lasting_path(path);
        std::erase_if(paths, [&](const std::string& path) {
            return path.starts_with(ours) || path.starts_with(really_ours);
        });
    };
    for (std::vector<std::string>& pass : report.passes) convert(pass);
    convert(report.search_path);
    convert(report.linked);
}

/// The absolute paths that the user gave, in flags or in the environment.
std::set<std::string> paths_named(const SourceMap& sources, Flags flags, const Toolkit& toolkit) {
    std::set<std::string> paths;
    for (const auto& [name, folder] : sources.folders) paths.insert(folder);
    for (const auto& [name, value] : Toolchain::settings()) flags.push_back(value);
    for (const std::string& flag : flags) {
        for (const char separator : {':', ' ', ','}) {
            std::istringstream words(flag);
            for (std::string word; std::getline(words, word, separator);) {
                if (const std::size_t start = word.find('/'); start != std::string::npos)
                    paths.insert(word.substr(start));
            }
        }
    }
    // Many clusters put the toolkit's own headers in CPATH.
    std::erase_if(paths, [&](const std::string& path) {
        std::error_code missing;
        return fs::equivalent(path, toolkit.headers, missing) ||
               fs::equivalent(path, toolkit.headers / "cccl", missing) || path == "/usr/include";
    });
    return paths;
}

bool environment_defines_macros() {
    return std::ranges::any_of(Toolchain::settings(), [](const auto& setting) {
        return setting.second.find("-D") != std::string::npos ||
               setting.second.find("--define") != std::string::npos;
    });
}

bool opens_with_source(const std::string& diagnostics, const SourceMap& sources,
                       const char* separator) {
    return std::ranges::any_of(sources.files, [&](const auto& file) {
        return diagnostics.starts_with(file.first + separator);
    });
}

/// Only the front end's last words show that the text alone is at fault, and always will be.
bool will_always_fail(const std::string& diagnostics, const SourceMap& sources) {
    return opens_with_source(diagnostics, sources, "(") &&
           messages::front_end_summary.is_in(diagnostics) &&
           !messages::catastrophic_error.is_in(diagnostics);
}

std::optional<worker::Artifact> artifact_in(const Cache::Entry& entry, Stage stage) {
    if (entry.product.empty()) return std::nullopt;
    worker::Artifact artifact;
    (stage == Stage::ptx ? artifact.ptx : artifact.host) = entry.product;
    return artifact;
}

}  // namespace

bool asks_for_relocatable_code(const Flags& flags) {
    return Pattern("(?:^| )(?:-rdc|--relocatable-device-code)[= ]true")
        .is_in(fmt::to_string(fmt::join(flags, " ")));
}

Flags with_machine_code(Flags flags) {
    for (const std::string& flag : Flags(flags)) {
        if (const auto card = Pattern(R"(^arch=compute_(\w+),code=compute_\w+$)").first_in(flag))
            flags.insert(flags.end(),
                         {"-gencode", fmt::format("arch=compute_{0},code=sm_{0}", (*card)[1])});
    }
    return flags;
}

Compiler::Compiler(const Installation& installation, const Toolchain& toolchain)
    : installation_(installation),
      toolchain_(toolchain),
      include_folders_(installation.include_folders()) {
    std::string headers;
    for (const fs::path& folder : include_folders_) {
        for (const fs::path& file :
             std::set<fs::path>(fs::recursive_directory_iterator(folder), {})) {
            if (fs::is_regular_file(file)) headers += read_file(file);
        }
    }
    environment_key_ = toolchain.identity() + "\n" + fingerprint(headers);
}

Flags Compiler::simulator_flags(const sim::Card& card) {
    // Falling off the end of a function then traps, where it would return rubbish that may be
    // right.
    return {"-gencode",      simulator_gencode(card),
            "--no-compress", "-G",
            "-Xcompiler",    host_lines_flag,
            "-Xcompiler",    "-fsanitize=return,-fsanitize-undefined-trap-on-error"};
}

Flags Compiler::traffic_flags(const sim::Card& card) {
    return {"-gencode",   simulator_gencode(card), "--no-compress", "-lineinfo",
            "-Xcompiler", host_lines_flag};
}

Flags Compiler::resource_flags(const sim::Card& card) {
    return {"-gencode", fmt::format("arch=compute_{0},code=sm_{0}", card.architecture),
            "--resource-usage"};
}

Flags Compiler::host_watching_flags(const Flags& users) {
    const std::string all = fmt::format("{} {}", users, Toolchain::settings());
    // Clang makes other code of it, and it does not mix with other sanitizers.
    if (Pattern("clang|-fsanitize").is_in(all)) return {};
    // Given so, the option reaches the compiler, and g++ does not link the sanitizer's library.
    return {"-Xcompiler", "-Xpreprocessor,-fsanitize=thread,-U__SANITIZE_THREAD__,-Wno-tsan",
            "-Xlinker", "--wrap=memcpy,--wrap=memmove,--wrap=memcmp"};
}

Flags Compiler::gpu_flags(const GpuTarget& target) {
    return {"-gencode", target.gencode};
}

Finished Compiler::run_nvcc(const Compilation& job, const fs::path& scratch) const {
    Flags flags = job.flags;
    // Links keep the workbook's own path, which may hold any character, away from nvcc.
    for (const fs::path& folder : include_folders_) {
        fs::create_directory_symlink(fs::absolute(folder), scratch / folder.filename());
        flags.push_back("-I../" + folder.filename().string());
    }
    const auto sets_standard = [](const std::string& flag) {
        return flag.find("-std") != std::string::npos;
    };
    if (std::ranges::none_of(flags, sets_standard)) flags.emplace_back("-std=c++17");
    // nvlink checks only machine code.
    if (asks_for_relocatable_code(flags)) flags = with_machine_code(flags);
    // With no runtime linked in, CUDA calls bind to whichever one the worker has loaded. But nvcc
    // then leaves out the link of device code, so that is a step of its own.
    if (std::ranges::count(flags, "-dlink") == 0) flags.insert(flags.end(), {"-cudart", "none"});
    flags.insert(flags.end(), {"-shared", "-Xcompiler", "-fPIC", job.unit, "-o",
                               fmt::format("../{}", product_name)});
    flags.insert(flags.begin(), toolchain_.path());
    const fs::path folder = job.sources.write_into(scratch);
    Finished finished = toolchain_.compile({flags, folder}, scratch);

    // Only a compile that needs the fetched headers sees them, so their presence changes no other.
    const std::optional<std::string> missing = missing_header(finished.errors);
    if (finished.status == 0 || !missing || !is_library_header(*missing)) return finished;
    const auto headers = fetched_library_headers(installation_, toolchain_.toolkit());
    if (!headers) return finished;
    fs::create_directory_symlink(*headers, scratch / "library-headers");
    flags.insert(flags.end(), {"-isystem", "../library-headers"});
    return toolchain_.compile({flags, folder}, scratch);
}

std::string Compiler::key_for(const Compilation& job) const {
    std::string key = fmt::format("{}\n{}\n{}", environment_key_, job.flags, job.unit);
    for (const auto& [name, file] : job.sources.files)
        key += fmt::format("\n{} {:?}", name, file.text);
    for (const auto& [name, folder] : job.sources.folders)
        key += fmt::format("\n{}/ {:?}", name, folder.string());
    return key;
}

Compiled Compiler::compile(const Compilation& job, Headers leanest, Stage stage) const {
    const auto in_full = [&](const Compilation& chosen) {
        return attempt(chosen, Headers::full, stage);
    };
    Compiled compiled;
    if (leanest == Headers::lean && leanest_headers(job.sources) == Headers::lean)
        compiled = attempt(job, Headers::lean, stage);
    if (compiled.was_refused()) compiled = in_full(job);

    const std::string& diagnostics = compiled.diagnostics;
    Compilation empty{{{{"empty.cu", {}}}, {}, job.sources.folders}, "empty.cu", job.flags};
    if (stage == Stage::object) empty.flags.emplace_back("-c");
    if (compiled.was_refused() && !opens_with_source(diagnostics, job.sources, "(") &&
        !opens_with_source(diagnostics, job.sources, ":") &&
        run_nvcc(empty, ScratchFolder().path()).status != 0) {
        throw ToolError("nvcc cannot compile even an empty file on this machine:\n" +
                        diagnostics.substr(0, 2000));
    }
    // Another object may define the functions that this one lacks.
    if (compiled.artifact && asks_for_relocatable_code(job.flags)) return compiled;
    return with_newer_cards_tried(std::move(compiled), job, toolchain_, in_full);
}

Compiled Compiler::link(Compilation job, const std::vector<fs::path>& objects) const {
    const auto add_object = [&](const std::string& name, std::string bytes) {
        if (!job.unit.empty()) job.flags.push_back(job.unit);
        job.unit = name;
        job.sources.files[name].text = std::move(bytes);
    };
    job.unit.clear();
    for (std::size_t at = 0; at < objects.size(); ++at)
        add_object(job.sources.units.at(at) + ".o", read_file(objects[at]));

    Compiled linked;
    const auto product_of = [&](const Flags& more) -> std::optional<std::string> {
        Compilation step = job;
        step.flags.insert(step.flags.end(), more.begin(), more.end());
        const ScratchFolder scratch;
        const Finished finished = run_nvcc(step, scratch.path());
        require_sound_machine(finished, scratch.path());
        if (finished.status == 0) {
            // Only nvlink knows what a kernel of relocatable code uses.
            if (std::ranges::count(step.flags, "--resource-usage") != 0)
                linked.diagnostics += finished.errors;
            return read_file(scratch.path() / product_name);
        }
        linked = {.diagnostics = finished.errors,
                  .why_not_judged = why_failure_proves_nothing(finished),
                  .passed_a_limit = passed_a_limit(finished)};
        return std::nullopt;
    };
    Flags last_flags{"-Xlinker", own_names_first};
    if (asks_for_relocatable_code(job.flags)) {
        const std::optional<std::string> device_code = product_of({"-dlink"});
        if (!device_code) return linked;
        add_object("device-link.o", *device_code);
        last_flags.emplace_back("-lcudadevrt");
    }
    const std::optional<std::string> library = product_of(last_flags);
    if (!library) return linked;
    // A link is quick, so the cache only gives the library a place.
    const Cache cache = job.cache();
    return {
        artifact_in(cache.store("linked", *library, "", Stamps::never_current()), Stage::library),
        linked.diagnostics};
}

Compiled Compiler::attempt(Compilation job, Headers headers, Stage stage) const {
    const SourceMap& sources = job.sources;
    if (stage == Stage::ptx) job.flags.emplace_back("-ptx");
    if (stage == Stage::machine_code) job.flags.emplace_back("-cubin");
    // The rule that names the inputs is known by its target.
    if (stage == Stage::object)
        job.flags.insert(job.flags.end(), {"-c", "-Xcompiler", "-MD,-MT,unit.o"});
    if (stage == Stage::library) job.flags.insert(job.flags.end(), {"-Xlinker", own_names_first});
    if (headers == Headers::lean) {
        const std::string options = fmt::format("{} {}", job.flags, Toolchain::settings());
        std::ranges::move(lean_flags(sources, options), std::back_inserter(job.flags));
    }
    const Cache cache = job.cache();
    const std::string key = key_for(job);
    if (auto entry = cache.find(key))
        return {artifact_in(*entry, stage), entry->notes, {}, std::move(entry->inputs)};

    const std::set<std::string> named = paths_named(sources, job.flags, toolchain_.toolkit());
    // What is compiled in private is never used again.
    if (!job.private_folder) {
        job.flags.insert(job.flags.end(),
                         {"-Xcompiler", fmt::to_string(fmt::join(reporting_flags(), ",")),
                          "-Xlinker", linker_reporting_flag});
    }
    const ScratchFolder scratch;
    const auto started = file_clock_now();
    Finished finished = run_nvcc(job, scratch.path());
    InputReport report = take_input_report(finished);
    require_sound_machine(finished, scratch.path());
    const bool succeeded = finished.status == 0;
    Compiled compiled{.diagnostics = finished.errors, .passed_a_limit = passed_a_limit(finished)};
    if (!succeeded) compiled.why_not_judged = why_failure_proves_nothing(finished);
    if (!succeeded && (compiled.why_not_judged || !will_always_fail(finished.errors, sources)))
        return compiled;
    std::string product = succeeded ? read_file(scratch.path() / product_name) : "";
    const auto stored = [&] {
        const char* name = stage == Stage::ptx      ? "device.ptx"
                           : stage == Stage::object ? "unit.o"
                                                    : "";
        compiled.artifact = artifact_in(
            cache.store(key, product, compiled.diagnostics, compiled.inputs, name), stage);
        return compiled;
    };
    if (job.private_folder) return stored();

    make_absolute(report, sources, scratch.path());
    const CompileInputs inputs = inputs_of(report, named, started);
    const auto is_unreported = [](const auto& file) {
        return has_unreported_inputs(file.second.text);
    };
    const bool has_linked = succeeded && stage == Stage::library;
    const bool is_all_reported = (!has_linked || !report.linked.empty()) &&
                                 std::ranges::none_of(sources.files, is_unreported);
    compiled.inputs = is_all_reported ? inputs.stamps : Stamps::never_current();
    // The user's headers may open namespace std.
    if (headers == Headers::lean && !inputs.users_files.empty()) product.clear();
    if (inputs.users_files.empty() && !environment_defines_macros()) {
        compiled.device_only_headers = device_only_headers(report);
        // The toolkit's only define what both halves see declared.
        std::erase_if(*compiled.device_only_headers,
                      [&](const fs::path& header) { return header.extension() == ".hpp"; });
    }
    return stored();
}

}  // namespace cudalab
