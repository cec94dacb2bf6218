/// @file
/// The commands, each in a file of its own, and what they share.
#pragma once

#include "report/terminal.hpp"
#include "workbook/program_runner.hpp"
#include "workbook/workspace.hpp"

namespace cudalab::cli {

enum ExitStatus { success = 0, wrong_code = 1, bad_usage = 2, tool_fault = 3 };

/// The command line, parsed. An empty string was not given.
struct Options {
    std::string name;  ///< The command's one argument.
    std::string workspace;
    std::string labs;  ///< An instructor's own folder of labs.
    std::string file;
    std::string answers;
    std::string report;
    ProgramOptions program;
    Devices devices = Devices::automatic;
    bool all = false;
    bool json = false;
    bool may_create_labs = false;
};

class Context {
public:
    explicit Context(Options options);

    /// Opened, and if need be created, only by the commands that use it.
    Workspace& workspace();
    /// The exercise that was named, or else the first that is not done.
    /// @throws UsageError if there is none.
    const Exercise& chosen_exercise();

    const Options options;
    const Installation installation = Installation::own();
    const Catalogue catalogue;
    report::Style style;

private:
    std::optional<Workspace> workspace_;
};

/// Whether to colour what goes to a file descriptor.
bool wants_colour(int descriptor);

ExitStatus check(Context& context);
ExitStatus doctor(Context& context);
ExitStatus explain(Context& context);
ExitStatus hint(Context& context);
ExitStatus init(Context& context);
ExitStatus list(Context& context);
ExitStatus reset(Context& context);
ExitStatus run(Context& context);
ExitStatus solution(Context& context);
/// What happens when no command is given: watch mode on a terminal, and otherwise one check.
ExitStatus watch_or_check(Context& context);

}  // namespace cudalab::cli
