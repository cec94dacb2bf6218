/// @file
/// A test's handle on a worker: sends it requests, and survives whatever the answer does to it.
#pragma once

#include <chrono>
#include <memory>
#include <span>

#include "worker/job.hpp"
#include "worker/protocol.hpp"

namespace reproc {
class process;
}

namespace labkit {

/// All that came of one request.
struct Exchange {
    enum class Cutoff { none, flooded, blocked, overran, garbled };

    std::optional<Reply> reply;
    std::string output;
    std::string errors;
    Cutoff cutoff = Cutoff::none;    ///< Why the worker had to be killed.
    std::optional<int> exit_status;  ///< Set if it ended by itself; 128 + N for signal N.
};

/// Time spent waiting for a processor or a disk does not count, so a busy machine trips neither.
struct Limits {
    std::size_t output_bytes;
    std::chrono::milliseconds total;  ///< For running and sleeping together.
    std::chrono::milliseconds idle;   ///< For one unbroken sleep.
};

class WorkerProcess {
public:
    /// Starts a worker, and waits until it is ready.
    /// @throws std::runtime_error
    WorkerProcess(const Job& job, const std::string& library);
    ~WorkerProcess();
    WorkerProcess(const WorkerProcess&) = delete;
    WorkerProcess& operator=(const WorkerProcess&) = delete;

    /// @throws std::runtime_error if the machine, and not the answer, kept it from replying.
    Exchange ask(const Request& request, const Limits& limits);

private:
    /// Both ends of a socket pair. The worker's end is closed once it has started.
    struct Connection {
        Connection();
        ~Connection();
        Connection(const Connection&) = delete;
        Connection& operator=(const Connection&) = delete;

        int ours;
        int theirs;
    };

    /// A confined worker's own folder, which no later worker sees.
    struct Folder {
        Folder(const Job& job, const std::string& library);
        ~Folder();
        Folder(const Folder&) = delete;
        Folder& operator=(const Folder&) = delete;

        std::string path;
    };

    void start(const Job& job, const std::string& library);
    void await_greeting();
    Exchange listen(const Limits& limits, std::span<const std::uint8_t> unsent = {});

    std::optional<Folder> folder_;
    Connection channel_;
    Connection output_;
    Connection errors_;
    /// Its destructor kills the worker.
    std::unique_ptr<reproc::process> process_;
    int pid_ = 0;  ///< The worker's own, which is not its launcher's.
};

}  // namespace labkit
