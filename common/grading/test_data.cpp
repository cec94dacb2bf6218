#include "grading/test_data.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "toolchain/tokens.hpp"

namespace cudalab::grading {
namespace {

/// A test may lie in someone's home folder.
constexpr std::size_t most_files_in_a_folder = 5000;

bool opens_files(std::string_view word) {
    constexpr std::array<std::string_view, 13> words{
        "ifstream", "fstream", "basic_ifstream", "wifstream", "filebuf", "filesystem", "fopen",
        "freopen",  "open",    "openat",         "dlopen",    "popen",   "system"};
    return std::ranges::count(words, word) != 0;
}

/// Grading writes in a folder of marks, and other programs in hidden ones.
bool changes_by_itself(const fs::path& path) {
    std::error_code closed_to_us;
    return path.filename().string().starts_with('.') || fs::exists(path / ".cudalab", closed_to_us);
}

void add_file_or_folder(const fs::path& path, std::set<fs::path>& files) {
    std::error_code unreadable;
    if (fs::is_regular_file(path, unreadable)) files.insert(path);
    const std::size_t most = files.size() + most_files_in_a_folder;
    // Breadth first, so that the files that are left out are the farthest.
    for (std::vector<fs::path> level{path}; !level.empty() && files.size() < most;) {
        std::set<fs::path> entries;
        for (const fs::path& folder : std::exchange(level, {}))
            entries.insert(fs::directory_iterator(folder, unreadable), {});
        for (const fs::path& entry : entries) {
            if (changes_by_itself(entry)) continue;
            if (fs::is_regular_file(entry, unreadable)) files.insert(entry);
            if (fs::is_directory(fs::symlink_status(entry, unreadable))) level.push_back(entry);
        }
    }
}

/// What a string leads to from a folder. If it only starts a name, as "data/case_{}.txt" does, that
/// is the folder of such files.
fs::path place_named(const std::string& text, const fs::path& from) {
    std::error_code not_a_path;
    fs::path whole = fs::weakly_canonical(from / text, not_a_path);
    if (fs::exists(whole, not_a_path)) return whole;
    const std::size_t slash = text.substr(0, text.find_first_of("%{")).rfind('/');
    if (slash == std::string::npos || slash == 0) return {};
    return fs::canonical(from / text.substr(0, slash), not_a_path);
}

}  // namespace

std::set<fs::path> data_files_of(const std::vector<fs::path>& sources) {
    std::set<std::string> strings;
    bool can_read = false;
    for (const fs::path& source : sources) {
        const std::string text = read_file(source);
        for (std::string_view rest = text; !rest.empty();) {
            const auto [kind, token] = take_token(rest);
            can_read |= kind == Token::word && opens_files(token);
            if (kind != Token::literal || token.ends_with('\'')) continue;
            // A raw string has brackets inside its quotes.
            const bool is_raw = !token.starts_with('"');
            const std::size_t start = token.find(is_raw ? '(' : '"') + 1;
            const std::string content(token.substr(start, token.rfind(is_raw ? ')' : '"') - start));
            strings.insert(content);
            if (const char* value = std::getenv(content.c_str())) strings.insert(value);
        }
    }
    if (!can_read) return {};

    // A path can be put together from a source's own path and from several strings.
    std::set<fs::path> places;
    std::set<fs::path> starts{fs::current_path()};
    for (const fs::path& source : sources) {
        const fs::path folder = fs::canonical(source).parent_path();
        places.insert(folder);
        starts.insert({folder, folder.parent_path(), folder.parent_path().parent_path()});
    }
    std::erase_if(strings, [](const std::string& text) {
        return text.find_first_not_of("./") == std::string::npos;
    });
    for (const std::string& text : strings) {
        for (const fs::path& start : starts) {
            places.insert(place_named(text, start));
            places.insert(place_named("./" + text, start));
        }
    }
    std::set<fs::path> files;
    for (const fs::path& place : places) {
        const bool is_the_systems = place.string().starts_with("/proc") ||
                                    place.string().starts_with("/sys") ||
                                    place == fs::temp_directory_path();
        if (!place.empty() && !is_the_systems) add_file_or_folder(place, files);
    }
    return files;
}

}  // namespace cudalab::grading
