/// @file
/// The two ends of a connection with another process.
#pragma once

namespace cudalab {

/// Neither end is passed on to a program, unless it is made one of that program's streams.
class Channel {
public:
    enum class Kind {
        socket,      ///< Both ways. It can be shut while the other process still holds it.
        input_pipe,  ///< From us. Unlike a socket, it can be opened again as /dev/stdin.
    };

    /// @throws ToolError
    explicit Channel(Kind kind = Kind::socket);
    ~Channel();
    Channel(const Channel&) = delete;
    Channel& operator=(const Channel&) = delete;

    int ours() const { return ours_; }
    int theirs() const { return theirs_; }

    /// The other process then reads the end of its input.
    void close_ours();
    /// Call it once the other process has started, so that we notice when it has gone.
    void close_theirs();

private:
    int ours_ = -1;
    int theirs_ = -1;
};

}  // namespace cudalab
