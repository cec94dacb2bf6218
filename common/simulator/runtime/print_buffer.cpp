#include "simulator/runtime/print_buffer.hpp"

#include <fmt/format.h>

#include <cstdio>

#include "simulator/wording.hpp"

namespace cudalab::sim {

void PrintBuffer::resize(std::uint64_t bytes) {
    constexpr std::uint64_t smallest = 512 << 10;
    size_ = std::max(smallest, (bytes + bytes_per_call - 1) / bytes_per_call * bytes_per_call);
}

void PrintBuffer::flush() {
    // In one piece, since a stream that is buffered by lines would make a system call for each.
    std::string all;
    for (const std::string& text : waiting_) all += text;
    std::fwrite(all.data(), 1, all.size(), stdout);
    waiting_.clear();
    trace_.prints_waiting = 0;
}

void PrintBuffer::report_unflushed() {
    if (waiting_.empty()) return;
    log_.report(
        {Kind::printf_lost, latest_line_, 1},
        {fmt::format("The program ended without waiting for the GPU, so the output of {} was lost.",
                     counted(waiting_.size(), "printf call")),
         {latest_launch_line_},
         "A kernel's output is only sure to appear once the host has synchronised."});
}

void PrintBuffer::printed(const Print& print) {
    waiting_.emplace_back(print.text);
    if (waiting_.size() > size_ / bytes_per_call) {
        waiting_.pop_front();
        ++overwritten_;
    }
    trace_.prints_waiting = waiting_.size();
    latest_line_ = print.actors.line;
    latest_launch_line_ = log_.launch().line;
    if (settings_.whole_program) return;
    trace_.prints.push_back(
        {std::string(print.text), static_cast<std::uint32_t>(trace_.launches.size() - 1),
         static_cast<std::uint32_t>(print.actors.thread(first_lane(print.actors.lanes))),
         print.actors.line});
}

void PrintBuffer::launch_finished() {
    if (overwritten_ == 0) return;
    log_.report(
        {Kind::printf_lost, latest_line_},
        {fmt::format("The output of {} was lost. The printf buffer is {} bytes, which holds "
                     "about {} calls, and newer ones overwrite older ones when it is full.",
                     counted(std::exchange(overwritten_, 0), "printf call"), size_,
                     size_ / bytes_per_call),
         {log_.launch().line}});
}

}  // namespace cudalab::sim
