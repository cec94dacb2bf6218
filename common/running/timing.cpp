#include "running/timing.hpp"

#include <cstring>
#include <future>

#include "worker/worker_process.hpp"

namespace cudalab {
namespace {

using namespace std::chrono_literals;
using labkit::Measurement;

Timing measure(const std::string& subject, const Compiled& compiled, const labkit::Job& job) {
    if (compiled.library.empty()) return {subject, "it does not compile with the timing code"};
    const labkit::Exchange exchange = labkit::WorkerProcess(job, compiled.library)
                                          .ask({.name = "labkit_measure",
                                                .type = typeid(Measurement()).name(),
                                                .result_size = sizeof(Measurement)},
                                               {std::size_t{1} << 20, 20s, 20s});
    if (exchange.cutoff == labkit::Exchange::Cutoff::flooded)
        return {subject, "it prints too much"};
    if (!exchange.reply || exchange.exit_status) return {subject, "it did not finish"};
    const labkit::Reply& reply = *exchange.reply;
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
        return test.result.status == labkit::Status::passed ||
               (test.result.points > 0 && test.result.findings.empty() &&
                test.on_gpu == labkit::Status::passed);
    };
    return !result.exercise->timing.empty() && !result.gpu_name.empty() &&
           std::ranges::all_of(result.tests, is_sound);
}

std::vector<Timing> time_on_gpu(const CheckResult& result, const Compiler& compiler,
                                const GpuTarget& gpu, labkit::Job job) {
    const Exercise& exercise = *result.exercise;
    std::vector<std::pair<std::string, std::future<Compiled>>> builds;
    const auto add = [&](const char* subject, const std::string& text) {
        const std::string main = exercise.timing.filename();
        const Sources sources{{{exercise.file_name(), text}, {main, read_file(exercise.timing)}},
                              main};
        builds.emplace_back(subject, std::async(std::launch::async, [&, sources] {
                                return compiler.compile(sources, Compiler::gpu_flags(gpu));
                            }));
    };
    add("starter", read_file(exercise.starter));
    add("answer", result.answer.text);
    if (fs::exists(exercise.solution)) add("reference", read_file(exercise.solution));

    const ScratchFolder scratch;
    job.source_folder = scratch.path();
    std::vector<Timing> timings;
    timings.reserve(builds.size());
    for (auto& [subject, build] : builds) timings.push_back(measure(subject, build.get(), job));
    return timings;
}

}  // namespace cudalab
