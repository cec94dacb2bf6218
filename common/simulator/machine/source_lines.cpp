#include "simulator/machine/source_lines.hpp"

#include <filesystem>

#include "simulator/control.hpp"

namespace cudalab::sim {

LineId SourceLines::intern(const std::string& path, int line) {
    static const std::string marker = std::string("/") + own_source_folder + "/";
    if (line <= 0 || path.find(marker) == std::string::npos) return 0;
    const std::string normal = std::filesystem::path(path).lexically_normal();
    const std::size_t folder = normal.find(marker);
    if (folder == std::string::npos) return 0;

    const std::string file = normal.substr(folder + marker.size());
    const auto [entry, is_new] = ids_.try_emplace({file, line}, locations_.size());
    if (is_new) locations_.push_back({file, line});
    return entry->second;
}

}  // namespace cudalab::sim
