#include "report/timings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace cudalab::report {

double rate_of(const labkit::Measurement& measurement) {
    return measurement.milliseconds > 0 ? measurement.amount / measurement.milliseconds / 1e6 : 0;
}

const char* rate_unit_of(const labkit::Measurement& measurement) {
    switch (measurement.unit) {
        case labkit::Measurement::Unit::bytes: return "GB/s";
        case labkit::Measurement::Unit::flops: return "GFLOP/s";
        default: return "G elements/s";
    }
}

std::string timing_table(const std::vector<Timing>& timings, const Style& style) {
    if (timings.empty()) return "";
    constexpr double longest_bar = 28;
    const auto rate = [](const Timing& timing) { return rate_of(timing.measurement); };
    const Timing& fastest = *std::ranges::max_element(timings, {}, rate);
    std::string text =
        "\n" + wrapped(fmt::format("On your GPU{}{}. Time never affects the mark.",
                                   rate(fastest) > 0 ? ", for " : "", fastest.measurement.size));
    for (const Timing& timing : timings) {
        const bool is_answer = timing.subject == "answer";
        const std::string label = fmt::format("    {:10}", is_answer ? "yours" : timing.subject);
        if (rate(timing) <= 0) {
            text += wrapped("not timed: " + timing.why_not, label);
            continue;
        }
        const long length = std::max(std::lround(longest_bar * rate(timing) / rate(fastest)), 1L);
        const std::string row =
            fmt::format("{}{:9.3f} ms {:8.0f} {}  {:█<{}}", label, timing.measurement.milliseconds,
                        rate(timing), rate_unit_of(timing.measurement), "", length);
        text += (is_answer ? style.paint(Style::bold, row) : row) + "\n";
    }
    return text;
}

}  // namespace cudalab::report
