#include "grading/groups/groups.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "grading/groups/group_file.hpp"
#include "grading/groups/partners.hpp"
#include "grading/names.hpp"
#include "grading/sheets/moodle_status.hpp"
#include "grading/sheets/roster.hpp"

namespace cudalab::grading {
namespace {

using Members = std::vector<const GroupMember*>;

/// What is left of a name in a file's name, where Canvas makes `team1` of "Team #1".
std::string squeezed(const std::string& name) {
    std::string key = folded(name);
    std::erase_if(key, [](unsigned char c) { return c < 0x80 && std::isalnum(c) == 0; });
    return key;
}

bool is_plain(const Submission& submission) {
    return submission.address.platform == ReturnAddress::Platform::none;
}

bool is_absent(const HandedIn& answer) {
    return answer.file.empty() && answer.problem.empty();
}

/// Says which member of which group each submission comes from.
class Attribution {
public:
    Attribution(const Sheet& sheet, const std::vector<GroupMember>& members) : sheet_(sheet) {
        for (const GroupMember& member : members) {
            groups[member.group].push_back(&member);
            by_id_[member.student.id] = &member;
            for (const std::string& name : member.known_as) by_name_[name].push_back(&member);
            // Someone who was typed by name can be told in a platform's download by that alone.
            if (!is_digits(member.student.id))
                by_squeezed_name_[squeezed(member.student.id)].push_back(&member);
        }
    }

    /// Makes each group's submission that of one of its members.
    void rename(Download& download, const Layout* gradebook) {
        const std::vector<Match> matches =
            gradebook != nullptr ? rows_of(download.submissions, *gradebook) : std::vector<Match>();
        std::multimap<std::string, std::string> new_ids;
        for (std::size_t at = 0; at < download.submissions.size(); ++at) {
            if (gradebook != nullptr && matches[at].is_team) continue;  // Moodle's own.
            Submission& submission = download.submissions[at];
            const std::string old_id = submission.student.id;
            if (gradebook != nullptr) refuse_clash(submission, *gradebook);
            attribute(submission);
            new_ids.emplace(old_id, submission.student.id);
        }
        readdress(download.notices, new_ids);
        std::set<std::string> ids;
        for (const Submission& submission : download.submissions) {
            if (ids.insert(submission.student.id).second) continue;
            throw UsageError(fmt::format("by {}, two submissions are those of {}. Remove one.",
                                         sheet_.name(), submission.student.id));
        }
    }

    /// What a member is called in the download, if they have a submission.
    std::string id_of(const GroupMember& member) const {
        return submitters_.contains(&member) ? submitters_.at(&member) : member.student.id;
    }

    std::map<std::string, Members> groups;

private:
    /// A folder's name may fit both a group and a student who is in none.
    void refuse_clash(const Submission& submission, const Layout& gradebook) {
        if (!is_plain(submission) || member_named_by(submission) != nullptr) return;
        const std::string group = group_named_by(submission, nullptr);
        if (group.empty()) return;
        for (const Enrolled& row : gradebook.students) {
            if (!folder_names_for(row).contains(folded(submission.student.id))) continue;
            throw sheet_.error({groups[group].front()->line},
                               fmt::format("{:?} in the download may be this group or the student "
                                           "{}. Rename the group, and its folder if it has one",
                                           submission.student.id, tidy_name(row.name)));
        }
    }

    void attribute(Submission& submission) {
        const GroupMember* member = member_named_by(submission);
        const std::string group = group_named_by(submission, member);
        const auto [name, id] = submission.student;
        if (member == nullptr && group.empty()) return;
        if (member != nullptr && !group.empty() && member->group != group) {
            throw sheet_.error({member->line},
                               fmt::format("this puts {} in {:?}, but their work in the download "
                                           "is named for {:?}. Are the groups out of date?",
                                           id, member->group, group));
        }
        if (member == nullptr) member = groups[group].front();
        if (group.empty() && !is_plain(submission) && member->student.name != member->student.id &&
            !names_agree(name, member->student.name)) {
            throw sheet_.error({member->line},
                               fmt::format("{} is {} of {:?}, but their work in the download is "
                                           "named {:?}. Are the groups out of date?",
                                           id, member->student.name, member->group, name));
        }
        if (!group.empty()) submission.student = member->student;
        submission.address.is_group = !group.empty();
        submission.team = member->group;
        if (submitters_.try_emplace(member, submission.student.id).second) return;
        throw sheet_.error({member->line},
                           fmt::format("the download has two submissions that fit {} or the group "
                                       "{:?}, one of which is {:?}. Remove one, or give an id",
                                       member->student.id, member->group, name));
    }

