#include <fmt/format.h>

#include "base/errors.hpp"
#include "cli/command.hpp"
#include "cli/summaries.hpp"
#include "grading/assignment_file.hpp"
#include "grading/identity.hpp"
#include "grading/outputs/zip.hpp"
#include "packaging/package.hpp"

namespace cudalab::cli {
namespace {

using namespace grading;

struct PackOptions {
    std::string kind;
    std::vector<std::string> labs;
    std::vector<std::string> assignments;
    fs::path out;
    std::string seed;
};

struct Kind {
    bool for_students;
    const char* signature;  ///< A file that every package of the kind has.
    const char* next_step;
};

const std::map<std::string, Kind> kinds{
    {"handout", {true, ".workbook/current", "Give it to your students."}},
    {"github", {true, ".workbook/current", "Commit its files to a template repository."}},
    {"gradescope",
     {false, "run_autograder", "Upload the zip as the autograder. Keep it from students."}},
    {"prairielearn",
     {false, "tests/grade.sh",
      "It is a folder for your course's questions/. Keep it from students."}}};

std::vector<Assignment> assignments_for(Context& context, const PackOptions& options) {
    std::vector<Assignment> assignments;
    assignments.reserve(options.assignments.size() + options.labs.size());
    for (const std::string& file : options.assignments)
        assignments.push_back(read_assignment(file, context.catalogue));
    for (const std::string& lab : options.labs)
        assignments.push_back(assignment_for(context.catalogue, lab));
    if (assignments.empty())
        throw UsageError("say what to pack, with --lab LAB or --assignment FILE.");
    if (assignments.size() > 1 && !kinds.at(options.kind).for_students)
        throw UsageError("an autograder grades one --lab or --assignment.");
    return assignments;
}

void require_room(const fs::path& out, const Kind& kind) {
    if (out.extension() == ".zip" || !fs::exists(out) || fs::exists(out / kind.signature)) return;
    const auto is_in_the_way = [](const fs::path& entry) { return entry.filename() != ".git"; };
    if (fs::is_directory(out) && std::ranges::none_of(fs::directory_iterator(out), is_in_the_way))
        return;
    throw UsageError(fmt::format(
        "{} holds something else. Name a new folder, an earlier package's, or a .zip file.",
        out.string()));
}

void lay_out(Context& context, const PackOptions& options, const fs::path& folder) {
    const std::vector<Assignment> assignments = assignments_for(context, options);
    if (kinds.at(options.kind).for_students) {
        lay_out_handout(context.installation, assignments, folder);
        if (options.kind == "github") add_workflow(folder);
        return;
    }
    const auto lay_out_grader =
        options.kind == "gradescope" ? lay_out_gradescope : lay_out_prairielearn;
    lay_out_grader(context.installation, context.catalogue, assignments.front(),
                   options.seed.empty() ? new_secret() : options.seed, folder);
}

ExitStatus pack(Context& context, const PackOptions& options) {
    const Kind& kind = kinds.at(options.kind);
    require_room(options.out, kind);
    const ScratchFolder draft;
    lay_out(context, options, draft.path());

    const bool zipped = options.out.extension() == ".zip";
    const fs::path folder = zipped ? fs::absolute(options.out).parent_path() : options.out;
    std::error_code error;
    fs::create_directories(folder, error);
    if (error)
        throw UsageError(fmt::format("cannot make {}: {}", folder.string(), error.message()));
    if (zipped) {
        write_zip(draft.path(), options.out, kind.for_students ? "cudalab" : "");
    } else {
        if (kind.for_students) remove_old_cases(draft.path(), folder);
        fs::copy(draft.path(), folder,
                 fs::copy_options::recursive | fs::copy_options::overwrite_existing);
    }
    fmt::print("Wrote {}\n{}\n", report::shown(fs::absolute(options.out)), kind.next_step);
    return success;
}

std::vector<Option> describe(PackOptions& options) {
    return {
        {.name = "kind",
         .target = &options.kind,
         .help = "What to build",
         .required = true,
         .choices = names_in(kinds)},
        {"--lab", &options.labs, "A lab to pack; a handout takes several"},
        {"--assignment", &options.assignments,
         "An assignment file, as for grade; a handout takes several"},
        {.name = "--out",
         .target = &options.out,
         .help = "A .zip file, or else a folder",
         .required = true,
         .value = Value::not_empty},
        {.name = "--seed",
         .target = &options.seed,
         .help = "Decides an autograder's inputs; by default a new secret, which it records",
         .value = Value::not_empty},
    };
}

const Command pack_command("pack", pack_summary, Group::teaching, describe, pack);

}  // namespace
}  // namespace cudalab::cli
