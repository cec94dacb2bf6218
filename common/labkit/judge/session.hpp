/// @file
/// The state that a lab's tests share: the job, the workers, and the test that is running.
#pragma once

#include <random>

#include "worker/worker_process.hpp"

namespace labkit::judge {

struct Session {
    Job job;
    /// By build. A worker is kept while all goes well, because starting one on a GPU is slow.
    std::map<std::string, std::unique_ptr<WorkerProcess>> workers;

    TestResult test;
    /// Why the assertion that is about to fail does so.
    std::optional<Failure> explanation;
    std::mt19937_64 random;
    std::vector<TestResult> results;
};

Session& session();

/// Ends the running test as failed.
[[noreturn]] void fail(Failure failure);
/// Ends the running test without blaming the answer.
[[noreturn]] void give_no_verdict(Failure failure);

}  // namespace labkit::judge
