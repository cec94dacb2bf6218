// The encodings of job.hpp and protocol.hpp.
#include <sys/socket.h>

#include <sstream>

#include "worker/byte_codec.hpp"
#include "worker/job.hpp"
#include "worker/protocol.hpp"

namespace cudalab::sim {
CUDALAB_TRAVELS(Location, it.file, it.line)
CUDALAB_TRAVELS(Phrase::Piece, it.words, it.place)
CUDALAB_TRAVELS(Phrase, it.pieces)
CUDALAB_TRAVELS(LaunchThread, it.launch, it.id)
CUDALAB_TRAVELS(Element, it.name, it.array, it.array_address, it.index, it.size)
CUDALAB_TRAVELS(ThreadRace::Side, it.thread, it.location, it.writes)
CUDALAB_TRAVELS(ThreadRace, it.sides, it.offset)
CUDALAB_TRAVELS(Evidence, it.element, it.race, it.work, it.is_undecided_loop, it.topic)
CUDALAB_TRAVELS(Finding, it.kind, it.severity, it.summary, it.locations, it.advice, it.id,
                it.thread, it.evidence, it.count, it.counts_threads)
CUDALAB_TRAVELS(Dim, it.x, it.y, it.z)
CUDALAB_TRAVELS(Shape, it.grid, it.block, it.shared_bytes)
CUDALAB_TRAVELS(Endpoint, it.memory, it.name)
CUDALAB_TRAVELS(ApiCall, it.name, it.result, it.injected, it.bytes, it.location, it.role, it.stream,
                it.event, it.kernel, it.from, it.to, it.start_event, it.milliseconds, it.after,
                it.waited_for)
CUDALAB_TRAVELS(Tally, it.count, it.line)
CUDALAB_TRAVELS(Workload, it.shared_accesses, it.atomics, it.longest_run, it.busiest_thread,
                it.async_copies, it.shared_reads, it.reads_during_copies)
CUDALAB_TRAVELS(KernelResources, it.registers, it.stack_bytes, it.spill_store_bytes,
                it.spill_load_bytes, it.shared_bytes)
CUDALAB_TRAVELS(Occupancy, it.blocks, it.fraction, it.cap)
CUDALAB_TRAVELS(Counts, it.values)
CUDALAB_TRAVELS(LaunchCosts, it.resources, it.occupancy, it.by_line, it.mean_block_cycles,
                it.longest_block_cycles, it.blocks_counted, it.is_sampled, it.doubt)
CUDALAB_TRAVELS(LaunchRecord, it.kernel, it.shape, it.location, it.traffic, it.traffic_by_line,
                it.workload, it.read_active_mask, it.count, it.costs, it.symbol, it.measured_ms)
CUDALAB_TRAVELS(BlockRange, it.first, it.last)
CUDALAB_TRAVELS(SampledLaunch, it.number, it.kernel, it.shape, it.location, it.checked, it.begun)
CUDALAB_TRAVELS(Sampling, it.launches_checked, it.sampled, it.launches_skipped, it.stopped_at)
CUDALAB_TRAVELS(Progress, it.work_done, it.work_left, it.launches, it.kernel, it.findings)
CUDALAB_TRAVELS(ArrayHistory, it.name, it.row_length, it.writers, it.readers, it.unset_copies,
                it.strays)
CUDALAB_TRAVELS(Trace, it.calls, it.launches, it.launch_count, it.sampling, it.uncomputed_from,
                it.host_read_uncomputed, it.prints, it.arrays, it.findings, it.lines, it.crash,
                it.prints_waiting, it.calls_left_out, it.stream_names, it.event_names, it.recording,
                it.wants_resources)
CUDALAB_TRAVELS(Injection, it.call, it.occurrence, it.error)
CUDALAB_TRAVELS(WatchedArray, it.name, it.elements, it.element_size, it.holds_values, it.row_length)
CUDALAB_TRAVELS(Settings, it.seed, it.step_limit, it.call_limit, it.host_seconds, it.memory_limit,
                it.whole_program, it.counts_traffic, it.counts_costs, it.stall_after,
                it.splits_warps, it.skips_kernels, it.is_reference, it.source_folder, it.injections,
                it.card, it.draws, it.resources_file)
CUDALAB_TRAVELS(PrintRecord, it.text, it.launch, it.thread, it.line)
}  // namespace cudalab::sim

