#include "toolchain/lean_headers.hpp"

#include <algorithm>
#include <array>

#include "toolchain/includes.hpp"
#include "toolchain/pattern.hpp"
#include "toolchain/tokens.hpp"

namespace cudalab {
namespace {

struct OptionalHeader {
    const char* guard;
    Pattern names;  ///< Finds each name that it gives to a program, and may find more.
};

constexpr std::array optional_headers{
    OptionalHeader{"__CHANNEL_DESCRIPTOR_H__", "Channel"},
    OptionalHeader{"__SM_30_INTRINSICS_H__", R"(\b__(activemask|fns|shfl|syncwarp)|_sync)"},
    OptionalHeader{"__SM_32_INTRINSICS_H__", R"(\b__(ld|st|funnelshift))"},
    OptionalHeader{"__SM_60_ATOMIC_FUNCTIONS_H__", "[aA]tomic"},
    OptionalHeader{"__SM_61_INTRINSICS_H__", R"(\b__dp)"},
    OptionalHeader{"__TEXTURE_INDIRECT_FUNCTIONS_H__", R"(\btex([^t]|$))"},
    OptionalHeader{"__SURFACE_INDIRECT_FUNCTIONS_H__", R"(\bsurf)"},
    // The C library declares each of its math functions again for every _FloatN type.
    OptionalHeader{"_BITS_FLOATN_H", R"(_Float|[a-zA-Z0-9_][fF](32|64|128)|\bf(32|64))"}};

/// CUDA's other headers use the optional ones, so a try without them would be wasted.
bool includes_cuda_library(const std::string& text) {
    constexpr Pattern library("^(cu|nv|mma|cooperative|thrust|sm_|crt/)");
    constexpr Pattern always_there(R"(^(cudalab/check|cuda(_runtime(_api)?)?\.h))");
    return std::ranges::any_of(includes_in(text), [&](const Include& include) {
        return library.is_in(include.name) && !always_there.is_in(include.name);
    });
}

bool any_text(const SourceMap& sources, const auto& has) {
    return std::ranges::any_of(sources.files,
                               [&](const auto& file) { return has(file.second.text); });
}

}  // namespace

Headers leanest_headers(const SourceMap& sources) {
    const auto opens_std = [](const std::string& text) {
        return Pattern(R"(namespace\s+(::\s*)?(std|__gnu_cxx)\b)").is_in(code_only(text));
    };
    return !sources.folders.empty() || any_text(sources, opens_std) ? Headers::full : Headers::lean;
}

std::vector<std::string> lean_flags(const SourceMap& sources, const std::string& options) {
    const auto is_anywhere = [&](const Pattern& pattern) {
        return pattern.is_in(options) ||
               any_text(sources, [&](const std::string& text) { return pattern.is_in(text); });
    };
    // Code that asks whether a feature is there would compile, but take another branch.
    if (is_anywhere("__cpp_lib_|__STDCPP_|_GLIBCXX_")) return {};
    // Bessel functions and their kin, from <cmath>. They are all in namespace std.
    std::vector<std::string> flags{"-D_GLIBCXX_BITS_SPECFUN_H"};
    // A name can also be put together from pieces, and a guard can be asked about.
    constexpr Pattern hides_names(R"(##|%:|CONCAT|PASTE|\w\\\s*$|\b_\w+_H(__)?\b|\b__HAVE_)");
    if (any_text(sources, includes_cuda_library) || is_anywhere(hides_names)) return flags;
    for (const OptionalHeader& header : optional_headers) {
        if (!is_anywhere(header.names)) flags.push_back(std::string("-D") + header.guard);
    }
    return flags;
}

}  // namespace cudalab
