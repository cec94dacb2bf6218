#include "workbook/cache.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <vector>

namespace cudalab {
namespace {

constexpr std::size_t most_files = 4000;
constexpr std::array parts{".key", ".so", ".log"};
constexpr std::chrono::hours recent(1);

}  // namespace

fs::path Cache::part(const std::string& key, const char* extension) const {
    return folder_ / (fingerprint(key) + extension);
}

std::optional<Cache::Entry> Cache::find(const std::string& key) const {
    const auto is_there = [&](const char* extension) { return fs::exists(part(key, extension)); };
    if (!std::ranges::all_of(parts, is_there) || read_file(part(key, ".key")) != key)
        return std::nullopt;
    for (const char* extension : parts)
        fs::last_write_time(part(key, extension), fs::file_time_type::clock::now());
    return Entry{part(key, ".so"), read_file(part(key, ".log"))};
}

Cache::Entry Cache::store(const std::string& key, std::string_view product,
                          const std::string& notes) const {
    replace_file(part(key, ".so"), product);
    replace_file(part(key, ".log"), notes);
    replace_file(part(key, ".key"), key);
    // Listing the folder takes time, so about one entry in sixteen does it.
    if (fingerprint(key).starts_with('0')) prune();
    return {part(key, ".so"), notes};
}

void Cache::prune() const {
    const std::vector<fs::directory_entry> files(fs::directory_iterator(folder_), {});
    if (files.size() <= most_files) return;
    // What another process may be using right now is recent, and so is kept.
    const auto cutoff = fs::file_time_type::clock::now() - recent;
    std::error_code already_gone;
    for (const fs::directory_entry& file : files) {
        if (file.last_write_time(already_gone) < cutoff) fs::remove(file, already_gone);
    }
}

std::string stamp_of(const fs::path& file) {
    return fmt::format("{} {} {}\n", fs::canonical(file).string(), fs::file_size(file),
                       fs::last_write_time(file).time_since_epoch().count());
}

}  // namespace cudalab
