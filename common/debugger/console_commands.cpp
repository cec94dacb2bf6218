// The console's commands by name: their table, their help, and which one a line means.
#include "base/spelling.hpp"
#include "base/text.hpp"
#include "debugger/console.hpp"
#include "debugger/operands.hpp"
#include "debugger/wording.hpp"

namespace cudalab::debugger {
namespace {

using Stride = Search::Stride;
using Asked = Question::Kind;

}  // namespace

struct Console::Entry {
    std::string name;
    std::vector<std::string> aliases;
    std::string operands;
    std::string summary;
    Outcome (*act)(Console&, Words);
};

const std::vector<Console::Entry>& Console::entries() {
    static const std::vector<Entry> all{
        {"run",
         {"r"},
         "",
         "Start. With no breakpoint, stop at the first mistake",
         [](Console& c, Words) { return c.moved(c.session_.run()); }},
        {"start",
         {},
         "",
         "Start, and stop at the first line of the first kernel",
         [](Console& c, Words) { return c.moved(c.session_.start()); }},
        {"continue",
         {"c"},
         "[N]",
         "Run on",
         [](Console& c, Words n) { return c.repeated(n, [&] { return c.session_.resume(); }); }},
        {"next",
         {"n"},
         "[N]",
         "Run this thread's line",
         [](Console& c, Words n) {
             return c.repeated(n, [&] { return c.session_.step(Stride::over); });
         }},
        {"step",
         {"s"},
         "[N]",
         "The same, but go into a call",
         [](Console& c, Words n) {
             return c.repeated(n, [&] { return c.session_.step(Stride::into); });
         }},
        {"finish",
         {"fin"},
         "",
         "Run until this function returns",
         [](Console& c, Words) { return c.moved(c.session_.step(Stride::out)); }},
        {"reverse-next",
         {"rn"},
         "[N]",
         "Go back one line",
         [](Console& c, Words n) {
             return c.repeated(n, [&] { return c.session_.step_backwards(Stride::over); });
         }},
        {"reverse-step",
         {"rs"},
         "[N]",
         "The same, but go into a call",
         [](Console& c, Words n) {
             return c.repeated(n, [&] { return c.session_.step_backwards(Stride::into); });
         }},
        {"reverse-finish",
         {},
         "",
         "Go back to the call of this function",
         [](Console& c, Words) { return c.moved(c.session_.step_backwards(Stride::out)); }},
        {"reverse-continue",
         {"rc"},
         "[N]",
         "Go back to a breakpoint or a watchpoint",
         [](Console& c, Words n) {
             return c.repeated(n, [&] { return c.session_.resume_backwards(); });
         }},
        {"why",
         {},
         "ELEMENT",
         "Go to the thread and line that last wrote it",
         [](Console& c, Words what) {
             return c.moved(c.session_.why(needed(what, "why data[3]")));
         }},
        {"other",
         {},
         "",
         "Switch to the other side of a race",
         [](Console& c, Words) { return c.moved(c.session_.other_side()); }},
        {"finding",
         {},
         "[N]",
         "Go to where a finding was made",
         [](Console& c, Words n) { return c.moved(c.session_.go_to_finding(number_in(n, 1))); }},
        {"cuda",
         {},
         "block B thread T",
         "Follow another thread. Also: warp W, lane L",
         [](Console& c, Words words) { return c.change_focus(words); }},
        {"break",
         {"b", "br"},
         "WHERE [if COND]",
         "Stop at a LINE, a FILE:LINE or a function",
         [](Console& c, Words words) { return c.set_breakpoint(words); }},
        {"watch",
         {},
         "ELEMENT",
         "Stop when a thread writes it",
         [](Console& c, Words what) {
             return Outcome{report::printable(
                                c.session_.add_watch(needed(what, "watch data[3]")).description) +
                            "\n"};
         }},
        {"catch",
         {},
         "nan",
         "Stop where a NaN or an infinity is made",
         [](Console& c, Words what) {
             if (what != "nan" && what != "inf")
                 throw UsageError("The only thing to catch is `catch nan`.");
             return Outcome{c.session_.points().add_nan_catch().description + "\n"};
         }},
        {"delete",
         {"d"},
         "[N...]",
         "Remove some of those, or all",
         [](Console& c, Words words) { return c.remove_points(words); }},
        {"print",
         {"p"},
         "EXPRESSION",
         "Show a value. print/x and print/t show its bits",
         [](Console& c, Words what) {
             return Outcome{c.value_text(needed(what, "print data[i]"), c.base_)};
         }},
        {"lanes",
         {},
         "EXPRESSION",
         "Show a value in every lane of the warp",
         [](Console& c, Words what) {
             c.session_.require_focus();
             return Outcome{
                 lanes_table(c.session_.ask(Asked::lanes, needed(what, "lanes i"), c.base_).values,
                             c.session_.scene(), c.style_)};
         }},
        {"display",
         {},
         "EXPRESSION",
         "Show a value at every stop",
         [](Console& c, Words what) {
             Outcome outcome{
                 c.session_.has_focus() ? c.value_text(needed(what, "display i"), c.base_) : ""};
             c.displays_.emplace_back(needed(what, "display i"), c.base_);
             return outcome;
         }},
        {"undisplay",
         {},
         "",
         "Show none any more",
         [](Console& c, Words) {
             c.displays_.clear();
             return Outcome{};
         }},
        {"whatis",
         {"ptype"},
         "EXPRESSION",
         "Show its type",
         [](Console& c, Words what) {
             return Outcome{
                 "type = " +
                 report::printable(
                     c.session_.ask(Asked::print, needed(what, "whatis i")).values.at(0).type) +
                 "\n"};
         }},
        {"info",
         {"i"},
         "TOPIC",
         "locals, args, warps, launch, breakpoints or findings",
         [](Console& c, Words topic) { return c.info(topic); }},
        {"backtrace",
         {"bt", "where"},
         "",
         "Show the calls that led here",
         [](Console& c, Words) {
             c.session_.require_focus();
             Outcome outcome;
             for (std::size_t number = 0; number < c.session_.scene().frames.size(); ++number)
                 outcome.text += c.frame_text(number);
             outcome.text += launch_text(c.session_.launch(), c.session_.subject().sources);
             return outcome;
         }},
        {"up",
         {},
         "[N]",
         "Look at the caller's variables",
         [](Console& c, Words n) {
             return c.choose_frame(static_cast<std::int64_t>(c.session_.frame()) + number_in(n, 1));
         }},
        {"down",
         {},
         "[N]",
         "Look at the callee's again",
         [](Console& c, Words n) {
             return c.choose_frame(static_cast<std::int64_t>(c.session_.frame()) - number_in(n, 1));
         }},
        {"frame",
         {"f"},
         "[N]",
         "Look at one call of the backtrace",
         [](Console& c, Words n) {
             return c.choose_frame(number_in(n, static_cast<int>(c.session_.frame())));
         }},
        {"list",
         {"l"},
         "[LINE]",
         "Show the source around a line",
         [](Console& c, Words words) { return c.list(words); }},
        {"help",
         {"h"},
         "[COMMAND]",
         "List the commands",
         [](Console&, Words topic) { return help(topic); }},
        {"quit",
         {"q", "exit"},
         "",
         "Leave",
         [](Console&, Words) { return Outcome{.quits = true}; }},
    };
    return all;
}

std::vector<std::string> Console::command_names() {
    std::vector<std::string> names;
    for (const Entry& entry : entries()) names.push_back(entry.name);
    return names;
}

const Console::Entry* Console::entry_named(Words name) {
    const auto found = std::ranges::find_if(entries(), [&](const Entry& one) {
        return one.name == name || std::ranges::count(one.aliases, name) != 0;
    });
    return found == entries().end() ? nullptr : &*found;
}

Console::Outcome Console::execute(const std::string& line) {
    const std::string text = trimmed(line);
    if (text.empty() || text.starts_with('#')) return {};
    const std::string name = text.substr(0, text.find_first_of(" \t/"));
    std::string words = trimmed(text.substr(name.size()));
    const Entry* const entry = entry_named(name);
    if (entry == nullptr) {
        const std::string guess = suggestion(name, command_names());
        throw UsageError(fmt::format("There is no command {:?}.{}", name,
                                     guess.empty() ? " `help` lists them." : guess));
    }
    base_ = 0;
    if (words.starts_with('/') && entry->operands == "EXPRESSION") {
        const std::string letter = words.substr(1, words.find(' ') - 1);
        if (letter != "x" && letter != "t" && letter != "d")
            throw UsageError(
                "The formats are /x for hexadecimal, /t for binary and /d for decimal.");
        base_ = letter[0];
        words = trimmed(words.substr(2));
    }
    if (entry->operands.empty() && !words.empty())
        throw UsageError(fmt::format("`{}` takes nothing after it.", entry->name));
    return entry->act(*this, words);
}

std::vector<std::string> Console::completions(const std::string& word, bool is_first) {
    std::vector<std::string> names =
        is_first ? command_names()
                 : std::vector<std::string>{"threadIdx", "blockIdx", "blockDim", "gridDim"};
    if (!is_first && session_.has_focus()) {
        for (const Shown& variable : session_.ask(Asked::variables).values)
            if (!variable.expression.empty()) names.push_back(variable.name);
    }
    std::erase_if(names, [&](const std::string& name) { return !name.starts_with(word); });
    return names;
}

Console::Outcome Console::help(Words topic) {
    Outcome outcome;
    for (const Entry& entry : entries()) {
        if (!topic.empty() && &entry != entry_named(topic)) continue;
        outcome.text += fmt::format(
            "{:<22}{:<5}{}\n", entry.name + " " + entry.operands,
            entry.aliases.empty() || entry.aliases[0].size() > 3 ? "" : entry.aliases[0],
            entry.summary);
    }
    if (outcome.text.empty()) throw UsageError(fmt::format("There is no command {:?}.", topic));
    return outcome;
}

}  // namespace cudalab::debugger
