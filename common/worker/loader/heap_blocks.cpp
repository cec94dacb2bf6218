#include "worker/loader/heap_blocks.hpp"

#include <link.h>
#include <pthread.h>
#include <unwind.h>

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>
#include <span>
#include <string_view>

namespace cudalab::worker {
namespace {

/// These bound the cost to a program that builds a large tree or list. Later blocks are known by
/// their innermost call alone, and small ones not at all.
/// @{
constexpr std::size_t most_stacks = 10'000;
constexpr std::size_t most_small_blocks = 50'000;
constexpr std::size_t small_block = 1024;
/// @}

struct CodeRange {
    std::uintptr_t start, size;
};

/// The code that is not the program's: what was there before it, and the recorder.
std::array<CodeRange, 64> own_code;
std::size_t own_ranges = 0;

/// Never destroyed, since memory is freed until the process is gone.
std::map<std::uintptr_t, sim::HeapBlock>* blocks = nullptr;
std::mutex blocks_mutex;
std::size_t stacks_taken = 0;
/// How many of the blocks fall in each bucket. It spares most calls of `free` the lock.
std::array<std::atomic<std::uint32_t>, 1 << 16> buckets;
/// The map allocates too.
constinit thread_local bool is_in_map = false;

std::atomic<std::uint32_t>& bucket_of(std::uintptr_t address) {
    return buckets[(address * 0x9e37'79b9'7f4a'7c15) >> 48];
}

struct MapAccess {
    MapAccess() { is_in_map = true; }
    ~MapAccess() { is_in_map = false; }
    MapAccess(const MapAccess&) = delete;
    MapAccess& operator=(const MapAccess&) = delete;

    std::scoped_lock<std::mutex> lock{blocks_mutex};
};

/// Adds the calls beyond the first, which it already has. An address is one inside its call.
void add_outer_calls(sim::HeapBlock& block) {
    struct Walk {
        sim::HeapBlock& block;
        std::size_t found;
    } walk{block, 0};
    _Unwind_Backtrace(
        [](_Unwind_Context* frame, void* state) {
            auto& [block, found] = *static_cast<Walk*>(state);
            const std::uintptr_t call = _Unwind_GetIP(frame) - 1;
            if (found != 0 || call == block.calls[0]) block.calls[found++] = call;
            return found < block.calls.size() ? _URC_NO_REASON : _URC_END_OF_STACK;
        },
        &walk);
}

bool is_own_code(std::uintptr_t address) {
    for (const CodeRange& code : std::span(own_code.data(), own_ranges)) {
        if (address - code.start < code.size) return true;
    }
    return false;
}

/// Adds each loaded library whose path has this ending.
void add_own_code(std::string_view ending) {
    dl_iterate_phdr(
        [](dl_phdr_info* object, std::size_t, void* wanted) {
            const std::string_view path = object->dlpi_name;
            if (!path.ends_with(*static_cast<std::string_view*>(wanted))) return 0;
            for (const auto& segment : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
                const std::uintptr_t start = object->dlpi_addr + segment.p_vaddr;
                if (segment.p_type == PT_LOAD && (segment.p_flags & PF_X) != 0 &&
                    own_ranges < own_code.size() && !is_own_code(start))
                    own_code[own_ranges++] = {start, segment.p_memsz};
            }
            return 0;
        },
        &ending);
}

}  // namespace

void track_heap_blocks() {
    add_own_code("");
    const auto unlock = [] { blocks_mutex.unlock(); };
    pthread_atfork([] { blocks_mutex.lock(); }, unlock, unlock);
    blocks = new std::map<std::uintptr_t, sim::HeapBlock>;
}

void ignore_blocks_of_recorder() {
    add_own_code("/libcudalab_recorder.so");
}

void note_allocation(void* memory, std::size_t size, void* caller) {
    if (blocks == nullptr || memory == nullptr) return;
    const auto call = reinterpret_cast<std::uintptr_t>(caller) - 1;
    if (is_own_code(call) || is_in_map) return;
    const MapAccess access;
    if (size < small_block && blocks->size() >= most_small_blocks) return;
    sim::HeapBlock block{reinterpret_cast<std::uintptr_t>(memory), size, {call}};
    if (stacks_taken < most_stacks) {
        ++stacks_taken;
        add_outer_calls(block);
    }
    if (blocks->insert_or_assign(block.start, block).second) ++bucket_of(block.start);
}

void note_release(void* memory) {
    const auto start = reinterpret_cast<std::uintptr_t>(memory);
    if (bucket_of(start).load(std::memory_order_relaxed) == 0 || is_in_map) return;
    const MapAccess access;
    if (blocks->erase(start) != 0) --bucket_of(start);
}

std::optional<sim::HeapBlock> heap_block_at(std::uintptr_t address) {
    if (blocks == nullptr || is_in_map) return std::nullopt;
    const MapAccess access;
    const auto above = blocks->upper_bound(address);
    if (above == blocks->begin()) return std::nullopt;
    const sim::HeapBlock& block = std::prev(above)->second;
    // A pointer to its very end belongs to it too, since the heap's own header comes next.
    return address - block.start <= block.size ? std::optional(block) : std::nullopt;
}

std::size_t count_blocks_like(const sim::HeapBlock& block) {
    const MapAccess access;
    return std::ranges::count_if(*blocks, [&](const auto& entry) {
        return entry.second.size == block.size && entry.second.calls == block.calls;
    });
}

}  // namespace cudalab::worker
