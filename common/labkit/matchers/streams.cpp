#include "labkit/matchers/streams.hpp"

#include <fmt/format.h>

#include <span>

#include "simulator/wording.hpp"

namespace labkit {
namespace {

using cudalab::capitalised;
using Role = ApiCall::Role;

bool is_drivers(const ApiCall& call) {
    return call.location.file.ends_with(".driver.cu");
}

Calls calls_where(const Run& run, const std::function<bool(const ApiCall&)>& wanted) {
    Calls calls;
    for (const ApiCall& call : run.trace.calls) {
        if (wanted(call)) calls.push_back(&call);
    }
    return calls;
}

std::string stream_of(const Run& run, const ApiCall& call) {
    if (call.stream == 0) return "the default stream";
    const std::string& name = run.trace.stream_names.at(call.stream);
    return name.starts_with("stream ") ? name : "`" + name + "`";
}

/// A matcher that objects to the first of the answer's calls that is at fault.
Expectation<Run> objecting_to(std::string description,
                              std::function<bool(const Run&, const ApiCall&)> is_at_fault,
                              std::function<std::string(const Run&, const ApiCall&)> explain) {
    return {std::move(description),
            [is_at_fault = std::move(is_at_fault),
             explain = std::move(explain)](const Run& run) -> Verdict {
                const Calls faults =
                    answers_calls(run, [&](const ApiCall& call) { return is_at_fault(run, call); });
                if (faults.empty()) return std::nullopt;
                return Failure{explain(run, *faults.front()), {faults.front()->location}};
            }};
}

}  // namespace

Calls answers_calls(const Run& run, const std::function<bool(const ApiCall&)>& wanted) {
    return calls_where(run, [&](const ApiCall& call) { return !is_drivers(call) && wanted(call); });
}

Calls launches_of(const Run& run, const std::string& kernel) {
    return answers_calls(run, [&](const ApiCall& call) {
        return call.role == Role::kernel && (kernel.empty() || call.kernel == kernel);
    });
}

Calls drivers_calls(const Run& run, const std::string& name) {
    return calls_where(run,
                       [&](const ApiCall& call) { return is_drivers(call) && call.name == name; });
}

std::string name_of(const ApiCall& call, const Location& reader) {
    const std::string what = call.role == Role::kernel ? "kernel " + call.kernel
                             : call.is_upload()        ? "copy to the device"
                             : call.is_download()      ? "copy to the host"
                                                       : call.name;
    return fmt::format("the {} on {}", what, line_name(call.location, reader));
}

Failure why_ordered(const Run& run, const ApiCall& earlier, const ApiCall& later) {
    const std::vector both{earlier.location, later.location};
    const auto because_of = [&](const ApiCall& cause, const std::string& effect) {
        return Failure{fmt::format("{} {}.", capitalised(name_of(cause)), effect),
                       {cause.location, earlier.location, later.location}};
    };
    const std::span<const ApiCall> between(&earlier, &later);
    for (const ApiCall& call : between) {
        if (!earlier.is_within(call.waited_for)) continue;
        return because_of(
            call, fmt::format("makes the host wait for {}, before it has queued {}",
                              name_of(earlier, call.location), name_of(later, call.location)));
    }
    if (earlier.stream == later.stream) {
        return {fmt::format("Both are in {}, and a stream does one thing at a time.",
                            stream_of(run, later)),
                both};
    }
    for (const ApiCall& call : between) {
        if (call.role == Role::wait && call.stream == later.stream &&
            earlier.is_within(call.after)) {
            return because_of(
                call, fmt::format("holds {} back until {} has finished", stream_of(run, later),
                                  name_of(earlier, call.location)));
        }
    }
    for (const ApiCall& call : std::span(&earlier, &later + 1)) {
        if (call.stream == 0 && call.is_within(later.after) && earlier.is_within(call.after)) {
            return because_of(
                call, "is in the default stream, which takes turns with every blocking stream");
        }
    }
    return {fmt::format("A chain of events makes {} wait for {}.", name_of(later, earlier.location),
                        name_of(earlier)),
            both};
}

Expectation<Run> LetsOverlap(const ApiCall& first, const ApiCall& second, std::string subject) {
    return {"lets two steps overlap",
            [&first, &second, subject = std::move(subject)](const Run& run) -> Verdict {
                if (first.can_overlap(second)) return std::nullopt;
                Failure failure = first.precedes(second) ? why_ordered(run, first, second)
                                                         : why_ordered(run, second, first);
                failure.message = subject + "\n" + failure.message;
                return failure;
            }};
}

Expectation<Run> QueuesAllIn(const std::string& stream) {
    return objecting_to(
        "queues all its work in " + stream,
        [stream](const Run& run, const ApiCall& call) {
            return call.is_work() && run.trace.stream_names.at(call.stream) != stream;
        },
        [stream](const Run& run, const ApiCall& call) {
            return fmt::format(
                "{} went to {}, and not to `{}`.{}", capitalised(name_of(call)),
                stream_of(run, call), stream,
                call.stream == 0 ? "\nThat is where work goes when it is given no stream." : "");
        });
}

Expectation<Run> CopiesPinnedMemory() {
    using cudalab::sim::Memory;
    return objecting_to(
        "copies pinned memory",
        [](const Run&, const ApiCall& call) {
            return call.from.memory == Memory::pageable || call.to.memory == Memory::pageable;
        },
        [](const Run&, const ApiCall& call) {
            return capitalised(name_of(call)) +
                   " uses ordinary, pageable host memory.\nThe GPU cannot reach that by itself, so "
                   "the host has to stay and help, even when the call's name ends in Async.";
        });
}

Expectation<Run> WaitsForItsWork() {
    return objecting_to(
        "waits for its work",
        [](const Run& run, const ApiCall& work) {
            const auto waits = [&](const ApiCall& call) { return work.is_within(call.waited_for); };
            return work.is_work() && answers_calls(run, waits).empty();
        },
        [](const Run& run, const ApiCall& work) {
            return fmt::format(
                "Your function returned without waiting for {}, in {}.\nIts caller would read "
                "results that have not arrived.",
                name_of(work), stream_of(run, work));
        });
}

Expectation<Run> NeverWaits() {
    return objecting_to(
        "never waits", [](const Run&, const ApiCall& call) { return !call.waited_for.empty(); },
        [](const Run&, const ApiCall& call) {
            return capitalised(name_of(call)) +
                   " makes the host wait for the GPU.\nWhile it waits, it can neither queue more "
                   "work nor do its own.";
        });
}

Expectation<Run> DestroysWhatItCreates() {
    return objecting_to(
        "destroys what it creates",
        [](const Run& run, const ApiCall& creation) {
            const auto destroys = [&](const ApiCall& call) {
                return call.name.ends_with("Destroy") && call.stream == creation.stream &&
                       call.event == creation.event;
            };
            return creation.name.find("Create") != std::string::npos &&
                   answers_calls(run, destroys).empty();
        },
        [](const Run&, const ApiCall& creation) {
            return fmt::format("The {} created on line {} was never destroyed.",
                               creation.event < 0 ? "stream" : "event", creation.location.line);
        });
}

}  // namespace labkit
