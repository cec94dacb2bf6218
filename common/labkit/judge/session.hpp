/// @file
/// The state that a lab's tests share: the job, the workers, and the test that is running.
#pragma once

#include <random>

#include "worker/worker_process.hpp"

namespace labkit::judge {

struct Session {
    cudalab::worker::Job job;
    /// By build. A worker is kept while all goes well, because starting one on a GPU is slow.
    std::map<std::string, std::unique_ptr<cudalab::worker::WorkerProcess>> workers;

    cudalab::worker::TestResult test;
    /// Why the assertion that is about to fail does so.
    std::optional<cudalab::worker::Failure> explanation;
    /// The budget that the running test has passed by most, and the call that did so.
    /// See Job::measures_overruns.
    std::optional<cudalab::worker::Failure> worst_overrun;
    std::string overrunning_call;
    std::mt19937_64 random;
    std::vector<cudalab::worker::TestResult> results;
};

Session& session();

/// Ends the running test as failed.
[[noreturn]] void fail(cudalab::worker::Failure failure);
/// Ends the running test without blaming the answer.
[[noreturn]] void give_no_verdict(cudalab::worker::Failure failure);

}  // namespace labkit::judge
