#include "workbook/builds.hpp"

#include <future>

#include "simulator/loading.hpp"
#include "workbook/diagnostics.hpp"
#include "workbook/halves.hpp"

namespace cudalab {
namespace {

using Flags = std::vector<std::string>;

Flags with(Flags flags, const char* flag) {
    flags.emplace_back(flag);
    return flags;
}

/// Compiles one answer, and does no more of nvcc's work than the answer needs.
class Builder {
public:
    Builder(const Compiler& compiler, const Exercise& exercise, const Sources& sources,
            const fs::path& private_folder)
        : compiler_(compiler),
          exercise_(exercise),
          sources_(sources),
          answer_(sources.files.at(exercise.file_name())),
          private_folder_(private_folder) {}

    Compiled compile(const Flags& flags) const {
        return compiler_.compile(sources_, flags, private_folder_);
    }

    /// Once an outline has compiled whole, an edit that keeps it needs only new PTX.
    Compiled for_simulator(const Flags& flags) const {
        const std::optional<std::string> outline = host_outline(answer_);
        if (!outline || !private_folder_.empty()) return compile(flags);
        const std::string whole_key = "whole " + compiler_.key_for(sources_, flags);
        if (const auto whole = cache_.find(whole_key)) return {whole->product, whole->notes};

        // The simulator can launch a kernel without a host half, whose lines then do not matter.
        const bool runs_host_half = !exercise_.driver.empty() || !is_device_only(answer_);
        Sources outlined = sources_;
        outlined.files[exercise_.file_name()] =
            runs_host_half ? *outline : without_layout(*outline);
        const std::string host_key = "host " + compiler_.key_for(outlined, flags);
        const std::optional<Cache::Entry> host = cache_.find(host_key);

        if (host) {
            Compiled device =
                compiler_.attempt(sources_, with(flags, "-ptx"), leanest_headers(sources_));
            // Any complaint is left to a whole compile, which may word or order it differently.
            if (is_clean(device) && !runs_host_half) return device;
            if (is_clean(device)) {
                const std::string library = read_file(host->product);
                const std::string ptx = read_file(device.library);
                if (device_interface(ptx) == device_interface(library))
                    return {cache_.store(whole_key, sim::with_other_ptx(library, ptx), "").product};
            }
        }
        Compiled whole = host ? compiler_.attempt(sources_, flags, Headers::full) : compile(flags);
        if (whole.library.empty()) return whole;
        const std::string library = read_file(whole.library);
        if (is_clean(whole)) cache_.store(host_key, runs_host_half ? library : "", "");
        return {cache_.store(whole_key, library, whole.diagnostics).product, whole.diagnostics};
    }

private:
    bool is_clean(const Compiled& compiled) const {
        return !compiled.library.empty() && !first_compile_warning(compiled.diagnostics, sources_);
    }

    const Compiler& compiler_;
    const Exercise& exercise_;
    const Sources& sources_;
    const std::string& answer_;
    const fs::path& private_folder_;
    const Cache cache_;
};

}  // namespace

Sources sources_of(const Exercise& exercise, const Answer& answer) {
    Sources sources{{{exercise.file_name(), answer.text}}, exercise.file_name()};
    if (!exercise.driver.empty()) {
        sources.main = exercise.driver.filename();
        sources.files[sources.main] = read_file(exercise.driver);
    }
    return sources;
}

Builds build_all(const Compiler& compiler, const Exercise& exercise, const Sources& sources,
                 const GpuTarget* gpu, const fs::path& private_folder) {
    auto macros_by_build = exercise.builds;
    macros_by_build[""] = {};
    if (exercise.counts_traffic && gpu == nullptr) macros_by_build[labkit::traffic_build] = {};

    const Builder builder(compiler, exercise, sources, private_folder);
    std::map<std::string, std::future<Compiled>> pending;
    for (const auto& [name, macros] : macros_by_build) {
        Flags flags = gpu != nullptr                  ? Compiler::gpu_flags(*gpu)
                      : name == labkit::traffic_build ? Compiler::traffic_flags()
                                                      : Compiler::simulator_flags();
        for (const std::string& macro : macros) flags.push_back("-D" + macro);
        pending[name] = std::async(std::launch::async, [&, flags] {
            return gpu != nullptr ? builder.compile(flags) : builder.for_simulator(flags);
        });
    }
    Builds builds;
    for (auto& [name, future] : pending) {
        const Compiled compiled = future.get();
        builds[name].library = compiled.library;
        builds[name].warning = first_compile_warning(compiled.diagnostics, sources);
        if (compiled.library.empty())
            builds[name].error = first_compile_error(compiled.diagnostics, sources);
    }
    return builds;
}

}  // namespace cudalab
