#include "grading/slurm.hpp"

#include <fmt/format.h>

#include <thread>

#include "base/errors.hpp"
#include "base/process.hpp"
#include "grading/names.hpp"

namespace cudalab::grading {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr int most_fruitless_arrays = 3;
constexpr std::size_t answers_per_task = 40;
constexpr std::size_t most_tasks_by_default = 64;
constexpr auto longest_silence = 10min;

/// The command arrives as arguments, so no path is ever read by a shell.
constexpr std::string_view batch_script = "#!/bin/sh\nexec \"$@\"\n";

class Submitter {
public:
    Submitter(std::vector<Work> work, const Store& store, const Progress& progress)
        : undone_(std::move(work)), total_(undone_.size()), store_(store), progress_(progress) {}

    std::size_t undone() const { return undone_.size(); }

    /// Returns once all is done, or the queue holds no task for this store.
    void wait() {
        const Clock::time_point start = Clock::now();
        for (Clock::time_point last_heard = start;;) {
            const Finished queue = run({{"squeue", "--me", "--noheader", "--array", "--all",
                                         "--format=%r", "--name=" + job_name()}});
            std::erase_if(undone_, [&](const Work& work) { return store_.has_verdict(work.key); });
            progress_(total_ - undone_.size(), total_, describe(queue));
            if (undone_.empty() || (queue.status == 0 && queue.output.empty())) return;
            if (queue.status == 0) last_heard = Clock::now();
            if (!has_submitted_ && queue.status != 0)
                throw ToolError("Slurm does not answer: " + trimmed(queue.errors));
            if (Clock::now() - last_heard > longest_silence) {
                throw ToolError("Slurm has stopped answering. Run this again to carry on. " +
                                trimmed(queue.errors));
            }
            // A cluster's controller serves many people, so a long wait asks it seldom.
            std::this_thread::sleep_for(
                std::clamp<Clock::duration>((Clock::now() - start) / 10, 500ms, 30s));
        }
    }

    void submit(const JobArray& array, std::size_t tasks) {
        store_.save_plan(undone_);
        replace_file(logs() / "task.sh", batch_script);
        Command sbatch{{"sbatch"}, logs()};
        const auto add = [&](const std::vector<std::string>& words) {
            sbatch.words.insert(sbatch.words.end(), words.begin(), words.end());
        };
        add(array.sbatch_options);
        // These come last, and so win. A task that Slurm requeued might be held for ever.
        add({"--parsable", "--no-requeue", "--job-name=" + job_name(), "--output=" + log_pattern(),
             fmt::format("--array=0-{}", std::min(tasks, undone_.size()) - 1), "task.sh"});
        add(array.command);
        const Finished finished = run(sbatch);
        if (finished.status != 0)
            throw UsageError("Slurm refused the job array: " + trimmed(finished.errors));
        last_job_ = trimmed(finished.output.substr(0, finished.output.find(';')));
        has_submitted_ = true;
    }

    /// What the last array's first task said as it ended.
    std::string output_tail() const {
        const fs::path log = logs() / (last_job_ + "_0.log");
        if (!fs::exists(log))
            return fmt::format("There is no {}. Can the nodes see that folder?", log.string());
        const std::string text = read_file(log);
        return fmt::format("{} ends: {}", log.string(),
                           trimmed(valid_text(text.substr(
                               text.size() - std::min<std::size_t>(text.size(), 500)))));
    }

private:
    fs::path logs() const { return store_.folder() / "slurm"; }

    std::string log_pattern() const {
        std::string folder;
        for (const char letter : logs().string()) folder.append(letter == '%' ? 2 : 1, letter);
        return folder + "/%A_%a.log";
    }

    /// The same for every run on one folder, so that a run finds the tasks of one that was killed.
    std::string job_name() const {
        return "cudalab-" + fingerprint(fs::canonical(store_.folder()).string());
    }

    static std::string describe(const Finished& queue) {
        if (queue.status != 0) return "Slurm does not answer";
        const bool none_runs =
            !queue.output.empty() && queue.output.find("None") == std::string::npos;
        return none_runs ? "queued: " + queue.output.substr(0, queue.output.find('\n')) : "";
    }

    std::vector<Work> undone_;
    std::size_t total_;
    const Store& store_;
    const Progress& progress_;
    bool has_submitted_ = false;
    std::string last_job_;
};

std::size_t number_in(const char* variable) {
    const char* value = std::getenv(variable);
    if (value == nullptr) throw UsageError("this is only for a task of a Slurm job array.");
    return std::stoul(value);
}

}  // namespace

std::string work_on_slurm(const JobArray& array, std::vector<Work> work, const Store& store,
                          const Progress& progress) {
    if (work.empty()) return "";
    const std::size_t tasks =
        array.tasks != 0 ? array.tasks
                         : std::min(most_tasks_by_default, work.size() / answers_per_task + 1);
    Submitter submitter(std::move(work), store, progress);
    submitter.wait();
    for (int fruitless = 0; submitter.undone() != 0;) {
        if (fruitless == most_fruitless_arrays) {
            return fmt::format("{} job arrays in a row returned nothing. {}", fruitless,
                               submitter.output_tail());
        }
        const std::size_t before = submitter.undone();
        submitter.submit(array, tasks);
        submitter.wait();
        fruitless = submitter.undone() == before ? fruitless + 1 : 0;
    }
    return "";
}

std::vector<Work> share_of_this_task(const Store& store) {
    const std::size_t tasks = number_in("SLURM_ARRAY_TASK_COUNT");
    const std::vector<Work> plan = store.plan();
    std::vector<Work> share;
    for (std::size_t at = number_in("SLURM_ARRAY_TASK_ID"); at < plan.size(); at += tasks) {
        if (!store.has_verdict(plan[at].key)) share.push_back(plan[at]);
    }
    return share;
}

}  // namespace cudalab::grading