namespace cudalab::worker {

template <>
inline constexpr bool is_plain<sim::Toucher> = true;

CUDALAB_TRAVELS(ElementMap::Overrun, it.marks, it.first, it.last)
CUDALAB_TRAVELS(ElementMap, it.array, it.row_length, it.width, it.height, it.rows, it.blocks,
                it.before, it.after)
CUDALAB_TRAVELS(Judgement::Example, it.index, it.actual, it.expected)
CUDALAB_TRAVELS(Judgement, it.array, it.size, it.row_length, it.wrong, it.examples)
CUDALAB_TRAVELS(Recording, it.call, it.accesses, it.costs, it.output, it.was_counted, it.findings,
                it.judgements, it.launches, it.lines)
CUDALAB_TRAVELS(Failure::Cause, it.id, it.kind)
CUDALAB_TRAVELS(Failure, it.message, it.locations, it.cause, it.map, it.nothing_ran,
                it.times_budget)
CUDALAB_TRAVELS(Artifact, it.host, it.ptx)
CUDALAB_TRAVELS(Binary, it.artifacts, it.error)
CUDALAB_TRAVELS(Job, it.exercise, it.simulated, it.worker, it.runtime, it.source_folder, it.seed,
                it.builds, it.call_limits, it.launcher, it.card, it.draws, it.prefers_large_call,
                it.resources_file, it.measures_overruns)
CUDALAB_TRAVELS(TestResult, it.name, it.status, it.points, it.call, it.failure, it.findings,
                it.calls_made, it.recording, it.machine_had_a_part, it.wants_resources,
                it.is_about_speed)
CUDALAB_TRAVELS(Argument, it.place, it.bytes, it.array)
CUDALAB_TRAVELS(Request, it.name, it.type, it.is_kernel, it.shape, it.arguments, it.result_size,
                it.settings, it.code)
CUDALAB_TRAVELS(Reply, it.ending, it.detail, it.result, it.arguments, it.last_error,
                it.device_error, it.exited, it.trace)

namespace {

using Length = std::uint32_t;

template <typename Value>
std::string written(const Value& value) {
    ByteCodec codec;
    // Writing changes nothing.
    codec(const_cast<Value&>(value));
    return std::move(codec.output);
}

template <typename Value>
Value parsed(std::string_view bytes, ByteCodec::Repair repair = nullptr) {
    Value value{};
    ByteCodec(bytes, repair)(value);
    return value;
}

Bytes frame(const std::string& body) {
    Bytes message(sizeof(Length) + body.size());
    const auto length = static_cast<Length>(body.size());
    std::memcpy(message.data(), &length, sizeof length);
    std::memcpy(message.data() + sizeof length, body.data(), body.size());
    return message;
}

std::string_view unframe(const Bytes& message) {
    return std::string_view(reinterpret_cast<const char*>(message.data()), message.size())
        .substr(sizeof(Length));
}

}  // namespace

std::string to_bytes(const Job& job) {
    return written(job);
}
std::string to_bytes(const std::vector<TestResult>& results) {
    return written(results);
}
Job parse_job(const std::string& bytes) {
    return parsed<Job>(bytes);
}
std::vector<TestResult> parse_results(const std::string& bytes,
                                      std::string (*repair)(std::string_view)) {
    return parsed<std::vector<TestResult>>(bytes, repair);
}

std::string to_text(const Gpu& gpu) {
    return std::to_string(gpu.architecture) + " " +
           (gpu.problem.empty() ? gpu.name : gpu.name + "\n" + gpu.problem);
}
Gpu parse_gpu(const std::string& text) {
    Gpu gpu;
    std::istringstream lines(text);
    if (!(lines >> gpu.architecture)) throw std::runtime_error("the GPU's probe said: " + text);
    std::getline(lines.ignore(), gpu.name);
    std::getline(lines, gpu.problem, '\0');
    if (gpu.problem.ends_with('\n')) gpu.problem.pop_back();
    return gpu;
}

Bytes encode(const Request& request) {
    return frame(written(request));
}
Bytes encode(const Reply& reply) {
    return frame(written(reply));
}
Bytes encode(const sim::Progress& progress) {
    return frame(written(progress));
}
std::optional<sim::Progress> decode_progress(const Bytes& message) try {
    return parsed<sim::Progress>(unframe(message));
} catch (const std::exception&) {
    return std::nullopt;
}
Request decode_request(const Bytes& message) {
    return parsed<Request>(unframe(message));
}
Reply decode_reply(const Bytes& message) {
    return parsed<Reply>(unframe(message));
}

std::size_t message_size(const Bytes& received) {
    Length length = 0;
    if (received.size() >= sizeof length) std::memcpy(&length, received.data(), sizeof length);
    return sizeof length + length;
}

bool send_message(int socket, const Bytes& message) {
    for (std::size_t sent = 0; sent < message.size();) {
        const ssize_t count =
            send(socket, message.data() + sent, message.size() - sent, MSG_NOSIGNAL);
        if (count < 0 && errno != EINTR) return false;
        sent += std::max<ssize_t>(count, 0);
    }
    return true;
}

}  // namespace cudalab::worker
