#include "grading/outputs/uploads.hpp"

#include <algorithm>

#include "grading/outputs/report.hpp"
#include "grading/outputs/zip.hpp"
#include "grading/sheets/roster.hpp"

namespace cudalab::grading {
namespace {

using Origin = ReturnAddress::Platform;

/// Canvas shows an uploaded file under the name of the student's own, such as `squares.cu`.
constexpr std::string_view renaming_advice =
    "<!-- This is your feedback. To read it, rename this file to feedback.html and open it in a "
    "web browser. -->\n";

/// Decides who gets which page. No name that a student chose goes into the zip's paths.
class FeedbackPacker {
public:
    FeedbackPacker(const GradedClass& graded, const Download& download, const Gradebook* gradebook,
                   fs::path folder)
        : graded_(graded),
          download_(download),
          layout_(gradebook != nullptr ? &gradebook->layout() : nullptr),
          matches_(layout_ != nullptr ? rows_of(graded.students, *layout_)
                                      : std::vector<Match>(graded.students.size())),
          folder_(std::move(folder)) {}

    void pack_for_canvas() {
        std::map<std::string, int> holders;
        for (const Submission& each : download_.submissions) ++holders[each.address.attachment];
        std::set<std::string> done;
        for (std::size_t at = 0; at < graded_.students.size(); ++at) {
            const StudentMarks& marks = graded_.students[at];
            const ReturnAddress& address = download_.submissions.at(at).address;
            if (address.attachment.empty() ||
                (!address.is_group && address.id != marks.student.id)) {
                leave_out(marks, "Canvas takes feedback only on a file that the student uploaded");
                continue;
            }
            // Canvas gives one comment to the whole group, even if it marks the members apart.
            if (!done.insert(address.attachment).second) continue;
            const bool is_alone = marks.team.empty() && holders[address.attachment] == 1 &&
                                  !matches_[at].rows.empty();
            const char* prefix = address.platform == Origin::anonymous_canvas ? "anon" : "student";
            replace_file(
                folder_ / fmt::format("{}_{}_{}_feedback.html", prefix, file_name_for(address.id),
                                      address.attachment),
                std::string(renaming_advice) + (is_alone ? feedback_page(marks, graded_.assignment)
                                                         : shared_page(marks, graded_.assignment)));
        }
    }

    void pack_for_moodle() {
        // Only the worksheet tells a group's number from a participant's.
        if (layout_ == nullptr || layout_->participant.empty()) return;
        const bool is_for_groups =
            std::ranges::any_of(download_.submissions, [](const Submission& each) {
                return each.address.is_group && each.address.platform == Origin::moodle;
            });
        for (std::size_t at = 0; at < graded_.students.size(); ++at) {
            const StudentMarks& marks = graded_.students[at];
            const ReturnAddress& address = download_.submissions.at(at).address;
            if (matches_[at].rows.empty()) {
                leave_out(marks, "they were not matched to a row of the worksheet");
            } else if (!is_for_groups) {
                put_in_folder("Participant", matches_[at].rows.front()->id,
                              feedback_page(marks, graded_.assignment));
            } else if (!address.is_group || address.id.empty()) {
                leave_out(marks, "the download gives no number for their group");
            } else if (is_an_outsiders(address.id)) {
                leave_out(marks,
                          "their group's number is also another participant's, to whom some "
                          "releases of Moodle would give the page");
            } else {
                put_in_folder("Group", address.id, shared_page(marks, graded_.assignment));
            }
        }
    }

    std::vector<Notice> notices() const {
        std::vector<Notice> list;
        list.reserve(left_out_.size());
        for (const auto& [reason, names] : left_out_) {
            list.push_back({"", "Feedback",
                            fmt::format("The zip has no page for {}, because {}. Send theirs from "
                                        "the feedback folder.",
                                        in_a_list(names, names.size()), reason)});
        }
        return list;
    }

private:
    void leave_out(const StudentMarks& marks, const std::string& reason) {
        const auto& [name, id] = marks.student;
        left_out_[reason].push_back(name == id ? id : fmt::format("{} ({})", name, id));
    }

    /// Releases before 4.1 need the last underscore, and later ones allow it.
    void put_in_folder(const char* label, const std::string& id, const std::string& text) const {
        replace_file(folder_ / fmt::format("{}_{}_assignsubmission_file_/feedback.html", label, id),
                     text);
    }

    /// Whether a participant who is not in a group has that group's number.
    bool is_an_outsiders(const std::string& group_id) const {
        const auto row = std::ranges::find(layout_->students, group_id, &Enrolled::id);
        if (row == layout_->students.end()) return false;
        for (std::size_t at = 0; at < matches_.size(); ++at) {
            if (std::ranges::count(matches_[at].rows, &*row) != 0)
                return download_.submissions[at].address.id != group_id;
        }
        return true;
    }

    const GradedClass& graded_;
    const Download& download_;
    const Layout* layout_;
    std::vector<Match> matches_;
    fs::path folder_;
    std::map<std::string, std::vector<std::string>> left_out_;  ///< By reason.
};

}  // namespace

std::vector<Notice> write_feedback_zip(const GradedClass& graded, const Download& download,
                                       const Gradebook* gradebook, const fs::path& zip) {
    fs::remove(zip);  // An old one must not be uploaded.
    std::set<Origin> origins;
    for (const Submission& each : download.submissions) origins.insert(each.address.platform);
    origins.erase(Origin::none);
    if (origins.size() != 1) return {};

    const ScratchFolder draft;
    FeedbackPacker packer(graded, download, gradebook, draft.path());
    if (origins.contains(Origin::moodle)) {
        packer.pack_for_moodle();
    } else {
        packer.pack_for_canvas();
    }
    if (!fs::is_empty(draft.path())) write_zip(draft.path(), zip, "");
    return packer.notices();
}

}  // namespace cudalab::grading
