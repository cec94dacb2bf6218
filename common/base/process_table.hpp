/// @file
/// Reads /proc: which processes there are, and what each has used, in measures that a busy machine
/// does not change.
#pragma once

#include <chrono>
#include <vector>

namespace cudalab {

std::vector<int> all_processes();

/// 0 if there is no such process.
int parent_of(int pid);

struct Usage {
    std::chrono::nanoseconds time{};  ///< On a processor, with the children that it has waited for.
    std::size_t memory = 0;           ///< Resident bytes.
    std::size_t threads = 0;
    bool busy = false;  ///< A thread is running, or is waiting for a processor or a disk.

    Usage& operator+=(const Usage& other);
};

/// All zero if there is no such process.
Usage usage_of(int pid);

inline constexpr std::chrono::milliseconds look_interval{50};

/// Times a process by its own clock, which stands still while the machine keeps it waiting.
class Stopwatch {
public:
    explicit Stopwatch(int pid);

    /// Takes a reading, if one is due. Call it at least every `look_interval`.
    void look();

    /// The time that it has spent running or asleep.
    std::chrono::nanoseconds charged() const { return used_ - used_at_start_ + asleep_; }
    /// The time since it last ran, or wanted to.
    std::chrono::nanoseconds idle() const { return idle_; }
    /// The time for which it has been watched.
    std::chrono::nanoseconds elapsed() const { return elapsed_; }

private:
    int pid_;
    std::chrono::steady_clock::time_point last_look_ = std::chrono::steady_clock::now();
    std::chrono::nanoseconds used_at_start_;
    std::chrono::nanoseconds used_ = used_at_start_;
    std::chrono::nanoseconds asleep_{};
    std::chrono::nanoseconds idle_{};
    std::chrono::nanoseconds elapsed_{};
};

}  // namespace cudalab
