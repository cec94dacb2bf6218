/// @file
/// One sitting with the debugger: where the focus is, and the ways to move it. The terminal and an
/// editor are two fronts for it.
#pragma once

#include <set>

#include "debugger/points.hpp"
#include "debugger/timeline.hpp"

namespace cudalab::debugger {

/// Why the focus is where it now is.
struct Stop {
    enum class Reason { step, entry, breakpoint, watch, mistake, pause, end };

    Reason reason = Reason::step;
    std::string text;  ///< Whole lines, or nothing.
    std::vector<int> points;
    bool has_moved = true;
};

/// What cannot be done is thrown as a UsageError, and what was cut short as Interrupted.
class Session {
public:
    Session(Subject subject, Audience audience)
        : subject_(std::move(subject)), audience_(std::move(audience)) {}

    const Point& add_breakpoint(const std::string& where, const std::string& condition);
    const Point& add_watch(const std::string& expression);
    Points& points() { return points_; }

    /// Both start the program again.
    /// @{
    Stop run();
    Stop start();
    /// @}
    Stop resume();
    Stop step(Search::Stride stride);
    Stop resume_backwards();
    Stop step_backwards(Search::Stride stride);
    /// Another warp is at this line at another time, so it goes to that time.
    Stop focus_on(ThreadId thread);
    Stop why(const std::string& expression);
    /// @param number Counting from 1.
    Stop go_to_finding(std::size_t number);
    Stop other_side();

    /// In the chosen lane and frame.
    Answer ask(Question::Kind kind, const std::string& text = "", char base = 0);
    void choose(unsigned lane, std::size_t frame);

    bool has_started() const { return has_started_; }
    /// False before the start, and after the end.
    bool has_focus() const { return !scene_.groups.empty(); }
    /// @throws UsageError unless it has.
    void require_focus() const;
    const Scene& scene() const { return scene_; }
    unsigned lane() const { return lane_; }
    std::size_t frame() const { return frame_; }
    ThreadId thread() const { return scene_.first_thread + lane_; }
    const LaunchInfo& launch() const { return launch_; }
    const Subject& subject() const { return subject_; }
    std::vector<Finding> findings() const {
        return timeline_ ? timeline_->findings() : std::vector<Finding>{};
    }
    std::optional<int> exit_status() const;

private:
    Timeline& timeline();
    void restart();
    /// Runs on from the focus, through later launches.
    Stop run_to(
        const std::function<std::optional<Stop>(Position from, bool is_new)>& look_in_launch);
    std::optional<Stop> next_hit(Position from, bool is_new, Search search);
    std::optional<Stop> next_mistake(std::uint64_t launch);
    Stop go_back_to(const Search& search);
    Stop end();
    Stop pause_at(std::optional<Position> position);

    void move_to(std::uint64_t launch, const Hit& hit);
    Stop stop_at(std::uint64_t launch, const std::vector<Hit>& hits);
    std::string words_for(const Hit& hit, const Point& point) const;
    std::string name_of_first(const Hit& hit) const;
    /// Who made a write, and what more there is to say if that was several lanes.
    std::pair<std::string, std::string> writers_of(const Hit& hit) const;
    /// Notes what the watchpoints from before `run` mean in a launch.
    void place_watches(Position position);
    void tell_of_findings(std::uint64_t up_to_launch);

    const Subject subject_;
    const Audience audience_;
    Points points_;
    std::vector<FunctionLines> functions_;  ///< Empty until a breakpoint needs them.
    std::unique_ptr<Timeline> timeline_;

    bool has_started_ = false;
    Position position_;
    LaunchInfo launch_;
    Scene scene_;
    unsigned lane_ = 0;
    std::size_t frame_ = 0;
    bool is_at_nan_ = false;
    std::uint64_t announced_ = 0;  ///< The launch that was last named.
    std::set<sim::FindingId> told_;
    bool has_shown_failure_ = false;
    std::vector<Hit> race_;  ///< The side that was shown last comes first.
    std::uint64_t race_launch_ = 0;
};

}  // namespace cudalab::debugger
