#include "toolchain/toolkit.hpp"

#include <fmt/format.h>

#include "toolchain/messages.hpp"

namespace cudalab {
namespace {

constexpr int oldest_major = 12;
constexpr int newest_major = 13;

std::string runtime_beside(const Toolkit& toolkit) {
    constexpr const char* name = "libcudart.so";
    for (const fs::path& folder :
         {toolkit.headers.parent_path() / "lib", toolkit.folder / "lib64"}) {
        if (fs::exists(folder / name)) return folder / name;
    }
    // A distribution's package puts it where the loader looks anyway.
    return name;
}

}  // namespace

Toolkit toolkit_described_by(const std::string& dry_run) {
    const auto version = messages::version_macros.first_in(dry_run);
    const auto programs = messages::own_folder.first_in(dry_run);
    if (!version || !programs) return {};

    Toolkit toolkit{std::stoi(std::string(version->at(1))),
                    fmt::format("{}.{}.{}", version->at(1), version->at(2), version->at(3)),
                    fs::weakly_canonical(programs->at(1)).parent_path()};
    // A distribution's nvcc names none, since its headers are among the system's.
    const auto headers = messages::header_folder.first_in(dry_run);
    toolkit.headers = fs::weakly_canonical(headers ? headers->at(1) : "/usr/include");
    toolkit.runtime_library = runtime_beside(toolkit);
    return toolkit;
}

Toolkit toolkit_named_by(const std::string& banner) {
    const auto version = messages::version.first_in(banner);
    if (!version) return {};
    return {std::stoi(std::string(version->at(2))), std::string(version->at(1))};
}

std::set<int> architectures_in(const std::string& list) {
    std::set<int> numbers;
    for (const Pattern::Match& code : messages::architecture.all_in(list))
        numbers.insert(std::stoi(std::string(code[1])));
    return numbers;
}

std::optional<std::string> why_unsupported(const Toolkit& toolkit, int built_for) {
    if (toolkit.major == built_for) return std::nullopt;
    if (toolkit.major < oldest_major || toolkit.major > newest_major) {
        return fmt::format(
            "cudalab works with CUDA {} and {}. Put a CUDA {} nvcc first on your PATH",
            oldest_major, newest_major, built_for);
    }
    // The simulator stands in for the runtime, whose structures differ between major releases.
    return fmt::format(
        "this copy of cudalab was built for CUDA {0}. Put a CUDA {0} nvcc first on your PATH, or "
        "build a copy from a clone",
        built_for);
}

}  // namespace cudalab
