// What the engine does in the program's own process, which it calls the host. That process runs
// each launch at full speed, and host code only once.
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <csignal>

#include "debugger/engine/nan_finder.hpp"
#include "debugger/engine/replica.hpp"
#include "simulator/runtime/launch_hook.hpp"
#include "simulator/runtime/simulator.hpp"
#include "worker/non_finite.hpp"

namespace cudalab::debugger {
namespace {

sim::Session& session() {
    return sim::Simulator::instance().session;
}

/// Small managed and pinned buffers are shared mappings, which a fork does not copy.
void take_own_copies_of_buffers() {
    for (auto& [base, region] : sim::Simulator::instance().device().hardware.memory.regions()) {
        std::uint8_t* const bytes = region.bytes.get();
        if (!region.host_can_reach() || bytes == nullptr ||
            reinterpret_cast<sim::Address>(bytes) == base)
            continue;
        void* copy =
            mmap(nullptr, region.size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (copy == MAP_FAILED) _exit(EXIT_FAILURE);
        std::memcpy(copy, bytes, region.size);
        if (mremap(copy, region.size, region.size, MREMAP_MAYMOVE | MREMAP_FIXED, bytes) ==
            MAP_FAILED)
            _exit(EXIT_FAILURE);
    }
}

/// Whoever started the program takes the closing of an inherited pipe for its end.
void close_pipes() {
    constexpr int most_descriptors = 256;
    for (int descriptor = STDERR_FILENO + 1; descriptor < most_descriptors; ++descriptor) {
        struct stat file{};
        if (fstat(descriptor, &file) == 0 && S_ISFIFO(file.st_mode)) close(descriptor);
    }
}

/// Leaves a replica at the start of each launch, and waits for the debugger there and at its end.
class DebuggerHook : public sim::LaunchHook {
public:
    DebuggerHook() {
        // Ctrl-C is for the debugger.
        std::signal(SIGINT, SIG_IGN);
        std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
    }

    void starting(sim::Grid& grid, const sim::KernelLaunch& launch) override {
        std::fflush(stdout);
        std::erase_if(replicas_,
                      [](pid_t replica) { return waitpid(replica, nullptr, WNOHANG) != 0; });
        // Read here, it is read only once.
        sim::Program& program = *grid.launch().program;
        symbols_.of(program.routine(*grid.launch().function), program);
        connection_.send(Event{.findings = new_findings()});

        Connection theirs = connect_to_debugger();
        const pid_t replica = fork();
        if (replica == 0) {
            connection_ = Connection();
            close_pipes();
            take_own_copies_of_buffers();
            Moment moment{grid.launch(), session().log, sim::variables::Tracker(symbols_)};
            moment.tracker.arguments = launch.arguments;
            Replica(std::move(theirs), std::move(moment)).run(grid);
        }
        if (replica > 0) replicas_.push_back(replica);
        theirs = Connection();
        if (!connection_.receive<Question>()) _exit(EXIT_FAILURE);
    }

    void finished() override {
        connection_.send(Event{.has_finished = true, .findings = new_findings()});
        // What host code prints next must not come before a stop in this launch.
        if (!connection_.receive<Question>()) _exit(EXIT_FAILURE);
    }

private:
    std::optional<std::vector<Finding>> new_findings() {
        const std::vector<sim::FindingLog::Entry>& entries = session().log.entries();
        std::uint64_t reports = 0;
        for (const sim::FindingLog::Entry& entry : entries) reports += entry.count;
        if (std::exchange(reports_, reports) == reports) return std::nullopt;
        std::vector<Finding> findings;
        for (const sim::Finding& finding : sim::FindingLog(session().log).take()) {
            findings.push_back(summary_of(finding));
            findings.back().launch = entries.at(finding.id - 1).launch_number;
        }
        return findings;
    }

    Connection connection_ = connect_to_debugger();
    sim::variables::Symbols symbols_{session().lines};
    std::vector<pid_t> replicas_;
    std::uint64_t reports_ = 0;
};

/// Writes down where the first NaN, or infinity, is made, and ends the program there.
class NanHook : public sim::LaunchHook, public sim::InstructionObserver {
public:
    explicit NanHook(std::string_view order)
        : wants_nan_(order.starts_with("nan")), file_(order.substr(order.find(':') + 1)) {}

    void starting(sim::Grid& grid, const sim::KernelLaunch& /*launch*/) override {
        grid.add(*this);
        previous_ = {};
    }
    void finished() override {}

    void starting(const sim::ExecutionState& execution, const sim::Op& op) override {
        // Each Op takes far longer here than in a check.
        constexpr std::uint64_t most_ops = 200'000'000;
        search_.gave_up = ++ops_ == most_ops;
        if (search_.gave_up) hand_over(true);
        const PastOp past = std::exchange(previous_, PastOp::of(execution, op));
        launch_ = &execution.launch;
        note(finder_.made_by(past, execution.program), past.actors);
    }

    void accessed(const sim::Access& access) override {
        note(made_by_atomic(access), access.actors);
    }

private:
    void note(const std::optional<MadeValue>& made, const sim::Actors& actors) {
        if (!made || (!made->is_nan && !search_.origins.empty()) || (made->is_nan && !wants_nan_))
            return;
        const sim::Launch& launch = *launch_;
        const auto& [file, line] = session().lines[actors.line];
        search_.origins.push_back(
            {made->is_nan, launch.kernel,
             launch.shape.thread_name(actors.thread(sim::first_lane(made->lanes))), file, line,
             made->text});
        hand_over(made->is_nan == wants_nan_);
    }

    void hand_over(bool is_final) {
        worker::ByteCodec codec;
        codec(search_);
        // The runner turns the C library's `open` away from every file.
        const Connection file(static_cast<int>(syscall(
            SYS_openat, AT_FDCWD, file_.c_str(), O_WRONLY | O_CREAT | O_TRUNC, S_IRUSR | S_IWUSR)));
        if (write(file.socket(), codec.output.data(), codec.output.size()) < 0 || is_final)
            _exit(0);
    }

    bool wants_nan_;
    std::string file_;
    NanFinder finder_;
    const sim::Launch* launch_ = nullptr;
    PastOp previous_;
    std::uint64_t ops_ = 0;
    worker::NanSearch search_;
};

[[gnu::constructor]] void install_hook() {
    if (std::getenv(socket_variable) != nullptr) {
        sim::set_launch_hook(*new DebuggerHook);
    } else if (const char* order = std::getenv(worker::nan_search_variable)) {
        sim::set_launch_hook(*new NanHook(order));
    }
}

}  // namespace
}  // namespace cudalab::debugger
