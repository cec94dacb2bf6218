#include "workbook/builds.hpp"

#include <future>

#include "workbook/diagnostics.hpp"
#include "workbook/source_text.hpp"

namespace cudalab {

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
    // The host half takes two thirds of nvcc's time, and the simulator can launch without it.
    const bool needs_no_host_half =
        gpu == nullptr && exercise.driver.empty() && is_device_only(sources.files.at(sources.main));

    std::map<std::string, std::future<Compiled>> pending;
    for (const auto& [name, macros] : macros_by_build) {
        std::vector<std::string> flags = gpu != nullptr ? Compiler::gpu_flags(*gpu)
                                         : name == labkit::traffic_build
                                             ? Compiler::traffic_flags()
                                             : Compiler::simulator_flags();
        if (needs_no_host_half) flags.emplace_back("-ptx");
        for (const std::string& macro : macros) flags.push_back("-D" + macro);
        pending[name] = std::async(std::launch::async, [&, flags] {
            return compiler.compile(sources, flags, private_folder);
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
