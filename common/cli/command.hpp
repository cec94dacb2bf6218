/// @file
/// How a command declares itself and its options, in its own file. Options are plain data, so that
/// only command_line.cpp includes CLI11, which is slow to compile and to lint.
#pragma once

#include <variant>

#include "cli/context.hpp"

namespace cudalab::cli {

enum ExitStatus { success = 0, wrong_code = 1, bad_usage = 2, tool_fault = 3 };

/// What an option's value must be, besides being of its target's type.
enum class Value { any, not_empty, existing_file, existing_folder, existing_path, size_with_unit };

struct Option {
    /// A `bool` makes it a flag. With a vector, it can be given several times.
    using Target = std::variant<bool*, std::string*, fs::path*, unsigned*, std::uint64_t*, double*,
                                std::vector<std::string>*, std::vector<fs::path>*>;

    /// "--out" or "-j,--jobs". Without a dash, it is a positional argument. "--" takes all the
    /// words after that.
    std::string name;
    Target target;
    std::string help;  ///< If empty, `--help` leaves the option out.
    bool required = false;
    Value value = Value::any;
    std::vector<std::string> choices;
    std::optional<std::pair<double, double>> range;
    bool shows_default = false;
    std::string variable;  ///< Of the environment, which stands in for it.
    std::string needs;     ///< The name of an earlier option.
    std::string excludes;  ///< Likewise.
};

/// Under which heading `--help` lists a command.
enum class Group { learning, teaching, checkout, hidden };

/// Defining one at namespace scope adds it to the command line.
class Command {
public:
    /// @param describe Lists the options, which point into the value that `act` receives.
    template <typename Parsed>
    Command(const char* name, const char* summary, Group group,
            std::vector<Option> (*describe)(Parsed&), ExitStatus (*act)(Context&, const Parsed&))
        : Command(name, summary, group, nullptr) {
        const auto parsed = std::make_shared<Parsed>();
        options = describe(*parsed);
        action = [act, parsed](Context& context) { return act(context, *parsed); };
    }

    /// For a command without options.
    Command(const char* name, const char* summary, Group group, ExitStatus (*act)(Context&))
        : name(name), summary(summary), group(group), action(act) {
        all().push_back(this);
    }

    static std::vector<const Command*>& all() {
        static std::vector<const Command*> commands;
        return commands;
    }

    std::string name;
    std::string summary;
    Group group;
    std::vector<Option> options;
    std::function<ExitStatus(Context&)> action;
};

/// The one argument of a command that is about one exercise.
inline std::vector<Option> exercise_name(std::string& name) {
    return {{"name", &name, "An exercise; by default, the first that is not done"}};
}

/// The names in a table, as an option's choices.
template <typename Meaning>
std::vector<std::string> names_in(const std::map<std::string, Meaning>& table) {
    std::vector<std::string> names;
    names.reserve(table.size());
    for (const auto& entry : table) names.push_back(entry.first);
    return names;
}

/// Parses the command line, and runs one command.
ExitStatus run_command_line(int argc, char** argv);

/// What happens when no command is given: watch mode on a terminal, and otherwise check_next().
ExitStatus watch_or_check(Context& context);
/// Checks the first exercise that is not done.
ExitStatus check_next(Context& context);

}  // namespace cudalab::cli
