// Grace periods, and worksheets whose clocks change. In 2027, Berlin's go forward on 28 March and
// back on 31 October.
#include "grading/lateness.hpp"
#include "grading/outputs/report.hpp"
#include "grading/sheets/gradebook.hpp"
#include "sheets/examples.hpp"

using namespace cudalab;
using namespace cudalab::grading;
using namespace cudalab::testing;

namespace {

const std::string in_berlin = "time_zone = 'Europe/Berlin'\n";

Assignment due_at(const std::string& deadline, const std::string& more = in_berlin) {
    return assignment_of(fmt::format(
        "deadline = {}\nlate.per_day = 10\n{}[[exercise]]\nname = 'squares'\n", deadline, more));
}

struct Arrival {
    StudentMarks marks;
    std::string doubt;
};

/// Moodle calls it late, as it would all of these.
Arrival arrival(const Assignment& assignment, const std::string& time, double extension = 0,
                const std::string& status = "") {
    const ScratchFolder scratch;
    replace_file(scratch.path() / "sheet.csv",
                 fmt::format("Identifier,Full name,Status,Grade,Maximum Grade,Last modified "
                             "(submission)\nParticipant 1,A,Submitted - late{},,10,{}\n",
                             status, time));
    Download download{{{{"A", "1"}}}};
    Gradebook(scratch.path() / "sheet.csv", "", assignment)
        .check_and_add_times(download, assignment);
    Arrival result{{.time = download.submissions[0].time}};
    result.doubt =
        set_lateness(result.marks, download.submissions[0], assignment, {.extension = extension});
    return result;
}

}  // namespace

TEST_CASE("a worksheet's times are read by the clocks of their own day") {
    using namespace std::chrono;
    const Assignment spring = due_at("2027-03-27T17:00:00");
    CHECK(spring.deadline == sys_days(2027y / 3 / 27) + 16h);
    CHECK(arrival(spring, "2027-03-28 01:59").marks.time == sys_days(2027y / 3 / 28) + 59min);
    CHECK(arrival(spring, "2027-03-28 03:00").marks.time == sys_days(2027y / 3 / 28) + 1h);
    CHECK_THROWS_WITH(arrival(spring, "2027-03-28 02:30"), ContainsSubstring("Berlin skip"));
    CHECK_THAT(feedback_page(arrival(spring, "2027-03-29 09:15").marks, spring),
               ContainsSubstring("2027-03-29 at 09:15 (Europe/Berlin)"));

    // Its clocks move by half an hour, and in the other half of the year.
    const TimeZone island("Australia/Lord_Howe");
    CHECK(island.offset_at(sys_days(2027y / 4 / 3) + 15h - 1s) == 11h);
    CHECK(island.offset_at(sys_days(2027y / 4 / 3) + 15h) == 10h + 30min);
}

TEST_CASE("days late and extensions end at the deadline's time of day") {
    for (const auto& [day, next] :
         {std::pair("2027-03-27", "2027-03-28"), std::pair("2027-10-30", "2027-10-31")}) {
        CAPTURE(day);
        const Assignment assignment = due_at(fmt::format("{}T17:00:00", day));
        for (const int extension : {0, 1}) {
            const auto days_late = [&, next = next](const char* clock) {
                return arrival(assignment, fmt::format("{} {}", next, clock), extension)
                    .marks.days_late;
            };
            CHECK(days_late("17:00") == 1 - extension);
            CHECK(days_late("17:01") == 2 - extension);
        }
    }
}

TEST_CASE("a time in the repeated hour gets the better reading, and a doubt if that matters") {
    const Arrival unclear = arrival(due_at("2027-10-31T02:45:00+02:00"), "2027-10-31 02:30");
    CHECK(unclear.marks.penalty == 0);
    CHECK_THAT(unclear.doubt, ContainsSubstring("the hour that the clocks repeated"));
    const Arrival late_anyway = arrival(due_at("2027-10-30T17:00:00"), "2027-10-31 02:30");
    CHECK(late_anyway.marks.penalty == 10);
    CHECK(late_anyway.doubt.empty());
}

TEST_CASE("a grace period forgives work within it, and moves no later day") {
    const Assignment assignment = due_at("2027-01-15T17:00:00+01:00", "late.grace_minutes = 15\n");
    const Arrival just_in = arrival(assignment, "2027-01-15 17:15");
    CHECK((just_in.marks.used_grace && !just_in.marks.late && just_in.doubt.empty()));
    CHECK_THAT(feedback_page(just_in.marks, assignment), ContainsSubstring("within the grace"));
    CHECK_FALSE(arrival(assignment, "2027-01-15 17:00").marks.used_grace);
    CHECK(arrival(assignment, "2027-01-15 17:16").marks.penalty == 10);
    CHECK(arrival(assignment, "2027-01-16 17:10").marks.penalty == 20);
    CHECK(arrival(assignment, "2027-01-16 17:10", 1).marks.penalty == 0);
    CHECK(arrival(assignment, "2027-01-18 12:10", 0, " - Extension granted until: 2027-01-18 12:00")
              .marks.used_grace);

    // Canvas gives a flag, and no time.
    StudentMarks flagged;
    CHECK_THAT(set_lateness(flagged, {.flagged_late = true}, assignment, {}),
               ContainsSubstring("the grace period was not applied"));
    CHECK(flagged.penalty == 10);
}

TEST_CASE("a deadline or a zone that could be read in two ways is refused") {
    const std::string noon = "2027-07-01T12:00:00";
    CHECK(due_at(noon + "+02:00").deadline == due_at(noon).deadline);
    for (const auto& [deadline, more, says] : std::vector<std::array<std::string, 3>>{
             {noon, "", "with its offset"},
             {noon + "+01:00", in_berlin, "not the offset of Europe/Berlin"},
             {"2027-03-28T02:30:00", in_berlin, "skip that time"},
             {"2027-10-31T02:30:00", in_berlin, "twice"},
             {noon, "time_zone = 'Europe/Berlim'\n", "Did you mean"},
             {noon, "time_zone = 'EST'\n", "week.toml:4: \"EST\" is not a time zone"},
             {noon, "time_zone = 'Etc/GMT+1'\n", "not a time zone"},
             {noon, in_berlin + "late.grace_minutes = -5\n", "must be from 0"},
             {noon, in_berlin + "late.grace_minutes = 0.5\n", "whole number"}}) {
        CHECK_THROWS_WITH(due_at(deadline, more), ContainsSubstring(says));
    }
    CHECK_THROWS_WITH(assignment_of("late.grace_minutes = 5\n"), ContainsSubstring("a 'deadline'"));
}
