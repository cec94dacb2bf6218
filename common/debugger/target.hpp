/// @file
/// The program's own process, and the socket at which its replicas report.
#pragma once

#include "base/channel.hpp"
#include "debugger/connection.hpp"
#include "debugger/subject.hpp"
#include "running/programs/lazy_file.hpp"

namespace cudalab::debugger {

/// Whoever sits at a front.
struct Audience {
    std::function<void(const std::string&)> say;  ///< Whole lines.
    std::function<void(std::string_view)> program_printed;
    /// When this descriptor can be read, `wants_to_interrupt` is asked. It must take the input.
    int interrupts = -1;
    std::function<bool()> wants_to_interrupt;
};

/// How the program ended.
struct Ending {
    std::optional<worker::Reply> reply;
    int status = 0;
};

class Target {
public:
    enum class Wakening { ready, newcomer, interrupt };

    /// Starts it. What it prints is held back until show_output().
    /// @throws ToolError
    Target(const Subject& subject, const Audience& audience);
    ~Target() { resume_host(); }
    Target(const Target&) = delete;
    Target& operator=(const Target&) = delete;

    /// Passes its output on until a socket can be read, or something else happens. With no socket,
    /// it waits for the host, which is also ready once it has ended.
    Wakening await(const Connection* socket);
    /// After Wakening::newcomer. It is not open if that was a stranger.
    Connection accept_replica() const;
    /// After the host was ready. Nothing once it has ended.
    std::optional<Event> host_event();
    void let_host_go() const { host_.send(Question{Question::Kind::go}); }
    /// Keeps it from using the processor while the user does not wait for it.
    /// @{
    void suspend_host();
    void resume_host();
    /// @}
    void show_output();

    const std::optional<Ending>& ending() const { return ending_; }

private:
    Process start();
    bool relay_output();
    /// Returns true once the reply to the request is whole.
    bool read_replies();
    void finish();

    const Subject& subject_;
    const Audience& audience_;
    Connection listener_;
    Channel output_;
    Channel requests_;
    std::optional<LazyFile> resources_;
    Process process_;
    Connection host_;
    bool has_connected_ = false;
    std::optional<pid_t> suspended_;
    std::optional<std::string> held_output_ = "";
    worker::Bytes received_;
    std::vector<worker::Reply> replies_;
    std::optional<Ending> ending_;
};

}  // namespace cudalab::debugger
