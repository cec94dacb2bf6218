#include "simulator/runtime/host_pages.hpp"

#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstring>

#include "simulator/checkers/naming.hpp"

namespace cudalab::sim {
namespace {

constexpr int read_write = PROT_READ | PROT_WRITE;
const auto page_size = static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE));

bool is_guardable(const Region& region) {
    return !region.freed && (region.residence == Region::Residence::managed ||
                             region.residence == Region::Residence::pinned);
}

void protect(Address start, std::uint64_t size, int access) {
    mprotect(reinterpret_cast<void*>(start), size, access);
}

/// Protects whole runs of pages at once.
void protect(const Region& region, const ByteSet& bytes, int access) {
    std::uint64_t start = 0;
    std::uint64_t end = 0;
    bytes.for_each_stretch([&](std::uint64_t offset) {
        const std::uint64_t page = offset / page_size * page_size;
        if (page > end) {
            protect(region.base + start, end - start, access);
            start = page;
        }
        end = page + page_size;
    });
    protect(region.base + start, end - start, access);
}

void guard(const Work& work, AccessKind kind) {
    for (const auto& [base, touched] : work.footprints) {
        const auto& [region, footprint] = touched;
        if (is_guardable(*region))
            protect(*region, footprint[kind], kind == AccessKind::read ? PROT_READ : PROT_NONE);
    }
}

/// The latest pending work that has used a byte in a given way, or null.
const Work* user_of(const Region& region, std::uint64_t offset, bool writing,
                    const QueuedWork& queued) {
    const Work* user = nullptr;
    for (const Work& work : queued.pending()) {
        const auto touched = work.footprints.find(region.base);
        if (touched == work.footprints.end()) continue;
        const Footprint& footprint = touched->second.second;
        if (writing ? footprint[AccessKind::write].has(offset) ||
                          footprint[AccessKind::atomic].has(offset)
                    : footprint[AccessKind::read].has(offset))
            user = &work;
    }
    return user;
}

}  // namespace

void map_for_host(Region& region, Region::Residence residence) {
    const std::uint64_t size = region.size;
    void* host = mmap(reinterpret_cast<void*>(region.base), size, read_write,
                      MAP_SHARED | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
    // With an old size of 0, this maps the same pages a second time.
    void* alias = host == MAP_FAILED ? MAP_FAILED : mremap(host, 0, size, MREMAP_MAYMOVE);
    if (alias == MAP_FAILED) throw std::bad_alloc();
    if (region.is_variable) std::memcpy(alias, region.bytes.get(), size);
    region.bytes = LazyBytes(static_cast<std::uint8_t*>(alias), [host, size](std::uint8_t* second) {
        munmap(second, size);
        munmap(host, size);
    });
    std::memset(region.states.get(), holds_value, size);
    region.residence = residence;
}

// Reads come first, since a page that is also written must end up closed altogether.
void guard_pages(const QueuedWork& queued) {
    for (const AccessKind kind : {AccessKind::read, AccessKind::write, AccessKind::atomic}) {
        for (const Work& work : queued.pending()) guard(work, kind);
    }
}

void release_pages(const std::vector<Work>& finished, const QueuedWork& queued) {
    for (const Work& work : finished) {
        for (const auto& [base, touched] : work.footprints) {
            if (is_guardable(*touched.first)) protect(base, touched.first->size, read_write);
        }
    }
    if (!finished.empty()) guard_pages(queued);
}

void admit_host_access(const Region& region, Address address, LineId line, const QueuedWork& queued,
                       FindingLog& log) {
    // A fault does not say whether it was a write. One that recurs on a readable page was.
    static Address made_readable = 0;
    const bool host_writes = std::exchange(made_readable, 0) == address;
    const std::uint64_t offset = address - region.base;
    const Work* writer = user_of(region, offset, true, queued);
    const Work* reader = user_of(region, offset, false, queued);
    const Work* rival = writer == nullptr && host_writes ? reader : writer;
    if (rival == nullptr) {
        if (reader != nullptr) made_readable = address;
        return protect(address / page_size * page_size, page_size,
                       reader != nullptr ? PROT_READ : read_write);
    }

    const SourceLines& lines = log.lines();
    log.report(
        {Kind::missing_sync, line},
        {.message = fmt::format("Host code {} {} without waiting for {}{}, which {} it.",
                                writer != nullptr ? "used" : "changed", buffer_name(region, lines),
                                rival->name, on_line(rival->line, lines),
                                writer != nullptr ? "writes" : "reads"),
         .lines = {rival->line},
         .advice = "Launches and Async copies return at once. The host must synchronise before it "
                   "touches their memory.",
         .work = {rival->id()}});
    protect(region.base, region.size, read_write);
}

}  // namespace cudalab::sim
