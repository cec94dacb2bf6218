#include "grading/intake/walk.hpp"

#include <fmt/format.h>

#include "grading/intake/file_names.hpp"

namespace cudalab::grading {
namespace {

using Kind = Item::Kind;

class Walk {
public:
    explicit Walk(const std::vector<Piece>& pieces) {
        for (const Piece& piece : pieces) {
            all_or_nothing(piece.item, [&] {
                if (piece.item.in_zip()) piece.item.vet(allowance_);
                visit(piece, 0, 0);
            });
        }
    }

    Contents found;

private:
    template <typename Action>
    void all_or_nothing(const Item& item, Action action) {
        const std::ptrdiff_t before = std::ssize(found.files);
        try {
            action();
        } catch (const Refused& refusal) {
            found.files.erase(found.files.begin() + before, found.files.end());
            found.unopened.push_back({item, item.name()});
            found.problems.push_back(
                fmt::format("{} was refused: {}.", item.path(), refusal.what()));
        }
    }

    void visit(const Piece& piece, int folders, int zips) {
        const Item& item = piece.item;
        if (is_litter(piece.name)) return note_copies_in(item);
        if (item.kind() == Kind::folder) {
            visit_folder(item, folders + 1, zips);
        } else if (item.kind() != Kind::file) {
            found.problems.push_back(item.path() + (item.kind() == Kind::link
                                                        ? " is a link, and links are not followed."
                                                        : " is not an ordinary file."));
        } else if (item.is_archive()) {
            all_or_nothing(item, [&] { visit_zip(item, folders, zips + 1); });
        } else if (is_other_archive(piece.name)) {
            found.unopened.push_back(piece);
            found.problems.push_back(item.path() +
                                     " was not opened: only zip and tar archives are read.");
        } else {
            found.files.push_back(piece);
        }
    }

    /// Such a folder can be huge, so this looks only where copies of answers are kept.
    void note_copies_in(const Item& folder) try {
        if (folder.kind() != Kind::folder) return;
        for (const Item& child : folder.children()) {
            // The backup of an exercise that is a folder is a folder too.
            if ((folder.name() == "backups" && child.name() != "backups") ||
                (child.name() == "backups" && folder.name() == ".cudalab"))
                note_copies_in(child);
            if (child.kind() != Kind::file || !is_source(child.name()) || is_litter(child.name()))
                continue;
            if (!child.in_zip()) allowance_.spend(1, 0);
            found.tools_copies.push_back({child, child.name()});
        }
    } catch (const Refused&) {
        found.unopened.push_back({folder, folder.name()});
    }

    void visit_folder(const Item& folder, int folders, int zips) {
        if (folders > limits::folder_depth)
            throw Refused(fmt::format("its folders go more than {} deep", limits::folder_depth));
        const std::vector<Item> children = folder.children();
        if (!folder.in_zip()) allowance_.spend(children.size(), 0);
        for (const Item& child : children) visit({child, child.name()}, folders, zips);
    }

    void visit_zip(const Item& zip, int folders, int zips) {
        if (zips > limits::zip_depth)
            throw Refused(fmt::format("archives go more than {} deep", limits::zip_depth));
        if (zip.size() > limits::zip_bytes) {
            throw Refused(fmt::format("it is larger than {} MiB, which is the limit for an archive",
                                      limits::zip_bytes >> 20));
        }
        visit_folder(zip.opened_within(allowance_), folders + 1, zips);
    }

    Allowance allowance_;
};

}  // namespace

Contents contents_of(const std::vector<Piece>& pieces) {
    return Walk(pieces).found;
}

}  // namespace cudalab::grading
