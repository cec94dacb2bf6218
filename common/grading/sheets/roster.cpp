#include "grading/sheets/roster.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "grading/names.hpp"

namespace cudalab::grading {
namespace {

using Rows = std::vector<const Enrolled*>;

/// What is left of a group's name once Moodle has escaped it for HTML and made a file name of it.
std::string team_key(const std::string& name) {
    std::string key = name;
    for (const std::string_view entity : {"amp;", "quot;", "lt;", "gt;"})
        for (std::size_t at = 0; (at = key.find(entity, at)) != std::string::npos;)
            key.erase(at, entity.size());
    std::ranges::replace(key, '_', ' ');
    std::erase_if(key, [](char c) {
        return std::string_view("&<>\"`|':\\/").find(c) != std::string_view::npos;
    });
    return folded(key);
}

class Roster {
public:
    explicit Roster(const Layout& layout) : layout_(layout) {
        for (const Enrolled& row : layout.students) {
            by_id_[row.id].push_back(&row);
            for (const std::string& name : folder_names_for(row)) by_folder_[name].push_back(&row);
            for (const std::string& team : row.teams) {
                by_team_[team_key(team)].push_back(&row);
                spellings_[team_key(team)].insert(team);
            }
        }
    }

    Match find(const Author& author) {
        const auto& [name, id] = author.student;
        // Moodle numbers a team's folder by its group id, which the worksheet does not give.
        if (const std::string team = team_key(name);
            !author.is_team_member && by_team_.contains(team)) {
            if (spellings_[team].size() > 1)
                return {.problem = "fits more than one group of the sheet"};
            const auto is_outsider = [&](const Enrolled* row) {
                return std::ranges::count(by_team_[team], row) == 0;
            };
            if (name == id && std::ranges::any_of(by_folder_[folded(id)], is_outsider))
                return {.problem = "fits both a student and a group of the sheet"};
            return {by_team_[team], true};
        }
        // Only a platform's download gives both a name and an id.
        const Rows& rows = name != id ? by_id_[id] : by_folder_[folded(id)];
        if (rows.empty()) return {.problem = "is not in the sheet"};
        if (rows.size() > 1) return {.problem = "fits more than one row of the sheet"};
        if (name == id || author.is_team_member || may_be_called(*rows[0], name)) return {rows};
        return {.problem = fmt::format("has a different name in the sheet, where id {} is {}", id,
                                       tidy_name(rows[0]->name))};
    }

private:
    bool may_be_called(const Enrolled& row, const std::string& name) const {
        // With anonymous marking, every folder is named "Participant".
        if (!layout_.participant.empty() && names_agree(name, layout_.participant)) return true;
        return row.name.empty() ? row.teams.empty() : names_agree(name, row.name);
    }

    const Layout& layout_;
    std::map<std::string, Rows> by_id_;
    std::map<std::string, Rows> by_folder_;
    std::map<std::string, Rows> by_team_;
    std::map<std::string, std::set<std::string>> spellings_;
};

}  // namespace

std::set<std::string> folder_names_for(const Enrolled& student) {
    std::set<std::string> names{folded(student.id), folded(student.name)};
    if (const std::size_t comma = student.name.find(','); comma != std::string::npos) {
        const std::string last = student.name.substr(0, comma);
        const std::string first = student.name.substr(comma + 1);
        names.insert({folded(first + " " + last), folded(last + " " + first)});
    }
    for (const std::string& alias : student.aliases) {
        names.insert(folded(alias));
        names.insert(folded(alias.substr(0, alias.find('@'))));
    }
    return names;
}

std::vector<Match> match(const std::vector<Author>& authors, const Layout& layout) {
    Roster roster(layout);
    std::vector<Match> matches;
    std::map<const Enrolled*, int> claims;
    for (const Author& author : authors) {
        for (const Enrolled* row : matches.emplace_back(roster.find(author)).rows) ++claims[row];
    }
    for (Match& found : matches) {
        if (std::ranges::any_of(found.rows, [&](const Enrolled* row) { return claims[row] > 1; }))
            found = {.problem = "fits the same row as another submission"};
    }
    return matches;
}

void readdress(std::vector<Notice>& notices,
               const std::multimap<std::string, std::string>& new_ids) {
    for (const Notice& notice : std::exchange(notices, {})) {
        const auto [first, last] = new_ids.equal_range(notice.student_id);
        if (first == last) notices.push_back(notice);
        for (auto id = first; id != last; ++id)
            notices.push_back({id->second, notice.subject, notice.message});
    }
}

}  // namespace cudalab::grading
