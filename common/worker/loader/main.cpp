// The process in which an answer runs. It knows no expected values, and judges nothing.
//
//   cudalab-worker RUNTIME serve   serves requests from the socket that is its stdin
//   cudalab-worker RUNTIME         describes the GPU on stdout
#include <cstdio>
#include <memory>

#include "worker/loader/arguments.hpp"
#include "worker/loader/heap_blocks.hpp"
#include "worker/loader/loaded_code.hpp"
#include "worker/loader/test_socket.hpp"

namespace cudalab::worker {
namespace {

// Global, because a dying process replies from an exit handler or a signal handler.
sim::Control* control = nullptr;
bool in_call = false;

void send_reply(const Reply& reply) {
    in_call = false;
    reply_to_test(reply);
}

void reply_dying(const sim::Trace& trace) {
    send_reply({.ending = Reply::Ending::dying, .trace = trace});
}

void on_exit_called() {
    if (in_call) reply_dying(control != nullptr ? control->end() : sim::Trace{});
    if (control != nullptr) limit_time_to_exit(sim::Settings{}.host_seconds);
}

Reply serve(const Runtime& runtime, const LoadedCode& answer, Request request) {
    const void* kernel =
        request.is_kernel ? LoadedCode::kernel(request.name, request.type) : nullptr;
    auto* function = request.is_kernel ? nullptr : answer.host_function(request.name, request.type);
    PlacedArguments arguments(runtime, std::move(request.arguments));
    request.settings.arrays = arguments.arrays();
    // A confined worker cannot reach the original, and every worker runs beside a copy.
    request.settings.source_folder = ".";
    Reply reply{.result = Bytes(request.result_size)};

    LOADED_CUDA(runtime, cudaGetLastError)();
    if (control != nullptr) control->begin(request.settings, reply_dying);
    if (request.settings.draws) ignore_blocks_of_recorder();
    in_call = true;
    try {
        const auto& [grid, block, shared_bytes] = request.shape;
        if (request.is_kernel) {
            LOADED_CUDA(runtime, cudaLaunchKernel)(kernel, {grid.x, grid.y, grid.z},
                                                   {block.x, block.y, block.z},
                                                   arguments.pointers(), shared_bytes, nullptr);
        } else {
            function(arguments.pointers(), reply.result.data());
        }
    } catch (const std::exception& error) {
        reply = {.ending = Reply::Ending::threw, .detail = error.what()};
    } catch (...) {
        reply = {.ending = Reply::Ending::threw,
                 .detail = "something that is not a std::exception"};
    }
    if (control != nullptr) reply.trace = control->end();

    reply.last_error = LOADED_CUDA(runtime, cudaGetLastError)();
    reply.device_error = LOADED_CUDA(runtime, cudaDeviceSynchronize)();
    reply.arguments = arguments.read_back();
    return reply;
}

/// Static initialisers are the answer's code too, so they run under the limits of a call.
void load(std::optional<LoadedCode>& answer, const Request& request) {
    if (control != nullptr) {
        control->begin({.step_limit = request.settings.step_limit,
                        .host_seconds = request.settings.host_seconds,
                        .source_folder = ".",
                        .card = request.settings.card},
                       reply_dying);
    }
    const auto end = [](sim::Control* begun) { begun->end(); };
    const std::unique_ptr<sim::Control, decltype(end)> recording(control);
    answer.emplace(request.code);
}

void serve_all(const std::string& runtime_library) {
    const Runtime runtime(runtime_library);
    control = runtime.control();
    runtime.share_heap();
    runtime.start();
    send_reply({});

    std::optional<LoadedCode> answer;
    while (std::optional<Request> request = receive_request()) {
        try {
            if (!answer) {
                load(answer, *request);
                // After loading, so that this runs before the answer's own exit handlers.
                std::atexit(on_exit_called);
            }
            // NOLINTNEXTLINE(bugprone-unchecked-optional-access): load() sets it, or throws.
            send_reply(serve(runtime, *answer, std::move(*request)));
        } catch (const Refusal& refusal) {
            send_reply({.ending = refusal.ending, .detail = refusal.detail});
        }
    }
}

}  // namespace
}  // namespace cudalab::worker

int main(int argc, char** argv) {
    using namespace cudalab::worker;
    try {
        if (argc == 2) return std::puts(to_text(probe_gpu(argv[1])).c_str()) < 0 ? 1 : 0;
        if (argc != 3) return 2;
        connect_to_test();
        serve_all(argv[1]);
    } catch (const std::exception& error) {
        send_reply({.ending = Reply::Ending::broken, .detail = error.what()});
    }
}
