#include "running/timing.hpp"

#include <cstring>
#include <future>

#include "worker/worker_process.hpp"

namespace cudalab {
namespace {

using namespace std::chrono_literals;
using labkit::Measurement;

Timing measure(const std::string& subject, const worker::Binary& binary, const worker::Job& job) {
    if (!binary.exists()) return {subject, "it does not compile with the timing code"};
    const worker::Exchange exchange = worker::WorkerProcess(job, binary.artifacts)
                                          .ask({.name = "labkit_measure",
                                                .type = typeid(Measurement()).name(),
                                                .result_size = sizeof(Measurement)},
                                               {std::size_t{1} << 20, 20s, 20s});
    if (exchange.cutoff == worker::Exchange::Cutoff::flooded)
        return {subject, "it prints too much"};
    if (!exchange.reply || exchange.exit_status) return {subject, "it did not finish"};
    const worker::Reply& reply = *exchange.reply;
    if (reply.result.size() != sizeof(Measurement))
        return {subject, reply.detail.substr(0, reply.detail.find('\n'))};

    Timing timing{subject};
    std::memcpy(&timing.measurement, reply.result.data(), sizeof(Measurement));
    *std::rbegin(timing.measurement.size) = '\0';
    return timing;
}

}  // namespace

bool is_worth_timing(const CheckResult& result) {
    const auto is_sound = [](const TestOutcome& test) {
        return test.result.status == worker::Status::passed ||
               (test.result.points > 0 && test.result.findings.empty() &&
                test.on_gpu == worker::Status::passed);
    };
    return !result.exercise->timing.empty() && !result.gpu_name.empty() &&
           std::ranges::all_of(result.tests, is_sound);
}

std::vector<Timing> time_on_gpu(const Pipeline& pipeline, const Exercise& exercise,
                                const Answer& answer) {
    const auto alone = pipeline.reserve_gpu();
    std::vector<std::pair<std::string, std::future<Builds>>> builds;
    const auto add = [&](const char* subject, const Answer& version) {
        const SourceMap sources = sources_of(exercise, version, exercise.timing);
        builds.emplace_back(subject, std::async(std::launch::async, [&pipeline, sources] {
                                return pipeline.build({.sources = sources}, pipeline.gpu());
                            }));
    };
    add("starter", read_answer(exercise, exercise.starter));
    add("answer", answer);
    if (fs::exists(exercise.solution)) add("reference", read_answer(exercise, exercise.solution));

    const ScratchFolder scratch;
    const worker::Job job{exercise.name, false, pipeline.installation().worker(),
                          pipeline.gpu_runtime(), scratch.path()};
    std::vector<Timing> timings;
    timings.reserve(builds.size());
    for (auto& [subject, build] : builds)
        timings.push_back(measure(subject, build.get().at(worker::ordinary_build).binary, job));
    return timings;
}

}  // namespace cudalab
