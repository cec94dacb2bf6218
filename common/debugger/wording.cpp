#include "debugger/wording.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <bit>
#include <cstring>

#include "base/exit_status.hpp"
#include "base/spelling.hpp"
#include "debugger/points.hpp"
#include "report/lines.hpp"

namespace cudalab::debugger {
namespace {

using State = LaneGroup::State;

constexpr int lanes_in_warp = 32;

/// "1, 3-5 and 9", from numbers in ascending order.
std::string ranges_of(const std::vector<int>& numbers) {
    std::vector<std::string> parts;
    for (std::size_t first = 0, last = 0; first < numbers.size(); first = ++last) {
        while (last + 1 < numbers.size() && numbers[last + 1] == numbers[last] + 1) ++last;
        parts.push_back(first == last ? std::to_string(numbers[first])
                                      : fmt::format("{}-{}", numbers[first], numbers[last]));
    }
    if (parts.size() == 1) return parts[0];
    return fmt::format("{} and {}", fmt::join(parts.begin(), parts.end() - 1, ", "), parts.back());
}

const char* mark_of(State state) {
    switch (state) {
        case State::running: return "█";
        case State::ready: return "░";
        case State::exited:
        case State::not_started: return "·";
        default: return "▒";
    }
}

std::string strip_of(const std::vector<LaneGroup>& groups) {
    std::string strip;
    for (int lane = 0; lane < lanes_in_warp; ++lane) {
        for (const LaneGroup& group : groups) {
            if ((group.lanes >> lane & 1) != 0) strip += mark_of(group.state);
        }
    }
    return strip;
}

Line line_of(const Scene& scene) {
    return scene.frames.empty() ? Line{} : scene.frames[0].line;
}

std::string others_at_barriers(const Scene& scene, std::uint64_t own) {
    std::map<std::string, std::vector<int>> waiting;
    for (std::size_t warp = 0; warp < scene.warps.size(); ++warp) {
        for (const LaneGroup& group : scene.warps[warp]) {
            if (warp != own && group.state == State::at_barrier)
                waiting[line_name(group.line.location(), line_of(scene).location())].push_back(
                    static_cast<int>(warp));
        }
    }
    std::string text;
    for (const auto& [line, warps] : waiting) {
        const bool is_one = warps.size() == 1;
        text +=
            report::wrapped(fmt::format("warp{} {} wait{} at the barrier on {}", is_one ? "" : "s",
                                        ranges_of(warps), is_one ? "s" : "", line));
    }
    return text;
}

}  // namespace

std::string lanes_name(Lanes lanes) {
    if (lanes == UINT32_MAX) return "all 32 lanes";
    if (lanes == 0x55555555) return "the even lanes";
    if (lanes == 0xaaaaaaaa) return "the odd lanes";
    std::vector<int> numbers;
    for (int lane = 0; lane < lanes_in_warp; ++lane) {
        if ((lanes >> lane & 1) != 0) numbers.push_back(lane);
    }
    return (numbers.size() == 1 ? "lane " : "lanes ") + ranges_of(numbers);
}

std::string problem_text(const std::string& problem, const std::vector<std::string>& names) {
    // Any two very short names are alike.
    constexpr std::size_t shortest = 3;
    if (names.empty() || names[0].size() < shortest) return problem;
    const std::string guess = suggestion(names[0], {names.begin() + 1, names.end()});
    return guess.empty() ? problem
                         : fmt::format("There is no {} in scope here.{}", names[0], guess);
}

std::string launch_text(const LaunchInfo& launch, const SourceMap& sources) {
    std::vector<std::string> arguments;
    arguments.reserve(launch.arguments.size());
    for (const Shown& argument : launch.arguments)
        arguments.push_back((argument.name.empty() ? "" : argument.name + " = ") + argument.value);
    const std::string from =
        launch.line.number == 0 ? "" : ", from " + place_name(launch.line, sources);
    return report::wrapped(fmt::format("Launch {}{}:", launch.number, from), "") +
           report::wrapped(fmt::format("{}{}({})", launch.kernel, launch.shape().text(),
                                       fmt::join(arguments, ", ")));
}

std::string finding_text(const Finding& finding, std::size_t number, const SourceMap& sources) {
    return fmt::format("Finding {}, {}{}{}:\n{}", number, name_of(finding.kind),
                       finding.is_error ? "" : " (a warning)",
                       finding.line.number == 0 ? "" : ", at " + place_name(finding.line, sources),
                       report::wrapped(finding.message));
}

std::string ending_text(const Ending& ending, bool is_program, const SourceMap& sources) {
    using enum worker::Reply::Ending;
    const worker::Reply reply = ending.reply.value_or(worker::Reply{.ending = dying});
    const int signal = fatal_signal(ending.status);
    if (reply.ending == unfit) return reply.detail;
    if (reply.ending == unsupported) return not_covered(reply.detail);
    if (reply.ending == threw) return "The call threw an exception: " + reply.detail;
    if (reply.ending == returned && !reply.exited && !is_program) return "The call has returned.";
    if (signal != 0 && signal != SIGPROF && !reply.exited) {
        const sim::Location& line = reply.trace.crash;
        return fmt::format("Host code crashed{}: {}.",
                           line.line == 0 ? "" : " at " + place_name(line, sources),
                           strsignal(signal));
    }
    const bool was_stopped =
        sim::find_kind(reply.trace.findings, sim::Kind::timeout) != nullptr ||
        sim::find_kind(reply.trace.findings, sim::Kind::unsupported) != nullptr;
    if (reply.ending == dying && was_stopped) return "The simulator has stopped the program.";
    return fmt::format("The program has exited with status {}.", ending.status);
}

std::string skipped_text(const Hit& hit) {
    std::vector<int> numbers;
    for (const Line& line : hit.skipped) {
        if (line.file == hit.line.file) numbers.push_back(line.number);
    }
    if (numbers.empty()) return "";
    std::ranges::sort(numbers);
    return report::wrapped(
        fmt::format("Meanwhile, {} ran line{} {} without this thread.", lanes_name(hit.other_lanes),
                    numbers.size() == 1 ? "" : "s", ranges_of(numbers)),
        "");
}

std::string group_text(const LaneGroup& group, const Line& reader) {
    const bool is_one = std::has_single_bit(group.lanes);
    const std::string line = group.line.number == 0
                                 ? "a line of a library's"
                                 : line_name(group.line.location(), reader.location());
    const std::string wait = is_one ? "waits" : "wait";
    const std::string have = is_one ? "has" : "have";
    switch (group.state) {
        case State::running:
            return (is_one ? "is on " : "are on ") +
                   (group.line == reader && reader.number != 0 ? "this line" : line);
        case State::ready: return "took the other branch, and " + wait + " at " + line;
        case State::at_barrier: return wait + " at the barrier on " + line;
        case State::at_collective: return wait + " for the other lanes on " + line;
        case State::spinning: return wait + " for a turn in the loop on " + line;
        case State::exited: return have + " ended";
        case State::not_started: break;
    }
    return have + " not started";
}

std::string warp_text(const Scene& scene, const LaunchInfo& launch, const report::Style& style) {
    const std::uint64_t number = scene.first_thread % launch.shape().block.count() / lanes_in_warp;
    const std::string label = fmt::format("  warp {}  ", number);
    std::string text = label + style.paint(report::Style::green, strip_of(scene.groups));
    if (scene.groups.size() != 1) text += "\n";
    for (const LaneGroup& group : scene.groups) {
        const std::string words = lanes_name(group.lanes) + " " + group_text(group, line_of(scene));
        text += scene.groups.size() == 1 ? "  " + words + "\n"
                                         : report::wrapped(words, std::string(label.size(), ' ') +
                                                                      mark_of(group.state) + " ");
    }
    return text + others_at_barriers(scene, number);
}

std::string block_text(const Scene& scene) {
    std::string text;
    for (std::size_t number = 0; number < scene.warps.size(); ++number) {
        std::vector<std::string> parts;
        for (const LaneGroup& group : scene.warps[number]) {
            // Lanes that a barrier has just let go took no branch.
            if (group.state == State::ready && scene.warps[number][0].state != State::running) {
                parts.push_back(fmt::format("{} will go on at line {}", lanes_name(group.lanes),
                                            group.line.number));
            } else {
                parts.push_back(lanes_name(group.lanes) + " " + group_text(group, line_of(scene)));
            }
        }
        text += report::wrapped(fmt::format("{}", fmt::join(parts, "\n")),
                                fmt::format("  warp {:<2}  ", number));
    }
    return text;
}

std::string lanes_table(const std::vector<Shown>& values, const Scene& scene,
                        const report::Style& style) {
    Lanes present = 0;
    for (const LaneGroup& group : scene.groups) present |= group.lanes;
    const Lanes running = scene.groups.at(0).lanes;
    const int count = std::bit_width(present);
    std::vector<std::string> cells;
    std::size_t width = 0;
    for (int lane = 0; lane < count; ++lane) {
        const std::string value = report::printable(values.at(lane).value);
        cells.push_back(value.empty()                ? "-"
                        : (running >> lane & 1) != 0 ? value
                                                     : "(" + value + ")");
        width = std::max(width, cells.back().size());
    }
    const int columns = static_cast<int>(
        std::bit_floor(std::clamp<std::size_t>((report::page_width - 14) / (width + 2), 1, 8)));
    std::string text;
    for (int first = 0; first < count; first += columns) {
        const int end = std::min(first + columns, count);
        const std::string label = end - first == 1 ? fmt::format("lane  {}", first)
                                                   : fmt::format("lanes {}-{}", first, end - 1);
        text += style.paint(report::Style::dim, fmt::format("  {:<11}", label));
        for (int lane = first; lane < end; ++lane)
            text += fmt::format("  {:>{}}", cells[lane], columns == 1 ? 0 : width);
        text += "\n";
    }
    if (std::ranges::any_of(cells, [](const std::string& cell) {
            return cell.starts_with('(') && cell.ends_with(')');
        }))
        text += "  ( ) is a lane that is not running this line.\n";

    if (std::ranges::count(cells, "-") != 0)
        text += "  - is a lane that has ended, or has no such value where it is.\n";
    return text;
}

}  // namespace cudalab::debugger
