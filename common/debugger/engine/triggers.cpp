#include "debugger/engine/triggers.hpp"

#include "debugger/engine/nan_finder.hpp"
#include "debugger/engine/watching.hpp"
#include "simulator/variables/expression.hpp"

namespace cudalab::debugger {
namespace {

namespace variables = sim::variables;
using Cause = Hit::Cause;

class BreakpointTrigger : public Trigger {
public:
    BreakpointTrigger(const Moment& moment, Catch& caught, const Search::Breakpoint& point)
        : Trigger(moment, caught), point_(point) {
        if (!point.condition.empty()) condition_ = variables::parse_expression(point.condition);
        const std::vector<sim::Location>& all = moment.log.lines().all();
        for (const sim::Location& line : all)
            is_chosen_.push_back(point.lines.empty() ||
                                 std::ranges::count(point.lines, Line(line)) != 0);
    }

    void at_line() override {
        const LineStop& stop = *moment_.stop;
        if (stop.line >= is_chosen_.size() || !is_chosen_[stop.line]) return;
        Hit hit = hit_at_line(Cause::breakpoint,
                              point_.on_entry ? stop.entered : stop.lanes & ~stop.returned);
        hit.id = point_.id;
        if (condition_) keep_lanes_that_meet(*condition_, hit);
        caught_.offer(hit, moment_);
    }

private:
    void keep_lanes_that_meet(const variables::Expression& condition, Hit& hit) const {
        Lanes failed = 0;
        for (const unsigned lane : sim::LanesOf{std::exchange(hit.lanes, 0)}) {
            try {
                if (holds(condition, moment_.view(lane))) hit.lanes |= sim::lane_bit(lane);
            } catch (const variables::Problem& problem) {
                if (failed == 0)
                    std::tie(hit.text, hit.names) = std::pair(problem.what(), problem.names);
                failed |= sim::lane_bit(lane);
            }
        }
        if (hit.lanes != 0) return hit.text.clear();
        hit.lanes = failed;
    }

    const Search::Breakpoint& point_;
    std::optional<variables::Expression> condition_;
    std::vector<bool> is_chosen_;
};

class NanTrigger : public Trigger {
public:
    NanTrigger(const Moment& moment, Catch& caught, int id) : Trigger(moment, caught), id_(id) {}

    void after_op() override {
        const PastOp& past = moment_.previous;
        if (const auto made = finder_.made_by(past, *moment_.launch.program))
            report(*made, moment_.time - 1, past.actors);
    }

    void accessed(const sim::Access& access) override {
        if (const auto made = made_by_atomic(access)) report(*made, moment_.time, access.actors);
    }

private:
    void report(const MadeValue& made, Time time, const sim::Actors& actors) {
        Hit hit = hit_by(Cause::nan, time, actors, made.lanes);
        hit.id = id_;
        hit.text = made.text;
        caught_.offer(hit, moment_);
    }

    int id_;
    NanFinder finder_;
};

class StepTrigger : public Trigger {
public:
    StepTrigger(const Moment& moment, Catch& caught, ThreadId thread)
        : Trigger(moment, caught),
          warp_(*moment.execution->warp),
          block_(moment.block_of(thread)),
          lane_(moment.lane_of(thread)) {
        if (const History::Entry* latest = moment.history.latest(moment.warp(), lane_))
            level_ = latest->stop.level;
    }

    void after_op() override {
        if (!caught_.is_done && !sim::has_lane(warp_.live, lane_)) caught_.settle({});
    }
    void block_finished(std::uint64_t block) override {
        if (block == block_) caught_.settle({});
    }