    const GroupMember* member_named_by(const Submission& submission) {
        const auto& [name, id] = submission.student;
        // The number of a Moodle group may be some participant's too.
        if (submission.address.platform == ReturnAddress::Platform::moodle &&
            !group_named_by(submission, nullptr).empty())
            return nullptr;
        if (by_id_.contains(id)) return by_id_[id];
        const Members& fits =
            is_plain(submission) ? by_name_[folded(id)] : by_squeezed_name_[squeezed(name)];
        if (fits.size() <= 1) return fits.empty() ? nullptr : fits.front();
        throw sheet_.error({fits[1]->line},
                           fmt::format("{:?} in the download fits both this student and that of "
                                       "line {}. Name the folder for an id",
                                       name, fits[0]->line));
    }

    /// @param member Whose group is taken, if several have much the same name. May be null.
    std::string group_named_by(const Submission& submission, const GroupMember* member) const {
        const std::string& name = submission.student.name;
        const std::string key = squeezed(name);
        if (member != nullptr && squeezed(member->group) == key) return member->group;
        std::vector<std::string> fits;
        for (const auto& [group, members] : groups) {
            if (folded(group) == folded(name)) return group;
            if (!key.empty() && squeezed(group) == key) fits.push_back(group);
        }
        if (fits.size() <= 1) return fits.empty() ? "" : fits.front();
        throw UsageError(fmt::format("{:?} in the download fits several groups of {}: {}.", name,
                                     sheet_.name(), in_a_list(fits)));
    }

    const Sheet& sheet_;
    std::map<std::string, const GroupMember*> by_id_;
    std::map<std::string, Members> by_name_;
    std::map<std::string, Members> by_squeezed_name_;
    std::map<const GroupMember*, std::string> submitters_;
};

/// Gives one group's work to those of its members who need it.
class Sharing {
public:
    Sharing(const Sheet& sheet, const Assignment& assignment, const Attribution& attribution,
            const Members& members, Download& download)
        : sheet_(sheet), assignment_(assignment), members_(members), download_(download) {
        for (const GroupMember* member : members) {
            if (const Submission* own = find(attribution.id_of(*member))) own_[member] = *own;
        }
        for (const GroupMember* member : members)
            if (own_.contains(member) && source_for(*member) == member) versions_.push_back(member);
        // If partners handed in the same work, it was there as soon as the first did.
        std::ranges::stable_sort(versions_, {}, [&](const GroupMember* member) {
            return std::pair(own_[member].flagged_late, own_[member].time);
        });
    }

    void share() {
        if (own_.empty()) {
            download_.notices.push_back(
                {"", "Groups",
                 fmt::format("No work was found for {} (line {}), or for any of its members.",
                             members_.front()->group, members_.front()->line)});
            for (const GroupMember* member : members_) {
                download_.absent_groups.emplace(folded(member->group), member->student);
                for (const std::string& name : member->known_as)
                    download_.absent_members.emplace(name, member->student);
            }
            return;
        }
        // Whoever borrows work gets its lender's notices, which must not yet be about the group.
        std::map<std::string, bool> has_own_work;
        for (const GroupMember* member : members_) {
            const GroupMember* source = source_for(*member);
            if (source == nullptr && versions_.empty())
                throw sheet_.error({member->line}, "this student needs a work_of too");
            if (source != nullptr && source_for(*source) != source) {
                throw sheet_.error({member->line},
                                   fmt::format("work_of names {}, whose own work_of sets that work "
                                               "aside. Name the member whose work counts",
                                               source->student.id));
            }
            Submission& submission =
                source == member ? *find(own_[member].student.id)
                                 : lend(source == nullptr ? *versions_.front() : *source, *member);
            submission.has_any_partners_work = source == nullptr;
            if (member->work_of.empty()) has_own_work[submission.student.id] = source == member;
        }
        for (const auto& [id, is_own] : has_own_work) note_differences(*find(id), is_own);
    }

private:
    Submission* find(const std::string& id) {
        const auto found = std::ranges::find(
            download_.submissions, id, [](const Submission& each) { return each.student.id; });
        return found == download_.submissions.end() ? nullptr : &*found;
    }

