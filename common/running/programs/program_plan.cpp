#include "running/programs/program_plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "base/errors.hpp"
#include "toolchain/flag_paths.hpp"
#include "toolchain/pattern.hpp"

namespace cudalab {
namespace {

SourceFile read_source(const fs::path& file) {
    std::string start;
    std::ifstream(file) >> std::setw(16) >> start;
    if (is_compiled(start)) {
        throw UsageError(fmt::format(
            "{0} is already compiled, and has no PTX that the simulator can use. Give its source "
            "files, or its build, as in `run --build make {0}`.",
            file.string()));
    }
    const Answer source = read_answer(file);
    if (!source.problem.empty()) throw UsageError(file.string() + ": " + source.problem);
    return {source.path, source.text};
}

/// A plain name is kept, since it shows in `__FILE__` and in asserts. nvcc's own files add to it.
std::string plain_name_for(const fs::path& file, bool is_alone, const SourceMap& sources) {
    // A program in one file is CUDA, whatever it is called.
    const bool is_host_code = !is_alone && kind_of_file(file) == FileKind::source;
    const std::string extension = is_host_code ? file.extension().string() : ".cu";
    std::string stem = file.stem();
    if (file.extension() != extension || !Pattern(R"(\w[\w-]{0,60})").is_all_of(stem))
        stem = "program";
    std::string name = stem + extension;
    for (int number = 2; sources.files.contains(name); ++number)
        name = fmt::format("{}-{}{}", stem, number, extension);
    return name;
}

void add_units(const std::vector<fs::path>& files, bool has_objects, SourceMap& sources) {
    std::vector<SourceFile> all;
    for (const fs::path& file : files) {
        SourceFile source = read_source(file);
        if (std::ranges::count(all, source.path, &SourceFile::path) == 0)
            all.push_back(std::move(source));
    }
    for (const SourceFile& source : all) {
        // In many courses main.cu includes kernel.cu, and `run *.cu` names both.
        if (std::ranges::any_of(all,
                                [&](const auto& other) { return includes(other, source.path); }))
            continue;
        const std::string name =
            plain_name_for(source.path, all.size() == 1 && !has_objects, sources);
        sources.files[name] = source;
        sources.units.push_back(name);
        if (Pattern(R"(#[ \t]*include[ \t]*")").is_in(source.text))
            sources.add_folder(source.path.parent_path());
    }
    if (sources.units.empty()) throw UsageError("each of the files includes another of them.");
}

std::string flag_for_object(const fs::path& file, SourceMap& sources) {
    if (!Pattern(R"([\w.+-]+\.[oa])").is_all_of(file.filename().string())) {
        throw UsageError(fmt::format(
            "{} cannot be linked from here. Give the program's own build, with --build.",
            file.string()));
    }
    return sources.add_folder(fs::absolute(file).parent_path()) + "/" + file.filename().string();
}

void plan_files(const ProgramOptions& options, Plan& plan) {
    std::vector<fs::path> files = options.more_files;
    files.insert(files.begin(), options.file);
    // A source among the flags is one more file of the program.
    Flags flags;
    for (const std::string& flag : with_options_files_read(options.nvcc_flags)) {
        const bool is_value =
            !flags.empty() && Pattern("-(?:-pre-)?include|-X.*").is_all_of(flags.back());
        if (!flag.starts_with('-') && !is_value && kind_of_file(flag) == FileKind::source) {
            files.emplace_back(flag);
        } else if (flag != "-lcudart" && flag != "-lcudart_static") {
            // The runner supplies the runtime, and a second one would go to the driver.
            flags.push_back(flag);
        }
    }

    std::vector<fs::path> sources;
    for (const fs::path& file : files) {
        if (std::error_code missing; !fs::exists(file, missing))
            throw UsageError(fmt::format("there is no file {:?}.", file.string()));
        const FileKind kind = files.size() == 1 ? FileKind::source : kind_of_file(file);
        if (kind == FileKind::object) {
            plan.flags.push_back(flag_for_object(file, plan.sources));
        } else if (kind != FileKind::header) {
            sources.push_back(file);
        }
    }
    if (sources.empty()) throw UsageError("none of the files is a source, such as main.cu.");
    add_units(sources, !plan.flags.empty(), plan.sources);
    const auto link = [&](const fs::path& folder) { return plan.sources.add_folder(folder); };
    std::ranges::copy(with_folders_renamed(flags, link), std::back_inserter(plan.flags));
}

}  // namespace

Plan plan_for(const ProgramOptions& options) {
    Plan plan{.subject = Plan::Subject::program,
              .counts_traffic = options.counts_traffic || options.profiles,
              .is_checked = !options.profiles,
              .default_architecture = options.default_architecture,
              .card = options.card};
    if (options.sources) {
        plan.sources = *options.sources;
        plan.flags = options.nvcc_flags;
    } else if (options.build_command) {
        plan.project = Project{*options.build_command, fs::current_path(), options.file};
        plan.sources.folders[project_root] = "/";
        plan.flags = options.nvcc_flags;
    } else {
        plan_files(options, plan);
    }
    return plan;
}

}  // namespace cudalab
