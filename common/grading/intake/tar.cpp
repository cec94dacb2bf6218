#include "grading/intake/tar.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>
#include <unistd.h>

#include <climits>
#include <cstring>

#include "grading/names.hpp"

namespace cudalab::grading {
namespace {

[[noreturn]] void refuse_for_system_error() {
    throw Refused(fmt::format("it cannot be unpacked here ({})", std::strerror(errno)));
}

constexpr std::size_t tar_chunk = 64 << 10;

[[noreturn]] void refuse_as_damaged(archive* tar) {
    const char* reason = archive_error_string(tar);
    throw Refused(fmt::format("it cannot be opened as a tar archive ({})",
                              tidy_name(reason != nullptr ? reason : "damaged")));
}

ArchiveEntry entry_from(archive_entry* header, std::uint64_t place) {
    const char* name = archive_entry_pathname(header);
    if (name == nullptr) name = archive_entry_pathname_utf8(header);
    if (name == nullptr || std::strlen(name) > PATH_MAX)
        throw Refused("a name in it is too long, or cannot be read");
    const auto type = archive_entry_filetype(header);
    std::string path = name;
    if (type == AE_IFDIR && !path.ends_with('/')) path += '/';
    return {path, place, static_cast<std::uint64_t>(archive_entry_size(header)),
            type == AE_IFLNK || archive_entry_hardlink(header) != nullptr};
}

/// Returns how many bytes it copied.
std::uint64_t copy_contents(archive* tar, std::FILE* destination, std::string& chunk) {
    std::uint64_t copied = 0;
    while (const la_ssize_t length = archive_read_data(tar, chunk.data(), chunk.size())) {
        if (length < 0) refuse_as_damaged(tar);
        if (std::fwrite(chunk.data(), length, 1, destination) != 1) refuse_for_system_error();
        copied += length;
    }
    return copied;
}

}  // namespace

Tar::Tar(const fs::path& file, const std::string* bytes, Allowance& allowance)
    : contents_(std::tmpfile(), &std::fclose) {
    if (!contents_) refuse_for_system_error();
    const std::unique_ptr<archive, int (*)(archive*)> reader(archive_read_new(), archive_read_free);
    archive* tar = reader.get();
    archive_read_support_format_tar(tar);
    for (const auto support : {archive_read_support_filter_gzip, archive_read_support_filter_bzip2,
                               archive_read_support_filter_xz, archive_read_support_filter_zstd})
        support(tar);
    if ((bytes != nullptr ? archive_read_open_memory(tar, bytes->data(), bytes->size())
                          : archive_read_open_filename(tar, file.c_str(), tar_chunk)) != ARCHIVE_OK)
        refuse_as_damaged(tar);

    std::string chunk(tar_chunk, '\0');
    std::uint64_t stored = 0;
    while (true) {
        archive_entry* header = nullptr;
        const std::int64_t before = archive_filter_bytes(tar, 0);
        const int status = archive_read_next_header(tar, &header);
        if (status == ARCHIVE_EOF) break;
        // A name that is not in the locale's encoding gives a warning, and keeps its bytes.
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN) refuse_as_damaged(tar);
        const ArchiveEntry& entry = entries_.emplace_back(entry_from(header, stored));
        // Headers can be made large too.
        allowance.spend(0, archive_filter_bytes(tar, 0) - before);
        allowance.spend(1, entry.size);
        if (copy_contents(tar, contents_.get(), chunk) != entry.size)
            throw Refused("it is damaged, or a file in it is not the size that it claims");
        stored += entry.size;
    }
    if (std::fflush(contents_.get()) != 0) refuse_for_system_error();
}

std::string Tar::read(const ArchiveEntry& entry) const {
    std::string bytes(entry.size, '\0');
    if (pread(fileno(contents_.get()), bytes.data(), bytes.size(),
              static_cast<off_t>(entry.index)) != std::ssize(bytes))
        refuse_for_system_error();
    return bytes;
}

}  // namespace cudalab::grading
