/// @file
/// Reads a tar archive, compressed or not.
#pragma once

#include <cstdio>

#include "grading/intake/item.hpp"

namespace cudalab::grading {

/// A tar has no index and cannot be read out of order. So it is read once, and its files' bytes go
/// to one temporary file that has no name.
class Tar {
public:
    /// @param file Read if `bytes` is null.
    /// @param allowance Charged for each file before that is unpacked, even if the tar is refused.
    /// @throws Refused
    Tar(const fs::path& file, const std::string* bytes, Allowance& allowance);

    /// Each one's `index` is where its bytes are.
    const std::vector<ArchiveEntry>& entries() const { return entries_; }

    /// @throws Refused
    std::string read(const ArchiveEntry& entry) const;

private:
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> contents_;
    std::vector<ArchiveEntry> entries_;
};

}  // namespace cudalab::grading
