/// @file
/// Gives several runs of a program the same stdin, without reading more of it than they ask for.
#pragma once

#include <string>
#include <vector>

namespace cudalab {

class InputReplay {
public:
    /// @param repeats Whether more than one run will follow. If not, stdin is simply passed on.
    explicit InputReplay(bool repeats) : repeats_(repeats) {}

    /// Runs a program to its end.
    /// @param shown Whether its output goes to ours, or nowhere.
    /// @param sink If not -1, the descriptor that receives output that is not shown.
    /// @return Its exit status; 128 + N after signal N.
    /// @throws ToolError if it cannot be started.
    int run(const std::vector<std::string>& command, bool shown, int sink = -1);

private:
    /// Waits briefly for more of our own stdin.
    void read_more();

    bool repeats_;
    std::string recorded_;
    bool ended_ = false;
};

}  // namespace cudalab
