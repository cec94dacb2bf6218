/// @file
/// A test's handle on a worker: sends it requests, and survives whatever the answer does to it.
#pragma once

#include <chrono>
#include <span>

#include "base/channel.hpp"
#include "base/process.hpp"
#include "worker/job.hpp"
#include "worker/protocol.hpp"

namespace cudalab::worker {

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

/// The files that a program is given, by name.
using InputFiles = std::map<std::string, std::string>;

/// A worker's own folder, which no later worker sees.
struct WorkerFolder {
    /// Copies the source and the code there, and points the code to the copies.
    WorkerFolder(const Job& job, std::vector<Artifact>& code, const InputFiles& inputs);
    ~WorkerFolder();
    WorkerFolder(const WorkerFolder&) = delete;
    WorkerFolder& operator=(const WorkerFolder&) = delete;

    std::string path;
};

class WorkerProcess {
public:
    /// Starts a worker, and waits until it is ready. One that is confined or has inputs runs in a
    /// folder of its own.
    /// @throws std::runtime_error
    WorkerProcess(const Job& job, std::vector<Artifact> code, const InputFiles& inputs = {});
    ~WorkerProcess();
    WorkerProcess(const WorkerProcess&) = delete;
    WorkerProcess& operator=(const WorkerProcess&) = delete;

    /// @throws std::runtime_error if the machine, and not the answer, kept it from replying.
    Exchange ask(Request request, const Limits& limits);

    /// Null if it has none. It lasts for as long as anyone holds it.
    std::shared_ptr<const WorkerFolder> folder() const { return folder_; }

private:
    Process start(const Job& job, const InputFiles& inputs);
    void await_greeting();
    Exchange listen(const Limits& limits, std::span<const std::uint8_t> unsent = {});

    std::vector<Artifact> code_;
    bool is_confined_;
    std::shared_ptr<const WorkerFolder> folder_;
    Channel channel_;
    Channel output_;
    Channel errors_;
    Process process_;
    int pid_ = 0;  ///< The worker's own, which is not its launcher's.
};

}  // namespace cudalab::worker
