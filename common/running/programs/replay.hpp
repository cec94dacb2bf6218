/// @file
/// Gives several runs of a program the same stdin, without reading more of it than they ask for.
#pragma once

#include <optional>
#include <string>

#include "base/process.hpp"

namespace cudalab {

/// The descriptors that receive a program's stdout and stderr.
struct Sinks {
    int output;
    int errors;
};

class InputReplay {
public:
    /// @param repeats Whether more than one run will follow. If not, stdin is simply passed on.
    explicit InputReplay(bool repeats);

    /// Runs a program to its end.
    /// @param unseen Where its output goes, if not to ours.
    /// @param seen Otherwise, what stands between it and ours.
    /// @return Its exit status; 128 + N after signal N.
    /// @throws ToolError if it cannot be started.
    int run(const Command& command, const std::optional<Sinks>& unseen, const Streams& seen = {});

    /// Makes the next run read the same as the last did. Returns false if that cannot be done.
    bool rewind() const;

private:
    /// Waits briefly for more of our own stdin.
    void read_more();

    bool repeats_;
    std::int64_t start_;  ///< Where stdin stood, or -1 if it is not a file.
    std::string recorded_;
    bool ended_ = false;
};

}  // namespace cudalab
