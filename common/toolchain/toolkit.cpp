#include "toolchain/toolkit.hpp"

#include <fmt/format.h>

#include <cstdlib>

namespace cudalab {
namespace {

constexpr int oldest_major = 12;
constexpr int newest_major = 13;

/// What follows the first `start`, up to one of the letters in `ends`.
std::string after(const std::string& text, std::string_view start, const char* ends) {
    std::size_t at = text.find(start);
    if (at == std::string::npos) return "";
    at += start.size();
    return text.substr(at, text.find_first_of(ends, at) - at);
}

int leading_number(const std::string& text) {
    return static_cast<int>(std::strtol(text.c_str(), nullptr, 10));
}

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
    const auto number = [&](const char* part) {
        return leading_number(after(dry_run, fmt::format("-D__CUDACC_VER_{}__=", part), " \n"));
    };
    const fs::path programs = after(dry_run, "#$ _HERE_=", "\n");
    if (programs.empty() || number("MAJOR") == 0) return {};

    Toolkit toolkit{number("MAJOR"),
                    fmt::format("{}.{}.{}", number("MAJOR"), number("MINOR"), number("BUILD")),
                    fs::weakly_canonical(programs).parent_path()};
    // A distribution's nvcc names none, since its headers are among the system's.
    const std::string headers = after(dry_run, "#$ INCLUDES=\"-I", "\"\n");
    toolkit.headers = fs::weakly_canonical(headers.empty() ? "/usr/include" : headers);
    toolkit.runtime_library = runtime_beside(toolkit);
    return toolkit;
}

Toolkit toolkit_named_by(const std::string& banner) {
    const std::string version = after(banner, ", V", " \n");
    return {leading_number(version), version};
}

std::string why_unsupported(const Toolkit& toolkit, int built_for) {
    if (toolkit.major == built_for) return "";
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
