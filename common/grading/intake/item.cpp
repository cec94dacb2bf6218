#include "grading/intake/item.hpp"

#include <fmt/format.h>
#include <sys/stat.h>
#include <zip.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <utility>

#include "grading/intake/file_names.hpp"
#include "grading/intake/tar.hpp"
#include "grading/names.hpp"

namespace cudalab::grading {
namespace {

/// A path with forward slashes, and without the steps that stay in place.
std::string plain_path(std::string path) {
    std::ranges::replace(path, '\\', '/');
    std::string plain;
    for (const char c : path) {
        if (c == '/' && (plain == "." || plain.ends_with("/."))) {
            plain.pop_back();
        } else if (c != '/' || !plain.ends_with('/')) {
            plain += c;
        }
    }
    return plain;
}

bool starts_outside(std::string_view path) {
    return path.starts_with('/') || path.starts_with("../") || path == ".." ||
           (path.size() > 2 && path.substr(1, 2) == ":/");
}

bool leads_outside(std::string_view path) {
    return starts_outside(path) || path.ends_with("/..") || path.find("/../") != path.npos;
}

ArchiveEntry entry_of(zip_t* zip, zip_uint64_t index) {
    zip_stat_t stat;
    zip_uint8_t system = 0;
    zip_uint32_t attributes = 0;
    if (zip_stat_index(zip, index, 0, &stat) != 0 ||
        zip_file_get_external_attributes(zip, index, 0, &system, &attributes) != 0) {
        throw Refused(fmt::format("its index is damaged ({})", zip_strerror(zip)));
    }
    return {stat.name, index, stat.size, S_ISLNK(attributes >> 16)};
}

Item::Kind kind_of(const fs::file_status& status) {
    switch (status.type()) {
        case fs::file_type::regular: return Item::Kind::file;
        case fs::file_type::directory: return Item::Kind::folder;
        case fs::file_type::symlink: return Item::Kind::link;
        default: return Item::Kind::other;
    }
}

}  // namespace

struct Item::Archive {
    std::string bytes;  ///< Those of a zip that was inside another.
    std::unique_ptr<zip_t, void (*)(zip_t*)> zip{nullptr, zip_discard};
    std::optional<Tar> tar;             ///< In place of the zip.
    std::vector<ArchiveEntry> entries;  ///< In order of path, so that each folder's are together.
};

void Allowance::spend(std::size_t more_files, std::uint64_t more_bytes) {
    if (more_files > most_files - files)
        throw Refused(fmt::format("it passes the limit of {} files", most_files));
    if (more_bytes > most_bytes - bytes)
        throw Refused(fmt::format("unpacked, it passes the limit of {} MiB", most_bytes >> 20));
    files += more_files;
    bytes += more_bytes;
}

Item::Item(const fs::path& download)
    : kind_(kind_of(fs::status(download))),
      name_(tidy_name(fs::weakly_canonical(download).filename().string())),
      on_disk_(download) {}

bool Item::is_archive() const {
    return kind_ == Kind::file && (folded(name_).ends_with(".zip") || is_tar(name_));
}

Item Item::child(const std::string& name, Kind kind) const {
    Item item;
    item.kind_ = kind;
    item.name_ = tidy_name(name);
    // Names that are not UTF-8 may differ only in the bytes that were lost.
    if (item.name_.find("\uFFFD") != std::string::npos)
        item.name_.insert(item.name_.find("\uFFFD"), "~" + fingerprint(name).substr(12));
    item.path_ = path_.empty() ? item.name_ : path_ + "/" + item.name_;
    item.archive_ = archive_;
    return item;
}

std::vector<Item> Item::children() const {
    std::vector<Item> items = in_zip() ? children_in_zip() : children_on_disk();
    std::ranges::stable_sort(items, {}, &Item::name_);
    return items;
}

std::vector<Item> Item::children_on_disk() const try {
    std::vector<Item> items;
    for (const fs::directory_entry& entry : fs::directory_iterator(on_disk_)) {
        Item& item = items.emplace_back(
            child(entry.path().filename().string(), kind_of(entry.symlink_status())));
        item.on_disk_ = entry.path();
        if (item.kind_ == Kind::file) item.size_ = entry.file_size();
    }
    return items;
} catch (const fs::filesystem_error& error) {
    throw Refused(fmt::format("it cannot be read ({})", error.code().message()));
}

std::vector<Item> Item::children_in_zip() const {
    const std::vector<ArchiveEntry>& entries = archive_->entries;
    std::vector<Item> items;
    for (std::size_t first = first_, last = first_; first < last_; first = last) {
        const ArchiveEntry& entry = entries[last++];
        const std::string rest = entry.path.substr(prefix_);
        if (rest.empty()) continue;
        const std::size_t slash = starts_outside(rest) ? rest.npos : rest.find('/');
        const Kind kind = starts_outside(rest) ? Kind::other
                          : slash != rest.npos ? Kind::folder
                          : entry.is_link      ? Kind::link
                                               : Kind::file;
        Item& item = items.emplace_back(child(rest.substr(0, slash), kind));
        if (kind == Kind::folder) {
            item.prefix_ = prefix_ + slash + 1;
            const std::string_view folder = std::string_view(entry.path).substr(0, item.prefix_);
            while (last < last_ && entries[last].path.starts_with(folder)) ++last;
        }
        item.size_ = entry.size;
        item.first_ = first;
        item.last_ = last;
    }
    return items;
}

std::string Item::read(std::uint64_t limit) const {
    if (size_ > limit)
        throw Refused(fmt::format("it is larger than {} MiB, which is the limit", limit >> 20));
    if (in_zip() && archive_->tar) return archive_->tar->read(archive_->entries[first_]);
    // One byte more than promised shows up a false size, and reaches the checksum.
    std::string bytes(size_ + 1, '\0');
    std::int64_t length = 0;
    if (in_zip()) {
        zip_t* zip = archive_->zip.get();
        const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(
            zip_fopen_index(zip, archive_->entries[first_].index, 0), zip_fclose);
        if (!file) throw Refused(fmt::format("it cannot be unpacked ({})", zip_strerror(zip)));
        length = zip_fread(file.get(), bytes.data(), bytes.size());
        if (zip_fread(file.get(), &bytes.back(), 1) != 0) length = -1;
    } else {
        std::ifstream file(on_disk_, std::ios::binary);
        if (!file) throw Refused(fmt::format("it cannot be read ({})", std::strerror(errno)));
        length = file.read(bytes.data(), std::ssize(bytes)).gcount();
    }
    bytes.pop_back();
    if (length != std::ssize(bytes)) throw Refused("it is damaged, or not the size that it claims");
    return bytes;
}

Item Item::opened_tar(Allowance& allowance) const {
    const auto archive = std::make_shared<Archive>();
    const std::string bytes = in_zip() ? read(limits::zip_bytes) : "";
    archive->entries =
        archive->tar.emplace(on_disk_, in_zip() ? &bytes : nullptr, allowance).entries();
    return as_folder(archive);
}

Item Item::opened_within(Allowance& allowance) const {
    const bool is_charged_as_read = is_tar(name_);
    Item folder = is_charged_as_read ? opened_tar(allowance) : opened(limits::files);
    Allowance unused;
    folder.vet(is_charged_as_read ? unused : allowance);
    return folder;
}

Item Item::opened(std::size_t most_files) const {
    if (is_tar(name_)) {
        Allowance for_class{most_files, limits::bytes_in_download};
        return opened_tar(for_class);
    }
    const auto archive = std::make_shared<Archive>();
    if (in_zip()) archive->bytes = read(limits::zip_bytes);
    zip_error_t error;
    zip_error_init(&error);
    zip_source_t* source =
        in_zip() ? zip_source_buffer_create(archive->bytes.data(), archive->bytes.size(), 0, &error)
                 : zip_source_file_create(on_disk_.c_str(), 0, ZIP_LENGTH_TO_END, &error);
    if (source != nullptr) archive->zip.reset(zip_open_from_source(source, ZIP_RDONLY, &error));
    const std::string reason = zip_error_strerror(&error);
    zip_error_fini(&error);
    if (!archive->zip) {
        zip_source_free(source);
        throw Refused(fmt::format("it cannot be opened as a zip ({})", reason));
    }
    const zip_int64_t count = zip_get_num_entries(archive->zip.get(), 0);
    if (std::cmp_greater(count, most_files))
        throw Refused(fmt::format("it passes the limit of {} files", most_files));
    for (zip_int64_t index = 0; index < count; ++index)
        archive->entries.push_back(entry_of(archive->zip.get(), index));
    return as_folder(archive);
}

Item Item::as_folder(const std::shared_ptr<Archive>& archive) const {
    for (ArchiveEntry& entry : archive->entries) entry.path = plain_path(entry.path);
    std::ranges::stable_sort(archive->entries, {}, &ArchiveEntry::path);
    Item folder = *this;
    folder.kind_ = Kind::folder;
    folder.archive_ = archive;
    folder.first_ = folder.prefix_ = 0;
    folder.last_ = archive->entries.size();
    return folder;
}

void Item::vet(Allowance& allowance) const {
    Allowance left = allowance;
    for (std::size_t i = first_; i < last_; ++i) {
        const ArchiveEntry& entry = archive_->entries[i];
        const auto shown = [&] { return tidy_name(entry.path.substr(0, 200)); };
        if (leads_outside(entry.path))
            throw Refused(fmt::format("the path {} leads out of its archive", shown()));
        if (entry.is_link) throw Refused(fmt::format("{} is a link", shown()));
        left.spend(1, entry.size);
    }
    allowance = left;
}

}  // namespace cudalab::grading
