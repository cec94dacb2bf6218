#include "running/programs/program_runner.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <csignal>
#include <set>

#include "base/errors.hpp"
#include "base/exit_status.hpp"
#include "base/output_capture.hpp"
#include "running/programs/lazy_file.hpp"
#include "running/programs/nan_origin.hpp"
#include "running/programs/profiling.hpp"
#include "running/programs/program_plan.hpp"
#include "running/programs/replay.hpp"
#include "simulator/limits.hpp"
#include "simulator/wording.hpp"
#include "toolchain/newer_cards.hpp"
#include "worker/covered_libraries.hpp"
#include "worker/cuda_libraries.hpp"
#include "worker/protocol.hpp"

namespace cudalab {
namespace {

using worker::Reply;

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
    std::optional<worker::PrintedValue> printed;
};

Execution run_unseen(InputReplay& input, const Command& command, Output use) {
    const bool is_held = use == Output::held;
    const std::size_t limit = is_held ? most_held_mib << 20 : worker::Recording::output_limit;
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

/// Runs one program, with the user's own input and output.
class ProgramRunner : public Runner {
public:
    ProgramRunner(const Pipeline& pipeline, const ProgramOptions& options, const Plan& plan)
        : pipeline_(pipeline), options_(options), plan_(plan), sources_(plan.sources) {}

    Simulation on_simulator(const Builds& builds, const std::string& runtime) override {
        const BuildResult& for_checks =
            builds.at(options_.profiles ? worker::traffic_build : worker::ordinary_build);
        if (built(for_checks) && !calls_cuda_library(for_checks)) {
            const Output output = options_.draws ? Output::recorded
                                  : pipeline_.gpu() != nullptr || options_.profiles ? Output::held
                                                                                    : Output::shown;
            Execution checked = execute(runtime, for_checks, output, options_.profiles);
            take_checked_run(checked);
            if (options_.profiles) take_profile();
            if (result_.failed() && !result_.build_error) excuse_code_for_newer_cards();
            take_warnings(for_checks.warnings);
            if (options_.traces_nan && checked.printed) trace_nan(*checked.printed, for_checks);
            if (output == Output::held) held_ = std::move(checked);
        }
        if (options_.counts_traffic && !result_.build_error && !found(sim::Kind::timeout) &&
            !found(sim::Kind::unsupported))
            count_traffic(runtime, builds.at(worker::traffic_build));
        return {result_.build_error.has_value(), result_.trace.findings,
                !found(sim::Kind::unsupported)};
    }

    std::optional<std::string> on_gpu(const Builds& builds, const std::string& runtime) override {
        const BuildResult& build = builds.at(worker::ordinary_build);
        if (!built(build)) return "the program does not build for it";
        const Execution execution = execute(runtime, build, Output::shown);
        if (execution.reply.ending == Reply::Ending::unsupported)
            return "the program cannot load " + execution.reply.detail;
        take_status(execution);
        if (options_.profiles)
            add_measured_times(result_.trace.launches, execution.reply.trace.launches);
        held_.reset();
        return std::nullopt;
    }

    /// Shows the simulator's output, if no GPU's took its place.
    ProgramResult finish(const GpuUse& gpu) && {
        result_.withheld_output = held_ && result_.trace.uncomputed_from != 0;
        if (held_ && !result_.withheld_output) show_held_output(*held_);
        result_.gpu_name = gpu.name;
        result_.why_no_gpu = gpu.why_not;
        result_.gpu_is_too_old = gpu.is_too_old;
        const auto restore = [&](auto& value) {
            value = sources_.restored(value, result_.source_lines);
        };
        if (result_.build_error) restore(*result_.build_error);
        if (result_.compiler_warning) restore(*result_.compiler_warning);
        if (result_.nan_origin) restore(*result_.nan_origin);
        std::ranges::for_each(result_.trace.findings, restore);
        std::ranges::for_each(result_.trace.lines, restore);
        for (sim::LaunchRecord& launch : result_.trace.launches) restore(launch.location);
        restore(result_.trace.crash);
        if (std::optional<sim::Sampling>& sampling = result_.trace.sampling) {
            for (sim::SampledLaunch& launch : sampling->sampled) restore(launch.location);
            if (sampling->stopped_at) restore(*sampling->stopped_at);
        }
        return std::move(result_);
    }

private:
    void leave_unjudged(const std::string& message) {
        result_.trace.findings.push_back({.kind = sim::Kind::unsupported, .summary = message});
    }

    /// Once a static library is linked in, only the flags say where its functions came from.
    bool calls_cuda_library(const BuildResult& build) {
        std::string flags = fmt::format(
            "{} {}", fmt::join(worker::without_covered_libraries(options_.nvcc_flags), " "),
            build.link_flags);
        for (const char* name : {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS"}) {
            if (const char* more = std::getenv(name)) flags += std::string(" ") + more;
        }
        if (!worker::cuda_library_linked_in(flags)) return false;
        std::string compiled;
        for (const worker::Artifact& artifact : build.binary.artifacts) {
            if (artifact.host) compiled += read_file(*artifact.host);
        }
        const auto library = worker::cuda_library_called_by(compiled, flags);
        if (library) leave_unjudged(not_covered(*library));
        return library.has_value();
    }

    bool built(const BuildResult& build) {
        if (build.unsupported) {
            if (!found(sim::Kind::unsupported))
                result_.trace.findings.push_back(*build.unsupported);
        } else if (!build.binary.exists()) {
            result_.build_error = build.binary.error;
        }
        return build.binary.exists();
    }

    bool found(sim::Kind kind) const {
        return sim::find_kind(result_.trace.findings, kind) != nullptr;
    }

    Execution execute(const std::string& runtime, const BuildResult& build, Output output,
                      bool counts_traffic = false,
                      std::map<std::string, std::string> environment = {}) {
        const ScratchFolder scratch;
        worker::Request request{.settings = options_.limits, .code = build.binary.artifacts};
        request.settings.card = options_.card->id;
        request.settings.whole_program = true;
        request.settings.counts_traffic = counts_traffic;
        request.settings.counts_costs = options_.profiles || (counts_traffic && options_.draws);
        request.settings.draws = options_.draws;
        request.settings.source_folder = sources_.write_into(scratch.path());
        request.settings.resources_file = scratch.path() / "kernel-resources";
        LazyFile resources(*request.settings.resources_file, [&] {
            return sim::resources_as_text(pipeline_.count_resources(plan_));
        });
        const fs::path message = scratch.path() / "message";
        const worker::Bytes encoded = worker::encode(request);
        replace_file(message, std::string(encoded.begin(), encoded.end()));

        Command command{{pipeline_.installation().runner(), runtime, message, options_.file},
                        options_.folder,
                        std::move(environment)};
        ProjectCopy::Dates dates;
        if (build.copy) {
            command.folder = build.copy->project().folder;
            dates = build.copy->dates();
        }
        command.words.insert(command.words.end(), options_.arguments.begin(),
                             options_.arguments.end());
        std::optional<LiveOutput> live;
        if (options_.live_wording && runtime == pipeline_.installation().simulator())
            live.emplace(message.string() + worker::progress_suffix, sources_,
                         *options_.live_wording);
        Execution execution =
            output == Output::shown
                ? Execution{input_.run(command, std::nullopt, live ? live->streams() : Streams{})}
                : run_unseen(input_, command, output);
        live.reset();
        if (build.copy) build.copy->hand_back_changes(dates);
        resources.finish();
        execution.printed =
            message_in<worker::PrintedValue>(message.string() + worker::printed_suffix);
        if (fs::exists(message)) {
            const std::string reply = read_file(message);
            execution.reply = worker::decode_reply({reply.begin(), reply.end()});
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
            add_sources(reply.trace);
        }
        if (reply.ending == Reply::Ending::unfit) {
            result_.build_error = {
                reply.detail +
                (options_.sources ? "" : "\nIf the program has more files, name them all.")};
        }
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

    void take_profile() {
        result_.counted_traffic = true;
        // Only a checked run can tell which of these matter.
        std::erase_if(result_.trace.findings, [](const sim::Finding& finding) {
            return finding.severity == sim::Severity::warning;
        });
        if (result_.trace.uncomputed_from == 0) return;
        // The program's own check of its results must fail, and that is not its fault.
        result_.ended_early = result_.exit_code != 0;
        result_.signal = 0;
        result_.exit_code.reset();
    }

    /// Such a program may be right on the card that it was written for.
    void excuse_code_for_newer_cards() {
        const int card = options_.card->architecture;
        std::set<std::string> files(sources_.units.begin(), sources_.units.end());
        for (const sim::Location& line : result_.trace.lines) files.insert(line.file);
        for (const std::string& file : files) {
            const std::optional<int> line = line_for_newer_cards(sources_.text_of(file), card);
            if (!line) continue;
            for (sim::Finding& finding : result_.trace.findings)
                finding.severity = sim::Severity::warning;
            result_.trace.findings.insert(
                result_.trace.findings.begin(),
                {.kind = sim::Kind::unsupported,
                 .summary = fmt::format(
                     "The program failed on the simulated card, which has compute capability "
                     "{}.{}. This line gives newer cards other code, which was not checked.",
                     card / 10, card % 10),
                 .locations = {{file, *line}}});
            result_.signal = 0;
            result_.exit_code.reset();
            return;
        }
    }

    void take_warnings(const std::vector<CompileWarning>& warnings) {
        const std::string advice =
            "Host code reaches it with cudaMemcpyToSymbol and cudaMemcpyFromSymbol.";
        std::vector<sim::Finding> misuses;
        for (const auto& [warning, is_symbol_misuse] : warnings) {
            if (is_symbol_misuse) {
                misuses.push_back({sim::Kind::symbol_misuse, sim::Severity::error, warning.message,
                                   warning.locations, advice});
            } else if (!result_.compiler_warning) {
                result_.compiler_warning = warning;
            }
        }
        std::vector<sim::Finding>& findings = result_.trace.findings;
        findings.insert(findings.begin(), misuses.begin(), misuses.end());
    }

    void count_traffic(const std::string& runtime, const BuildResult& build) {
        if (!built(build)) return;
        sim::Trace counted = execute(runtime, build, Output::recorded, true).reply.trace;
        if (const sim::Finding* missing = sim::find_kind(counted.findings, sim::Kind::unsupported))
            result_.trace.findings.push_back(*missing);
        if (counted.sampling) result_.trace.sampling = counted.sampling;
        result_.recording.costs = std::move(counted.recording);
        result_.trace.launches = std::move(counted.launches);
        result_.trace.lines = std::move(counted.lines);
        result_.counted_traffic = true;
    }

    void trace_nan(worker::PrintedValue printed, const BuildResult& build) try {
        const fs::path engine = debug_engine(pipeline_.installation());
        // In a sampled run, the values are not the program's own.
        if (result_.trace.sampling || !fs::exists(engine)) return;
        std::optional<worker::NanSearch> search;
        if (input_.rewind() || !printed.follows_input) {
            const ScratchFolder scratch;
            const std::string file = scratch.path() / "origins";
            execute(engine, build, Output::recorded, false,
                    {{worker::nan_search_variable, (printed.is_nan ? "nan:" : "inf:") + file}});
            search = message_in<worker::NanSearch>(file).value_or(worker::NanSearch{});
        }
        result_.nan_origin = nan_origin_of(printed, search);
    } catch (const ToolError& error) {
        // The verdict is already known, and must not depend on this.
        result_.nan_origin = {std::string("The search for where it was made failed: ") +
                              error.what()};
    }

    void add_sources(const sim::Trace& trace) {
        std::set<std::string> seen;
        const auto add = [&](const std::string& name) {
            const std::optional<fs::path> path = sources_.path_of(name);
            if (path && seen.insert(name).second)
                result_.sources.emplace_back(name, SourceFile{*path, sources_.text_of(name)});
        };
        // The page opens with the first, which among many should be the one that matters.
        if (sources_.units.size() != 1) {
            for (const sim::Finding& finding : trace.findings) add(finding.place().file);
            for (const sim::LaunchRecord& launch : trace.launches) add(launch.location.file);
        }
        std::ranges::for_each(sources_.units, add);
        std::ranges::for_each(trace.lines, add, &sim::Location::file);
    }

    const Pipeline& pipeline_;
    const ProgramOptions& options_;
    const Plan& plan_;
    const SourceMap& sources_;
    InputReplay input_{pipeline_.gpu() != nullptr || options_.counts_traffic};
    std::optional<Execution> held_;
    ProgramResult result_;
};

}  // namespace

ProgramResult run_program(const Installation& installation, const ProgramOptions& options) {
    return run_program(installation, options, plan_for(options));
}

ProgramResult run_program(const Installation& installation, const ProgramOptions& options,
                          const Plan& plan) {
    const Pipeline pipeline(installation, options.devices);
    ProgramRunner runner(pipeline, options, plan);
    const GpuUse gpu = pipeline.run(plan, runner);
    return std::move(runner).finish(gpu);
}

}  // namespace cudalab
