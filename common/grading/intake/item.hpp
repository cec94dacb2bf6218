/// @file
/// A file or folder of a download, on disk or in an archive. Nothing is unpacked under its own
/// name.
#pragma once

#include <cstdint>
#include <memory>
#include <stdexcept>
#include <vector>

#include "base/files.hpp"

namespace cudalab::grading {

/// A file cannot or must not be read. The message is a clause, such as "it holds a link".
class Refused : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// The limits on what one student hands in.
namespace limits {
inline constexpr std::uint64_t answer_bytes = 1 << 20;
/// For any other file to be looked into, as a notebook with pictures is.
inline constexpr std::uint64_t inspected_bytes = 4 << 20;
inline constexpr std::uint64_t zip_bytes = 64 << 20;
inline constexpr std::uint64_t unpacked_bytes = 256 << 20;
inline constexpr std::size_t files = 10'000;
inline constexpr int folder_depth = 32;
inline constexpr int zip_depth = 3;
/// The `#include "..."` lines in an answer and its headers.
inline constexpr std::size_t includes = 500;
/// For the zip of the whole class, in which a student's own zip is one file.
inline constexpr std::size_t files_in_download = 100'000;
/// For a tar of the whole class, which must be unpacked to be read.
inline constexpr std::uint64_t bytes_in_download = std::uint64_t{4} << 30;
}  // namespace limits

/// One student's limits, and how much of them is used.
struct Allowance {
    std::size_t most_files = limits::files;
    std::uint64_t most_bytes = limits::unpacked_bytes;
    std::size_t files = 0;
    std::uint64_t bytes = 0;

    /// @throws Refused if that is more than is left.
    void spend(std::size_t more_files, std::uint64_t more_bytes);
};

struct ArchiveEntry {
    std::string path;  ///< A folder's ends in a slash.
    std::uint64_t index = 0;
    std::uint64_t size = 0;
    bool is_link = false;
};

class Item {
public:
    /// `other` is a device, a pipe, or an entry whose path leads out of its zip.
    enum class Kind { file, folder, link, other };

    /// The download itself, which alone may be a link. Its path() is empty.
    explicit Item(const fs::path& download);

    Kind kind() const { return kind_; }
    const std::string& name() const { return name_; }
    /// From the top of the download, with each zip as a folder. Both are valid UTF-8.
    const std::string& path() const { return path_; }
    std::uint64_t size() const { return size_; }
    bool in_zip() const { return archive_ != nullptr; }
    /// Whether it is named as a zip or a tar is.
    bool is_archive() const;

    /// A folder's contents, in order of name.
    /// @throws Refused
    std::vector<Item> children() const;
    /// A file's bytes.
    /// @throws Refused if it is larger than `limit`, or damaged.
    std::string read(std::uint64_t limit) const;
    /// An archive of the whole class, as a folder.
    /// @throws Refused, before looking at any entry of a zip that has more than `most_files`.
    Item opened(std::size_t most_files) const;
    /// A student's archive, as a folder that has been vetted.
    /// @throws Refused
    Item opened_within(Allowance& allowance) const;
    /// Looks at the index of this part of a zip, and charges its files and their sizes.
    /// @throws Refused, charging nothing, for a link, a path that leads out, or too much.
    void vet(Allowance& allowance) const;

private:
    struct Archive;

    Item() = default;
    Item as_folder(const std::shared_ptr<Archive>& archive) const;
    Item opened_tar(Allowance& allowance) const;
    Item child(const std::string& name, Kind kind) const;
    std::vector<Item> children_on_disk() const;
    std::vector<Item> children_in_zip() const;

    Kind kind_ = Kind::other;
    std::string name_;
    std::string path_;
    std::uint64_t size_ = 0;
    fs::path on_disk_;
    std::shared_ptr<const Archive> archive_;
    std::size_t first_ = 0;  ///< Its entries in the archive.
    std::size_t last_ = 0;
    std::size_t prefix_ = 0;  ///< How much of their paths names this folder.
};

}  // namespace cudalab::grading
