#include "toolchain/source_map.hpp"

#include <algorithm>
#include <sstream>

#include "base/errors.hpp"
#include "simulator/control.hpp"
#include "toolchain/includes.hpp"

namespace cudalab {

bool includes(const SourceFile& file, const fs::path& other) {
    if (file.path == other || file.text.find(other.filename()) == std::string::npos) return false;
    return std::ranges::any_of(includes_in(file.text), [&](const Include& include) {
        return include.is_quoted &&
               (file.path.parent_path() / include.name).lexically_normal() == other;
    });
}

std::string SourceMap::add_folder(const fs::path& folder) {
    if (const std::optional<std::string> known = name_of_folder(folder)) return *known;
    const std::string name = "folder" + std::to_string(folders.size());
    folders[name] = fs::absolute(folder);
    return name;
}

std::optional<std::string> SourceMap::name_of_folder(const fs::path& folder) const {
    for (const auto& [name, path] : folders) {
        if (path == fs::absolute(folder)) return name;
    }
    return std::nullopt;
}

fs::path SourceMap::write_into(const fs::path& parent) const {
    fs::path folder = parent / sim::own_source_folder;
    fs::create_directories(folder);
    for (const auto& [name, file] : files) replace_file(folder / name, file.text);
    for (const auto& [name, target] : folders) fs::create_directory_symlink(target, folder / name);
    return folder;
}

std::optional<fs::path> SourceMap::path_of(const std::string& name) const {
    if (const auto file = files.find(name); file != files.end()) return file->second.path;
    const std::size_t slash = name.find('/');
    const auto folder = folders.find(name.substr(0, slash));
    if (folder == folders.end()) return std::nullopt;
    return (folder->second / name.substr(slash + 1)).lexically_normal();
}

std::string SourceMap::text_of(const std::string& name) const try {
    if (const auto file = files.find(name); file != files.end()) return file->second.text;
    const std::optional<fs::path> path = path_of(name);
    return path ? read_file(*path) : "";
} catch (const UsageError&) {
    return "";
}

std::string SourceMap::line_at(const sim::Location& place) const {
    std::istringstream stream(text_of(place.file));
    std::string line;
    for (int at = 0; at < place.line; ++at) {
        if (!std::getline(stream, line)) return "";
    }
    if (line.ends_with('\r')) line.pop_back();
    return line;
}

sim::Location SourceMap::restored(const sim::Location& place, SourceLines& quoted) const {
    const std::optional<fs::path> path = path_of(place.file);
    if (!path) return {};
    const auto [entry, is_new] = quoted.try_emplace({*path, place.line});
    if (is_new) entry->second = line_at(place);
    return {*path, place.line};
}

worker::Failure SourceMap::restored(worker::Failure failure, SourceLines& quoted) const {
    for (sim::Location& place : failure.locations) place = restored(place, quoted);
    std::erase(failure.locations, sim::Location{});
    return failure;
}

sim::Finding SourceMap::restored(sim::Finding finding, SourceLines& quoted) const {
    std::erase_if(finding.locations, [&](const auto& place) { return !path_of(place.file); });
    for (sim::Location* place : all_locations_in(finding)) {
        if (path_of(place->file)) *place = restored(*place, quoted);
    }
    return finding;
}

}  // namespace cudalab
