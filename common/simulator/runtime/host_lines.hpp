/// @file
/// Finds the line of the learner's host code that is running.
#pragma once

#include <set>
#include <unordered_map>

#include "simulator/machine/source_lines.hpp"

namespace cudalab::sim {

class HostLines {
public:
    explicit HostLines(SourceLines& lines) : lines_(lines) {}

    /// Marks the program or library that holds an address as compiled from CUDA source.
    /// Debug information is read from no others.
    void add_object(const void* address);

    /// The innermost line of the learner's on this thread's stack, or 0.
    LineId current();

private:
    LineId line_at(std::uintptr_t address);

    SourceLines& lines_;
    std::set<const void*> objects_;
    std::unordered_map<std::uintptr_t, LineId> known_;
};

}  // namespace cudalab::sim
