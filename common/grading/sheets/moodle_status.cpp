#include "grading/sheets/moodle_status.hpp"

#include <algorithm>
#include <array>
#include <sstream>

#include "grading/names.hpp"

namespace cudalab::grading {
namespace {

/// "1 day 2 hours late", or nothing if it is not of that form.
std::optional<std::chrono::seconds> duration_in(const std::string& text) {
    using namespace std::chrono;
    static const std::map<std::string, seconds> units{{"sec", seconds(1)},
                                                      {"min", minutes(1)},
                                                      {"hour", hours(1)},
                                                      {"day", days(1)},
                                                      {"year", days(365)}};
    std::optional<seconds> total;
    std::istringstream words(text);
    std::string unit;
    for (int count = 0; words >> count >> unit;) {
        const auto found = std::ranges::find_if(
            units, [&](const auto& each) { return unit.starts_with(each.first); });
        if (found == units.end()) return std::nullopt;
        total = total.value_or(seconds()) + count * found->second;
    }
    return total;
}

}  // namespace

MoodleStatus moodle_status(const std::string& cell) {
    constexpr std::string_view joint = " - ";
    constexpr std::string_view extension = "extension granted until";
    const std::string text = folded(cell) + " - ";
    MoodleStatus status;
    for (std::size_t begin = 0, end = 0; (end = text.find(joint, begin)) != std::string::npos;
         begin = end + joint.size()) {
        const std::string part = trimmed(text.substr(begin, end - begin));
        if (part.starts_with(extension)) {
            const std::size_t date = part.find_first_not_of(": ", extension.size());
            status.extension = part.substr(std::min(date, part.size()));
        } else if ((" " + part + " ").find(" late ") != std::string::npos) {
            status.is_late = true;
            status.late_by = duration_in(part);
        }
    }
    status.shows_due_date =
        status.is_late || !status.extension.empty() || text.find("overdue") != std::string::npos;
    return status;
}

bool says_no(const std::string& cell) {
    constexpr std::array words{"no",     "nein", "non",    "nee",    "não",   "nej", "nei", "ei",
                               "nie",    "ne",   "nem",    "nu",     "hayır", "нет", "ні",  "όχι",
                               "いいえ", "否",   "아니오", "아니요", "لا",    "לא"};
    const std::string text = folded(cell);
    return std::ranges::any_of(words, [&](const char* word) { return text == folded(word); });
}

bool says_draft(const std::string& cell) {
    const std::string text = folded(cell);
    // From Moodle's language packs.
    constexpr std::array beginnings{"draft (",     "reopened",   "entwurf (",
                                    "brouillon (", "borrador (", "kladwerk (",
                                    "下書き (",    "草稿(",      "مسودة ("};
    return std::ranges::any_of(beginnings,
                               [&](const char* each) { return text.starts_with(each); });
}

}  // namespace cudalab::grading
