#include "simulator/runtime/host_time.hpp"

#include <sys/resource.h>

#include <ctime>
#include <optional>

namespace cudalab::sim {
namespace {

using namespace std::chrono;

constexpr milliseconds shortest_gap{1};

struct ThreadUsage {
    nanoseconds processor;
    long sleeps;
};

ThreadUsage thread_usage() {
    timespec processor{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &processor);
    rusage usage{};
    getrusage(RUSAGE_THREAD, &usage);
    return {seconds(processor.tv_sec) + nanoseconds(processor.tv_nsec), usage.ru_nvcsw};
}

// The simulator's mutex guards these.
nanoseconds total;
steady_clock::time_point last_left;
thread_local std::optional<ThreadUsage> usage_on_leaving;

}  // namespace

nanoseconds host_time() {
    return total;
}

void enter_runtime() {
    const nanoseconds gap = steady_clock::now() - last_left;
    if (!usage_on_leaving || gap < shortest_gap) return;
    // A thread that neither worked nor slept was only kept waiting by a busy machine.
    const ThreadUsage now = thread_usage();
    if (now.sleeps != usage_on_leaving->sleeps ||
        now.processor - usage_on_leaving->processor >= shortest_gap)
        total += gap;
}

void leave_runtime() {
    usage_on_leaving = thread_usage();
    last_left = steady_clock::now();
}

}  // namespace cudalab::sim
