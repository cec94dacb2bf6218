#include "grading/lateness.hpp"

#include <cmath>

namespace cudalab::grading {
namespace {

using Days = std::chrono::duration<double, std::chrono::days::period>;

struct Lateness {
    std::optional<double> days;  ///< After any extension. Nothing if there is only a flag to go by.
    std::string doubt;
};

Lateness lateness_of(const Submission& submission, const Assignment& assignment, double extension) {
    if (!submission.time || !assignment.deadline) return {};
    const PlatformDeadline& platform = submission.platform;
    const Days after_deadline = *submission.time - *assignment.deadline;
    double days = after_deadline.count() - extension;
    if (platform.due) days = std::min(days, Days(*submission.time - *platform.due).count());
    if (days <= 0) {
        if (!submission.flagged_late || extension > 0) return {days};
        return {days,
                "The platform calls it late, but its time is not after the deadline, so there is "
                "no penalty."};
    }
    if (platform.says_on_time && platform.is_set) {
        return {0,
                "It came after the assignment's deadline, but the platform does not call it late, "
                "so there is no penalty."};
    }
    if (platform.says_on_time) {
        return {
            days,
            "It came after the assignment's deadline, so the penalty was applied. But the platform "
            "calls nobody late. If its due date was moved, change the deadline too."};
    }
    if (platform.late_by && Days(days) > *platform.late_by + std::chrono::hours(1)) {
        return {Days(*platform.late_by).count(),
                "The platform's due date is later than the assignment's deadline, so the days late "
                "were counted from the platform's."};
    }
    return {days};
}

}  // namespace

std::string set_lateness(StudentMarks& marks, const Submission& submission,
                         const Assignment& assignment, const LateOverrides& overrides) {
    const auto [days, doubt] = overrides.days_late
                                   ? Lateness{*overrides.days_late - overrides.extension}
                                   : lateness_of(submission, assignment, overrides.extension);
    constexpr double rounding_error = 1e-9;
    marks.days_late = std::max(static_cast<int>(std::ceil(days.value_or(0) - rounding_error)), 0);
    marks.late = days ? marks.days_late > 0 : submission.flagged_late && overrides.extension == 0;
    const LatePenalty& late = assignment.late;
    if (marks.late)
        marks.penalty =
            std::min(late.most, late.flat + late.per_day * std::max(marks.days_late, 1));
    if (marks.late && !days && late.per_day > 0) {
        return "It is late, but the download does not say by how much, so one day was charged. "
               "Give days_late in adjustments.csv.";
    }
    return late.flat + late.per_day > 0 ? doubt : "";
}

}  // namespace cudalab::grading
