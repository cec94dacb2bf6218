#include "support/programs.hpp"

#include <fmt/format.h>

#include <cstring>

namespace cudalab::testing {
namespace {

// What a kernel left unprinted is lost when a program ends, so stdout is closed off at that point.
constexpr const char* driver = R"(
#include "program.cu"
#include <cstdio>
#include <labkit_driver.cuh>
extern "C" int program_main() asm("main");
int run_main() {
    const int code = program_main();
    std::fflush(stdout);
    std::freopen("/dev/null", "w", stdout);
    return code;
}
LABKIT_EXPORT(run_main, int());
)";

}  // namespace

ProgramRun run_program(const std::string& text, ProgramOptions options) {
    using namespace std::chrono_literals;
    const Toolchain toolchain(installation());
    const Sources sources{{{"program.cu", text}, {"driver.cu", driver}}, "driver.cu"};
    std::vector<std::string> flags =
        options.on_gpu ? Compiler::gpu_flags(require_gpu()) : Compiler::simulator_flags();
    flags.insert(flags.end(), options.flags.begin(), options.flags.end());
    const Compiled compiled = Compiler(installation(), toolchain).compile(sources, flags);
    INFO(compiled.diagnostics);
    REQUIRE(!compiled.library.empty());

    const ScratchFolder scratch;
    const labkit::Job job{.worker = installation().worker(),
                          .runtime = options.on_gpu ? toolchain.runtime_library()
                                                    : installation().simulator().string(),
                          .source_folder = sources.write_into(scratch.path())};
    options.settings.source_folder = job.source_folder;
    const labkit::Request request{.name = "run_main",
                                  .type = typeid(int()).name(),
                                  .result_size = sizeof(int),
                                  .settings = options.settings};
    const labkit::Exchange exchange =
        labkit::WorkerProcess(job, compiled.library).ask(request, {1 << 24, 120s, 20s});

    const labkit::Reply reply =
        exchange.reply.value_or(labkit::Reply{.detail = "The worker gave no reply."});
    INFO(exchange.errors);
    REQUIRE(reply.detail.empty());
    ProgramRun run{exchange.output, exchange.errors, exchange.exit_status.value_or(0),
                   reply.trace.findings};
    if (reply.result.size() == sizeof(int))
        std::memcpy(&run.exit_code, reply.result.data(), sizeof(int));
    return run;
}

std::string listed(const std::vector<sim::Finding>& findings) {
    std::string text;
    for (const sim::Finding& finding : findings) {
        text += fmt::format("line {}: {}: {}\n",
                            finding.locations.empty() ? 0 : finding.locations[0].line,
                            name_of(finding.kind), finding.message);
    }
    return text;
}

}  // namespace cudalab::testing
