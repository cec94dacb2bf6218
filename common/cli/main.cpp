// Parses the command line, runs one command, and turns what it throws into an exit status.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/command.hpp"
#include "workbook/errors.hpp"

namespace cudalab::cli {
namespace {

/// The launcher handles these commands, so they get here only when they are misplaced.
Action left_to_launcher(const char* name) {
    return [name](Context& /*context*/) -> ExitStatus {
        throw UsageError(fmt::format(
            "run `./cudalab {0}` in a checkout, with nothing before the word {0}.", name));
    };
}

void describe_run(CLI::App& command, Options& options) {
    ProgramOptions& program = options.program;
    command.add_option("file", program.file, "A CUDA program, in one file")
        ->required()
        ->check(CLI::ExistingFile);
    command.add_option("arguments", program.arguments, "For the program; put -- before them");
    command.add_flag("--traffic", program.counts_traffic,
                     "Count memory traffic and divergent branches, by line");
    command.add_option("--report", options.report, "Also write the result to this file, as JSON");
    command.add_option("--nvcc", program.nvcc_flags, "One more flag for nvcc, as in --nvcc=-DN=8")
        ->allow_extra_args(false);
    command
        .add_option("--seed", program.limits.seed,
                    "Decides the order in which blocks and warps run")
        ->capture_default_str();
    const auto add_limit = [&](const char* name, auto& limit, const char* description) {
        return command.add_option(name, limit, description)
            ->capture_default_str()
            ->check(CLI::Range(1e-3, 1e15));
    };
    add_limit("--max-steps", program.limits.step_limit,
              "Work for all kernels; a step is about one instruction of one warp");
    add_limit("--max-calls", program.limits.call_limit, "CUDA calls");
    add_limit("--max-seconds", program.limits.host_seconds, "Processor time for host code");
    add_limit("--max-memory", program.limits.memory_limit,
              "Memory for the simulated program, as in 2GiB")
        ->transform(CLI::AsSizeValue(false));
}

void describe_commands(CLI::App& app, Options& options, Action& action) {
    const auto add = [&](const char* name, const char* description, const Action& chosen) {
        return app.add_subcommand(name, description)->fallthrough()->callback([&action, chosen] {
            action = chosen;
        });
    };
    const auto add_for_exercise = [&](const char* name, const char* description,
                                      const Action& chosen) {
        add(name, description, chosen)
            ->add_option("name", options.name,
                         "An exercise; by default, the first that is not done");
    };

    const auto not_empty = [](const std::string& value) {
        return value.empty() ? "it is empty" : "";
    };
    CLI::App* checking = add("check", "Grade answers", check);
    auto* name =
        checking->add_option("name", options.name,
                             "An exercise or lab; by default, the first exercise that is not done");
    auto* all = checking->add_flag("--all", options.all, "Every exercise")->excludes(name);
    auto* file =
        checking->add_option("--file", options.file, "Grade this file, and leave progress alone")
            ->excludes(all)
            ->check(not_empty);
    checking
        ->add_option("--answers", options.answers,
                     "Grade the answers in this folder, and leave progress alone")
        ->excludes(file)
        ->check(not_empty);
    checking->add_flag("--json", options.json, "Print the result as JSON");

    CLI::App* listing = add("list", "Show the exercises and your progress", list);
    listing->add_option("lab", options.name, "Only this lab");
    listing->add_flag("--json", options.json, "Print the list as JSON");
    add_for_exercise("hint", "Show one more hint", hint);
    add_for_exercise("solution", "Print the reference solution", solution);
    add_for_exercise("reset", "Put the starter back, and keep a backup of your answer", reset);
    describe_run(*add("run", "Run any CUDA program, and name its mistakes", run), options);
    add("explain", "Say what a finding or a CUDA error means", explain)
        ->add_option_function<std::vector<std::string>>(
            "topic",
            [&options](const auto& words) { options.name = fmt::to_string(fmt::join(words, " ")); },
            "A kind of finding, or an error's number, name or message")
        ->required();
    add("doctor", "Check this machine's compiler, driver and GPU", doctor);
    add("init", "Make another workspace", init)->add_option("folder", options.name)->required();
    for (const Command* command : Command::all()) {
        CLI::App* subcommand = app.add_subcommand(command->name, command->description);
        subcommand->fallthrough()->callback(
            [&action, chosen = command->describe(*subcommand)] { action = chosen; });
    }
    add("book", "In a checkout, build the lessons and the manual as a web site",
        left_to_launcher("book"))
        ->allow_extras();
    add("test", "In a checkout, run the workbook's own tests", left_to_launcher("test"))
        ->allow_extras();
}

/// A word in place of a command is a slip of the finger, or an exercise's name.
[[noreturn]] void refuse_word(const CLI::App& app, const std::string& word) {
    std::vector<std::string> names;
    for (const CLI::App* command : app.get_subcommands({})) names.push_back(command->get_name());
    const Context context(Options{});
    for (const Exercise& exercise : context.catalogue.exercises()) names.push_back(exercise.name);
    const std::string nearest = nearest_to(word, names);
    if (nearest.empty())
        throw UsageError(
            fmt::format("there is no command {:?}. `cudalab --help` lists them.", word));
    const bool is_command = app.get_subcommand_no_throw(nearest) != nullptr;
    throw UsageError(fmt::format("there is no command {:?}. Did you mean `{}{}`?", word,
                                 is_command ? "" : "check ", nearest));
}

ExitStatus run_command_line(int argc, char** argv) {
    CLI::App app(
        "A CUDA C++ workbook. With no command, it starts watch mode. Without a terminal, it checks "
        "the first exercise that is not done.",
        "cudalab");
    Options options;
    Action action = watch_or_check;
    std::string device = "auto";
    const std::map<std::string, Devices> devices{
        {"auto", Devices::automatic}, {"gpu", Devices::gpu}, {"cpu", Devices::cpu}};
    app.set_version_flag("--version", "cudalab " CUDALAB_VERSION);
    app.add_option("--workspace", options.workspace, "The folder of your answers")
        ->envname("CUDALAB_WORKSPACE");
    app.add_option("--labs", options.labs, "A folder of your own labs, besides the workbook's")
        ->envname("CUDALAB_LABS");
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
        if (extras == std::vector<std::string>{"help"})
            return app.exit(CLI::CallForHelp()) == 0 ? success : bad_usage;
        if (app.get_subcommands().empty() && !extras.empty() && !extras[0].starts_with('-'))
            refuse_word(app, extras[0]);
        return app.exit(error) == 0 ? success : bad_usage;
    }
    options.devices = devices.at(device);
    options.may_create_labs = app.got_subcommand("new");
    // Watch mode starts this program again to draw a picture.
    if (!options.labs.empty()) setenv("CUDALAB_LABS", fs::absolute(options.labs).c_str(), 1);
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
