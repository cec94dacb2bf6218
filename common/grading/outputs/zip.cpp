#include "grading/outputs/zip.hpp"

#include <fmt/format.h>
#include <sys/stat.h>
#include <zip.h>

#include <memory>
#include <set>

#include "base/errors.hpp"

namespace cudalab::grading {

void write_zip(const fs::path& folder, const fs::path& zip, const fs::path& top) {
    // libzip writes beside the file and renames, and touches nothing until it is closed.
    int code = 0;
    std::unique_ptr<zip_t, decltype(&zip_discard)> archive(
        zip_open(zip.c_str(), ZIP_CREATE | ZIP_TRUNCATE, &code), zip_discard);
    const auto require = [&](bool worked) {
        if (worked) return;
        throw UsageError(fmt::format("cannot write {}: {}", zip.string(),
                                     archive ? zip_strerror(archive.get()) : "it is not a file"));
    };
    require(archive != nullptr);
    for (const fs::path& file : std::set<fs::path>(fs::recursive_directory_iterator(folder), {})) {
        if (fs::is_directory(file)) continue;
        const fs::path name = top / file.lexically_relative(folder);
        const zip_int64_t index =
            zip_file_add(archive.get(), name.c_str(),
                         zip_source_file(archive.get(), file.c_str(), 0, -1), ZIP_FL_ENC_GUESS);
        require(index >= 0);
        const bool runs =
            (fs::status(file).permissions() & fs::perms::owner_exec) != fs::perms::none;
        const zip_uint32_t mode = S_IFREG | (runs ? 0755 : 0644);
        zip_file_set_external_attributes(archive.get(), index, 0, ZIP_OPSYS_UNIX, mode << 16);
        // libzip's own choice is several times slower, for a few per cent.
        constexpr zip_uint32_t effort = 3;
        zip_set_file_compression(archive.get(), index, ZIP_CM_DEFLATE, effort);
    }
    require(zip_close(archive.get()) == 0);
    std::ignore = archive.release();
}

}  // namespace cudalab::grading
