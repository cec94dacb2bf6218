#include "simulator/runtime/host_faults.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <sys/time.h>

#include <csignal>

#include "simulator/checkers/naming.hpp"
#include "simulator/limits.hpp"
#include "simulator/runtime/host_progress.hpp"
#include "simulator/runtime/simulator.hpp"

namespace cudalab::sim {
namespace {

/// See worker/loader/heap.hpp.
void (*leave_heap)() = nullptr;
/// The host's time has run out, and it is being stepped to see why.
volatile bool is_out_of_time = false;
/// What the host had left when the simulator last stopped its clock.
itimerval time_left{};
int pauses = 0;

void stop_host_clock() {
    if (pauses++ != 0) return;
    host_progress::pause();
    const itimerval stopped{};
    setitimer(ITIMER_PROF, &stopped, &time_left);
}

void start_host_clock() {
    if (--pauses != 0) return;
    setitimer(ITIMER_PROF, &time_left, nullptr);
    host_progress::resume();
}

void set_timer(double seconds) {
    constexpr suseconds_t million = 1'000'000;
    const auto microseconds = static_cast<suseconds_t>(seconds * million);
    const itimerval limit{{}, {microseconds / million, microseconds % million}};
    setitimer(ITIMER_PROF, &limit, nullptr);
}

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

/// Steps host code that is near a limit. Returns false for a signal that needs other handling.
bool step_host(int& signal, const siginfo_t& info, void* context) {
    if (signal == SIGPROF && !is_out_of_time) {
        is_out_of_time = true;
        host_progress::reset();
        if (!host_progress::begin()) return false;
        // In case the stepping never ends.
        set_timer(1);
        host_progress::resume_in(context);
        return true;
    }
    if (signal == SIGSEGV && host_progress::is_stepping()) {
        host_progress::abandon();
        host_progress::resume_in(context);
    }
    if (signal != SIGTRAP || info.si_code != TRAP_TRACE || !host_progress::is_stepping())
        return false;
    host_progress::take_step(context);
    if (host_progress::is_stepping() || !is_out_of_time) return true;
    signal = SIGPROF;
    return false;
}

// A guarded page faults in the program's own code, where it is safe to allocate. Any other signal
// may have come from inside the heap's code, so the handler leaves that heap alone.
void on_fatal_signal(int signal, siginfo_t* info, void* context) {
    if (step_host(signal, *info, context)) return;
    Simulator& simulator = Simulator::instance();
    if (signal == SIGTRAP || (signal == SIGSEGV && info->si_code == SEGV_ACCERR)) {
        const std::scoped_lock lock(simulator.mutex);
        if (signal == SIGTRAP
                ? simulator.pages.finish_access(context)
                : simulator.pages.admit(reinterpret_cast<Address>(info->si_addr), context))
            return;
    }
    if (leave_heap != nullptr) leave_heap();
    const LineId line = simulator.current_line();
    if (signal == SIGPROF) {
        report_host_limit(line,
                          fmt::format("Host code was still running after {} s of processor time.",
                                      simulator.settings.host_seconds),
                          "--max-seconds");
    } else if (signal == SIGSEGV) {
        const auto address = reinterpret_cast<Address>(info->si_addr);
        const Region* region = simulator.hardware.memory.nearest(address);
        if (region != nullptr) report_device_pointer(simulator, *region, address, line);
    }
    std::signal(signal, SIG_DFL);
    simulator.say_last_words(line);
    std::raise(signal);
}

void install_handlers() {
    leave_heap = reinterpret_cast<void (*)()>(dlsym(RTLD_DEFAULT, "cudalab_leave_heap"));
    // Its own stack lets the handler run when runaway recursion has used up the program's.
    static std::array<char, std::size_t{1} << 20> handler_stack;
    const stack_t stack{
        .ss_sp = handler_stack.data(), .ss_flags = 0, .ss_size = handler_stack.size()};
    sigaltstack(&stack, nullptr);

    struct sigaction action{};
    action.sa_sigaction = on_fatal_signal;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    sigaddset(&action.sa_mask, SIGPROF);
    for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGPROF}) {
        sigaction(signal, &action, nullptr);
    }
}

}  // namespace

void watch_host(double seconds) {
    static std::once_flag installed;
    std::call_once(installed, install_handlers);
    host_progress::reset();
    is_out_of_time = false;
    set_timer(seconds);
}

void report_host_limit(LineId line, const std::string& message, const char* option) {
    Simulator& simulator = Simulator::instance();
    const bool is_endless = host_progress::shows_no_sign_of_ending();
    simulator.log.report(
        {is_endless ? Kind::timeout : Kind::unsupported, line},
        {.message = message,
         .advice = is_endless ? endless_host_advice
                              : limit_advice(simulator.settings.whole_program, option)});
}

HostClockPause::HostClockPause() {
    stop_host_clock();
}

HostClockPause::~HostClockPause() {
    start_host_clock();
}

void run_on_host_clock(const std::function<void()>& function) {
    // Its steps would be taken for the simulator's own.
    host_progress::abandon();
    start_host_clock();
    function();
    stop_host_clock();
}

}  // namespace cudalab::sim
