// Hands the commands' options to CLI11, and runs the command that it finds.
#include <fmt/format.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <csignal>

#include "base/errors.hpp"
#include "base/spelling.hpp"
#include "base/supervisor.hpp"
#include "cli/command.hpp"

namespace cudalab::cli {
namespace {

template <typename Target>
CLI::Option* add_target(CLI::App& app, const Option& option, Target* target) {
    if constexpr (std::is_same_v<Target, bool>) {
        return app.add_flag(option.name, *target, option.help);
    } else {
        CLI::Option* added = app.add_option(option.name, *target, option.help);
        if constexpr (std::is_arithmetic_v<Target>) {
            if (option.range) {
                // Otherwise 1e9 would be called out of range.
                added->check([](const std::string& text) {
                    if (CLI::TypeValidator<Target>()(text).empty()) return std::string();
                    return fmt::format("{:?} is not a {}", text,
                                       std::is_integral_v<Target>
                                           ? "whole number in plain digits, within its range"
                                           : "number");
                });
                added->check(CLI::Range(static_cast<Target>(option.range->first),
                                        static_cast<Target>(option.range->second)));
            }
        }
        // Otherwise an option with a vector would swallow the positional arguments after it.
        return added->nonpositional() ? added->allow_extra_args(false) : added;
    }
}

void restrict_value(CLI::Option& option, Value value) {
    switch (value) {
        case Value::any: break;
        case Value::not_empty:
            option.check([](const std::string& text) { return text.empty() ? "it is empty" : ""; });
            break;
        case Value::existing_file: option.check(CLI::ExistingFile); break;
        case Value::existing_folder: option.check(CLI::ExistingDirectory); break;
        case Value::existing_path: option.check(CLI::ExistingPath); break;
        case Value::size_with_unit: option.transform(CLI::AsSizeValue(false)); break;
    }
}

void add_options(CLI::App& app, const std::vector<Option>& options) {
    for (const Option& option : options) {
        if (option.name == "--") {
            app.footer(option.help);
            continue;
        }
        CLI::Option* added = std::visit(
            [&](auto* target) { return add_target(app, option, target); }, option.target);
        added->required(option.required)->envname(option.variable);
        restrict_value(*added, option.value);
        if (option.help.empty()) added->group("");
        if (!option.choices.empty()) added->check(CLI::IsMember(option.choices));
        if (option.shows_default) added->capture_default_str();
        if (!option.needs.empty()) added->needs(app.get_option(option.needs));
        if (!option.excludes.empty()) added->excludes(app.get_option(option.excludes));
    }
}

/// @param chosen Is set while parsing, if a command is given.
void add_commands(CLI::App& app, const Command*& chosen) {
    constexpr std::array headings{"LEARNING", "TEACHING", "IN A CHECKOUT", ""};
    std::vector<const Command*> commands = Command::all();
    std::ranges::sort(commands, {}, [](const Command* command) {
        return std::tie(command->group, command->name);
    });
    for (const Command* command : commands) {
        CLI::App* added = app.add_subcommand(command->name, command->summary);
        added->callback([&chosen, command] { chosen = command; });
        added->group(headings.at(static_cast<std::size_t>(command->group)));
        // Only the launcher knows their options.
        const bool takes_anything = command->group == Group::checkout;
        added->allow_extras(takes_anything)->fallthrough(!takes_anything);
        add_options(*added, command->options);
    }
}

/// CLI11 would not tell them from those before. Returns how many words are left for it.
int take_words_after_dashes(int argc, char** argv) {
    char** const end = argv + argc;
    char** const dashes = std::find(argv, end, std::string_view("--"));
    for (const Command* command : Command::all()) {
        const auto option = std::ranges::find(command->options, "--", &Option::name);
        // Dashes that come straight after the command only end its options.
        if (dashes == end || option == command->options.end() ||
            dashes - std::find(argv, dashes, command->name) < 2)
            continue;
        std::get<std::vector<std::string>*>(option->target)->assign(dashes + 1, end);
        return static_cast<int>(dashes - argv);
    }
    return argc;
}

void supervise(const Command& command) {
    if (command.name != "debug" || isatty(STDIN_FILENO) == 0) return continue_under_supervisor();
    // At the debugger's prompt, Ctrl-C only pauses the program. So the supervisor must not act on
    // it.
    const auto usual = std::signal(SIGINT, SIG_IGN);
    continue_under_supervisor();
    std::signal(SIGINT, usual);
}

/// A word in place of a command is a slip of the finger, or an exercise's name.
[[noreturn]] void refuse_word(const CLI::App& app, const std::string& word) {
    std::vector<std::string> names;
    for (const CLI::App* command : app.get_subcommands({})) names.push_back(command->get_name());
    const Context context(CommonOptions{});
    for (const Exercise& exercise : context.catalogue.exercises()) names.push_back(exercise.name);
    const std::string nearest = nearest_to(word, names);
    if (nearest.empty())
        throw UsageError(
            fmt::format("there is no command {:?}. `cudalab --help` lists them.", word));
    const bool is_command = app.get_subcommand_no_throw(nearest) != nullptr;
    throw UsageError(fmt::format("there is no command {:?}. Did you mean `{}{}`?", word,
                                 is_command ? "" : "check ", nearest));
}

}  // namespace

ExitStatus run_command_line(int argc, char** argv) {
    CLI::App app(
        "A CUDA C++ workbook. With no command, it starts watch mode. Without a terminal, it checks "
        "the first exercise that is not done.",
        "cudalab");
    CommonOptions options;
    const Command* chosen = nullptr;
    std::string device = "auto";
    std::string card;
    const std::map<std::string, Devices> devices{
        {"auto", Devices::automatic}, {"gpu", Devices::gpu}, {"cpu", Devices::cpu}};
    app.set_version_flag("--version", "cudalab " CUDALAB_VERSION);
    add_options(app, {
                         {.name = "--workspace",
                          .target = &options.workspace,
                          .help = "The folder of your answers",
                          .variable = "CUDALAB_WORKSPACE"},
                         {.name = "--labs",
                          .target = &options.labs,
                          .help = "A folder of your own labs, besides the workbook's",
                          .variable = "CUDALAB_LABS"},
                         {.name = "--device",
                          .target = &device,
                          .help = "auto: the simulator, and a GPU if one works. gpu: fail without "
                                  "one. cpu: the simulator alone",
                          .choices = names_in(devices)},
                         {.name = "--card",
                          .target = &card,
                          .help = "The card to simulate. The default has compute capability 8.0",
                          .choices = card_ids(),
                          .variable = "CUDALAB_CARD"},
                     });
    app.require_subcommand(0, 1);
    add_commands(app, chosen);

    try {
        app.parse(take_words_after_dashes(argc, argv), argv);
    } catch (const CLI::ParseError& error) {
        const std::vector<std::string> extras = app.remaining();
        if (extras == std::vector<std::string>{"help"})
            return app.exit(CLI::CallForHelp()) == 0 ? success : bad_usage;
        if (app.get_subcommands().empty() && !extras.empty() && !extras[0].starts_with('-'))
            refuse_word(app, extras[0]);
        return app.exit(error) == 0 ? success : bad_usage;
    }
    options.devices = devices.at(device);
    options.card = sim::find_card(card);
    for (const char* marking : {"grade", "pack", "autograde"}) {
        if (options.card != nullptr && chosen != nullptr && chosen->name == marking)
            throw UsageError("marks must not depend on --card. Name the card in lab.toml.");
    }
    options.may_create_labs = app.got_subcommand("new");
    // Watch mode starts this program again to draw a picture.
    if (!options.labs.empty()) setenv("CUDALAB_LABS", fs::absolute(options.labs).c_str(), 1);
    if (options.card != nullptr) setenv("CUDALAB_CARD", card.c_str(), 1);
    // Watch mode takes signals as keys, and clears up after each of its checks.
    if (chosen != nullptr && chosen->name != "watch") supervise(*chosen);
    Context context(options);
    return chosen != nullptr ? chosen->action(context) : watch_or_check(context);
}

}  // namespace cudalab::cli
