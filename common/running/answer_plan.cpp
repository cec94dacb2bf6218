#include "running/answer_plan.hpp"

namespace cudalab {

Plan plan_for(const Exercise& exercise, const Answer& answer) {
    Plan plan{.flags = exercise.nvcc_flags,
              .further_builds = exercise.builds,
              .counts_traffic = exercise.counts_traffic,
              .edited_file = exercise.own_files().front(),
              .card = exercise.card,
              .answer_has_main = exercise.is_program};
    if (asks_for_relocatable_code(plan.flags)) plan.edited_file.reset();
    plan.sources = sources_of(exercise, answer, exercise.driver);
    if (!answer.problem.empty()) plan.sources.units.clear();
    return plan;
}

worker::Job job_for(const Installation& installation, const Exercise& exercise,
                    const SourceMap& sources, const fs::path& parent, std::uint64_t seed) {
    const fs::path folder = sources.write_into(parent);
    for (const std::string& name : exercise.given) {
        if (!sources.files.contains(name))
            replace_file(folder / name, read_file(exercise.starter / name));
    }
    return {.exercise = exercise.name,
            .worker = exercise.is_program ? installation.built_runner() : installation.worker(),
            .source_folder = folder,
            .seed = seed,
            .card = std::string(exercise.card->id)};
}

}  // namespace cudalab
