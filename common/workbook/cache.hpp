/// @file
/// Remembers what took long to make, in a folder that may be deleted at any time.
#pragma once

#include <optional>

#include "workbook/files.hpp"

namespace cudalab {

/// Safe to use from several threads and processes at once.
class Cache {
public:
    struct Entry {
        fs::path product;  ///< The file that was made.
        std::string notes;
    };

    explicit Cache(fs::path folder = cache_folder() / "compiled") : folder_(std::move(folder)) {}

    /// @param key All that the entry depends on. It is stored and compared whole, so two answers
    /// can never share an entry by accident.
    std::optional<Entry> find(const std::string& key) const;
    Entry store(const std::string& key, std::string_view product, const std::string& notes) const;

private:
    fs::path part(const std::string& key, const char* extension) const;
    void prune() const;

    fs::path folder_;
};

/// A piece of a key that changes whenever the file does.
std::string stamp_of(const fs::path& file);

}  // namespace cudalab
