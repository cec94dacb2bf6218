#include <fmt/format.h>

#include <thread>

#include "cli/command.hpp"
#include "cli/summaries.hpp"
#include "grading/adjusting/class_list.hpp"
#include "grading/assignment_file.hpp"
#include "grading/changes.hpp"
#include "grading/groups/groups.hpp"
#include "grading/identity.hpp"
#include "grading/intake/download.hpp"
#include "grading/staff_marks.hpp"
#include "grading/terminal.hpp"
#include "oral/sheet.hpp"

namespace cudalab::cli {
namespace {

using namespace grading;

constexpr const char* store_name = ".cudalab";

/// The command line, parsed. What is empty or 0 was not given.
struct GradeOptions {
    fs::path submissions;
    fs::path out;
    std::string lab;
    fs::path assignment;
    fs::path gradebook;
    std::string column;
    std::string comments;
    fs::path groups;
    bool oral = false;
    std::string student;
    std::string seed;
    unsigned jobs = 0;
    std::string isolation = "auto";
    SandboxOptions sandbox;
    bool slurm = false;
    std::vector<std::string> partitions;
    std::vector<std::string> gpus;
    std::vector<std::string> resources;
    std::vector<std::string> sbatch;
    unsigned tasks = 0;
    bool is_slurm_task = false;
};

bool lies_in(const fs::path& path, const fs::path& folder) {
    const fs::path relative = fs::relative(fs::absolute(path), folder);
    return !relative.empty() && *relative.begin() != "..";
}

std::vector<std::string> sbatch_options(const GradeOptions& options) {
    std::vector<std::string> words;
    const auto add = [&](const char* prefix, const std::vector<std::string>& values) {
        for (const std::string& value : values) words.push_back(prefix + value);
    };
    add("--partition=", options.partitions);
    add("--gpus=", options.gpus);
    add("--gres=", options.resources);
    add("", options.sbatch);
    return words;
}

bool asks_for_gpu(const std::string& sbatch_option) {
    return sbatch_option.starts_with("--gpus") || sbatch_option.starts_with("--gres=gpu");
}

/// Settles `auto`, since a verdict is only reused for the devices that gave it.
Devices devices_for(const Context& context, const GradeOptions& options) {
    if (context.options.devices != Devices::automatic) return context.options.devices;
    const bool has_gpu =
        options.slurm ? std::ranges::any_of(sbatch_options(options), asks_for_gpu)
                      : find_gpu(context.installation, Toolchain(context.installation)).usable();
    return has_gpu ? Devices::gpu : Devices::cpu;
}

JobArray job_array(const GradeOptions& options, const GraderOptions& grader) {
    JobArray array{.sbatch_options = sbatch_options(options), .tasks = options.tasks};
    array.sbatch_options.insert(array.sbatch_options.begin(),
                                fmt::format("--cpus-per-task={}", grader.jobs));
    array.command = {fs::canonical("/proc/self/exe"),
                     grader.marker.devices == Devices::cpu ? "--device=cpu" : "--device=gpu",
                     "grade",
                     fs::absolute(options.submissions),
                     "--slurm-task",
                     "--out=" + fs::absolute(options.out).string(),
                     options.lab.empty()
                         ? "--assignment=" + fs::absolute(options.assignment).string()
                         : "--lab=" + options.lab,
                     fmt::format("--jobs={}", grader.jobs),
                     "--isolation=" + options.isolation,
                     fmt::format("--memory={}", options.sandbox.memory_mib)};
    for (const fs::path& folder : options.sandbox.readable)
        array.command.push_back("--sandbox-read=" + fs::absolute(folder).string());
    return array;
}

GraderOptions grader_options(const Context& context, const GradeOptions& options,
                             const Assignment& assignment, const Store& store) {
    GraderOptions grader{{devices_for(context, options), options.seed, options.sandbox},
                         options.jobs};
    if (grader.marker.secret.empty()) grader.marker.secret = store.secret();
    if (grader.marker.secret.empty()) grader.marker.secret = new_secret();
    if (grader.jobs == 0)
        grader.jobs = options.slurm ? 1 : std::max(std::thread::hardware_concurrency(), 1U);
    if (options.slurm) grader.slurm = job_array(options, grader);

    SandboxOptions& sandbox = grader.marker.sandbox;
    sandbox.isolation = isolation_names().at(options.isolation);
    for (const fs::path& path : {options.submissions, options.out, options.assignment,
                                 options.gradebook, options.groups}) {
        if (!path.empty()) sandbox.secrets.push_back(fs::absolute(path));
    }
    for (const Task& task : assignment.tasks) {
        std::ranges::copy(task.hidden_files, std::back_inserter(sandbox.secrets));
        if (task.exercise.is_instructors)
            sandbox.secrets.push_back(task.exercise.lesson.parent_path());
    }
    return grader;
}

/// Another assignment's marks would be overwritten, and its adjustments applied to this one.
void require_same_assignment(const std::vector<StudentMarks>& recorded,
                             const Assignment& assignment, const fs::path& out) {
    if (recorded.empty()) return;
    for (const Task& task : assignment.tasks) {
        if (std::ranges::count(recorded[0].exercises, task.exercise.name,
                               &ExerciseMark::exercise) != 0)
            return;
    }
    throw UsageError(fmt::format(
        "{} holds the marks of another assignment. Give each its own --out.", out.string()));
}

Download only(const Download& download, const std::string& student, const Layout* gradebook) {
    const auto [found, ambiguity, is_group] = ClassList(download, gradebook).find(student);
    for (const Submission& submission : download.submissions) {
        if (found.size() == 1 && submission.student.id == found.front().id) return {{submission}};
    }
    throw UsageError(fmt::format(
        "{} in the download is {:?}. grades.csv has the ids.",
        found.size() < 2 && ambiguity.empty() ? "nobody" : "more than one student", student));
}

Grading grade_with_progress(const Grader& grader, const Download& download,
                            const Adjustments& adjustments,
                            const std::vector<StudentMarks>& recorded) {
    ProgressBar bar;
    return grader.grade(download, adjustments, recorded, std::bind_front(&ProgressBar::show, &bar));
}

ExitStatus status_of(const Grading& grading) {
    for (const std::string& fault : grading.faults)
        fmt::print(stderr, "cudalab: {}\n", report::printable(fault));
    return grading.faults.empty() ? success : tool_fault;
}

/// Changed answers are graded as answers are: in isolation, on Slurm if asked, and only once.
ExitStatus write_oral_sheets(const Context& context, const GradeOptions& options, GraderOptions how,
                             const GradedClass& graded, const Store& store,
                             const fs::path& folder) {
    how.marker.devices = Devices::cpu;
    if (options.slurm) how.slurm = job_array(options, how);
    const Grader grader(context.installation, graded.assignment, store, how);
    ExitStatus status = success;
    const auto test = [&](const Download& changed) {
        Grading grading = grade_with_progress(grader, changed, {}, {});
        status = std::max(status, status_of(grading));
        return std::move(grading.graded.students);
    };
    std::fflush(stdout);
    oral::write_sheets(graded, oral::find_questions(graded, how.marker.secret, test), folder);
    fmt::print("  Oral      {}\n", report::shown(folder));
    return status;
}

ExitStatus grade_class(const Context& context, const GradeOptions& options,
                       const Assignment& assignment) {
    std::optional<Gradebook> gradebook;
    if (!options.gradebook.empty())
        gradebook.emplace(options.gradebook, options.column, assignment, options.comments);
    const ScratchFolder unpacked;
    Download download = find_submissions(options.submissions, assignment, unpacked.path());
    settle_authors(download, assignment, options.groups, gradebook ? &*gradebook : nullptr);

    const Store marks_folder(options.out);
    Store store(options.out / store_name);
    store.lock(
        [] { std::fputs("Waiting for another grader to finish with this folder.\n", stderr); });
    const std::vector<StudentMarks> recorded = store.last_marks();
    require_same_assignment(recorded, assignment, options.out);
    // Partners would lose their marks, and one member's own page could go to the whole group.
    if (options.groups.empty() && store.had_groups()) {
        throw UsageError(
            fmt::format("{} was graded with --groups. Give that again, or use another --out to "
                        "grade without it.",
                        options.out.string()));
    }
    const fs::path adjustments_file = marks_folder.folder() / "adjustments.csv";
    create_file(adjustments_file, no_adjustments);
    const Layout* layout = gradebook ? &gradebook->layout() : nullptr;
    const Adjustments adjustments =
        read_adjustments(adjustments_file, assignment, download, layout);
    if (!assignment.staff_parts.empty()) {
        const fs::path sheet = marks_folder.folder() / staff_sheet_name;
        create_file(sheet, blank_staff_sheet(assignment, download));
        read_staff_sheet(sheet, assignment, download, layout);
    }

    GraderOptions how = grader_options(context, options, assignment, store);
    how.marker.sandbox.secrets.push_back(unpacked.path());
    if (options.student.empty() || store.secret().empty()) store.save_secret(how.marker.secret);
    if (!options.student.empty()) {
        // With no verdicts to reuse, every answer is tested again, and the class's stay as they
        // are.
        const Store empty(unpacked.path() / store_name);
        const Grading replay =
            grade_with_progress(Grader(context.installation, assignment, empty, how),
                                only(download, options.student, layout), adjustments, recorded);
        const Outputs outputs = write_outputs(
            replay.graded, marks_folder.folder() / (recorded.empty() ? "" : "replay"), nullptr);
        fmt::print("{}\n  Feedback  {}\n",
                   replay_report(replay.graded.students[0], assignment, recorded),
                   report::shown(outputs.feedback));
        if (!options.oral) return status_of(replay);
        return std::max(status_of(replay),
                        write_oral_sheets(context, options, how, replay.graded, empty,
                                          outputs.feedback.parent_path() / "oral"));
    }

    Grading grading = grade_with_progress(Grader(context.installation, assignment, store, how),
                                          download, adjustments, recorded);
    grading.graded.changes = changes_between(recorded, grading.graded.students);
    const Outputs outputs = write_outputs(grading.graded, marks_folder.folder(),
                                          gradebook ? &*gradebook : nullptr, &download);
    store.save_marks(grading.graded.students, !options.groups.empty());
    fmt::print("{}", closing_report(grading, outputs));
    if (!options.oral) return status_of(grading);
    return std::max(status_of(grading), write_oral_sheets(context, options, how, grading.graded,
                                                          store, marks_folder.folder() / "oral"));
}

ExitStatus grade(Context& context, const GradeOptions& options) {
    if (options.lab.empty() && options.assignment.empty())
        throw UsageError("say what to grade, with --lab LAB or --assignment FILE.");
    if (fs::is_directory(options.submissions) && lies_in(options.out, options.submissions))
        throw UsageError("--out lies inside the submissions, where it would pass for a student.");
    const Assignment assignment = options.lab.empty()
                                      ? read_assignment(options.assignment, context.catalogue)
                                      : assignment_for(context.catalogue, options.lab);
    if (!options.is_slurm_task) return grade_class(context, options, assignment);

    const Store store(options.out / store_name);
    ProgressBar bar;
    Grader(context.installation, assignment, store,
           grader_options(context, options, assignment, store))
        .work_through(share_of_this_task(store), std::bind_front(&ProgressBar::show, &bar));
    return success;
}

std::vector<Option> describe(GradeOptions& options) {
    const auto for_slurm = [](const char* name, Option::Target target, const char* help) {
        return Option{.name = name, .target = target, .help = help, .needs = "--slurm"};
    };
    return {
        {.name = "submissions",
         .target = &options.submissions,
         .help = "A folder of students' folders or zips, or a Canvas or Moodle download",
         .required = true},
        {.name = "--out",
         .target = &options.out,
         .help = "The folder for marks and feedback",
         .required = true,
         .value = Value::not_empty},
        {"--lab", &options.lab, "Grade this lab, by its own points"},
        {.name = "--assignment",
         .target = &options.assignment,
         .help = "A TOML file of exercises, weights, hidden tests and a deadline",
         .excludes = "--lab"},
        {.name = "--gradebook",
         .target = &options.gradebook,
         .help = "A sheet exported from Canvas or Moodle, to fill in",
         .value = Value::not_empty},
        {.name = "--column",
         .target = &options.column,
         .help = "The heading of the gradebook's column to fill",
         .needs = "--gradebook"},
        {.name = "--comments",
         .target = &options.comments,
         .help = "The heading of the comments column, in a translated Moodle worksheet",
         .needs = "--gradebook"},
        {"--oral", &options.oral, "Write each student three questions about their own code"},
        {.name = "--groups",
         .target = &options.groups,
         .help = "A CSV file of who works with whom, such as Canvas's export of a group set",
         .value = Value::not_empty},
        {.name = "--student",
         .target = &options.student,
         .help = "Test one student's answers again, and show every detail",
         .value = Value::not_empty},
        {.name = "--seed",
         .target = &options.seed,
         .help = "Decides the tests' inputs; by default a secret, which --out records",
         .value = Value::not_empty},
        {.name = "-j,--jobs",
         .target = &options.jobs,
         .help = "Answers to test at once; by default one a core",
         .range = {{1, 1024}}},
        {.name = "--isolation",
         .target = &options.isolation,
         .help = "How to confine students' code",
         .choices = names_in(isolation_names()),
         .shows_default = true},
        {.name = "--memory",
         .target = &options.sandbox.memory_mib,
         .help = "MiB for one compile or one run",
         .range = {{256, 1 << 20}},
         .shows_default = true},
        {.name = "--sandbox-read",
         .target = &options.sandbox.readable,
         .help = "One more folder that the compiler needs to read",
         .value = Value::existing_folder},
        {.name = "--slurm",
         .target = &options.slurm,
         .help = "Spread the work over a Slurm job array",
         .excludes = "--student"},
        for_slurm("--partition", &options.partitions, "For sbatch"),
        for_slurm("--gpus", &options.gpus, "For sbatch; each task then uses its GPU too"),
        for_slurm("--gres", &options.resources, "For sbatch, as in gpu:1"),
        for_slurm("--sbatch", &options.sbatch,
                  "One more option for sbatch, as in --sbatch=--time=30"),
        {.name = "--tasks",
         .target = &options.tasks,
         .help = "The size of the job array",
         .range = {{1, 1000}},
         .needs = "--slurm"},
        {"--slurm-task", &options.is_slurm_task},
    };
}

const Command grade_command("grade", grade_summary, Group::teaching, describe, grade);

}  // namespace
}  // namespace cudalab::cli
