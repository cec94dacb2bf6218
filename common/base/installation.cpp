#include "base/installation.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "base/errors.hpp"
#include "base/process.hpp"

namespace cudalab {

fs::path Installation::checkout() const {
    return fs::exists(data_ / "checkout") ? fs::canonical(folder("checkout")) : "";
}

fs::path Installation::toolchain() const {
    // Whoever installed this copy may have them in a folder that is closed to others.
    std::error_code out_of_reach;
    const fs::path found = fs::canonical(folder("toolchain"), out_of_reach);
    return out_of_reach ? "/usr/bin" : found;
}

void Installation::build_if_left_out(const std::string& target, const std::string& what) const {
    const fs::path partial = prefix_ / "partial";
    if (!fs::exists(partial) || fs::exists(partial / target)) return;
    const Command command{{checkout() / ".setup/build-more.sh", target, what}};
    if (Process(command, {.output = STDERR_FILENO}).wait() != 0) {
        throw ToolError(
            fmt::format("{} could not be built. Run `./cudalab build` in {} to see why.", what,
                        checkout().string()));
    }
}

fs::path Installation::built_tests_of(const std::string& lab) const {
    build_if_left_out("lab_" + lab, "the tests of " + lab);
    return tests_of(lab);
}

fs::path Installation::built_runner() const {
    build_if_left_out("cudalab_runner", "the runner of whole programs");
    return runner();
}

fs::path Installation::built_wrapper() const {
    build_if_left_out("cudalab_wrapper", "the tools for --build");
    return wrapper();
}

fs::path Installation::built_stand_ins() const {
    build_if_left_out("cudalab_libraries", "the stand-ins for cuBLAS and cuRAND");
    return stand_ins();
}

fs::path Installation::folder(const char* name) const {
    fs::path entry = data_ / name;
    if (!fs::is_regular_file(entry)) return entry;
    const std::string line = read_file(entry);
    return (data_ / line.substr(0, line.find('\n'))).lexically_normal();
}

}  // namespace cudalab
