#include "debugger/console.hpp"

#include <fmt/format.h>

#include <sstream>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "debugger/operands.hpp"
#include "debugger/wording.hpp"

namespace cudalab::debugger {
namespace {

/// Puts the numbers of "2", "2,3" or "(2, 3, 0)" in place of the first coordinates of an index.
std::uint64_t with_coordinates(std::uint64_t index, const sim::Dim& size,
                               const std::vector<int>& numbers, Words noun) {
    std::array<std::uint32_t, 3> position = size.position(index);
    std::copy_n(numbers.begin(), std::min<std::size_t>(numbers.size(), 3), position.begin());
    if (numbers.size() > 3 || position[0] >= size.x || position[1] >= size.y ||
        position[2] >= size.z)
        throw UsageError(fmt::format("There is no such {0}. The last {0} is {1}.", noun,
                                     size.join(size.position(size.count() - 1))));
    return position[0] + size.x * (position[1] + std::uint64_t{size.y} * position[2]);
}

}  // namespace

Console::Outcome Console::repeated(Words count, const std::function<Stop()>& step) {
    int left = number_in(count, 1);
    if (left == 0) throw UsageError("The count must be 1 or more.");
    Stop stop = step();
    const auto goes_on = [first = stop.reason](const Stop& latest) {
        return latest.has_moved && latest.reason == first && first != Stop::Reason::end &&
               first != Stop::Reason::pause && first != Stop::Reason::entry;
    };
    const bool has_moved = stop.has_moved;
    while (--left > 0 && goes_on(stop)) stop = step();
    stop.has_moved |= has_moved;
    Outcome outcome = moved(stop);
    outcome.repeats = true;
    return outcome;
}

Console::Outcome Console::moved(const Stop& stop) {
    Outcome outcome{stop.text, stop};
    if (!stop.has_moved || !session_.has_focus()) return outcome;
    const Scene& scene = session_.scene();
    const std::string heading =
        fmt::format("{} {} {} {}", session_.launch().number, session_.thread(), scene.frames.size(),
                    scene.frames.empty() ? "" : scene.frames[0].function);
    outcome.text += whereabouts(std::exchange(heading_, heading) != heading ||
                                stop.reason != Stop::Reason::step);
    for (const auto& [expression, base] : displays_) {
        try {
            outcome.text += value_text(expression, base);
        } catch (const UsageError&) {
            // It is not in scope here.
            continue;
        }
    }
    return outcome;
}

std::string Console::whereabouts(bool with_heading) const {
    const Scene& scene = session_.scene();
    const std::string thread =
        capitalised(session_.launch().shape().thread_name(session_.thread()));
    const std::string warp = warp_text(scene, session_.launch(), style_);
    if (scene.frames.empty())
        return fmt::format("{} is in a library's code, which is not stepped.\n{}", thread, warp);
    const auto& [function, line] = scene.frames[0];
    const std::string heading =
        fmt::format("{} (lane {}), in {} at {}", thread, session_.lane(),
                    report::printable(function), place_name(line, session_.subject().sources));
    return (with_heading ? style_.paint(report::Style::bold, heading) + "\n" : "") +
           source_line(line, false) + warp;
}

std::string Console::source_line(const Line& line, bool is_current) const {
    constexpr std::size_t longest_line = 200;
    const std::string text = report::printable(
        session_.subject().sources.line_at(line.location()).substr(0, longest_line));
    return fmt::format("{} {}{}{}\n", is_current ? ">" : " ",
                       style_.paint(report::Style::dim, fmt::format("{:3} │", line.number)),
                       text.empty() ? "" : " ", text);
}

std::string Console::frame_text(std::size_t number) const {
    const auto& [function, line] = session_.scene().frames.at(number);
    return fmt::format("#{}  {} at {}\n", number, report::printable(function),
                       place_name(line, session_.subject().sources));
}

std::string Console::value_text(Words expression, char base) {
    return report::printable(
        fmt::format("{} = {}\n", expression,
                    session_.ask(Question::Kind::print, expression, base).values.at(0).value));
}

Console::Outcome Console::set_breakpoint(Words words) {
    const std::string padded = " " + words + " ";
    const std::size_t split = std::min(padded.find(" if "), padded.find(" if("));
    std::string where = trimmed(padded.substr(0, split));
    const std::string condition =
        split == std::string::npos ? ""
                                   : needed(trimmed(padded.substr(split + 3)), "break 7 if i == 3");
    if (where.empty() && !session_.scene().frames.empty())
        where = std::to_string(session_.scene().frames.at(session_.frame()).line.number);
    return {report::printable(
                session_.add_breakpoint(needed(where, "break 7"), condition).description) +
            "\n"};
}

Console::Outcome Console::remove_points(Words words) {
    Points& points = session_.points();
    while (words.empty() && !points.all().empty()) points.remove(points.all().back().id);
    std::istringstream list(words);
    for (std::string word; list >> word;) points.remove(number_in(word));
    return {};
}

Console::Outcome Console::change_focus(Words words) {
    std::string spaced = words;
    std::ranges::replace_if(
        spaced, [](char letter) { return letter == '(' || letter == ')' || letter == ','; }, ' ');
    std::vector<std::pair<std::string, std::vector<int>>> choices;
    std::istringstream list(spaced);
    for (std::string word; list >> word;) {
        if (word == "block" || word == "thread" || word == "warp" || word == "lane") {
            choices.emplace_back(word, std::vector<int>{});
        } else if (choices.empty()) {
            throw UsageError(
                "Name a block, a thread, a warp or a lane, as in `cuda block 1 thread 5`.");
        } else {
            choices.back().second.push_back(number_in(word));
        }
    }
    if (session_.launch().number == 0) session_.require_focus();
    const sim::Shape shape = session_.launch().shape();
    const std::uint64_t size = shape.block.count();
    std::uint64_t block = session_.has_focus() ? session_.thread() / size : 0;
    std::uint64_t thread = session_.has_focus() ? session_.thread() % size : 0;
    for (const auto& [noun, numbers] : choices) {
        const sim::Dim warps(static_cast<std::int64_t>(sim::divided_up(size, 32)));
        if (noun == "block") block = with_coordinates(block, shape.grid, numbers, noun);
        if (noun == "thread") thread = with_coordinates(thread, shape.block, numbers, noun);
        if (noun == "warp")
            thread = std::min(
                with_coordinates(thread / 32, warps, numbers, noun) * 32 + thread % 32, size - 1);
        if (noun != "lane") continue;
        const std::uint64_t first = thread / 32 * 32;
        thread = first + with_coordinates(
                             thread % 32,
                             static_cast<std::int64_t>(std::min<std::uint64_t>(32, size - first)),
                             numbers, noun);
    }
    heading_.clear();
    return moved(session_.focus_on(block * size + thread));
}

Console::Outcome Console::choose_frame(std::int64_t number) {
    session_.require_focus();
    const auto& frames = session_.scene().frames;
    if (number < 0) throw UsageError("There is no call further in.");
    if (number >= std::ssize(frames))
        throw UsageError(
            "There is no call further out. The kernel's caller is host code, which is not "
            "stepped.");
    session_.choose(session_.lane(), number);
    return {frame_text(number) + source_line(frames[number].line, false)};
}

Console::Outcome Console::info(Words topic) {
    const SourceMap& sources = session_.subject().sources;
    const auto is = [&](std::string_view name) {
        return !topic.empty() && name.starts_with(topic);
    };
    std::string text;
    if (is("locals") || is("args")) {
        for (const Shown& variable : session_.ask(Question::Kind::variables).values) {
            if (variable.is_parameter == is("args"))
                text += report::printable(fmt::format("{} = {}\n", variable.name, variable.value));
        }
    } else if (is("breakpoints") || topic == "watchpoints") {
        for (const Point& point : session_.points().all())
            text += report::printable(
                fmt::format("{}, hit {}\n", point.description, counted(point.hits, "time")));
    } else if (is("findings")) {
        for (std::size_t number = 0; const Finding& finding : session_.findings())
            text += finding_text(finding, ++number, sources);
        if (text.empty())
            text = "There are none so far. A launch's findings are known once it has run.\n";
    } else if (is("warps") || topic == "cuda warps" || topic == "cuda threads" ||
               topic == "cuda lanes") {
        session_.require_focus();
        text = block_text(session_.scene());
    } else if (is("launch") || topic == "cuda kernels") {
        if (session_.launch().number == 0) session_.require_focus();
        text = launch_text(session_.launch(), sources);
    } else {
        throw UsageError("`info` tells of locals, args, warps, launch, breakpoints or findings.");
    }
    return {text.empty() ? "There are none.\n" : text};
}

Console::Outcome Console::list(Words words) const {
    constexpr int reach = 5;
    const auto& frames = session_.scene().frames;
    const Line current =
        frames.empty() ? Line({session_.subject().main_file, 0}) : frames.at(session_.frame()).line;
    const std::string text = session_.subject().sources.text_of(current.file);
    const auto count =
        static_cast<int>(std::ranges::count(text, '\n') + (text.ends_with('\n') ? 0 : 1));
    const int middle = number_in(words, current.number);
    if (middle > count)
        throw UsageError(fmt::format("The file has only {}.", counted(count, "line")));
    Outcome outcome;
    const int first = std::max(middle - reach, 1);
    for (int number = first; number <= std::min(first + 2 * reach, count); ++number)
        outcome.text += source_line(sim::Location{current.file, number}, number == current.number);
    return outcome;
}

}  // namespace cudalab::debugger