    void at_line() override {
        const LineStop& stop = *moment_.stop;
        if (moment_.execution->warp != &warp_ || moment_.time < caught_.search.from) return;
        const Line line = moment_.line(stop.line);
        if (!sim::has_lane(stop.lanes, lane_) && !sim::has_lane(moment_.execution->lanes, lane_) &&
            stop.level <= level_) {
            others_ |= stop.lanes;
            if (std::ranges::count(skipped_, line) == 0) skipped_.push_back(line);
        }
        if (!ends_step(stop, lane_, level_, caught_.search.stride)) return;
        Hit hit = hit_at_line(Cause::step, sim::lane_bit(lane_));
        hit.other_lanes = others_;
        hit.skipped = skipped_;
        caught_.offer(hit, moment_);
    }

private:
    const sim::Warp& warp_;
    std::uint64_t block_;
    unsigned lane_;
    std::uint32_t level_ = UINT32_MAX;
    Lanes others_ = 0;
    std::vector<Line> skipped_;
};

/// Looks all through a thread's life, and settles for the best that it saw.
class ThreadTrigger : public Trigger {
public:
    ThreadTrigger(const Moment& moment, Catch& caught, ThreadId thread)
        : Trigger(moment, caught), thread_(thread) {}

    void block_finished(std::uint64_t block) override {
        if (block == moment_.block_of(thread_)) caught_.is_done = true;
    }

protected:
    void consider(int rank, const Hit& hit) {
        if (rank < rank_) return;
        rank_ = rank;
        caught_.hits = {hit};
    }

    ThreadId thread_;
    int rank_ = 0;
};

class VisitTrigger : public ThreadTrigger {
public:
    VisitTrigger(const Moment& moment, Catch& caught, const Search::Visit& visit)
        : ThreadTrigger(moment, caught, visit.thread), visit_(visit) {}

    void at_line() override {
        const LineStop& stop = *moment_.stop;
        const Lanes lane =
            moment_.lane_among({moment_.warp(), 0, stop.lanes & ~stop.returned}, thread_);
        if (lane == 0) return;
        const Line line = moment_.line(stop.line);
        if (line == visit_.line || visit_.line.number == 0) {
            consider(INT32_MAX, hit_at_line(Cause::step, lane));
            caught_.is_done = seen_++ == visit_.earlier;
        } else if (caught_.hits.empty()) {
            consider(0, hit_at_line(Cause::near_miss, lane));
        } else if (line.file == visit_.line.file && line.number < visit_.line.number &&
                   line.number > rank_ && stop.level <= visit_.level) {
            consider(line.number, hit_at_line(Cause::near_miss, lane));
        }
    }

private:
    const Search::Visit& visit_;
    std::uint64_t seen_ = 0;
};

class WrongWriteTrigger : public ThreadTrigger {
public:
    WrongWriteTrigger(const Moment& moment, Catch& caught, const WrongWrite& write)
        : ThreadTrigger(moment, caught, write.thread), write_(write) {}

    // The value may have been written to another buffer, and copied from there.
    void accessed(const sim::Access& access) override {
        const Lanes lane = moment_.lane_among(access.actors, thread_);
        if (lane == 0 || access.kind == sim::AccessKind::read ||
            access.region->space != sim::ptx::Space::global ||
            moment_.line(access.actors.line) != Line({write_.file, write_.line}))
            return;
        const bool is_same_index =
            (lanes_reaching(access, access.region->base + write_.offset, 1) & lane) != 0;
        consider((is_same_index ? 2 : 0) + (access.region->name == write_.array ? 1 : 0),
                 hit_by(Cause::mistake, moment_.time, access.actors, lane));
    }

private:
    const WrongWrite& write_;
};

/// Waits until the checkers blame the same thread as they did in the host's run, and then gives
/// that thread's latest Op. For a race, it gives the latest access of each side.
class FindingTrigger : public Trigger {
public:
    FindingTrigger(const Moment& moment, Catch& caught, const Finding& finding)
        : Trigger(moment, caught), finding_(finding) {}

