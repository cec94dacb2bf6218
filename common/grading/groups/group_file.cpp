#include "grading/groups/group_file.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "grading/names.hpp"
#include "grading/sheets/roster.hpp"
#include "toolchain/pattern.hpp"

namespace cudalab::grading {
namespace {

/// Which columns hold what. An index of `npos` reads as an empty cell.
struct GroupColumns {
    explicit GroupColumns(const Row& header) {
        constexpr Pattern for_member("(student|member|partner)([ _]?(id|[0-9]+|[a-z]))?");
        const auto first_of = [&](std::initializer_list<std::string_view> headings) {
            for (const std::string_view heading : headings)
                if (const auto found = header.columns_named(heading); !found.empty())
                    return found.front();
            return std::string::npos;
        };
        group = first_of({"group_name", "group", "team", "pair"});
        group_id = first_of({"canvas_group_id"});
        work_of = first_of({"work_of"});
        for (std::size_t column = 0; column < header.cells.size(); ++column)
            if (for_member.is_all_of(folded(header[column]))) members.push_back(column);
        if (members.size() > 1) return;
        name = first_of({"name"});
        for (const std::string_view heading : {"canvas_user_id", "login_id", "user_id"})
            std::ranges::copy(header.columns_named(heading), std::back_inserter(aliases));
    }

    bool are_enough() const {
        return members.size() > 1 ||
               (group != std::string::npos && members.size() + aliases.size() > 0);
    }

    std::vector<std::size_t> members;
    /// More names for the student, where a row has only one.
    std::vector<std::size_t> aliases;
    std::size_t name = std::string::npos;
    std::size_t group = std::string::npos;
    std::size_t group_id = std::string::npos;
    std::size_t work_of = std::string::npos;
};

class GroupReader {
public:
    GroupReader(const Sheet& sheet, const Row& header, const Layout* gradebook)
        : sheet_(sheet), header_(header), columns_(header) {
        if (gradebook == nullptr) return;
        for (const Enrolled& row : gradebook->students) {
            rows_by_id_.emplace(row.id, &row);
            for (const std::string& name : folder_names_for(row)) rows_by_name_.emplace(name, &row);
        }
    }

    void read(const Row& row) {
        // A list that was pasted together repeats its header.
        if (GroupColumns(row).are_enough()) return;
        for (std::size_t column = 0; column < row.cells.size(); ++column) {
            if (!header_[column].empty() || row[column].empty() || column == 0) continue;
            throw sheet_.error(row, fmt::format("{:?} is under no heading. Give each member a "
                                                "column, and put a name with a comma in quotes",
                                                tidy_name(row[column])));
        }
        std::vector<GroupMember> found = members_in(row);
        const std::string group = group_of(row, found);
        if (group.empty()) return;
        for (GroupMember& member : found) {
            member.group = group;
            add(member, row);
        }
    }

    std::vector<GroupMember> members;

private:
    std::vector<GroupMember> members_in(const Row& row) const {
        std::vector<std::string> typed;
        for (const auto& columns : {columns_.members, columns_.aliases}) {
            for (const std::size_t column : columns)
                if (!row[column].empty()) typed.push_back(without_decimals(tidy_name(row[column])));
        }
        if (typed.empty()) return {};
        if (columns_.members.size() <= 1)
            return {
                member_for({.id = typed[0], .name = row[columns_.name], .aliases = typed}, row)};
        std::vector<GroupMember> found;
        found.reserve(typed.size());
        for (const std::string& id : typed) found.push_back(member_for({.id = id}, row));
        return found;
    }

    GroupMember member_for(const Enrolled& typed, const Row& row) const {
        GroupMember member{.work_of = without_decimals(row[columns_.work_of]), .line = row.line};
        const auto [first, last] = rows_by_id_.contains(typed.id)
                                       ? rows_by_id_.equal_range(typed.id)
                                       : rows_by_name_.equal_range(folded(typed.id));
        if (std::distance(first, last) > 1) {
            throw sheet_.error(
                row, fmt::format("several students in the gradebook are {:?}, so give the id",
                                 typed.id));
        }
        if (first != last) member.row = first->second;
        const Enrolled& best =
            member.row != nullptr && !member.row->id.empty() ? *member.row : typed;
        if (!typed.name.empty() && !best.name.empty() && !names_agree(typed.name, best.name)) {
            throw sheet_.error(row,
                               fmt::format("the gradebook says that {} is {}, not {}", typed.id,
                                           tidy_name(best.name), tidy_name(typed.name)));
        }
        member.student = {tidy_name(best.name.empty() ? best.id : best.name), tidy_name(best.id)};
        member.known_as = folder_names_for(typed);
        member.known_as.merge(folder_names_for(best));
        member.known_as.erase("");
        return member;
    }

    /// As it was first spelt. Partners on one row need no name, and are called by their ids.
    std::string group_of(const Row& row, const std::vector<GroupMember>& found) {
        std::string name = tidy_name(row[columns_.group]);
        if (name.empty() && found.size() > 1) {
            std::set<std::string> ids;
            for (const GroupMember& member : found) ids.insert(member.student.id);
            name = fmt::to_string(fmt::join(ids, " + "));
        }
        if (name.empty()) return "";
        const std::string id = without_decimals(row[columns_.group_id]);
        auto& [spelling, first_id] = groups_.try_emplace(folded(name), name, id).first->second;
        if (first_id.empty()) first_id = id;
        if (!id.empty() && id != first_id) {
            throw sheet_.error(
                row, fmt::format("two groups are called {:?}. Give one another name", name));
        }
        return spelling;
    }

    void add(const GroupMember& member, const Row& row) {
        const auto [place, is_new] = places_.try_emplace(folded(member.student.id), members.size());
        if (is_new) return members.push_back(member);
        const GroupMember& earlier = members[place->second];
        if (earlier.group == member.group && earlier.work_of == member.work_of) return;
        throw sheet_.error(row, fmt::format("line {} already puts {} in the group {:?}",
                                            earlier.line, member.student.id, earlier.group));
    }

    const Sheet& sheet_;
    const Row& header_;
    GroupColumns columns_;
    std::multimap<std::string, const Enrolled*> rows_by_id_;
    std::multimap<std::string, const Enrolled*> rows_by_name_;
    std::map<std::string, std::pair<std::string, std::string>> groups_;  ///< Spelling and id.
    std::map<std::string, std::size_t> places_;                          ///< In `members`.
};

}  // namespace

std::vector<GroupMember> read_group_members(const Sheet& sheet, const Layout* gradebook) {
    const std::vector<Row>& rows = sheet.rows();
    const auto header =
        std::ranges::find_if(rows, [](const Row& row) { return GroupColumns(row).are_enough(); });
    if (header == rows.end()) {
        throw UsageError(fmt::format(
            "{} needs the headings \"group\" and \"student\", or \"student\" and \"partner\". "
            "Canvas's export of a group set also serves.",
            sheet.name()));
    }
    GroupReader reader(sheet, *header, gradebook);
    for (const Row& row : std::ranges::subrange(header + 1, rows.end())) reader.read(row);
    if (reader.members.empty()) throw sheet.error(*header, "no row puts a student in a group");
    return reader.members;
}

}  // namespace cudalab::grading
