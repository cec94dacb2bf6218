/// @file
/// Running an answer that has its own `main`. Its exercise needs `program = true` in `lab.toml`.
///
/// Each run is a new process in a new folder, which holds the exercise's given files and the test's
/// input files. A run fails its test by itself as a call does, and also if its exit status is not
/// 0, unless its Scenario has `may_exit`.
///
/// @code
/// const ProgramRun run = Program().run({.arguments = {"in.txt"}, .files = {{"in.txt", "1 2"}}});
/// REQUIRE_THAT(run, Prints("3\n"));
/// @endcode
#pragma once

#include "labkit/calls.hpp"
#include "labkit/programs/budgets.hpp"
#include "labkit/programs/output.hpp"

namespace labkit {

/// What a program is given.
struct Invocation {
    std::vector<std::string> arguments;
    std::string input;                         ///< Its stdin.
    std::map<std::string, std::string> files;  ///< By name. One may take a given file's place.
};

/// What one run may use on the simulator. Past a limit, a program that is still making progress is
/// not judged.
struct ProgramLimits {
    std::uint64_t steps = 100'000'000;  ///< A step is about one instruction of one warp.
    std::uint64_t cuda_calls = 100'000;
    double host_seconds = 5;
};

/// What a run did. Every matcher for a Run applies to it, and budgets are sums over its launches.
class ProgramRun : public Run {
public:
    /// @cond
    struct Record;
    ProgramRun(Run run, std::shared_ptr<const Record> record)
        : Run(std::move(run)), record_(std::move(record)) {}
    /// @endcond

    /// A file that it was to write. Links are not followed, and only a plain file is read.
    Output file(const std::string& name) const;
    /// Its stdout.
    Output printed() const;

private:
    std::shared_ptr<const Record> record_;
};

/// The answer, as a program.
class Program {
public:
    Program with(Scenario scenario) const;
    Program limited_to(ProgramLimits limits) const;

    /// Runs it to its end.
    ProgramRun run(const Invocation& invocation = {}) const;
    /// Runs it only for its output and its files. Nothing that it does fails the test, or is shown.
    ProgramRun run_unjudged(const Invocation& invocation) const;

private:
    std::shared_ptr<ProgramRun::Record> begin_run(const Invocation& invocation) const;

    Scenario scenario_;
    ProgramLimits limits_;
};

/// The bytes of one of the exercise's given files, as the course has it.
std::string given_file(const std::string& name);

/// Matches a run that ended with this exit status. Its Scenario needs `may_exit`.
Expectation<Run> ExitsWith(int status);

/// Matches a run that said something on stderr, and ended with any exit status but 0.
Expectation<Run> ExitsWithAnError();

}  // namespace labkit
