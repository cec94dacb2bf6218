#include "labkit/calls.hpp"

#include <catch2/catch_test_macros.hpp>

#include "labkit/judge/abnormal_endings.hpp"
#include "labkit/judge/calling.hpp"
#include "labkit/judge/debugged_call.hpp"
#include "labkit/judge/drawn_call.hpp"
#include "labkit/judge/session.hpp"
#include "labkit/warp_splits.hpp"
#include "worker/program_request.hpp"

namespace labkit {

using namespace cudalab::worker;

using judge::session;

bool on_simulator() {
    return session().job.simulated;
}

namespace {

const Binary& find_build(const std::string& name) {
    const auto& builds = session().job.builds;
    if (const Binary& ordinary = builds.at(ordinary_build); !ordinary.exists())
        judge::fail(ordinary.error);
    const auto found = builds.find(name);
    if (found == builds.end())
        judge::give_no_verdict({"lab.toml does not ask for the build '" + name + "'."});
    return found->second;
}

}  // namespace

Build build_named(const std::string& name) {
    // What fails next is about this build, and not about an earlier call.
    session().test.call.clear();
    const Binary& binary = find_build(name);
    if (!binary.exists()) return {"", binary.error};
    const auto& [host, ptx] = binary.artifacts.front();
    return {host.value_or(ptx.value_or(""))};
}

namespace detail {
namespace {

std::string spelled(const Callee& callee, const std::optional<Shape>& shape,
                    const std::vector<Passed>& arguments) {
    std::string text = callee.name + (shape ? shape->text() : "") + "(";
    for (const Passed& argument : arguments)
        text += (&argument == arguments.data() ? "" : ", ") + argument.text;
    return text + ")";
}

void skip_if_unfit_for_device(const Scenario& scenario) {
    if (session().test.status != Status::passed) SKIP("The test has already ended.");
    if (on_simulator()) return;
    if (!scenario.failures.empty()) SKIP("Only the simulator can make a call fail.");
    if (scenario.skips_kernels) SKIP("Only the simulator can launch a kernel and not run it.");
    if (scenario.card) SKIP("Only the simulator can be another card.");
    const auto limit = session().job.call_limits.find(session().test.name);
    if (limit != session().job.call_limits.end() && session().test.calls_made >= limit->second) {
        SKIP("The simulator did not get this far.");
    }
}

/// What the limits on work and time are divided by. An answer that has looped for ever once will
/// probably do so in every test.
int impatience() {
    const auto timed_out = [](const TestResult& result) {
        return cudalab::sim::find_kind(result.findings, Kind::timeout) != nullptr;
    };
    return std::ranges::any_of(session().results, timed_out) ? 4 : 1;
}

std::string name_of_build(const Scenario& scenario) {
    return scenario.counts_traffic && on_simulator() ? traffic_build : scenario.build;
}

Exchange exchange_with_worker(const Request& request, const Scenario& scenario) {
    if (runs_programs(session().job))
        judge::give_no_verdict({"lab.toml says that this is a program, so its tests must run it."});
    const Binary& build = build_for(scenario);
    std::unique_ptr<WorkerProcess>& worker = session().workers[name_of_build(scenario)];
    if (scenario.fresh_process) worker.reset();
    if (!worker) worker = std::make_unique<WorkerProcess>(session().job, build.artifacts);
    Exchange exchange = worker->ask(request, limits_for(scenario));

    const bool healthy =
        exchange.reply && !exchange.exit_status && exchange.reply->device_error == cudaSuccess;
    if (!healthy || scenario.fresh_process) worker.reset();
    return exchange;
}

void record_arrays(const std::vector<Passed>& arguments, Reply& reply, const Scenario& scenario) {
    // While it counts traffic, the simulator does not follow who touches what.
    const bool traced = on_simulator() && !scenario.counts_traffic;
    std::size_t watched = 0;
    for (std::size_t at = 0; at < std::min(arguments.size(), reply.arguments.size()); ++at) {
        UntypedArray* array = arguments[at].array;
        if (array == nullptr) continue;
        auto history = traced ? reply.trace.arrays.at(watched++) : cudalab::sim::ArrayHistory{};
        if (reply.arguments[at].size() == array->as_argument().bytes.size()) {
            array->record(std::move(reply.arguments[at]), std::move(history), reply.trace);
        } else if (reply.device_error == cudaSuccess) {
            judge::fail({array->name() +
                         " belongs to the caller, but your code freed it or reset the device."});
        }
    }
}

}  // namespace

cudalab::sim::Settings begin_call(const std::string& text, const Scenario& scenario,
                                  const cudalab::sim::Settings& limits) {
    if (scenario.card && cudalab::sim::find_card(*scenario.card) == nullptr)
        throw std::invalid_argument("there is no card named '" + *scenario.card + "'");
    if (scenario.card && scenario.counts_costs)
        throw std::invalid_argument("costs are counted only on the exercise's own card");
    skip_if_unfit_for_device(scenario);
    session().test.call = text + (scenario.story.empty() ? "" : " " + scenario.story);
    ++session().test.calls_made;

    cudalab::sim::Settings settings = limits;
    settings.seed = session().random();
    settings.source_folder = session().job.source_folder;
    settings.card = scenario.card.value_or(session().job.card);
    settings.injections = scenario.failures;
    settings.step_limit *= scenario.work_allowance;
    settings.step_limit /= impatience();
    settings.host_seconds /= impatience();
    settings.counts_traffic = scenario.counts_traffic;
    settings.counts_costs =
        scenario.counts_costs || (scenario.counts_traffic && session().job.draws);
    settings.stall_after = scenario.stall_after;
    // Traffic budgets are for whole warps.
    settings.splits_warps = is_splitting_warps() && !scenario.counts_traffic;
    settings.skips_kernels = scenario.skips_kernels;
    settings.draws = session().job.draws;
    settings.resources_file = session().job.resources_file;
    return settings;
}

const Binary& build_for(const Scenario& scenario) {
    const std::string name = name_of_build(scenario);
    const Binary& build = find_build(name);
    if (!build.exists()) judge::fail(build.error);
    return build;
}

// The simulator stops endless loops by counting, so these are only backstops there.
Limits limits_for(const Scenario& scenario) {
    using namespace std::chrono_literals;
    const int divisor = impatience();
    if (on_simulator()) return {scenario.output_limit, 30'000ms / divisor, 3000ms / divisor};
    return {scenario.output_limit, 8000ms / divisor, 8s};
}

void judge_call(const Request& request, const Scenario& scenario, const Exchange& exchange,
                const InputFiles& inputs) {
    session().test.wants_resources |= exchange.reply && exchange.reply->trace.wants_resources;
    judge::note_call(request, scenario, exchange, inputs);
    judge::keep_call(request, scenario, inputs);
    judge::end_test_if_abnormal(exchange, scenario);
}

Run end_call(Exchange exchange, const Scenario& scenario) {
    Reply reply = std::move(exchange.reply).value_or(Reply{});
    SUCCEED("The call ended as its scenario allows.");
    return {on_simulator(),
            std::move(reply.trace),
            std::move(exchange.output),
            std::move(exchange.errors),
            static_cast<cudaError_t>(reply.last_error),
            static_cast<cudaError_t>(reply.device_error),
            exchange.exit_status,
            scenario.counts_traffic,
            scenario.counts_costs};
}

Run call(const Callee& callee, std::optional<Shape> shape, std::vector<Passed> arguments,
         void* result, std::uint32_t result_size) {
    Scenario scenario = callee.scenario;
    scenario.counts_traffic |= scenario.counts_costs;
    scenario.fresh_process |= scenario.card.has_value();
    Request request{callee.name, callee.type, shape.has_value(), shape.value_or(Shape{}),
                    {},          result_size};
    request.settings = begin_call(spelled(callee, shape, arguments), scenario);
    for (Passed& passed : arguments) request.arguments.push_back(std::move(passed.argument));

    Exchange exchange = exchange_with_worker(request, scenario);
    judge_call(request, scenario, exchange);
    if (std::optional<Reply>& reply = exchange.reply) {
        if (!scenario.counts_traffic) note_active_masks(reply->trace);
        record_arrays(arguments, *reply, scenario);
        std::copy_n(reply->result.begin(), std::min<std::size_t>(reply->result.size(), result_size),
                    static_cast<std::uint8_t*>(result));
    }
    return end_call(std::move(exchange), scenario);
}

}  // namespace detail
}  // namespace labkit
