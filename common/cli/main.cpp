// Parses the command line, runs one command, and turns what it throws into an exit status.
#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "cli/commands.hpp"
#include "workbook/errors.hpp"

namespace cudalab::cli {
namespace {

using Action = ExitStatus (*)(Context&);

ExitStatus test(Context& /*context*/) {
    throw UsageError("run `./cudalab test` in a checkout, with nothing before the word test.");
}

void describe_commands(CLI::App& app, Options& options, Action& action) {
    const auto add = [&](const char* name, const char* description, Action chosen) {
        return app.add_subcommand(name, description)->fallthrough()->callback([&action, chosen] {
            action = chosen;
        });
    };
    const auto add_for_exercise = [&](const char* name, const char* description, Action chosen) {
        add(name, description, chosen)
            ->add_option("name", options.name,
                         "An exercise; by default, the first that is not done");
    };

    CLI::App* checking = add("check", "Grade answers", check);
    auto* name =
        checking->add_option("name", options.name,
                             "An exercise or lab; by default, the first exercise that is not done");
    auto* all = checking->add_flag("--all", options.all, "Every exercise")->excludes(name);
    auto* file =
        checking->add_option("--file", options.file, "Grade this file, and leave progress alone")
            ->excludes(all);
    checking
        ->add_option("--answers", options.answers,
                     "Grade the answers in this folder, and leave progress alone")
        ->excludes(file);
    checking->add_flag("--json", options.json, "Print the result as JSON");

    add("list", "Show the exercises and your progress", list)
        ->add_flag("--json", options.json, "Print the list as JSON");
    add_for_exercise("hint", "Show one more hint", hint);
    add_for_exercise("solution", "Print the reference solution", solution);
    add_for_exercise("reset", "Put the starter back, and keep a backup of your answer", reset);
    add("init", "Make another workspace", init)->add_option("folder", options.name)->required();
    add("test", "In a checkout, run the workbook's own tests", test)->allow_extras();
}

/// A word in place of a command is a slip of the finger, or an exercise's name.
[[noreturn]] void refuse_word(const CLI::App& app, const std::string& word) {
    std::vector<std::string> names;
    for (const CLI::App* command : app.get_subcommands({})) names.push_back(command->get_name());
    const Context context(Options{});
    for (const Exercise& exercise : context.catalogue.exercises()) names.push_back(exercise.name);
    const std::string nearest = nearest_to(word, names);
    const bool is_command = app.get_subcommand_no_throw(nearest) != nullptr;
    throw UsageError(fmt::format("there is no command {:?}. Did you mean `{}{}`?", word,
                                 is_command ? "" : "check ", nearest));
}

ExitStatus run_command_line(int argc, char** argv) {
    CLI::App app(
        "A CUDA C++ workbook. With no command, it checks the first exercise that is not done.",
        "cudalab");
    Options options;
    Action action = check;
    std::string device = "auto";
    const std::map<std::string, Devices> devices{
        {"auto", Devices::automatic}, {"gpu", Devices::gpu}, {"cpu", Devices::cpu}};
    app.set_version_flag("--version", "cudalab " CUDALAB_VERSION);
    app.add_option("--workspace", options.workspace, "The folder of your answers")
        ->envname("CUDALAB_WORKSPACE");
    app.add_option("--device", device,
                   "auto: the simulator, and a GPU if one works. gpu: fail without one. cpu: the "
                   "simulator alone")
        ->check(CLI::IsMember(devices));
    app.require_subcommand(0, 1);
    describe_commands(app, options, action);

    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        const std::vector<std::string> extras = app.remaining();
        if (app.get_subcommands().empty() && !extras.empty() && !extras[0].starts_with('-'))
            refuse_word(app, extras[0]);
        return app.exit(error) == 0 ? success : bad_usage;
    }
    options.devices = devices.at(device);
    Context context(options);
    return action(context);
}

}  // namespace
}  // namespace cudalab::cli

int main(int argc, char** argv) {
    using namespace cudalab;
    try {
        return cli::run_command_line(argc, argv);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "cudalab: %s\n", report::printable(error.what()).c_str());
        return dynamic_cast<const UsageError*>(&error) != nullptr ? cli::bad_usage
                                                                  : cli::tool_fault;
    }
}
