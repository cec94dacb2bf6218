/// @file
/// Keeps the start of what another program prints, however much that is.
#pragma once

#include <future>
#include <string>

#include "base/channel.hpp"

namespace cudalab {

class OutputCapture {
public:
    /// @param limit The bytes to keep. The rest are read, and dropped.
    /// @throws ToolError
    explicit OutputCapture(std::size_t limit);
    ~OutputCapture();
    OutputCapture(const OutputCapture&) = delete;
    OutputCapture& operator=(const OutputCapture&) = delete;

    /// The descriptor for the program to write to.
    int sink() const { return channel_.theirs(); }
    /// Call it once, after the program has ended.
    std::string take();

private:
    Channel channel_;
    std::future<std::string> text_;
};

}  // namespace cudalab