    /// Whose work a member is graded on; null if nothing says so.
    const GroupMember* source_for(const GroupMember& member) const {
        if (member.work_of.empty()) return own_.contains(&member) ? &member : nullptr;
        Members fits;
        for (const auto& [partner, work] : own_)
            if (partner->known_as.contains(folded(member.work_of))) fits.push_back(partner);
        if (fits.size() == 1) return fits.front();
        throw sheet_.error({member.line},
                           fmt::format("work_of must name one member of {:?} who handed work in, "
                                       "which {:?} does not",
                                       member.group, tidy_name(member.work_of)));
    }

    Submission& lend(const GroupMember& source, const GroupMember& member) {
        Submission copy = own_[&source];
        const std::string lender = copy.student.id;
        const bool had_own = own_.contains(&member);
        copy.student = had_own ? own_[&member].student : member.student;
        if (had_own) copy.address = own_[&member].address;
        const std::string id = copy.student.id;
        std::erase_if(download_.notices, [&](const Notice& each) { return each.student_id == id; });
        readdress(download_.notices, {{lender, lender}, {lender, id}});
        if (member.row != nullptr &&
            (!moodle_status(member.row->status).extension.empty() ||
             member.row->due != (source.row != nullptr ? source.row->due : ""))) {
            download_.notices.push_back(
                {id, "Groups",
                 fmt::format("Moodle gives this student a due date of their own, but the work is "
                             "as late as it is for {}. To change that, give days_late.",
                             lender)});
        }
        return had_own ? *find(id) = copy : download_.submissions.emplace_back(copy);
    }

    void note_differences(Submission& submission, bool is_own) {
        for (const Task& task : assignment_.tasks) {
            const Exercise& exercise = task.exercise;
            const auto agrees = [&](const GroupMember* partner) {
                return hold_same_work(own_[versions_.front()], own_[partner], exercise);
            };
            if (std::ranges::all_of(versions_, agrees)) continue;
            if (is_own && !is_absent(submission.answer_to(exercise))) {
                download_.notices.push_back(
                    {submission.student.id, exercise.name,
                     "A partner handed in something else. So only this student's own files "
                     "count. To grade one for the whole group, give work_of in the groups file."});
            } else {
                submission.answers[exercise.name] = {.problem = partners_differ};
            }
        }
    }

    const Sheet& sheet_;
    const Assignment& assignment_;
    const Members& members_;
    Download& download_;
    std::map<const GroupMember*, Submission> own_;  ///< As they were handed in.
    Members versions_;                              ///< Those who are graded on their own work.
};

}  // namespace

void settle_authors(Download& download, const Assignment& assignment, const fs::path& groups,
                    const Gradebook* gradebook) {
    if (groups.empty()) {
        if (gradebook != nullptr) gradebook->check_and_add_times(download, assignment);
        return;
    }
    const Sheet sheet(groups);
    const Layout* layout = gradebook != nullptr ? &gradebook->layout() : nullptr;
    const std::vector<GroupMember> members = read_group_members(sheet, layout);
    Attribution attribution(sheet, members);
    attribution.rename(download, layout);
    // Only the row of whoever handed the work in says when that was.
    if (gradebook != nullptr) gradebook->check_and_add_times(download, assignment);
    if (std::ranges::all_of(download.submissions,
                            [](const auto& each) { return each.team.empty(); })) {
        throw UsageError(fmt::format(
            "{} names none of the download's students or groups, such as {:?}.{}", sheet.name(),
            download.submissions.front().student.name,
            gradebook == nullptr ? " To name Canvas's or Moodle's by login, use --gradebook."
                                 : ""));
    }
    for (const auto& [name, partners] : attribution.groups)
        Sharing(sheet, assignment, attribution, partners, download).share();
    std::ranges::stable_sort(download.submissions, {}, [](const Submission& submission) {
        return folded(submission.student.name);
    });
}

}  // namespace cudalab::grading
