/// @file
/// Holds device `printf` output until the host synchronises, as a GPU's driver does.
#pragma once

#include <deque>

#include "simulator/checkers/finding_log.hpp"
#include "simulator/control.hpp"
#include "simulator/machine/grid.hpp"

namespace cudalab::sim {

class PrintBuffer {
public:
    /// What one call takes of the buffer, however short its text. Measured on an H100.
    static constexpr std::uint64_t bytes_per_call = 256;

    PrintBuffer(FindingLog& log, Trace& trace, const Settings& settings)
        : log_(log), trace_(trace), settings_(settings) {}

    std::uint64_t size() const { return size_; }
    void resize(std::uint64_t bytes);
    /// Writes what is waiting to stdout.
    void flush();
    /// For a program that is ending: what is still waiting will never appear.
    void report_unflushed();

    void add_to(Grid& grid);

private:
    class LaunchObserver;

    FindingLog& log_;
    Trace& trace_;
    const Settings& settings_;
    std::uint64_t size_ = 8'650'752;
    std::deque<std::string> waiting_;
    LineId latest_line_ = 0;
    LineId latest_launch_line_ = 0;
};

}  // namespace cudalab::sim
