/// @file
/// Reaches any moment of a run's recent launches. It keeps paused replicas as checkpoints, and gets
/// to a moment by copying the nearest one before it and letting the copy run.
#pragma once

#include "debugger/target.hpp"

namespace cudalab::debugger {

struct Position {
    std::uint64_t launch = 0;
    Time time = 0;
};

/// The user did not want to wait. If a replica was running, it stands at a line.
struct Interrupted {
    std::optional<Position> at;
};

/// All that waits may throw Interrupted. What the engine objects to is thrown as a UsageError.
class Timeline {
public:
    Timeline(const Subject& subject, const Audience& audience) : target_(subject, audience) {}

    /// The first launch after that one, or null if the program ends first. It runs host code.
    const LaunchInfo* launch_after(std::uint64_t number);
    /// Null if there is none, or it has been forgotten.
    /// @{
    const LaunchInfo* launch_before(std::uint64_t number) const;
    const LaunchInfo* launch(std::uint64_t number) const;
    /// @}
    /// Has the host run a launch, so that its findings are known.
    void complete(std::uint64_t number);
    bool has_forgotten_launches() const { return has_forgotten_; }
    /// The one that the host is in the middle of, if any.
    std::optional<std::uint64_t> running_launch() const;

    Answer ask(Position position, const Question& question);
    /// Runs forwards from there.
    Answer search(Position from, Search search);
    /// The latest hits of a launch before a position.
    std::vector<Hit> search_back(Position before, Search search);

    const std::vector<Finding>& findings() const { return findings_; }
    Target& target() { return target_; }

private:
    struct Launch {
        LaunchInfo info;
        std::map<Time, Connection> checkpoints;  ///< The first is at 0, and always stays.
    };

    void advance_host();
    void take_final_findings();
    /// Keeps a new replica as a checkpoint, unless it is the one that is wanted.
    Connection adopt(std::optional<Position> wanted = {});
    void thin_out(Position near);
    Launch& kept(std::uint64_t number);
    void seek(Position position);
    Answer exchange(const Question& question);

    Target target_;
    std::map<std::uint64_t, Launch> launches_;
    std::uint64_t replicated_ = 0;  ///< How many launches have left a replica.
    std::uint64_t begun_ = 0;       ///< How many the host has told of.
    std::uint64_t finished_ = 0;    ///< The number of the latest that it has run.
    bool is_host_waiting_ = false;
    bool has_forgotten_ = false;
    std::vector<Finding> findings_;

    Connection replica_;  ///< The one that moves.
    Position replica_at_;
    bool has_replica_ended_ = false;
};

}  // namespace cudalab::debugger
