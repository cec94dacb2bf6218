#include "labkit/judge/mistakes.hpp"

#include "labkit/judge/mapping.hpp"

namespace labkit::judge {

using namespace cudalab::worker;

namespace {

using cudalab::sim::ArrayHistory;
using cudalab::sim::Severity;

/// A stray access or a race ends the test before any value is looked at, so only those are mapped.
bool shows_mistake(const ArrayHistory& array, const Finding& finding) {
    const auto& element = finding.evidence.element;
    if (finding.severity != Severity::error || !element || element->array != array.name)
        return false;
    if (finding.kind == Kind::global_out_of_bounds) return !array.strays.empty();
    return finding.kind == Kind::global_race &&
           std::ranges::any_of(array.writers, [](auto writer) { return writer.overwrote; });
}

}  // namespace

bool is_quiet(const Finding& finding, const Scenario& scenario) {
    return finding.severity == Severity::warning &&
           std::ranges::count(scenario.quiet_warnings, finding.kind) != 0;
}

Failure mapped_failure(const Finding& finding, const cudalab::sim::Trace& trace) {
    Failure failure = failure_from(finding);
    const auto array = std::ranges::find_if(
        trace.arrays, [&](const ArrayHistory& history) { return shows_mistake(history, finding); });
    if (array != trace.arrays.end())
        failure.map = map_of({*array, array->row_length, trace.launches});
    return failure;
}

std::optional<Failure> first_mistake(const cudalab::sim::Trace& trace,
                                     const std::vector<Kind>& expected) {
    const Finding* failed_call = nullptr;
    for (const Finding& finding : trace.findings) {
        if (finding.kind == Kind::unsupported || std::ranges::count(expected, finding.kind) != 0)
            continue;
        if (finding.kind == Kind::failed_call && failed_call == nullptr) failed_call = &finding;
        if (finding.severity != Severity::error) continue;
        Failure failure = mapped_failure(finding, trace);
        if (failed_call != nullptr && failed_call != &finding) {
            failure.message = message_of(*failed_call) + "\nAfter that:\n" + failure.message;
            failure.locations.insert(failure.locations.begin(), failed_call->locations.begin(),
                                     failed_call->locations.end());
        }
        return failure;
    }
    return std::nullopt;
}

}  // namespace labkit::judge
