/// @file
/// Work that runs in other processes, so that it can be stopped at any moment and leave nothing.
#pragma once

#include <sys/types.h>

#include <functional>
#include <optional>
#include <string>

#include "base/channel.hpp"

namespace cudalab::watch {

/// The work runs below a keeper process. When the work ends, or is cancelled, or this program is
/// killed, the keeper ends every process that the work started and removes its temporary files.
class Background {
public:
    /// It forks, so the program must have no other thread.
    explicit Background(const std::function<std::string()>& work);
    /// Cancels it, and returns once nothing of it is left.
    ~Background();
    Background(const Background&) = delete;
    Background& operator=(const Background&) = delete;

    /// Becomes readable when it is worth asking for the result.
    int descriptor() const { return channel_.ours(); }

    /// What the work returned, or nothing if it is still running.
    /// @throws ToolError if the work threw, or died.
    std::optional<std::string> result();

private:
    Channel channel_;
    pid_t keeper_;
    std::string received_;
};

}  // namespace cudalab::watch
