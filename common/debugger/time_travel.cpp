// A session's ways back, and its jumps to another thread's time.
#include <fmt/format.h>

#include "base/errors.hpp"
#include "debugger/session.hpp"
#include "debugger/wording.hpp"

namespace cudalab::debugger {
namespace {

std::string why_no_other_side(const std::vector<Finding>& findings) {
    const std::string start = "`other` is for a race between two threads of one launch.";
    const auto race = std::ranges::find_if(findings, [](const Finding& finding) {
        return finding.launch != 0 && !finding.sides.empty();
    });
    if (race != findings.end())
        return fmt::format("{} `finding {}` goes to one.", start, race - findings.begin() + 1);
    if (std::ranges::any_of(findings, [](const Finding& finding) {
            return finding.kind == sim::Kind::stream_race ||
                   finding.kind == sim::Kind::missing_edge;
        }))
        return start +
               " For a race between launches or copies, `watch` the element and `run` again.";
    return start + " None has been found so far.";
}

}  // namespace

Stop Session::go_back_to(const Search& search) {
    if (position_.launch == 0) require_focus();
    Position before = position_;
    const bool can_hit = !search.breakpoints.empty() || !search.watches.empty() || search.nan_id;
    while (true) {
        const std::vector<Hit> hits =
            can_hit ? timeline().search_back(before, search) : std::vector<Hit>{};
        if (!hits.empty()) return stop_at(before.launch, hits);
        const LaunchInfo* earlier = timeline().launch_before(before.launch);
        if (earlier == nullptr) break;
        before = {earlier->number, end_of_time};
    }
    const std::vector<Hit> first =
        timeline().search({before.launch, 0}, {.breakpoints = {{}}}).hits;
    move_to(before.launch, first.empty() ? Hit{} : first[0]);
    return {Stop::Reason::entry, timeline().has_forgotten_launches()
                                     ? "The debugger can go no further back. `run` starts again.\n"
                                     : "This is the first line that any kernel ran.\n"};
}

Stop Session::resume_backwards() {
    return go_back_to(points_.as_search());
}

Stop Session::step_backwards(Search::Stride stride) {
    if (!has_focus()) return go_back_to({.breakpoints = {{}}});
    const std::vector<Hit> hits =
        timeline()
            .ask(position_,
                 {.kind = Question::Kind::previous, .lane = lane_, .search = {.stride = stride}})
            .hits;
    if (!hits.empty()) return stop_at(position_.launch, hits);
    return {
        Stop::Reason::step,
        stride == Search::Stride::out
            ? "This is the kernel itself, so there is no call to go back to.\n"
            : "No earlier line of this thread is known. `reverse-continue` goes further back.\n",
        {},
        false};
}

Stop Session::focus_on(ThreadId thread) {
    if (position_.launch == 0) require_focus();
    const auto lane = static_cast<unsigned>(thread % launch_.shape().block.count() % 32);
    for (const LaneGroup& group : scene_.groups) {
        if (thread - lane != scene_.first_thread || (group.lanes >> lane & 1) == 0 ||
            group.state == LaneGroup::State::exited)
            continue;
        choose(lane, 0);
        return {};
    }
    Search::Visit visit = scene_.visit;
    visit.thread = thread;
    const std::string name = capitalised(launch_.shape().thread_name(thread));
    const std::vector<Hit> hits = timeline().search({position_.launch, 0}, {.visit = visit}).hits;
    if (hits.empty()) throw UsageError(name + " runs no line of yours before the launch ends.");
    move_to(position_.launch, hits[0]);
    std::string note;
    if (hits[0].cause == Hit::Cause::near_miss) {
        note = fmt::format("{} never reaches line {}.", name, visit.line.number);
    } else if (scene_.visit.earlier < visit.earlier) {
        note = fmt::format("{} reaches this line only {}, and this is the last.", name,
                           counted(scene_.visit.earlier + 1, "time"));
    }
    return {Stop::Reason::step, report::wrapped(note, "")};
}

Stop Session::why(const std::string& expression) {
    const Place place = ask(Question::Kind::place, expression).place;
    const Search search{.watches = {{0, expression, place}}};
    const auto stay = [](const std::string& text) {
        return Stop{Stop::Reason::step, report::wrapped(text, ""), {}, false};
    };
    const auto value_at = [&](Position position) {
        return timeline()
            .ask(position, {.kind = Question::Kind::read, .search = search})
            .values.at(0)
            .value;
    };
    const std::string unwritten = fmt::format("Nothing has written {} yet.", expression);
    // An earlier call may have had a variable in the same place.
    if (place.space >= Place::Space::local &&
        ask(Question::Kind::print, expression).values.at(0).value == "<unset>")
        return stay(unwritten);

    Position before = position_;
    std::vector<Hit> hits;
    while ((hits = timeline().search_back(before, search)).empty()) {
        if (place.space == Place::Space::local)
            return stay(fmt::format("{} was passed in as an argument.", expression));
        if (place.space != Place::Space::global) return stay(unwritten);
        const std::string at_start = value_at({before.launch, 0});
        const LaunchInfo* earlier = timeline().launch_before(before.launch);
        if (at_start == "<unset>") return stay(unwritten);
        if (earlier == nullptr && timeline().has_forgotten_launches())
            return stay(fmt::format(
                "{} was written before launch {}, and the debugger can go no further back.",
                expression, before.launch));
        if (earlier == nullptr || value_at({earlier->number, end_of_time}) != at_start) {
            return stay(fmt::format(
                "No thread wrote {}{}. It was set before launch {}, by host code, a copy or a "
                "library call.",
                expression, at_start.empty() ? "" : ", which is " + at_start, before.launch));
        }
        before = {earlier->number, end_of_time};
    }
    const Hit& hit = hits[0];
    move_to(before.launch, hit);
    if (hit.cause == Hit::Cause::argument)
        return {Stop::Reason::watch,
                report::wrapped(fmt::format("{} was passed in as an argument{}{}.", expression,
                                            hit.text.empty() ? "" : ": ", hit.text),
                                "")};
    const bool had_value = !hit.old_value.empty() && hit.old_value != "<unset>";
    const std::string change =
        hit.text.empty() ? "wrote " + expression
        : had_value ? fmt::format("changed {} from {} to {}", expression, hit.old_value, hit.text)
                    : fmt::format("set {} to {}", expression, hit.text);
    const auto [who, more] = writers_of(hit);
    return {Stop::Reason::watch,
            report::wrapped(fmt::format("{} {} on line {}.{}\nGoing back to just before that.", who,
                                        change, hit.line.number, more),
                            "")};
}

Stop Session::go_to_finding(std::size_t number) {
    if (position_.launch != 0 && number > findings().size()) timeline().complete(position_.launch);
    if (number == 0 || number > findings().size())
        throw UsageError(
            fmt::format("There is no finding {}. `info findings` lists those so far.", number));
    const Finding finding = findings()[number - 1];
    Stop stop{Stop::Reason::mistake, finding_text(finding, number, subject_.sources), {}, false};
    told_.insert(finding.id);
    race_.clear();
    if (finding.launch == 0) return stop;

    // A launch that was stopped for its length would take as long again.
    const bool is_long = finding.kind == sim::Kind::timeout ||
                         (finding.kind == sim::Kind::unsupported && !finding.thread);
    Search search{.finding = finding};
    if (is_long && finding.thread) search = {.visit = {{*finding.thread, finding.line}}};
    if (is_long && !finding.thread) search = {.breakpoints = {{}}};
    const std::vector<Hit> hits = timeline().search({finding.launch, 0}, search).hits;
    move_to(finding.launch, hits.empty() ? Hit{} : hits[0]);
    stop.has_moved = has_shown_failure_ = true;
    if (hits.empty())
        stop.text += "The debugger cannot find that moment, so this is the start of the launch.\n";
    if (hits.size() == 2) {
        std::tie(race_, race_launch_) = std::pair(hits, finding.launch);
        stop.text += "  `other` switches between the two sides of the race.\n";
    }
    return stop;
}

Stop Session::other_side() {
    if (race_.empty()) throw UsageError(why_no_other_side(findings()));
    std::swap(race_[0], race_[1]);
    move_to(race_launch_, race_[0]);
    const char* order =
        race_[0].time == race_[1].time ? "Both sides are lanes of one warp, in one instruction."
        : race_[0].cause == Hit::Cause::earlier_side ? "In this run, this side came first."
                                                     : "In this run, this side came second.";
    return {Stop::Reason::mistake, std::string(order) + "\n"};
}

}  // namespace cudalab::debugger
