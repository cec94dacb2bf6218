#include "labkit/programs/untrusted_file.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/files.hpp"

namespace labkit {

namespace fs = std::filesystem;

void require_name_inside_folder(const std::string& name) {
    const fs::path path = name;
    if (!path.has_filename() || path.is_absolute() || std::ranges::count(path, "..") != 0)
        throw std::invalid_argument(
            fmt::format("{:?} is not a file in the program's folder", name));
}

// A confined program can start no process, and it has ended. So nothing changes between the looks.
Output read_untrusted_file(const std::string& folder, const std::string& name) {
    constexpr std::uintmax_t most_mib = 64;
    require_name_inside_folder(name);
    const auto refused = [&](const std::string& problem) {
        return Output{.name = name, .problem = problem};
    };
    fs::path path = folder;
    fs::file_status status;
    for (const fs::path& part : fs::path(name)) {
        std::error_code absent;
        status = fs::symlink_status(path /= part, absent);
        if (absent) return refused(fmt::format("Your program did not write {}.", name));
        if (fs::is_symlink(status)) break;
    }
    if (!fs::is_regular_file(status) || fs::hard_link_count(path) != 1) {
        return refused(fmt::format(
            "{} must be a plain file that your program wrote, and not a link, a pipe or a folder.",
            name));
    }
    if (fs::file_size(path) > most_mib << 20)
        return refused(
            fmt::format("{} is larger than {} MiB, which is the limit.", name, most_mib));
    if ((status.permissions() & fs::perms::owner_read) == fs::perms::none)
        return refused(fmt::format("Your program made {} without permission to read it.", name));
    return {.name = name, .bytes = cudalab::read_file(path)};
}

}  // namespace labkit
