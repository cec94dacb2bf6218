#include "toolchain/flag_paths.hpp"

#include <algorithm>
#include <array>
#include <sstream>

namespace cudalab {
namespace {

struct PathOption {
    std::string_view name;
    bool takes_folder;
};

constexpr std::array<PathOption, 8> path_options{{{"--include-path", true},
                                                  {"--system-include", true},
                                                  {"--library-path", true},
                                                  {"--pre-include", false},
                                                  {"-isystem", true},
                                                  {"-include", false},
                                                  {"-I", true},
                                                  {"-L", true}}};

bool is_source_or_object(const fs::path& file) {
    constexpr std::array<std::string_view, 6> extensions{".o", ".a", ".cu", ".cpp", ".cc", ".c"};
    return std::ranges::count(extensions, file.extension().string()) != 0;
}

}  // namespace

std::vector<std::string> with_folders_renamed(
    const std::vector<std::string>& flags,
    const std::function<std::string(const fs::path&)>& rename) {
    const auto rename_file = [&](const fs::path& file) {
        std::error_code not_a_path;
        if (file.is_absolute() || !fs::is_regular_file(file, not_a_path)) return file.string();
        return rename(fs::absolute(file).parent_path()) + "/" + file.filename().string();
    };
    const auto rename_folders = [&](const std::string& list) {
        std::error_code not_a_path;
        if (fs::exists(list, not_a_path)) return rename(list);
        std::string names;
        std::istringstream folders(list);
        for (std::string folder; std::getline(folders, folder, ',');) {
            if (!folder.empty()) names += (names.empty() ? "" : ",") + rename(folder);
        }
        return names;
    };
    std::vector<std::string> renamed;
    for (auto flag = flags.begin(); flag != flags.end(); ++flag) {
        const auto* option = std::ranges::find_if(
            path_options, [&](const PathOption& each) { return flag->starts_with(each.name); });
        // What follows -Xcompiler and its like is another program's, and must stay one word.
        const bool is_passed_on = flag != flags.begin() && (flag - 1)->starts_with("-X");
        if (option == path_options.end() || (is_passed_on && option->name.size() > 2)) {
            renamed.push_back(is_source_or_object(*flag) ? rename_file(*flag) : *flag);
            continue;
        }
        std::string path = flag->substr(option->name.size());
        path.erase(0, path.find_first_not_of("= "));
        if (path.empty() && flag + 1 != flags.end()) path = *++flag;
        renamed.emplace_back(option->name);
        if (path.empty()) continue;
        if (option->name.size() > 2) renamed.emplace_back();
        renamed.back() += option->takes_folder ? rename_folders(path) : rename_file(path);
    }
    return renamed;
}

}  // namespace cudalab
