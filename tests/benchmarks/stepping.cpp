// Times the debugger's steps on each reference solution, from a command to its text. It steps in
// the first thread of the first launch and in the last, whose past is the longest to run again.
//
//   stepping_benchmark [EXERCISE...]
#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "base/errors.hpp"
#include "debugger/console.hpp"
#include "debugger/subjects.hpp"

using namespace cudalab;
using namespace cudalab::debugger;

namespace {

/// Milliseconds, with the exercise that took them.
using Times = std::multimap<double, std::string>;

void time_steps(Console& console, const char* command, const std::string& exercise, Times& times) {
    using Clock = std::chrono::steady_clock;
    constexpr int most_steps = 25;
    for (int count = 0; count < most_steps; ++count) {
        const Clock::time_point start = Clock::now();
        const std::optional<Stop> stop = console.execute(command).stop;
        times.emplace(std::chrono::duration<double, std::milli>(Clock::now() - start).count(),
                      exercise);
        if (!stop || !stop->has_moved) return;
    }
}

/// Returns false if its first test launches no kernel.
bool measure(const Installation& installation, const Exercise& exercise, Times& forwards,
             Times& backwards) {
    Session session(subject_of_answer(installation, exercise, exercise.solution, "", {}),
                    {[](const std::string&) {}, [](std::string_view) {}});
    Console console(session, {});
    console.execute("start");
    if (!session.has_focus()) return false;
    for (const ThreadId thread : {ThreadId{0}, session.launch().shape().threads() - 1}) {
        session.focus_on(thread);
        time_steps(console, "next", exercise.name, forwards);
        time_steps(console, "reverse-next", exercise.name, backwards);
    }
    return true;
}

void print_summary(const char* what, const Times& times) {
    if (times.empty()) return;
    fmt::print("{:28} {:5} steps, median {:5.1f} ms, slowest {:5.1f} ms ({})\n", what, times.size(),
               std::next(times.begin(), std::ssize(times) / 2)->first, times.rbegin()->first,
               times.rbegin()->second);
    std::fflush(stdout);
}

}  // namespace

int main(int argc, char** argv) try {
    const Installation installation = Installation::own();
    const Catalogue catalogue(installation.labs(), installation.solutions());
    const std::vector<std::string> names(argv + 1, argv + argc);
    Times forwards;
    Times backwards;
    for (const Exercise& exercise : catalogue.exercises()) {
        if (!names.empty() && std::ranges::count(names, exercise.name) == 0) continue;
        Times own_forwards;
        Times own_backwards;
        try {
            if (!measure(installation, exercise, own_forwards, own_backwards))
                fmt::print("{}: its first test launches no kernel\n", exercise.name);
        } catch (const UsageError& error) {
            fmt::print("{}: {}\n", exercise.name, error.what());
        } catch (const Unbuilt& unbuilt) {
            fmt::print("{}", unbuilt.report);
        }
        print_summary("  next", own_forwards);
        print_summary("  reverse-next", own_backwards);
        forwards.merge(own_forwards);
        backwards.merge(own_backwards);
    }
    print_summary("next, in all", forwards);
    print_summary("reverse-next, in all", backwards);
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
