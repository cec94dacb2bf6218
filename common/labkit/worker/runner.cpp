// Runs a whole program that was compiled as a library, with the user's own stdin and stdout.
//
//   cudalab-runner RUNTIME PROGRAM MESSAGE NAME [ARGUMENTS]
//
// The file MESSAGE holds a Request with the simulator's settings, and is replaced by a Reply.
#include <sys/prctl.h>
#include <sys/resource.h>

#include <csignal>
#include <filesystem>
#include <fstream>

#include "labkit/worker/answer.hpp"
#include "labkit/worker/runtime.hpp"

namespace labkit::worker {
namespace {

// Global, because the reply is written from an exit handler or a signal handler.
const char* message_file = nullptr;
cudalab::sim::Control* control = nullptr;

void write_reply(const Reply& reply) {
    std::fflush(stdout);
    const Bytes message = encode(reply);
    std::ofstream(message_file, std::ios::binary)
        .write(reinterpret_cast<const char*>(message.data()), std::ssize(message));
}

void limit_process(const cudalab::sim::Settings& settings) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    const rlimit no_core_dumps{};
    setrlimit(RLIMIT_CORE, &no_core_dumps);
    const rlimit memory{settings.memory_limit, settings.memory_limit};
    if (control != nullptr) setrlimit(RLIMIT_DATA, &memory);
}

[[noreturn]] void run_program(int argc, char** argv) {
    std::ifstream request_file(message_file, std::ios::binary);
    const Request request = decode_request({std::istreambuf_iterator<char>(request_file), {}});
    std::filesystem::remove(message_file);

    control = Runtime(argv[1]).control();
    limit_process(request.settings);
    if (control != nullptr) {
        control->begin(request.settings, [](const cudalab::sim::Trace& trace) {
            write_reply({.ending = Reply::Ending::dying, .trace = trace});
        });
    }
    // Before loading, so that this runs after the program's own destructors and exit handlers.
    std::atexit([] {
        write_reply(
            {.exited = true, .trace = control != nullptr ? control->end() : cudalab::sim::Trace{}});
    });
    constexpr int own_arguments = 4;
    std::exit(Answer(argv[2]).main_function()(argc - own_arguments, argv + own_arguments));
}

}  // namespace
}  // namespace labkit::worker

int main(int argc, char** argv) {
    using namespace labkit::worker;
    if (argc < 5) return 2;
    message_file = argv[3];
    // Only a Refusal is caught. What the program throws must end it as it would anywhere.
    try {
        run_program(argc, argv);
    } catch (const Refusal& refusal) {
        write_reply({.ending = refusal.ending, .detail = refusal.detail});
        std::_Exit(EXIT_FAILURE);
    }
}
