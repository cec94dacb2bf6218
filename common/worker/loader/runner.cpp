// Runs a whole program that was compiled as a library.
//
//   cudalab-runner RUNTIME MESSAGE NAME [ARGUMENTS]   with the user's own stdin and stdout
//   cudalab-runner RUNTIME serve                      for a test, whose socket is its stdin
//
// The file MESSAGE holds a Request with the code and its settings, and is replaced by a Reply.
// Meanwhile, the simulator's progress is added to a file beside it.
#include <filesystem>
#include <fstream>

#include "simulator/limits.hpp"
#include "simulator/wording.hpp"
#include "worker/covered_libraries.hpp"
#include "worker/loader/clock_readings.hpp"
#include "worker/loader/heap.hpp"
#include "worker/loader/heap_blocks.hpp"
#include "worker/loader/host_accesses.hpp"
#include "worker/loader/launch_times.hpp"
#include "worker/loader/library_guard.hpp"
#include "worker/loader/loaded_code.hpp"
#include "worker/loader/printed_values.hpp"
#include "worker/loader/runtime.hpp"
#include "worker/loader/test_socket.hpp"
#include "worker/loader/withheld_files.hpp"
#include "worker/program_request.hpp"

namespace cudalab::worker {
namespace {

// Global, because the reply is written from an exit handler or a signal handler.
const char* message_file = nullptr;  // Null under a test.
sim::Control* control = nullptr;
double host_seconds = 0;

std::string& why_unjudged() {
    static auto* const reason = new std::string;
    return *reason;
}

void write_reply(const Reply& reply) {
    if (message_file == nullptr) return reply_to_test(reply);
    std::fflush(stdout);
    const OwnFiles own;
    const Bytes message = encode(reply);
    std::ofstream(message_file, std::ios::binary)
        .write(reinterpret_cast<const char*>(message.data()), std::ssize(message));
}

// The file is opened each time, since the program may close or reuse any descriptor.
void write_progress(const sim::Progress& progress) {
    const OwnFiles own;
    const Bytes message = encode(progress);
    std::ofstream(std::string(message_file) + progress_suffix, std::ios::binary | std::ios::app)
        .write(reinterpret_cast<const char*>(message.data()), std::ssize(message));
}

void write_printed_value(PrintedValue value) {
    const OwnFiles own;
    ByteCodec codec;
    codec(value);
    std::ofstream(std::string(message_file) + printed_suffix, std::ios::binary) << codec.output;
}

/// What is made after the value was printed cannot be its origin.
void end_search_at(PrintedValue value) {
    const char* const order = std::getenv(nan_search_variable);
    if (value.is_nan || order == nullptr || order[0] == 'i') std::_Exit(0);
}

void watch_for_printed_values() {
    const bool is_search = std::getenv(nan_search_variable) != nullptr;
    if (is_search) withhold_files();
    report_printed_values_to(is_search ? end_search_at : write_printed_value);
}

/// The simulator's handler then finds the line, and hands over the trace.
[[noreturn]] void stop_unjudged(std::string message) {
    why_unjudged() = std::move(message);
    std::abort();
}

void reply_dying(const sim::Trace& trace) {
    Reply reply{.ending = Reply::Ending::dying, .trace = trace};
    if (!why_unjudged().empty()) {
        reply.trace.findings.push_back({.kind = sim::Kind::unsupported, .summary = why_unjudged()});
        if (trace.crash.line != 0) reply.trace.findings.back().locations = {trace.crash};
    }
    write_reply(reply);
}

void begin_simulation(const sim::Settings& settings) {
    host_seconds = settings.host_seconds;
    control->begin(settings, reply_dying);
    if (settings.draws) ignore_blocks_of_recorder();
    if (message_file != nullptr) {
        control->follow(write_progress);
        watch_for_printed_values();
    }
    guard_dlopen([](const std::string& name) {
        const auto real = covered_library(name);
        stop_unjudged(not_covered(real ? linked_for_real(*real) : name));
    });
    limit_memory(settings.memory_limit, [] {
        cudalab_leave_heap();
        stop_unjudged("The program needs more than its limit on memory.\n" +
                      sim::limit_advice(message_file != nullptr, "--max-memory"));
    });
}

[[noreturn]] void run_program(const Runtime& runtime, const Request& request, int argc,
                              char** argv) {
    control = runtime.control();
    sim::HostHooks hooks = report_accesses_to(control);
    hooks.withhold_files = withhold_files;
    runtime.share_heap(hooks);
    if (control == nullptr && request.settings.counts_costs && message_file != nullptr)
        time_launches();
    report_clock_readings_to(control);
    leave_nothing_behind();
    if (control != nullptr) begin_simulation(request.settings);
    // Before loading, so that this runs after the program's own destructors and exit handlers.
    std::atexit([] {
        write_reply({.exited = true,
                     .trace = control != nullptr ? control->end()
                                                 : sim::Trace{.launches = timed_launches()}});
        if (control != nullptr) limit_time_to_exit(host_seconds);
    });
    std::exit(LoadedCode(request.code).main_function()(argc, argv));
}

[[noreturn]] void run_for_user(int argc, char** argv) {
    message_file = argv[2];
    std::ifstream request_file(message_file, std::ios::binary);
    const Request request = decode_request({std::istreambuf_iterator<char>(request_file), {}});
    std::filesystem::remove(message_file);
    constexpr int own_arguments = 3;
    run_program(Runtime(argv[1]), request, argc - own_arguments, argv + own_arguments);
}

Runtime started_runtime(const char* library) try {
    const Runtime runtime(library);
    if (runtime.control() == nullptr) runtime.start();
    return runtime;
} catch (const std::runtime_error& error) {
    throw Refusal{Reply::Ending::broken, error.what()};
}

void run_for_test(const char* runtime_library) {
    connect_to_test();
    const Runtime runtime = started_runtime(runtime_library);
    reply_to_test({});
    std::optional<Request> request = receive_request();
    if (!request) return;
    if (std::freopen(stdin_file, "r", stdin) == nullptr)
        throw Refusal{Reply::Ending::broken, "the program's input cannot be opened"};

    // The program may move to another folder.
    sim::Settings& settings = request->settings;
    const std::filesystem::path here = std::filesystem::current_path();
    settings.source_folder = here;
    if (settings.resources_file) settings.resources_file = here / *settings.resources_file;

    std::vector<char*> words{request->name.data()};
    for (Argument& word : request->arguments) {
        word.bytes.push_back('\0');
        words.push_back(reinterpret_cast<char*>(word.bytes.data()));
    }
    words.push_back(nullptr);
    run_program(runtime, *request, static_cast<int>(words.size()) - 1, words.data());
}

}  // namespace
}  // namespace cudalab::worker

int main(int argc, char** argv) {
    using namespace cudalab::worker;
    if (argc < 3) return 2;
    // Only a Refusal is caught. What the program throws must end it as it would anywhere.
    try {
        if (argc > 3) run_for_user(argc, argv);
        run_for_test(argv[1]);
    } catch (const Refusal& refusal) {
        write_reply({.ending = refusal.ending, .detail = refusal.detail});
        std::_Exit(EXIT_FAILURE);
    }
}
