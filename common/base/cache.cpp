// An entry is a record and, if something was made, a product. The record holds a checksum, and then
// the key, the notes, the product's name and the inputs' stamps. The product is named after its own
// checksum.
#include "base/cache.hpp"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <charconv>
#include <fstream>
#include <vector>

#include "base/errors.hpp"

namespace cudalab {
namespace {

using namespace std::chrono_literals;

/// Listing a full folder takes half as long as a check. So it waits until this many parts in a
/// thousand of the capacity have been stored.
constexpr std::uintmax_t pruning_interval = 32;
/// Another process may be about to load what was used as lately as this.
constexpr auto in_use_for = 10min;

std::string checksum(std::string_view bytes) {
    return fmt::format("{:016x}", std::hash<std::string_view>()(bytes));
}

void append_field(std::string& record, std::string_view field) {
    record += fmt::format("{}:{}", field.size(), field);
}

std::string take_field(std::string_view& record) {
    std::size_t size = 0;
    std::from_chars(record.data(), record.data() + record.size(), size);
    record = record.substr(record.find(':') + 1);
    std::string field(record.substr(0, size));
    record.remove_prefix(field.size());
    return field;
}

fs::path record_in(const fs::path& folder, const std::string& key) {
    return folder / (checksum(key) + ".entry");
}

void mark_as_used(const fs::path& file) {
    std::error_code read_only;
    fs::last_write_time(file, fs::file_time_type::clock::now(), read_only);
}

bool can_run(const fs::path& product) {
    return access(product.c_str(), X_OK) == 0;
}

std::optional<Cache::Entry> find_in(const fs::path& folder, const std::string& key) try {
    const fs::path file = record_in(folder, key);
    if (!fs::exists(file)) return std::nullopt;
    const std::string text = read_file(file);
    std::string_view record = text;
    const std::string expected = take_field(record);
    if (checksum(record) != expected || take_field(record) != key) return std::nullopt;

    Cache::Entry entry{.notes = take_field(record)};
    const std::string name = take_field(record);
    while (!record.empty()) {
        const std::string path = take_field(record);
        entry.inputs.by_path[path] = take_field(record);
    }
    if (!entry.inputs.are_current()) return std::nullopt;
    if (!name.empty()) {
        entry.product = folder / name;
        if (!can_run(entry.product) || !name.starts_with(checksum(read_file(entry.product))))
            return std::nullopt;
        mark_as_used(entry.product);
    }
    mark_as_used(file);
    return entry;
} catch (const std::runtime_error&) {
    return std::nullopt;
}

void write_product(const fs::path& path, std::string_view product) {
    // Whoever finds it under its own name must be able to run it.
    const fs::path draft = fs::path(path).concat(fmt::format(".{}", gettid()));
    replace_file(draft, product);
    fs::permissions(draft, fs::perms::owner_exec, fs::perm_options::add);
    fs::rename(draft, path);
    if (!can_run(path)) throw ToolError("programs cannot run from " + path.parent_path().string());
}

/// Stands in for a folder that cannot be written.
class SpareFolders {
public:
    static bool are_in_use() { return in_use_; }

    static fs::path in_place_of(const fs::path& folder) {
        static const ScratchFolder spare;
        in_use_ = true;
        return spare.path() / checksum(folder.native());
    }

private:
    static inline std::atomic<bool> in_use_ = false;
};

}  // namespace

std::optional<Cache::Entry> Cache::find(const std::string& key) const {
    std::optional<Entry> entry = find_in(folder_, key);
    if (entry || !SpareFolders::are_in_use()) return entry;
    return find_in(SpareFolders::in_place_of(folder_), key);
}

Cache::Entry Cache::store(const std::string& key, std::string_view product,
                          const std::string& notes, const Stamps& inputs,
                          const std::string& name) const {
    const std::string product_name =
        product.empty() ? "" : checksum(product) + (name.empty() ? ".so" : "/" + name);
    std::string body;
    for (const std::string& field : {key, notes, product_name}) append_field(body, field);
    for (const auto& [path, stamp] : inputs.by_path) {
        append_field(body, path);
        append_field(body, stamp);
    }
    std::string record;
    append_field(record, checksum(body));

    const auto store_in = [&](const fs::path& folder) {
        if (!product.empty()) write_product(folder / product_name, product);
        replace_file(record_in(folder, key), record + body);
        return Entry{product.empty() ? fs::path() : folder / product_name, notes, inputs};
    };
    try {
        // It holds compiled answers and solutions, which are not for other users.
        if (fs::create_directories(folder_)) fs::permissions(folder_, fs::perms::owner_all);
        prune(product.size() + body.size());
        return store_in(folder_);
    } catch (const std::runtime_error&) {
        return store_in(SpareFolders::in_place_of(folder_));
    }
}

void Cache::prune(std::uintmax_t added) const {
    // Its size counts the blocks that were stored since. Processes can add to it with no lock.
    constexpr std::uintmax_t block = 4096;
    const fs::path tally = folder_ / "pruned";
    std::ofstream(tally, std::ios::app) << std::string((added / block) + 1, '.');
    if (fs::file_size(tally) * block < capacity_ / 1000 * pruning_interval) return;
    replace_file(tally, "");

    std::error_code gone;
    struct File {
        fs::path path;
        std::time_t used = 0;
        std::uintmax_t size = 0;
    };
    std::vector<File> files;
    std::uintmax_t total = 0;
    for (fs::recursive_directory_iterator at(folder_, gone), end; at != end; at.increment(gone)) {
        struct stat file{};
        if (lstat(at->path().c_str(), &file) != 0 || !S_ISREG(file.st_mode)) continue;
        files.push_back({at->path(), file.st_mtime,
                         static_cast<std::uintmax_t>(std::max(file.st_size, file.st_blksize))});
        total += files.back().size;
    }
    if (total > capacity_) std::ranges::sort(files, {}, &File::used);
    const std::time_t in_use_since =
        std::chrono::system_clock::to_time_t(std::chrono::system_clock::now() - in_use_for);
    for (const File& file : files) {
        if (total <= capacity_ || file.used > in_use_since) break;
        fs::remove(file.path, gone);
        if (file.path.parent_path() != folder_) fs::remove(file.path.parent_path(), gone);
        total -= file.size;
    }
}

}  // namespace cudalab
