/// @file
/// One small watcher for each thing that a Search can stop at.
#pragma once

#include "debugger/engine/moment.hpp"

namespace cudalab::debugger {

/// What a search has found so far.
class Catch {
public:
    explicit Catch(Search search) : search(std::move(search)) {}

    /// For the learner's own points. It keeps to the search's times and thread.
    void offer(Hit hit, const Moment& moment);
    /// Ends the search.
    void settle(std::vector<Hit> found);

    const Search search;
    std::vector<Hit> hits;
    bool is_done = false;
};

class Trigger {
public:
    Trigger(const Moment& moment, Catch& caught) : moment_(moment), caught_(caught) {}
    virtual ~Trigger() = default;

    /// Moment::previous has run, and the Tracker does not yet know. It comes at the end, too.
    virtual void after_op() {}
    /// Only where Moment::stop is set.
    virtual void at_line() {}
    virtual void before_op() {}
    virtual void accessed(const sim::Access& /*access*/) {}
    virtual void block_finished(std::uint64_t /*block*/) {}

protected:
    Hit hit_at_line(Hit::Cause cause, Lanes lanes) const {
        return {cause, moment_.time, moment_.warp(), lanes, 0, moment_.line(moment_.stop->line)};
    }
    Hit hit_by(Hit::Cause cause, Time time, const sim::Actors& actors, Lanes lanes) const {
        return {cause, time, actors.first_thread, lanes, 0, moment_.line(actors.line)};
    }

    const Moment& moment_;
    Catch& caught_;
};

using Triggers = std::vector<std::unique_ptr<Trigger>>;

/// @throws sim::variables::Problem
Triggers triggers_for(const Moment& moment, Catch& caught);

/// The lanes of an access that reach some bytes.
Lanes lanes_reaching(const sim::Access& access, sim::Address address, std::uint64_t size);

}  // namespace cudalab::debugger
