// A session's state, and its ways forwards.
#include "debugger/session.hpp"

#include <fmt/format.h>

#include <bit>

#include "base/errors.hpp"
#include "debugger/wording.hpp"

namespace cudalab::debugger {

using Reason = Stop::Reason;

namespace {

std::string note_on_order(ThreadId first_to_run) {
    return first_to_run == 0 ? ""
                             : "Warps run in a shuffled order. `cuda block 0 thread 0` goes to the "
                               "first thread.\n";
}

}  // namespace

Timeline& Session::timeline() {
    if (!timeline_) timeline_ = std::make_unique<Timeline>(subject_, audience_);
    return *timeline_;
}

void Session::require_focus() const {
    if (!has_started_)
        throw UsageError(
            "The program has not started. Use `run`, or `start` to stop at its first line.");
    if (position_.launch == 0) throw UsageError("No kernel has run. `run` starts again.");
    if (!has_focus())
        throw UsageError(
            "No kernel is running. `reverse-next` goes back into the last one, and `run` starts "
            "again.");
}

std::optional<int> Session::exit_status() const {
    if (!timeline_) return std::nullopt;
    const std::optional<Ending>& ending = timeline_->target().ending();
    return ending ? std::optional(ending->status) : std::nullopt;
}

Answer Session::ask(Question::Kind kind, const std::string& text, char base) {
    if (position_.launch == 0) require_focus();
    return timeline().ask(position_, {kind, lane_, static_cast<std::uint32_t>(frame_), text, base});
}

void Session::choose(unsigned lane, std::size_t frame) {
    if (lane != std::exchange(lane_, lane)) scene_ = ask(Question::Kind::scene).scene;
    frame_ = frame;
}

const Point& Session::add_breakpoint(const std::string& where, const std::string& condition) {
    // Only the engine knows which lines have code, so the program runs up to its first launch.
    const LaunchInfo* any = timeline().launch_after(0);
    if (any == nullptr)
        throw UsageError("The program ends before it launches a kernel. `run` shows how.");
    const Position position = has_focus() ? position_ : Position{any->number, 0};
    if (functions_.empty())
        functions_ = timeline().ask(position, {Question::Kind::functions}).functions;
    if (functions_.empty()) throw UsageError("The program has no device code of its own.");
    if (!condition.empty())
        timeline().ask(position, {.kind = Question::Kind::check, .text = condition});
    return points_.add_breakpoint(
        where, condition,
        scene_.frames.empty() ? subject_.main_file : scene_.frames.at(frame_).line.file, functions_,
        subject_.sources);
}

const Point& Session::add_watch(const std::string& expression) {
    if (position_.launch != 0)
        return points_.add_watch(expression, ask(Question::Kind::place, expression).place);
    if (const LaunchInfo* any = timeline().launch_after(0))
        timeline().ask({any->number, 0}, {.kind = Question::Kind::check, .text = expression});
    return points_.add_watch(expression, std::nullopt);
}

void Session::restart() {
    if (std::exchange(has_started_, true)) timeline_.reset();
    position_ = {};
    launch_ = {};
    scene_ = {};
    announced_ = 0;
    told_.clear();
    race_.clear();
    for (const Point& point : points_.all()) points_.remember_place(point.id, std::nullopt);
    has_shown_failure_ = false;
    timeline().target().show_output();
}

Stop Session::run() {
    restart();
    return resume();
}

Stop Session::start() {
    restart();
    return run_to([&](Position from, bool /*is_new*/) -> std::optional<Stop> {
        const std::vector<Hit> hits = timeline().search(from, {.breakpoints = {{}}}).hits;
        if (hits.empty()) return std::nullopt;
        move_to(from.launch, hits[0]);
        return Stop{Reason::entry, note_on_order(thread())};
    });
}

Stop Session::resume() {
    if (!has_started_) require_focus();
    if (!has_focus() && position_.launch != 0 && exit_status()) require_focus();
    const bool was_in_launch = has_focus();
    Stop stop = run_to([&](Position from, bool is_new) {
        place_watches(from);
        return points_.all().empty() ? next_mistake(from.launch)
                                     : next_hit(from, is_new, points_.as_search());
    });
    if (stop.reason != Reason::end) return stop;
    for (const Point& point : points_.all()) {
        if (point.hits != 0) continue;
        const char* advice =
            was_in_launch
                ? " Other warps ran before the one that you were in, so try `reverse-continue`."
            : point.watch && !point.watch->place
                ? " Before `run`, a watchpoint can name only a kernel's arguments, and shared or "
                  "global arrays."
                : "";
        stop.text +=
            report::wrapped(fmt::format("{} was not hit.{}", point.description, advice), "");
    }
    return stop;
}

void Session::place_watches(Position position) {
    for (const Point& point : points_.all()) {
        if (!point.watch || point.watch->place) continue;
        try {
            const Place place = timeline()
                                    .ask(position, {.kind = Question::Kind::launch_place,
                                                    .text = point.watch->expression})
                                    .place;
            if (place.space == Place::Space::global) points_.remember_place(point.id, place);
        } catch (const UsageError&) {
            // It means nothing in this launch.
            continue;
        }
    }
}

Stop Session::run_to(const std::function<std::optional<Stop>(Position, bool)>& look_in_launch) try {
    constexpr int most_announced = 20;
    if (has_focus()) {
        if (const std::optional<Stop> stop = look_in_launch(position_, false)) return *stop;
    }
    for (int passed = 0;; ++passed) {
        const std::uint64_t before = position_.launch;
        if (before != 0) position_.time = end_of_time;
        scene_ = {};
        const LaunchInfo* next = timeline().launch_after(before);
        if (next == nullptr) return end();
        tell_of_findings(before);
        launch_ = *next;
        position_ = {launch_.number, 0};
        if (passed < most_announced) {
            audience_.say(launch_text(launch_, subject_.sources));
            announced_ = launch_.number;
        }
        if (passed == most_announced) audience_.say("The launches from here on are not listed.\n");
        if (const std::optional<Stop> stop = look_in_launch(position_, true)) return *stop;
    }
} catch (const Interrupted& interrupted) {
    return pause_at(interrupted.at);
}

Stop Session::pause_at(std::optional<Position> position) {
    Hit hit{.time = position ? position->time : 0};
    std::string text = "Interrupted.\n";
    // The host runs a launch with no way to stop at a line, so a replica runs some of it again.
    if (const auto running = position ? std::nullopt : timeline().running_launch()) {
        constexpr Time while_running = 1 << 20;
        const bool is_within = position_.launch == *running && position_.time != end_of_time;
        hit.time = is_within ? position_.time : 0;
        position = {*running, hit.time};
        const std::vector<Hit> hits = timeline()
                                          .search(*position, {.until = hit.time + while_running,
                                                              .wants_last = true,
                                                              .breakpoints = {{}}})
                                          .hits;
        if (!hits.empty()) hit = hits[0];
        text = report::wrapped(
            "Interrupted. The launch runs ahead at full speed to look for mistakes, so this "
            "is an earlier moment of it. Each interruption shows a later one.",
            "");
    }
    if (!position)
        return {Reason::pause,
                "Paused in host code, which is not stepped. `continue` lets it go on.\n"};
    move_to(position->launch, hit);
    return {Reason::pause, text};
}

Stop Session::end() {
    tell_of_findings(UINT64_MAX);
    const LaunchInfo* first = timeline().launch_after(0);
    if (subject_.has_failed && points_.all().empty() && !std::exchange(has_shown_failure_, true) &&
        first != nullptr) {
        const std::vector<Hit> hits =
            timeline().search({first->number, 0}, {.breakpoints = {{}}}).hits;
        if (!hits.empty()) {
            move_to(first->number, hits[0]);
            return {Reason::entry,
                    "No one line of a kernel is to blame, so this is the first line that runs.\n" +
                        note_on_order(thread())};
        }
    }
    const std::optional<Ending>& ending = timeline().target().ending();
    return {Reason::end,
            report::wrapped(ending_text(ending.value_or(Ending{}),
                                        subject_.request.settings.whole_program, subject_.sources),
                            "")};
}

void Session::tell_of_findings(std::uint64_t up_to_launch) {
    const std::vector<Finding>& all = timeline().findings();
    for (std::size_t at = 0; at < all.size(); ++at) {
        if (all[at].launch > up_to_launch || !told_.insert(all[at].id).second) continue;
        audience_.say(
            finding_text(all[at], at + 1, subject_.sources) +
            (all[at].launch != 0 ? fmt::format("  `finding {}` goes there.\n", at + 1) : ""));
    }
}

std::optional<Stop> Session::next_hit(Position from, bool is_new, Search search) {
    search.from = is_new ? 0 : from.time + 1;
    search.nan_from = is_at_nan_ ? search.from : from.time;
    const std::vector<Hit> hits = timeline().search(from, std::move(search)).hits;
    return hits.empty() ? std::nullopt : std::optional(stop_at(from.launch, hits));
}

std::optional<Stop> Session::next_mistake(std::uint64_t launch) {
    timeline().complete(launch);
    if (const std::optional<WrongWrite>& write = subject_.wrong_write) {
        if (write->launch != launch || has_shown_failure_) return std::nullopt;
        const std::vector<Hit> hits = timeline().search({launch, 0}, {.wrong_write = write}).hits;
        if (hits.empty()) return std::nullopt;
        has_shown_failure_ = true;
        move_to(launch, hits[0]);
        return Stop{
            Reason::mistake,
            report::wrapped(name_of_first(hits[0]) + " is about to write the wrong value.", "")};
    }
    const std::vector<Finding>& all = timeline().findings();
    const auto next = std::ranges::find_if(all, [&](const Finding& finding) {
        return finding.launch == launch && finding.is_error && !told_.contains(finding.id);
    });
    if (next == all.end()) return std::nullopt;
    return go_to_finding(next - all.begin() + 1);
}

Stop Session::step(Search::Stride stride) try {
    require_focus();
    if (stride == Search::Stride::out && scene_.frames.size() < 2)
        throw UsageError("This is the kernel itself, so there is no call to finish.");
    Search search = points_.as_search();
    search.stepped = thread();
    search.stride = stride;
    if (const std::optional<Stop> stop = next_hit(position_, false, search)) return *stop;
    return {Reason::step,
            report::wrapped("This thread runs no further line. `continue` runs the others, and "
                            "`cuda thread` picks one of them.",
                            ""),
            {},
            false};
} catch (const Interrupted& interrupted) {
    return pause_at(interrupted.at);
}

void Session::move_to(std::uint64_t launch, const Hit& hit) {
    const Position position{launch, hit.time};
    const bool keeps_lane =
        (hit.lanes >> lane_ & 1) != 0 && has_focus() && scene_.first_thread == hit.first_thread;
    unsigned lane = keeps_lane ? lane_ : std::countr_zero(hit.lanes) % 32;
    Scene scene = timeline().ask(position, {Question::Kind::scene, lane}).scene;
    if (!scene.groups.empty() && (hit.lanes == 0 || scene.first_thread != hit.first_thread)) {
        lane = std::countr_zero(scene.groups[0].lanes);
        scene = timeline().ask(position, {Question::Kind::scene, lane}).scene;
    }
    std::tie(position_, scene_, lane_, frame_) = std::tuple(position, std::move(scene), lane, 0);
    launch_ = *timeline().launch(launch);
    is_at_nan_ = false;
    if (std::exchange(announced_, launch) != launch)
        audience_.say(launch_text(launch_, subject_.sources));
}

std::string Session::name_of_first(const Hit& hit) const {
    const bool is_in_focus =
        scene_.first_thread == hit.first_thread && (hit.lanes >> lane_ & 1) != 0;
    return capitalised(launch_.shape().thread_name(
        is_in_focus ? thread() : hit.first_thread + std::countr_zero(hit.lanes)));
}

std::pair<std::string, std::string> Session::writers_of(const Hit& hit) const {
    const int count = std::popcount(hit.writers);
    if (count < 2) return {name_of_first(hit), ""};
    const ThreadId last = hit.first_thread + std::bit_width(hit.writers) - 1;
    return {fmt::format("{} lanes of one warp", count),
            fmt::format("\nThey did so together, and the last was {}.",
                        launch_.shape().thread_name(last))};
}

std::string Session::words_for(const Hit& hit, const Point& point) const {
    if (point.breakpoint) {
        return hit.text.empty()
                   ? fmt::format("Breakpoint {}", point.id)
                   : fmt::format("The condition of breakpoint {} has no value here. {}", point.id,
                                 problem_text(hit.text, hit.names));
    }
    if (!point.watch) {
        const std::string who =
            launch_.shape().thread_name(hit.first_thread + std::countr_zero(hit.lanes));
        return fmt::format("Catchpoint {}: {} is about to make {}.", point.id, who, hit.text);
    }
    const std::string values =
        hit.text.empty() ? ""
        : hit.old_value.empty()
            ? "\nNew value = " + hit.text
            : fmt::format("\nOld value = {}\nNew value = {}", hit.old_value, hit.text);
    if (hit.cause == Hit::Cause::argument)
        return fmt::format("{}\nIt is passed in as an argument.{}", point.description, values);
    const auto [who, more] = writers_of(hit);
    return fmt::format("{}\n{} {} it on line {}.{}{}", point.description, who,
                       more.empty() ? "writes" : "wrote", hit.line.number, more, values);
}

Stop Session::stop_at(std::uint64_t launch, const std::vector<Hit>& hits) {
    move_to(launch, hits[0]);
    Stop stop;
    for (const Hit& hit : hits) {
        is_at_nan_ |= hit.cause == Hit::Cause::nan;
        stop.text += skipped_text(hit);
        if (hit.id == 0) continue;
        Point& point = points_.with_id(hit.id);
        ++point.hits;
        stop.points.push_back(point.id);
        stop.reason = point.breakpoint ? Reason::breakpoint
                      : point.watch    ? Reason::watch
                                       : Reason::mistake;
        stop.text += report::wrapped(words_for(hit, point), "");
    }
    return stop;
}

}  // namespace cudalab::debugger
