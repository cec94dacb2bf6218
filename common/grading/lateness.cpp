#include "grading/lateness.hpp"

#include <cmath>

namespace cudalab::grading {
namespace {

using Days = std::chrono::duration<double, std::chrono::days::period>;

struct Lateness {
    std::optional<double> days;  ///< After any extension. Nothing if there is only a flag to go by.
    std::string doubt;
    bool used_grace = false;
};

/// Whole days end at the same time on the clock, even if they have 23 or 25 hours.
Time extended(Time deadline, double days, const TimeZone& zone) {
    const double whole = std::floor(days);
    return zone.days_after(deadline, static_cast<int>(whole)) +
           std::chrono::round<std::chrono::seconds>(Days(days - whole));
}

/// By the same days. Not above 0 if the work was on time.
double days_between(Time due, Time time, const TimeZone& zone) {
    if (time <= due) return 0;
    int whole = std::max(static_cast<int>(Days(time - due).count()) - 1, 0);
    while (zone.days_after(due, whole + 1) < time) ++whole;
    return whole + std::min(Days(time - zone.days_after(due, whole)).count(), 1.0);
}

Lateness lateness_of(std::optional<Time> time, const Submission& submission,
                     const Assignment& assignment, double extension) {
    if (!time || !assignment.deadline) return {};
    const PlatformDeadline& platform = submission.platform;
    const TimeZone zone = assignment.clocks();
    Time due = extended(*assignment.deadline, extension, zone);
    if (platform.due) due = std::max(due, *platform.due);
    const double days = days_between(due, *time, zone);
    if (days > 0 && *time - due <= assignment.late.grace) return {.days = 0, .used_grace = true};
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
    if (platform.late_by && *time - due > *platform.late_by + std::chrono::hours(1)) {
        const bool used_grace = *platform.late_by < assignment.late.grace;
        return {used_grace ? 0 : days_between(*time - *platform.late_by, *time, zone),
                "The platform's due date is later than the assignment's deadline, so the days late "
                "were counted from the platform's.",
                used_grace};
    }
    return {days};
}

int days_begun(const Lateness& lateness) {
    constexpr double rounding_error = 1e-9;
    return std::max(static_cast<int>(std::ceil(lateness.days.value_or(0) - rounding_error)), 0);
}

/// Takes the earlier reading of a time that has two.
Lateness lateness_of(const Submission& submission, const Assignment& assignment, double extension) {
    Lateness lateness = lateness_of(submission.time, submission, assignment, extension);
    if (days_begun(lateness_of(submission.later_time, submission, assignment, extension)) >
        days_begun(lateness)) {
        lateness.doubt =
            "It came in the hour that the clocks repeated, and the earlier reading was taken. If "
            "it was the later, give days_late in adjustments.csv.";
    }
    return lateness;
}

}  // namespace

std::string set_lateness(StudentMarks& marks, const Submission& submission,
                         const Assignment& assignment, const LateOverrides& overrides) {
    const Lateness lateness = overrides.days_late
                                  ? Lateness{*overrides.days_late - overrides.extension}
                                  : lateness_of(submission, assignment, overrides.extension);
    const auto& [days, doubt, used_grace] = lateness;
    marks.days_late = days_begun(lateness);
    marks.used_grace = used_grace;
    marks.late = days ? marks.days_late > 0 : submission.flagged_late && overrides.extension == 0;
    const LatePenalty& late = assignment.late;
    if (marks.late)
        marks.penalty =
            std::min(late.most, late.flat + late.per_day * std::max(marks.days_late, 1));
    if (marks.penalty > 0 && !days && late.grace.count() > 0) {
        return "It is late, but the download does not say by how much, so the grace period was not "
               "applied. Give days_late in adjustments.csv: 0 if it came within that period.";
    }
    if (marks.late && !days && late.per_day > 0) {
        return "It is late, but the download does not say by how much, so one day was charged. "
               "Give days_late in adjustments.csv.";
    }
    return late.flat + late.per_day > 0 ? doubt : "";
}

}  // namespace cudalab::grading
