/// @file
/// Remembers what took long to make, in a folder that may be deleted or damaged at any time.
#pragma once

#include <optional>

#include "base/stamps.hpp"

namespace cudalab {

/// Safe to use from several threads and processes at once.
class Cache {
public:
    struct Entry {
        fs::path product;  ///< The file that was made, if any. Its path stands for its content.
        std::string notes;
        Stamps inputs;
    };

    static constexpr std::uintmax_t default_capacity = 512 << 20;

    /// @param capacity In bytes. Beyond it, what was used longest ago is removed.
    explicit Cache(fs::path folder = cache_folder() / "compiled",
                   std::uintmax_t capacity = default_capacity)
        : folder_(std::move(folder)), capacity_(capacity) {}

    /// Finds nothing if the entry is damaged, or one of its inputs has changed.
    /// @param key All else that the entry depends on. It is stored and compared whole, so two
    /// answers can never share an entry by accident.
    std::optional<Entry> find(const std::string& key) const;

    /// If the folder is full or read-only, the entry lasts only as long as this process.
    /// @param name The product's file name, where that matters.
    Entry store(const std::string& key, std::string_view product, const std::string& notes,
                const Stamps& inputs = {}, const std::string& name = "") const;

private:
    void prune(std::uintmax_t added) const;

    fs::path folder_;
    std::uintmax_t capacity_;
};

}  // namespace cudalab
