#include <fmt/format.h>
#include <fmt/ranges.h>

#include "authoring/importing.hpp"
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
    Import import;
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

Imported write_exercise(const Context& context, const NewOptions& options, const fs::path& lab) {
    const Import& import = options.import;
    if (import.folder.empty()) {
        if (import.starters.size() + import.solutions.size() + import.inputs.size() > 0 ||
            !(import.command + import.expected + import.output).empty())
            throw UsageError("name the assignment's folder too, with --import FOLDER.");
        return {scaffold(model_for(context, options), lab, options.name), {}};
    }
    if (options.is_program || !options.from.empty())
        throw UsageError("--import takes neither --from nor --program.");
    return import_exercise(context.installation, import, lab, options.name);
}

ExitStatus make_exercise(Context& context, const NewOptions& options) {
    const fs::path labs = context.options.labs;
    if (labs.empty())
        throw UsageError("say where your own labs go, with --labs FOLDER or CUDALAB_LABS.");
    require_free_names(options, context.catalogue);
    const Imported made = write_exercise(context, options, fs::absolute(labs) / options.lab);
    for (const fs::path& file : made.files) fmt::print("{}\n", report::shown(file));
    if (!made.flags_left_out.empty()) {
        fmt::print("\nAn exercise cannot have these flags, so they were left out:\n  {}\n",
                   fmt::join(made.flags_left_out, " "));
    }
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
        {"--import", &options.import.folder,
         "The folder of an assignment that you have: its Makefile, code, inputs and outputs"},
        {"--starter", &options.import.starters, "With --import: a file that students edit"},
        {"--solution", &options.import.solutions,
         "With --import: the solution of each --starter, or a folder that has them all"},
        {"--run", &options.import.command,
         "With --import: the command for one case, such as './app data/{case}/input.raw'"},
        {"--expected", &options.import.expected,
         "With --import: each case's expected output, such as 'data/{case}/output.raw'"},
        {"--output", &options.import.output,
         "With --import: the file that the program writes; by default its stdout is compared"},
        {"--input", &options.import.inputs,
         "With --import: a file or folder that the program reads, if --run does not name it"},
    };
}

const Command new_command("new", new_summary, Group::teaching, describe, make_exercise);

}  // namespace
}  // namespace cudalab::cli
