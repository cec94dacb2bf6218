#include "running/program_runner.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <csignal>
#include <regex>
#include <set>

#include "base/errors.hpp"
#include "base/exit_status.hpp"
#include "base/output_capture.hpp"
#include "running/replay.hpp"
#include "simulator/limits.hpp"
#include "simulator/wording.hpp"
#include "toolchain/diagnostics.hpp"
#include "toolchain/flag_paths.hpp"
#include "worker/cuda_libraries.hpp"
#include "worker/protocol.hpp"

namespace cudalab {
namespace {

using labkit::Reply;

constexpr std::size_t most_held_mib = 16;

/// What becomes of the output of one run.
enum class Output {
    shown,
    held,      ///< Kept, in case no later run is shown.
    recorded,  ///< For a picture, with stderr among stdout.
};

struct Execution {
    int status = 0;
    Reply reply;
    /// Unless it was shown. One byte longer than its limit, if there was more.
    std::string output;
    std::string errors;
};

Execution run_unseen(InputReplay& input, const std::vector<std::string>& command, Output use) {
    const bool is_held = use == Output::held;
    const std::size_t limit = is_held ? most_held_mib << 20 : labkit::Recording::output_limit;
    OutputCapture output(limit + 1);
    OutputCapture errors(limit + 1);
    const int status = input.run(command, Sinks{output.sink(), (is_held ? errors : output).sink()});
    return {status, {}, output.take(), errors.take()};
}

void show_held_output(const Execution& execution) {
    bool is_cut = false;
    for (const auto& [text, stream] :
         {std::pair(&execution.output, stdout), std::pair(&execution.errors, stderr)}) {
        const std::size_t size = std::min(text->size(), most_held_mib << 20);
        std::fwrite(text->data(), 1, size, stream);
        std::fflush(stream);
        is_cut |= size < text->size();
    }
    if (is_cut) fmt::print(stderr, "\nOnly the first {} MiB of output is shown.\n", most_held_mib);
}

/// Such an access only reaches a harmless stand-in, so the compiler is the one witness.
bool is_about_device_variable_on_host(const labkit::Failure& warning) {
    return warning.message.find("cannot be directly") != std::string::npos &&
           warning.message.ends_with("host function");
}

class ProgramRunner {
public:
    ProgramRunner(const Installation& installation, const ProgramOptions& options)
        : installation_(installation), options_(options), program_(read_answer(options.file)) {
        if (!program_.problem.empty())
            throw UsageError(options.file.string() + ": " + program_.problem);
        // A plain name is kept, since it shows in __FILE__ and in asserts.
        const std::string name = program_.path.filename();
        sources_.main =
            std::regex_match(name, std::regex(R"(\w[\w-]{0,60}\.cu)")) ? name : "program.cu";
        sources_.files[sources_.main] = program_.text;
        if (std::regex_search(program_.text, std::regex(R"(#[ \t]{0,9}include[ \t]{0,9}")"))) {
            flags_.insert(flags_.end(),
                          {"-Xcompiler", "-iquote," + link_to(program_.path.parent_path())});
        }
        const auto link = [this](const fs::path& folder) { return link_to(folder); };
        std::ranges::copy(with_folders_renamed(options.nvcc_flags, link),
                          std::back_inserter(flags_));
    }

    ProgramResult run() {
        const std::optional<GpuTarget> gpu = usable_gpu();
        auto for_gpu = std::async(std::launch::async, [&] {
            if (!gpu) return Compiled{};
            return compile(options_.default_architecture ? std::vector<std::string>{}
                                                         : Compiler::gpu_flags(*gpu));
        });
        auto for_traffic = std::async(std::launch::async, [&] {
            return options_.counts_traffic ? compile(Compiler::traffic_flags()) : Compiled{};
        });
        const Compiled for_checks = compile(Compiler::simulator_flags());
        InputReplay input(gpu || options_.counts_traffic);

        Execution checked;
        if (built(for_checks) && !calls_cuda_library(for_checks)) {
            const Output output = options_.draws ? Output::recorded
                                  : gpu          ? Output::held
                                                 : Output::shown;
            checked = execute(input, installation_.simulator(), for_checks, output);
            take_checked_run(checked);
            take_warnings(for_checks);
        }
        if (options_.counts_traffic && reason_not_to_run_again().empty() &&
            !found(sim::Kind::unsupported))
            count_traffic(input, for_traffic.get());
        const Compiled compiled_for_gpu = for_gpu.get();
        if (gpu) run_on_gpu(input, *gpu, compiled_for_gpu);
        if (gpu && result_.gpu_name.empty() && !options_.draws) show_held_output(checked);
        restore_paths();
        return std::move(result_);
    }

private:
    /// The name under which nvcc sees one of the user's folders.
    std::string link_to(const fs::path& folder) {
        const std::string name = "folder" + std::to_string(sources_.folders.size());
        sources_.folders[name] = fs::absolute(folder);
        return name;
    }

    std::optional<GpuTarget> usable_gpu() {
        if (options_.devices == Devices::cpu) return std::nullopt;
        GpuTarget target = find_gpu(installation_, toolchain_);
        if (target.usable()) return target;
        if (options_.devices == Devices::gpu) target.require_usable();
        result_.why_no_gpu = target.gpu.problem;
        return std::nullopt;
    }

    Compiled compile(std::vector<std::string> flags) const {
        flags.insert(flags.end(), flags_.begin(), flags_.end());
        // The runner supplies the runtime, and a second one would go to the driver.
        std::erase_if(flags, [](const std::string& flag) {
            return flag == "-lcudart" || flag == "-lcudart_static";
        });
        return compiler_.compile(sources_, flags);
    }

    void leave_unjudged(const std::string& message) {
        result_.trace.findings.push_back({.kind = sim::Kind::unsupported, .summary = message});
    }

    /// Once a static library is linked in, only the flags say where its functions came from.
    bool calls_cuda_library(const Compiled& compiled) {
        std::string flags = fmt::to_string(fmt::join(options_.nvcc_flags, " "));
        for (const char* name : {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS"}) {
            if (const char* more = std::getenv(name)) flags += std::string(" ") + more;
        }
        if (!labkit::cuda_library_linked_in(flags)) return false;
        const auto library = labkit::cuda_library_called_by(read_file(compiled.library), flags);
        if (library) leave_unjudged(not_covered(*library));
        return library.has_value();
    }

    bool built(const Compiled& compiled) {
        if (const std::optional<sim::Finding> unsupported = as_unsupported(compiled, sources_)) {
            if (!found(sim::Kind::unsupported)) result_.trace.findings.push_back(*unsupported);
        } else if (compiled.library.empty()) {
            result_.build_error = first_compile_error(compiled.diagnostics, sources_);
        }
        return !compiled.library.empty();
    }

    bool found(sim::Kind kind) const {
        return sim::find_kind(result_.trace.findings, kind) != nullptr;
    }

    std::string reason_not_to_run_again() const {
        if (result_.build_error) return "the program does not build";
        return std::ranges::any_of(result_.trace.findings, sim::may_be_endless)
                   ? "the program might never end"
                   : "";
    }

    Execution execute(InputReplay& input, const std::string& runtime, const Compiled& compiled,
                      Output output, bool counts_traffic = false) const {
        const ScratchFolder scratch;
        labkit::Request request{.settings = options_.limits};
        request.settings.whole_program = true;
        request.settings.counts_traffic = counts_traffic;
        request.settings.draws = options_.draws;
        request.settings.source_folder = sources_.write_into(scratch.path());
        const fs::path message = scratch.path() / "message";
        const labkit::Bytes encoded = labkit::encode(request);
        replace_file(message, std::string(encoded.begin(), encoded.end()));

        std::vector<std::string> command{installation_.runner(), runtime, compiled.library, message,
                                         options_.file};
        command.insert(command.end(), options_.arguments.begin(), options_.arguments.end());
        Execution execution = output == Output::shown ? Execution{input.run(command, std::nullopt)}
                                                      : run_unseen(input, command, output);
        if (fs::exists(message)) {
            const std::string reply = read_file(message);
            execution.reply = labkit::decode_reply({reply.begin(), reply.end()});
        }
        if (execution.reply.ending == Reply::Ending::broken)
            throw ToolError(execution.reply.detail);
        if (fatal_signal(execution.status) == SIGKILL && !execution.reply.exited)
            throw ToolError("something outside ended the program, perhaps for lack of memory.");
        return execution;
    }

    void take_status(const Execution& execution) {
        const int signal = fatal_signal(execution.status);
        const bool crashed = signal != 0 && !execution.reply.exited;
        const bool was_stopped = execution.reply.ending != Reply::Ending::returned;
        result_.signal = crashed && signal != SIGPROF ? signal : 0;
        result_.exit_code = crashed || was_stopped ? std::nullopt : std::optional(execution.status);
    }

    void take_checked_run(const Execution& execution) {
        const Reply& reply = execution.reply;
        take_status(execution);
        result_.trace = reply.trace;
        result_.recording.accesses = std::move(result_.trace.recording);
        if (options_.draws) {
            result_.recording.output = execution.output;
            add_sources(reply.trace.lines);
        }
        if (reply.ending == Reply::Ending::unfit) result_.build_error = {reply.detail};
        if (reply.ending == Reply::Ending::unsupported) leave_unjudged(not_covered(reply.detail));
        if (reply.exited && fatal_signal(execution.status) == SIGPROF) {
            leave_unjudged("Host code was still running long after main had ended.\n" +
                           sim::limit_advice(true, "--max-seconds"));
        }
        if (reply.ending == Reply::Ending::returned && !reply.exited &&
            fatal_signal(execution.status) == 0) {
            leave_unjudged(
                "The simulator could not hand over its findings. That happens when a program ends "
                "with _exit or quick_exit, or when the disk is full.");
        }
        // However it ended, it was we who ended it.
        if (found(sim::Kind::unsupported)) {
            result_.signal = 0;
            result_.exit_code.reset();
        }
    }

    void take_warnings(const Compiled& compiled) {
        const std::string advice =
            "Host code reaches it with cudaMemcpyToSymbol and cudaMemcpyFromSymbol.";
        std::vector<sim::Finding> misuses;
        for (const labkit::Failure& warning : compile_warnings(compiled.diagnostics, sources_)) {
            if (is_about_device_variable_on_host(warning)) {
                misuses.push_back({sim::Kind::symbol_misuse, sim::Severity::error, warning.message,
                                   warning.locations, advice});
            } else if (!result_.compiler_warning) {
                result_.compiler_warning = warning;
            }
        }
        std::vector<sim::Finding>& findings = result_.trace.findings;
        findings.insert(findings.begin(), misuses.begin(), misuses.end());
    }

    void run_on_gpu(InputReplay& input, const GpuTarget& gpu, const Compiled& compiled) {
        result_.why_no_gpu = reason_not_to_run_again();
        if (!result_.why_no_gpu.empty()) return;
        if (!built(compiled)) {
            result_.why_no_gpu = "the program does not build for it";
            return;
        }
        const Execution execution =
            execute(input, toolchain_.runtime_library(), compiled, Output::shown);
        if (execution.reply.ending == Reply::Ending::unsupported) {
            result_.why_no_gpu = "the program cannot load " + execution.reply.detail;
            return;
        }
        take_status(execution);
        result_.gpu_name = gpu.gpu.name;
    }

    void count_traffic(InputReplay& input, const Compiled& compiled) {
        if (!built(compiled)) return;
        sim::Trace counted =
            execute(input, installation_.simulator(), compiled, Output::recorded, true).reply.trace;
        if (const sim::Finding* missing = sim::find_kind(counted.findings, sim::Kind::unsupported))
            result_.trace.findings.push_back(*missing);
        result_.recording.costs = std::move(counted.recording);
        result_.trace.launches = std::move(counted.launches);
        result_.trace.lines = std::move(counted.lines);
        result_.counted_traffic = true;
    }

    /// The user's own path for the name that nvcc saw.
    fs::path path_of(const std::string& file) const {
        const std::size_t slash = file.find('/');
        const auto folder = sources_.folders.find(file.substr(0, slash));
        return folder == sources_.folders.end()
                   ? program_.path
                   : (folder->second / file.substr(slash + 1)).lexically_normal();
    }

    void add_sources(const std::vector<labkit::Location>& lines) {
        result_.sources = {{sources_.main, program_}};
        std::set<std::string> headers;
        for (const labkit::Location& place : lines) {
            if (path_of(place.file) != program_.path && headers.insert(place.file).second)
                result_.sources.emplace_back(place.file, read_answer(path_of(place.file)));
        }
    }

    void restore(labkit::Location& place) {
        if (place.line == 0) return;
        place.file = path_of(place.file);
        const bool is_header = place.file != program_.path;
        const auto [entry, is_new] = result_.source_lines.try_emplace({place.file, place.line});
        if (is_new)
            entry->second =
                line_of(is_header ? read_answer(place.file).text : program_.text, place.line);
    }

    void restore_paths() {
        const auto restore_all = [&](std::vector<labkit::Location>& places) {
            for (labkit::Location& place : places) restore(place);
        };
        sim::Trace& trace = result_.trace;
        if (result_.build_error) restore_all(result_.build_error->locations);
        if (result_.compiler_warning) restore_all(result_.compiler_warning->locations);
        for (sim::Finding& finding : trace.findings) {
            for (labkit::Location* place : all_locations_in(finding)) restore(*place);
        }
        for (sim::LaunchRecord& launch : trace.launches) restore(launch.location);
        restore_all(trace.lines);
        restore(trace.crash);
    }

    const Installation& installation_;
    const ProgramOptions& options_;
    const Answer program_;
    const Toolchain toolchain_{installation_};
    const Compiler compiler_{installation_, toolchain_};
    Sources sources_;
    std::vector<std::string> flags_;
    ProgramResult result_;
};

}  // namespace

ProgramResult run_program(const Installation& installation, const ProgramOptions& options) {
    return ProgramRunner(installation, options).run();
}

}  // namespace cudalab
