#include "toolchain/project/project_build.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "toolchain/compile_advice.hpp"
#include "toolchain/compile_failures.hpp"
#include "toolchain/flag_paths.hpp"
#include "toolchain/library_headers.hpp"
#include "toolchain/messages.hpp"
#include "toolchain/project/wrapping.hpp"
#include "toolchain/wrapper/variables.hpp"

namespace cudalab {
namespace {

constexpr int build_minutes = 20;
/// The shell's status for a file that it may not run.
constexpr int not_executable = 126;

/// Its output and its errors come back together, as errors.
Finished run_build(const Installation& installation, const Toolchain& toolchain,
                   const ProjectCopy& copy, const std::optional<fs::path>& more_headers) {
    const fs::path& scratch = copy.scratch();
    const fs::path wrapper = installation.built_wrapper();
    // The loader takes a space in this list for a separator.
    fs::create_symlink(installation.wrapper_hook(), scratch / "hook.so");
    fs::create_symlink(installation.idle_probes(), scratch / wrapper::idle_probes_name);
    fs::create_directory(scratch / "tmp");
    Command command{{"timeout", "--kill-after=2", fmt::format("{}m", build_minutes), wrapper,
                     wrapper::build_option, copy.project().command},
                    copy.project().folder,
                    {{wrapper::wrapper_variable, wrapper},
                     {wrapper::scratch_variable, scratch},
                     {wrapper::program_variable, copy.project().program},
                     {"PATH", toolchain.search_path()},
                     {"PWD", copy.project().folder},
                     {"TMPDIR", scratch / "tmp"},
                     {"LC_ALL", "C"},
                     // It would hand back, or keep, an object that its key does not describe.
                     {"CCACHE_DISABLE", "1"}}};
    for (const char* name : {"CUDA_HOME", "CUDA_PATH"}) {
        const char* folder = std::getenv(name);
        std::error_code out_of_reach;
        if (folder == nullptr || !fs::is_directory(folder, out_of_reach))
            command.environment[name] = toolchain.toolkit().folder;
    }
    if (!more_headers) return run(command);
    for (const char* name : {"C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"}) {
        const char* earlier = std::getenv(name);
        command.environment[name] =
            (earlier != nullptr ? std::string(earlier) + ":" : "") + more_headers->string();
    }
    return run(command);
}

std::string as_users_paths(std::string text, const ProjectCopy& copy) {
    const std::string root = copy.root();
    for (std::size_t at = 0; (at = text.find(root, at)) != std::string::npos;)
        text.erase(at, root.size());
    return text;
}

/// A compiler names a file from wherever it ran, and a SourceMap from `project_root`.
std::string with_files_from_root(const CompilerRun& compile, const ProjectCopy& copy) {
    std::string renamed;
    std::string_view rest = compile.errors;
    for (const Pattern::Match& match : messages::whole_place.all_in(compile.errors)) {
        const std::string_view name = match[1].empty() ? match[5] : match[1];
        const fs::path file = (compile.folder / name).lexically_normal();
        const fs::path below = file.lexically_relative(copy.root());
        std::error_code not_a_path;
        if (below.empty() || *below.begin() == ".." || !fs::is_regular_file(file, not_a_path))
            continue;
        renamed.append(rest.substr(0, name.data() - rest.data())).append(project_root / below);
        rest.remove_prefix(name.data() + name.size() - rest.data());
    }
    return as_users_paths(renamed.append(rest), copy);
}

/// What make, CMake or the shell said first, with the lines that belong to it.
std::string first_complaint_in(const std::string& output) {
    const auto complaint = messages::build_tool_error.first_in(output);
    const std::string last_lines =
        trimmed(output.substr(output.size() - std::min(output.size(), longest_quotation)));
    return complaint ? trimmed(complaint->front().substr(0, longest_quotation)) : last_lines;
}

void explain_failure(BuiltProject& built, const Project& project, Finished finished,
                     const std::vector<CompilerRun>& compiles) {
    const ProjectCopy& copy = *built.copy;
    Compiled& compiled = built.compiled;
    if (passed_a_limit(finished)) {
        compiled.why_not_judged = fmt::format(
            "The build was still running after {} minutes, and was stopped.", build_minutes);
        return;
    }
    require_sound_machine(finished, copy.scratch());
    // A build may try a compiler out, and hide what it says.
    const auto failed = std::ranges::find_if(compiles, [&](const CompilerRun& compile) {
        const std::string_view errors = compile.errors;
        return compile.status != 0 &&
               finished.errors.find(errors.substr(0, errors.find('\n'))) != std::string::npos;
    });
    const std::string said =
        as_users_paths(failed != compiles.end() ? failed->errors : finished.errors, copy);
    const std::string complaint = first_complaint_in(said);
    if (failed != compiles.end()) {
        compiled.diagnostics = with_files_from_root(*failed, copy);
        compiled.why_not_judged = why_failure_proves_nothing({failed->status, "", said});
        if (failed->needs_own_flags) {
            compiled.why_not_judged =
                "This compiles with the build's own flags, but not with those for the card that is "
                "to run it. It may need a newer card.";
        }
    } else {
        built.failure = {
            fmt::format("`{}` failed{}", project.command,
                        complaint.empty() ? ", and printed nothing." : ":\n" + complaint)};
        if (messages::no_build_file.is_in(complaint))
            throw UsageError(fmt::format(
                "`{}` finds nothing to build here. Run this in the folder where you build.",
                project.command));
    }
    if (messages::missing_tool.is_in(complaint))
        compiled.why_not_judged = "The build needs something that it cannot find:\n" + complaint;
    const auto refusal = messages::write_refused.first_in(said);
    if (refusal && finished.status != not_executable) {
        compiled.why_not_judged = fmt::format(
            "The build runs in a copy of this folder, and may write nowhere else. Start from a "
            "folder that holds all that it writes.\n{:.{}}",
            refusal->front(), longest_quotation);
    }
}

/// The programs that the build did make, as " It made a, b.", or "".
std::string programs_made(const ProjectCopy& copy) {
    constexpr int most_named = 4;
    std::string names;
    int count = 0;
    for (const auto& [file, date] : copy.dates()) {
        const bool can_run =
            (fs::status(file).permissions() & fs::perms::owner_exec) != fs::perms::none;
        if (fs::is_regular_file(file) && can_run && count < most_named &&
            read_file(file).find(SecondLink::prefix) != std::string::npos)
            names += (count++ == 0 ? "" : ", ") +
                     file.lexically_relative(copy.project().folder).string();
    }
    return names.empty() ? "" : " It made " + names + ".";
}

SecondLink second_link_of(const Project& project, const ProjectCopy& copy) {
    const fs::path& program = copy.project().program;
    const std::string bytes = fs::is_regular_file(program) ? read_file(program) : "";
    if (const std::size_t at = bytes.find(SecondLink::prefix); at != std::string::npos) {
        SecondLink link{copy.scratch() / bytes.substr(at, SecondLink::name_size)};
        if (fs::exists(link.folder)) return link;
    }
    const std::string name = project.program;
    if (const std::string others = programs_made(copy); bytes.empty() && !others.empty())
        throw UsageError(fmt::format("`{}` did not make {}.{}", project.command, name, others));
    if (bytes.empty() && !fs::is_regular_file(project.folder / project.program))
        throw UsageError(fmt::format("`{}` did not make {}.", project.command, name));
    throw UsageError(fmt::format(
        "`{}` did not compile {}, and a ready program has no PTX that the simulator can use. Give "
        "the command that builds it from its sources.",
        project.command, name));
}

BuiltProject build_with(const Installation& installation, const Toolchain& toolchain,
                        const Project& project, const Flags& flags,
                        const std::optional<fs::path>& more_headers) {
    const Toolkit& toolkit = toolchain.toolkit();
    BuiltProject built{.copy = std::make_shared<ProjectCopy>(project, toolkit.folder)};
    const ProjectCopy& copy = *built.copy;
    WrapperSettings{toolchain.path(), toolkit.headers,
                    fs::path(toolkit.runtime_library).parent_path(), copy.root(), flags}
        .save_in(copy.scratch());

    const Finished finished = run_build(installation, toolchain, copy, more_headers);
    std::vector<CompilerRun> compiles = CompilerRun::load_from(copy.scratch());
    // A build may go on to test its program, which cannot work before the simulator loads it.
    const fs::path& program = copy.project().program;
    const bool only_later_step_failed =
        finished.status != 0 &&
        std::ranges::all_of(compiles, [](const auto& one) { return one.status == 0; }) &&
        fs::is_regular_file(program) &&
        read_file(program).find(SecondLink::prefix) != std::string::npos;
    if (finished.status != 0 && !only_later_step_failed) {
        explain_failure(built, project, finished, compiles);
        return built;
    }

    const SecondLink link = second_link_of(project, copy);
    if (!fs::exists(link.library())) {
        const std::string errors = as_users_paths(read_file(link.errors()), copy);
        built.compiled.why_not_judged =
            why_failure_proves_nothing({1, "", errors})
                .value_or(
                    fmt::format("The program cannot be linked as a library, to be loaded:\n{:.{}}",
                                errors, longest_quotation));
        return built;
    }
    // Beside the program, it finds the same shared libraries.
    const fs::path library = copy.project().program.parent_path() / ".cudalab-program.so";
    fs::rename(link.library(), library);
    built.compiled.artifact = worker::Artifact{.host = library};
    built.link_flags = read_file(link.flags());

    // A parallel build ends its compiles in any order.
    std::set<std::string> warnings;
    for (const CompilerRun& compile : compiles) {
        if (compile.status == 0 && compile.compiler == "nvcc")
            warnings.insert(with_files_from_root(compile, copy));
    }
    for (const std::string& text : warnings) built.compiled.diagnostics += text;
    return built;
}

}  // namespace

BuiltProject build_project(const Installation& installation, const Toolchain& toolchain,
                           const Project& project, const Flags& flags) {
    BuiltProject built = build_with(installation, toolchain, project, flags, std::nullopt);
    const std::optional<std::string> missing = missing_header(built.compiled.diagnostics);
    if (built.compiled.artifact || !missing || !is_library_header(*missing)) return built;
    const auto headers = fetched_library_headers(installation, toolchain.toolkit());
    if (headers) built = build_with(installation, toolchain, project, flags, headers);
    return built;
}

}  // namespace cudalab
