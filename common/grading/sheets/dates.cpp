#include "grading/sheets/dates.hpp"

#include <algorithm>
#include <iomanip>
#include <sstream>

#include "grading/names.hpp"

namespace cudalab::grading {

std::vector<Time> times_in(const std::string& text, const TimeZone& zone) {
    using namespace std::chrono;
    std::string plain = folded(text);
    std::ranges::replace(plain, ',', ' ');
    // The closing mark makes a format fail unless it reads the whole text, and no more.
    plain += ";";
    for (const std::string date :
         {"%a %d %b %Y ", "%a %b %d %Y ", "%d %b %Y ", "%b %d %Y ", "%Y-%m-%d ", "%Y-%m-%dt"}) {
        for (const char* clock : {"%I:%M %p;", "%I:%M:%S %p;", "%H:%M;", "%H:%M:%S;"}) {
            std::tm read{};
            std::istringstream stream(plain);
            if (!(stream >> std::get_time(&read, (date + clock).c_str()))) continue;
            const year_month_day day = year(read.tm_year + 1900) / (read.tm_mon + 1) / read.tm_mday;
            if (!day.ok() || day.year() < year(2000)) return {};
            return zone.moments_at(local_days(day) + hours(read.tm_hour) + minutes(read.tm_min) +
                                   seconds(read.tm_sec));
        }
    }
    return {};
}

}  // namespace cudalab::grading
