#include "simulator/runtime/host/lines.hpp"

#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <cpptrace/basic.hpp>

namespace cudalab::sim {
namespace {

constexpr std::size_t deepest_frame = 48;

const void* object_holding(const void* address) {
    Dl_info info{};
    return dladdr(address, &info) != 0 ? info.dli_fbase : nullptr;
}

/// The names that the object holding an address imports and exports, with a zero around each.
std::string_view dynamic_names(const void* address) {
    Dl_info info{};
    void* map = nullptr;
    if (dladdr1(address, &info, &map, RTLD_DL_LINKMAP) == 0) return {};
    const char* names = nullptr;
    std::size_t size = 0;
    for (const auto* entry = static_cast<link_map*>(map)->l_ld; entry->d_tag != DT_NULL; ++entry) {
        if (entry->d_tag == DT_STRTAB) names = reinterpret_cast<const char*>(entry->d_un.d_ptr);
        if (entry->d_tag == DT_STRSZ) size = entry->d_un.d_val;
    }
    return {names, size};
}

bool transfers_files(std::string_view names) {
    // A name may be stored as the end of a longer one. The last two are those of C++'s streams.
    static constexpr std::array endings{"read", "write", "read_chk", "4readEPcl", "5writeEPKcl"};
    return std::ranges::any_of(endings, [&](const std::string& ending) {
        return names.find(ending + '\0') != std::string_view::npos;
    });
}

}  // namespace

void HostLines::add_object(const void* address) {
    objects_.insert(object_holding(address));
    imports_file_transfers_ |= transfers_files(dynamic_names(address));
}

LineId HostLines::line_at(std::uintptr_t address) {
    if (!objects_.contains(object_holding(reinterpret_cast<const void*>(address)))) return 0;
    for (const cpptrace::stacktrace_frame& frame : cpptrace::raw_trace{{address}}.resolve()) {
        const LineId line = lines_.intern(frame.filename, static_cast<int>(frame.line.value_or(0)));
        if (line != 0) return line;
    }
    return 0;
}

LineId HostLines::on_stack(int lines_to_skip) {
    for (const std::uintptr_t address : cpptrace::generate_raw_trace(0, deepest_frame)) {
        const auto [entry, is_new] = known_.try_emplace(address);
        if (is_new) entry->second = line_at(address);
        if (entry->second != 0 && lines_to_skip-- == 0) return entry->second;
    }
    return 0;
}

}  // namespace cudalab::sim
