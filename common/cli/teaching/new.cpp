#include <fmt/format.h>

#include "authoring/scaffold.hpp"
#include "base/errors.hpp"
#include "cli/command.hpp"
#include "cli/summaries.hpp"
#include "course/lab_file.hpp"
#include "toolchain/pattern.hpp"

namespace cudalab::cli {
namespace {

struct NewOptions {
    std::string name;
    std::string lab = "course";
    std::string from;
    bool is_program = false;
};

void require_free_names(const NewOptions& options, const Catalogue& catalogue) {
    if (!is_plain_name(options.name)) {
        throw UsageError(
            fmt::format("{:?} cannot name an exercise. Use lower-case letters, digits "
                        "and _, and start with a letter.",
                        options.name));
    }
    if (!Pattern(R"(\w[\w-]{0,63})").is_all_of(options.lab)) {
        throw UsageError(
            fmt::format("{:?} cannot name a lab. Use letters, digits, - and _.", options.lab));
    }
    for (const Exercise& exercise : catalogue.exercises()) {
        if (exercise.name == options.name)
            throw UsageError(fmt::format("{} has an exercise named {}. Choose another name.",
                                         exercise.lab, exercise.name));
        if (exercise.lab == options.lab && !exercise.is_instructors)
            throw UsageError(
                fmt::format("{} is one of the workbook's labs. Choose another name.", options.lab));
    }
}

Exercise model_for(const Context& context, const NewOptions& options) {
    if (!options.from.empty()) return context.catalogue.exercise(options.from);
    const std::vector<Exercise> blanks = read_instructors_lab(context.installation.blank_lab());
    return *std::ranges::find(blanks, options.is_program, &Exercise::is_program);
}

ExitStatus make_exercise(Context& context, const NewOptions& options) {
    const fs::path labs = context.options.labs;
    if (labs.empty())
        throw UsageError("say where your own labs go, with --labs FOLDER or CUDALAB_LABS.");
    require_free_names(options, context.catalogue);
    const Exercise model = model_for(context, options);
    for (const fs::path& file : scaffold(model, fs::absolute(labs) / options.lab, options.name))
        fmt::print("{}\n", report::shown(file));
    fmt::print("\nEdit these, and then prove them with the same --labs: {} validate {}\n",
               context.style.command, options.name);
    return success;
}

std::vector<Option> describe(NewOptions& options) {
    return {
        {.name = "name", .target = &options.name, .help = "The new exercise", .required = true},
        {.name = "--lab",
         .target = &options.lab,
         .help = "The lab that it joins or starts",
         .shows_default = true},
        {"--from", &options.from, "An exercise to copy; by default, a blank one"},
        {.name = "--program",
         .target = &options.is_program,
         .help = "Start from a blank program of several files",
         .excludes = "--from"},
    };
}

const Command new_command("new", new_summary, Group::teaching, describe, make_exercise);

}  // namespace
}  // namespace cudalab::cli
