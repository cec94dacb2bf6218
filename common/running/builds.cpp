#include "running/builds.hpp"

#include <fmt/ranges.h>

#include <future>
#include <iterator>
#include <sstream>

#include "base/cache.hpp"
#include "simulator/loading.hpp"
#include "toolchain/compile_failures.hpp"
#include "toolchain/compile_inputs.hpp"
#include "toolchain/diagnostics.hpp"
#include "toolchain/halves.hpp"
#include "toolchain/newer_cards.hpp"

namespace cudalab {
namespace {

using Flags = std::vector<std::string>;

Flags with(Flags flags, const char* flag) {
    flags.emplace_back(flag);
    return flags;
}

/// nvcc also reads device code for the host half, with fewer headers and other macros. So the
/// device half alone cannot vouch for a name that may differ there, until it has compiled whole.
struct KnownNames {
    Names device_only;
    Names compiled_whole;

    static KnownNames from_text(const std::string& text) {
        const auto names_in = [](const std::string& line) {
            std::istringstream words(line);
            return Names(std::istream_iterator<std::string>(words), {});
        };
        const std::size_t end = text.find('\n');
        return {names_in(text.substr(0, end)), names_in(text.substr(end + 1))};
    }

    std::string to_text() const {
        return fmt::format("{}\n{}", fmt::join(device_only, " "), fmt::join(compiled_whole, " "));
    }

    bool vouch_for(const Names& used) const {
        return std::ranges::all_of(used, [&](const std::string& name) {
            return compiled_whole.contains(name) ||
                   !(device_only.contains(name) || may_be_library_macro(name));
        });
    }
};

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
        if (!outline || !private_folder_.empty() || has_unreported_inputs(answer_))
            return compile(flags);
        const std::string whole_key = "whole " + compiler_.key_for(sources_, flags);
        if (const auto whole = cache_.find(whole_key)) return {whole->product, whole->notes};

        // The simulator can launch a kernel without a host half, whose lines then do not matter.
        const bool runs_host_half = !exercise_.driver.empty() || !is_device_only(answer_);
        Sources outlined = sources_;
        outlined.files[exercise_.file_name()] =
            runs_host_half ? *outline : without_layout(*outline);
        const std::string host_key = "host " + compiler_.key_for(outlined, flags);
        const std::optional<Cache::Entry> host = cache_.find(host_key);
        KnownNames known = host ? KnownNames::from_text(host->notes) : KnownNames{};
        Names used = names_in_device_code(answer_);

        Headers leanest = Headers::lean;
        if (host && known.vouch_for(used)) {
            Compiled device =
                compiler_.attempt(sources_, with(flags, "-ptx"), leanest_headers(sources_));
            if (device.library.empty()) leanest = Headers::full;
            // Any complaint is left to a whole compile, which may word or order it differently.
            const std::string ptx = is_clean(device) ? read_file(device.library) : "";
            if (!ptx.empty() && undefined_device_functions(ptx).empty()) {
                if (!runs_host_half) return device;
                const std::string library = read_file(host->product);
                if (device_interface(ptx) == device_interface(library)) {
                    const std::string joined = sim::with_other_ptx(library, ptx);
                    return {cache_.store(whole_key, joined, "", host->inputs).product};
                }
            }
        }
        Compiled whole = compiler_.compile(sources_, flags, {}, leanest);
        if (whole.library.empty()) return whole;
        const std::string library = read_file(whole.library);
        if (is_clean(whole) && whole.device_only_headers) {
            for (const std::string& header : *whole.device_only_headers)
                known.device_only.merge(names_in_header(read_file(header)));
            known.compiled_whole.merge(used);
            cache_.store(host_key, runs_host_half ? library : "", known.to_text(), whole.inputs);
        }
        cache_.store(whole_key, library, whole.diagnostics, whole.inputs);
        return whole;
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
        labkit::Build& build = builds.by_name[name];
        build.library = compiled.library;
        build.warning = first_compile_warning(compiled.diagnostics, sources);
        if (!compiled.library.empty()) continue;
        build.error = first_compile_error(compiled.diagnostics, sources);
        if (!builds.unsupported) builds.unsupported = as_unsupported(compiled, sources);
        if (!builds.missing_header) builds.missing_header = missing_header(compiled.diagnostics);
    }
    return builds;
}

}  // namespace cudalab
