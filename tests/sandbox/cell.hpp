/// @file
/// A private copy of the workbook, the sandboxes that work for it, and workers inside them.
#pragma once

#include "sandbox/sandbox.hpp"
#include "support/support.hpp"
#include "worker/worker_process.hpp"

namespace cudalab::testing {

inline constexpr unsigned memory_limit_mib = 400;

/// Making it turns root into an ordinary user, if CUDALAB_TEST_AS says "ordinary".
struct Site {
    Site();

    ScratchFolder folder;
    fs::path root = fs::canonical(folder.path());
    Installation installation{root / "workbook"};
    fs::path trespasser = root / "trespasser.so";
};

/// Skips the running test if it is meant for root, and we are not.
const Site& site();

SandboxOptions options_for(Isolation isolation);

/// The control, which has limits but no isolation.
const Sandbox& unconfined();
/// Each mechanism that works here. Skips the running test if none does.
const std::vector<std::unique_ptr<Sandbox>>& sandboxes();

/// A worker that has loaded answer/trespasser.cpp.
class Trespasser {
public:
    /// @param as_program Confines it as the answer to an exercise that is a program.
    Trespasser(const Sandbox& sandbox, const std::string& what, const std::string& target,
               bool on_gpu = false, bool as_program = false);

    worker::Exchange ask(std::chrono::milliseconds time = std::chrono::seconds(60));
    /// Whether it could do as it was told.
    bool succeeds();
    /// The processes that run in its folder.
    std::vector<int> processes() const;
    void end() { worker_.reset(); }

private:
    ScratchFolder scratch_;
    std::optional<worker::WorkerProcess> worker_;
};

}  // namespace cudalab::testing
