#include "simulator/runtime/host_faults.hpp"

#include <fmt/format.h>

#include <csignal>

#include "simulator/checkers/naming.hpp"
#include "simulator/runtime/host_pages.hpp"
#include "simulator/runtime/simulator.hpp"

namespace cudalab::sim {
namespace {

void report_device_pointer(Simulator& simulator, const Region& region, Address address,
                           LineId line) {
    // The C library's first act on being handed a pointer is to read the word before it.
    if (address == region.base - sizeof(std::size_t)) {
        return simulator.log.report(
            {Kind::invalid_free, line},
            {fmt::format(
                 "Host code gave {} to free or delete, but it came from CUDA, which must free it.",
                 buffer_name(region, simulator.lines)),
             {region.allocated_at},
             region.residence == Region::Residence::pinned ? "Use cudaFreeHost."
                                                           : "Use cudaFree."});
    }
    if (region.host_can_reach()) {
        const std::string name = buffer_name(region, simulator.lines);
        if (!region.freed)
            return simulator.log.report(
                {Kind::global_out_of_bounds, line},
                {fmt::format("Host code ran outside {}.", name), {region.allocated_at}});
        return simulator.log.report({Kind::use_after_free, line},
                                    {fmt::format("Host code used {} after it was freed{}.", name,
                                                 on_line(region.freed_at, simulator.lines)),
                                     {region.freed_at}});
    }
    simulator.log.report(
        {Kind::device_pointer_on_host, line},
        {fmt::format("Host code followed a pointer into {}, which is device memory.",
                     buffer_name(region, simulator.lines)),
         {region.allocated_at},
         "The host can only reach device memory by copying it with cudaMemcpy, and can only free "
         "it with cudaFree."});
}

// This allocates, which a handler should not. But a guarded page faults in the program's own code,
// and after any other signal the process ends either way.
void on_fatal_signal(int signal, siginfo_t* info, void* /*context*/) {
    Simulator& simulator = Simulator::instance();
    const LineId line = simulator.current_line();
    if (signal == SIGPROF) {
        simulator.log.report(
            {Kind::timeout, line},
            {.message = fmt::format("Host code was still running after {} s of processor time.",
                                    simulator.settings.host_seconds),
             .advice = "Look for a loop that never ends."});
    } else if (signal == SIGSEGV) {
        const auto address = reinterpret_cast<Address>(info->si_addr);
        const Region* region = simulator.hardware.memory.nearest(address);
        if (region != nullptr && region->host_can_reach() && info->si_code == SEGV_ACCERR) {
            const std::scoped_lock lock(simulator.mutex);
            return admit_host_access(*region, address, line, simulator.queued, simulator.log);
        }
        if (region != nullptr) report_device_pointer(simulator, *region, address, line);
    }
    std::signal(signal, SIG_DFL);
    simulator.say_last_words(line);
    std::raise(signal);
}

void install_handlers() {
    // Its own stack lets the handler run when runaway recursion has used up the program's.
    static std::array<char, std::size_t{1} << 20> handler_stack;
    const stack_t stack{
        .ss_sp = handler_stack.data(), .ss_flags = 0, .ss_size = handler_stack.size()};
    sigaltstack(&stack, nullptr);

    struct sigaction action{};
    action.sa_sigaction = on_fatal_signal;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGPROF}) {
        sigaction(signal, &action, nullptr);
    }
}

}  // namespace

void watch_host(double seconds) {
    static std::once_flag installed;
    std::call_once(installed, install_handlers);
    constexpr suseconds_t million = 1'000'000;
    const auto microseconds = static_cast<suseconds_t>(seconds * million);
    const itimerval limit{{}, {microseconds / million, microseconds % million}};
    setitimer(ITIMER_PROF, &limit, nullptr);
}

HostClockPause::HostClockPause() {
    const itimerval stopped{};
    setitimer(ITIMER_PROF, &stopped, &left_);
}

HostClockPause::~HostClockPause() {
    setitimer(ITIMER_PROF, &left_, nullptr);
}

}  // namespace cudalab::sim
