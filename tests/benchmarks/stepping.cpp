// Times the debugger's steps on each reference solution, from a command to its text. It takes the
// exercise's first test and its last, and steps in the first thread of a launch and in the last.
//
//   stepping_benchmark [EXERCISE...]
#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "base/errors.hpp"
#include "debugger/console.hpp"
#include "debugger/subjects.hpp"
#include "running/checker.hpp"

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

std::set<std::string> first_and_last_test(const Installation& installation,
                                          const Exercise& exercise) {
    std::vector<TestOutcome> tests =
        Checker(installation, Devices::cpu).check(exercise, exercise.solution).tests;
    std::erase_if(tests, [](const TestOutcome& test) { return test.result.calls_made == 0; });
    if (tests.empty()) return {};
    return {tests.front().result.name, tests.back().result.name};
}

void measure(const Installation& installation, const Exercise& exercise, const std::string& test,
             Times& forwards, Times& backwards) {
    Session session(subject_of_answer(installation, exercise, exercise.solution, test, {}),
                    {[](const std::string&) {}, [](std::string_view) {}});
    Console console(session, {});
    console.execute("start");
    if (!session.has_focus()) return;
    for (const ThreadId thread : {ThreadId{0}, session.launch().shape().threads() - 1}) {
        session.focus_on(thread);
        time_steps(console, "next", exercise.name, forwards);
        time_steps(console, "reverse-next", exercise.name, backwards);
    }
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
            for (const std::string& test : first_and_last_test(installation, exercise))
                measure(installation, exercise, test, own_forwards, own_backwards);
            if (own_forwards.empty())
                fmt::print("{}: those tests launch no kernel\n", exercise.name);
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