    void accessed(const sim::Access& access) override {
        for (std::size_t number = 0; number < finding_.sides.size(); ++number) {
            const Finding::Side& side = finding_.sides[number];
            const Lanes lane = moment_.lane_among(access.actors, side.thread);
            if (lane == 0 || (lanes_reaching(access, finding_.address, 1) & lane) == 0 ||
                moment_.line(access.actors.line) != side.line ||
                (access.kind == sim::AccessKind::read) == side.writes)
                continue;
            const Hit hit = hit_by(number == 0 ? Cause::earlier_side : Cause::mistake, moment_.time,
                                   access.actors, lane);
            if (number == 0) earlier_ = hit;
            if (number == 1 && earlier_) race_ = {hit, *earlier_};
        }
    }

    void after_op() override {
        const sim::Actors& actors = moment_.previous.actors;
        const Lanes lanes =
            finding_.thread ? moment_.lane_among(actors, *finding_.thread) : actors.lanes;
        if (lanes != 0) {
            latest_ = {moment_.time - 1, actors};
            latest_.second.lanes = lanes;
        }
        if (!is_reported()) return;
        if (!race_.empty()) return caught_.settle(race_);
        if (latest_.second.lanes == 0) return caught_.settle({});
        caught_.settle(
            {hit_by(Cause::mistake, latest_.first, latest_.second, latest_.second.lanes)});
    }

private:
    bool is_reported() const {
        const auto& entries = moment_.log.entries();
        if (finding_.id > entries.size()) return false;
        const sim::FindingLog::Entry& entry = entries[finding_.id - 1];
        return entry.count != 0 && (!finding_.thread || entry.description.thread.value_or(
                                                            entry.example) == finding_.thread);
    }

    const Finding& finding_;
    std::pair<Time, sim::Actors> latest_;
    std::optional<Hit> earlier_;
    std::vector<Hit> race_;
};

}  // namespace

void Catch::offer(Hit hit, const Moment& moment) {
    if (search.stepped)
        hit.lanes = moment.lane_among({hit.first_thread, 0, hit.lanes}, *search.stepped);
    const Time from = hit.cause == Cause::nan ? search.nan_from : search.from;
    if (hit.lanes == 0 || hit.time < from || hit.time >= search.until) return;
    if (!hits.empty() && hit.time != hits.front().time) {
        if ((hit.time > hits.front().time) != search.wants_last) return;
        hits.clear();
    }
    hits.push_back(std::move(hit));
    is_done = !search.wants_last;
}

void Catch::settle(std::vector<Hit> found) {
    if (!std::exchange(is_done, true)) hits = std::move(found);
}

Lanes lanes_reaching(const sim::Access& access, sim::Address address, std::uint64_t size) {
    Lanes lanes = 0;
    if (access.region->base >= address + size ||
        address >= access.region->base + access.region->size)
        return lanes;
    for (const unsigned lane : sim::LanesOf{access.actors.lanes}) {
        const sim::Address start = access.region->base + (*access.offsets)[lane];
        if (start < address + size && address < start + access.size) lanes |= sim::lane_bit(lane);
    }
    return lanes;
}

Triggers triggers_for(const Moment& moment, Catch& caught) {
    const Search& search = caught.search;
    Triggers all;
    for (const Search::Watch& watch : search.watches) {
        if (auto trigger = watch_trigger(moment, caught, watch)) all.push_back(std::move(trigger));
    }
    for (const Search::Breakpoint& point : search.breakpoints)
        all.push_back(std::make_unique<BreakpointTrigger>(moment, caught, point));
    if (search.nan_id) all.push_back(std::make_unique<NanTrigger>(moment, caught, *search.nan_id));
    if (search.stepped)
        all.push_back(std::make_unique<StepTrigger>(moment, caught, *search.stepped));
    if (search.visit) all.push_back(std::make_unique<VisitTrigger>(moment, caught, *search.visit));
    if (search.finding)
        all.push_back(std::make_unique<FindingTrigger>(moment, caught, *search.finding));
    if (search.wrong_write)
        all.push_back(std::make_unique<WrongWriteTrigger>(moment, caught, *search.wrong_write));
    return all;
}

}  // namespace cudalab::debugger
