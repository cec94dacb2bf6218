#include "packaging/package.hpp"

#include <fmt/format.h>

#include "base/errors.hpp"
#include "base/process.hpp"
#include "running/programs/nan_origin.hpp"
#include "sandbox/paths.hpp"

namespace cudalab::grading {
namespace {

void set_mode(const fs::path& file, bool executable) {
    fs::permissions(file, static_cast<fs::perms>(executable ? 0755 : 0644));
}

bool is_executable(const fs::path& file) {
    return (fs::status(file).permissions() & fs::perms::owner_exec) != fs::perms::none;
}

}  // namespace

void copy_into_place(const fs::path& file, const fs::path& place) {
    replace_file(place, read_file(file));
    set_mode(place, is_executable(file));
}

const std::string& template_text(const std::string& name) {
    static const std::map<std::string, std::string> templates{
#include "package_templates.inc"
    };
    return templates.at(name);
}

void write_template(const std::string& name, const fs::path& place) {
    replace_file(place, template_text(name));
    set_mode(place, template_text(name).starts_with("#!"));
}

void copy_program(const Installation& installation, const fs::path& program,
                  const fs::path& place) {
    const fs::path strip = find_program("strip", Toolchain(installation).search_path());
    if (strip.empty()) throw ToolError("packing needs strip, which comes with binutils.");
    fs::create_directories(place.parent_path());
    if (const Finished finished = run({{strip, "-o", place, program}}); finished.status != 0)
        throw ToolError(fmt::format("cannot copy {}: {}", program.string(), finished.errors));
    set_mode(place, true);
}

void copy_programs(const Installation& installation, const fs::path& prefix) {
    const Installation copy(prefix);
    const Paths programs{installation.worker(),
                         installation.runner(),
                         installation.confiner(),
                         installation.simulator(),
                         installation.wrapper(),
                         installation.wrapper_hook(),
                         installation.idle_probes(),
                         installation.built_stand_ins(),
                         debug_engine(installation),
                         installation.simulator().replace_filename("libcudalab_recorder.so")};
    // Every test program needs the same libraries, so any one will do.
    const fs::path any_tests = *fs::directory_iterator(installation.tests_of("any").parent_path());
    Paths needy = programs;
    needy.insert(needy.end(), {installation.program(), any_tests});
    for (const Paths& files : {programs, libraries_of(needy)}) {
        for (const fs::path& file : files)
            copy_program(installation, file, copy.worker().parent_path() / file.filename());
    }
    copy_program(installation, installation.program(), copy.program());

    const fs::path data = copy.include_folders().front().parent_path();
    for (const fs::path& folder : installation.include_folders()) {
        for (const fs::path& file : fs::recursive_directory_iterator(folder)) {
            if (fs::is_regular_file(file))
                copy_into_place(file, data / file.lexically_relative(folder.parent_path()));
        }
    }
    for (const char* name : {"conda.sh", "progress.sh", "toolkit.sh", "toolchain.sh", "cuda-major"})
        write_template(name, prefix / name);
    for (const char* name : {"conda.sh", "headers.sh", "progress.sh"})
        write_template(name, copy.set_up_scripts() / name);
}

}  // namespace cudalab::grading
