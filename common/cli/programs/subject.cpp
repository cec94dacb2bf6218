#include "cli/programs/subject.hpp"

#include <fmt/format.h>

#include "base/errors.hpp"
#include "toolchain/flag_paths.hpp"
#include "toolchain/pattern.hpp"

namespace cudalab::cli {
namespace {

/// The exercise that a file answers: one with a file of that name, if the file is no program by
/// itself.
const Exercise* exercise_answered_by(const Context& context, const fs::path& file) {
    const std::vector<Exercise>& exercises = context.catalogue.exercises();
    const std::string name = file.filename();
    const std::string folder = fs::absolute(file).lexically_normal().parent_path().filename();
    const auto found = std::ranges::find_if(exercises, [&](const Exercise& exercise) {
        return std::ranges::count(exercise.own_files(), name) != 0 &&
               (!exercise.is_folder() || folder == exercise.name);
    });
    const bool has_main = Pattern(R"(\bint\s+main\s*\()").is_in(read_answer(file).text);
    return found == exercises.end() || has_main ? nullptr : &*found;
}

}  // namespace

std::optional<ChosenAnswer> answer_named(Context& context, const ProgramWords& words,
                                         const std::string& file) {
    const std::string& subject = words.first;
    const bool is_file = file.empty() && fs::is_regular_file(subject) &&
                         (fs::path(subject).has_extension() || fs::path(subject).has_parent_path());
    if (file.empty() && (!words.build.empty() || (is_file && !words.rest.empty() &&
                                                  kind_of_file(words.rest[0]) != FileKind::other)))
        return std::nullopt;
    const Exercise* exercise = is_file ? exercise_answered_by(context, subject) : nullptr;
    if (is_file && exercise == nullptr) return std::nullopt;

    if (!is_file && file.empty() && kind_of_file(subject) == FileKind::source)
        throw UsageError(fmt::format("there is no file {:?}.", subject));
    ChosenAnswer answer =
        is_file ? ChosenAnswer{*exercise, subject}
                : ChosenAnswer{context.chosen_exercise(subject.empty() ? file : subject), file};
    if (file.empty() && answer.exercise.is_folder() && fs::is_directory(subject) &&
        fs::path(subject).has_parent_path())
        answer.file = subject;
    if ((words.has_arguments() && !answer.exercise.is_program) || !words.nvcc_flags.empty() ||
        !words.build.empty())
        throw UsageError("arguments and --nvcc are for a whole program, and not for an exercise.");
    return answer;
}

ProgramOptions as_program(Context& context, const ChosenAnswer& answer, const ProgramWords& words,
                          ProgramOptions program) {
    const Exercise& exercise = answer.exercise;
    const Answer read = read_answer(
        exercise, answer.file.empty() ? context.workspace().answer(exercise) : answer.file);
    if (!read.problem.empty()) throw UsageError(read.problem);
    program.sources = sources_of(exercise, read, {});
    program.nvcc_flags = exercise.nvcc_flags;
    program.file = "./" + exercise.name;
    for (const auto& [name, file] : read.files) program.more_files.push_back(file.path);
    if (exercise.is_folder()) program.folder = context.workspace().answer(exercise);
    program.devices = context.options.devices;
    program.card = exercise.card;
    program.arguments = words.rest;
    program.arguments.insert(program.arguments.end(), words.arguments.begin(),
                             words.arguments.end());
    if (program.arguments.empty()) program.arguments = exercise.arguments;
    return program;
}

}  // namespace cudalab::cli
